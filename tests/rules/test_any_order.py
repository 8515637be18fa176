"""Within a step, the order of the rolls makes no difference, under any mix of the rules."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.base.errors import Refusal
from campaign.base.language import LANGUAGES, speaking
from campaign.battles.telling import tell
from campaign.rules.battle import engine, events, heroes, moves
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.engine import begins_a_step
from campaign.rules.battle.rolls import due
from campaign.store.codec import decode, encode
from tests.support.field import Field, army, character, force
from tests.support.house_rules import preset, rules_with

RULES = [
    preset(),
    preset("swade"),
    preset("epic"),
    preset("epic", "swade"),
    rules_with("opposed.enabled true morale.roll_per_token true"),
    rules_with("support.enabled true morale.both_fail fight-on"),
]
TROOPS = "300 heavy cavalry veteran, 600 medium infantry, 400 light infantry archer"
SEEDS = st.integers(0, 10**9)


def battle(rules, player=False):
    red = [character("Iara", player=player), character("Bento"), character("Orc", wild_card=False)]
    return Field(army("Red", TROOPS, red), army("Blue", TROOPS, [character("Urza")]), rules)


def played(rules, seed, order):
    """The tool's dice, in a shuffled order. Whether a person spends a Benny hangs on the seed.

    A person's Benny comes at any time before his next roll, or else before the step ends.
    """
    field, shuffle = battle(rules), Random(order)

    def wanted():
        bennies = engine.offered_bennies(field.state)
        choices = heroes.open_choices(field.state)
        found = {moves.Roller(it.side, it.hero_place): None for it in choices if it.total % 2}
        for it in bennies:
            if Random(f"{seed}{it.round}{it.roll}{it.who}{it.rerolls}").random() < 0.3:
                found.setdefault(it.who, it)
        return found

    while field.state.turns or wanted():
        spending = wanted()
        new_step = not field.state.turns or begins_a_step(field.state)
        rolls = [] if spending and new_step else due(field.state)
        # An opposed Benny hangs on the other's, so those are taken in one fixed order.
        bennies = sorted(spending, key=str)[: 1 if rules.opposed.enabled else None]
        who = shuffle.choice([*bennies, *(it.who for it in rolls if it.who not in spending)])
        if who not in spending:
            awaited = engine.awaited_or_refuse(field.state, who)
            field.do(moves.Roll(engine.seeded_dice(field.state, awaited, seed), who))
        elif bought := spending[who]:
            shown = engine.seeded_dice(field.state, bought, seed)
            field.do(moves.SpendBenny(shown, who, soak=bought.roll == "soak"))
        else:
            field.do(moves.TakeBonus(who))
    return field


@settings(max_examples=30)
@given(st.sampled_from(RULES), SEEDS, SEEDS)
def test_any_order_of_the_same_rolls_and_bennies_gives_the_same_battle(rules, seed, order):
    first, second = played(rules, seed, order), played(rules, seed, order + 1)
    assert first.events == second.events
    assert reckon(first.state) == reckon(second.state)
    assert first.record.recovery_dice_left == 0
    assert first.tokens == (first.record.tokens("attacker"), first.record.tokens("defender"))
    assert wounds_told(first) == {
        it.name: it.wounds for it in reckon(first.state).heroes if it.wounds
    }
    assert [decode(engine.Entry, encode(it)) for it in first.entries] == first.entries
    for code in LANGUAGES:
        with speaking(code):
            assert all(tell(first.record, it).sentence for it in first.events)


def wounds_told(field):
    harms = (it for it in field.events if isinstance(it, events.Harmed) and it.wounds)
    return {harm.who: harm.wounds_now for harm in harms}


def dice_in(record):
    for event in record:
        if isinstance(event, events.Checked):
            (throw,) = event.check.throws
            yield tuple(filter(None, (throw.die, throw.wild, throw.confirming)))
        elif isinstance(event, events.DamageTaken | events.EffectRolled):
            yield event.shown
        elif isinstance(event, events.WoundsTaken | events.RecoveryRolled) and event.die:
            yield (event.die,)


@settings(max_examples=30)
@given(st.sampled_from(RULES), SEEDS, st.booleans())
def test_typing_in_the_record_of_an_automatic_battle_gives_the_same_battle(rules, seed, player):
    typed = battle(rules, player)
    fought = list(engine.play_out(typed.state, seed))
    record = engine.standing_events(entry for _state, entry in fought)
    units = [it.uid for it in typed.state.attacker.force.troops]
    for shown in dice_in(record):
        for it in record if player and typed.state.between_rounds else ():
            if (it.kind, it.round) == ("manoeuvre", typed.awaited.round) and it.side == "attacker":
                typed.do(moves.Lead(it.side, it.hero_place, it.manoeuvre, units.index(it.unit_uid)))
        typed.do(moves.Roll(shown))
    assert (typed.events, reckon(typed.state)) == (record, reckon(fought[-1][0]))


def two_heroes():
    return Field(force(10, heroes=[character("Iara"), character("Bento")]))


def test_everyone_in_the_step_is_due_and_nobody_else():
    field = two_heroes().roll(3, who="Bento")
    assert [(it.fighter.name, it.roll) for it in due(field.state)] == [
        ("Bento", "damage"),
        ("Iara", "hero"),
    ]
    with pytest.raises(Refusal, match="no roll to make now"):
        field.roll(5, who="attacker")


def test_a_benny_by_name_reaches_that_persons_last_roll_until_the_next_step():
    field = two_heroes().roll(3, 17, 13)
    assert field.benny(9, "Iara").fighter("Iara").wounds == 1
    assert [it.kind for it in field.events] == ["round", "hero", "damage", "hero"]
    with pytest.raises(Refusal, match="no roll to spend"):
        field.roll(2).benny(9, "Bento")


def test_a_benny_of_the_first_commander_can_save_the_battle():
    field = Field().roll(5, 5, 2, 7)
    assert field.result == ("defender", "retreated", "held")
    assert [it.side for it in engine.saving_bennies(field.state)] == ["attacker"]
    assert field.benny(9, "attacker").result is None
    assert field.record.ending is None


@pytest.mark.parametrize(("presets", "savers"), [((), []), (("swade",), ["defender"])])
def test_only_an_opposed_battle_roll_can_save_a_destroyed_side(presets, savers):
    field = Field(10, 1, preset(*presets)).roll(5, 2)
    assert [it.side for it in engine.saving_bennies(field.state)] == savers


def test_each_benny_buys_new_dice_from_the_tool():
    field = Field(force(10, bennies=20)).roll(2)
    awaited = engine.offered_benny(field.state)
    dice = {engine.seeded_dice(field.state, replace(awaited, rerolls=n), 1) for n in range(9)}
    assert (awaited.rerolls, engine.offered_benny(field.benny(3).state).rerolls) == (1, 2)
    assert len(dice) > 4
