"""Whatever is asked of the engine, it obeys or refuses, and the record keeps up with the state."""

from contextlib import suppress
from random import Random

import pytest

from campaign.base.errors import Refusal
from campaign.battles.telling import tell
from campaign.rules.battle import engine, events, moves
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.engine import benny_roll
from campaign.rules.battle.rolls import due
from campaign.rules.forces import SIDES
from tests.support.field import Field, allied, army, character
from tests.support.house_rules import preset

TROOPS = "300 heavy cavalry veteran, 600 medium infantry, 400 light infantry archer"
BATTLES = 6


def any_move(state, rng):
    side = rng.choice(SIDES)
    force = state.side(side).force
    hero = rng.choice([None, *range(len(force.heroes))])
    who, kind = moves.Roller(side, hero), rng.random()
    if kind < 0.45 and state.turns:
        awaited = rng.choice(due(state))
        return moves.Roll(awaited.dice.roll(rng), awaited.who)
    if kind < 0.65:
        soak = rng.random() < 0.3
        return moves.SpendBenny(benny_roll(state, who, soak).dice.roll(rng), who, soak)
    manoeuvre, troop = rng.choice(list(state.rules.manoeuvres)), rng.randrange(len(force.troops))
    orders = [
        *[moves.Lead(side, hero, manoeuvre, troop)] * 4,
        moves.Lead(side, hero),
        moves.TakeBonus(who),
        moves.OverruleMorale(side),
        moves.ChooseForAll(),
        moves.TellStory("Rain."),
        moves.Withdraw(side, rng.randrange(len(force.armies)), hero),
    ]
    if hero is not None:
        orders += [moves.ChangeCommander(side, hero), moves.OrderHero(side, hero, kind < 0.8)]
    on_the_field = state.attacker.force.armies + state.defender.force.armies
    for gone in state.attacker.withdrawn + state.defender.withdrawn:
        if gone.army not in on_the_field:
            orders.append(moves.Reinforce(side, gone.army, gone.troops, gone.heroes))
    return rng.choice(orders)


def side_of(*names):
    return allied(*(army(it, TROOPS, [character(f"{it} hero", player=it == "A")]) for it in names))


@pytest.mark.parametrize("presets", [(), ("swade",), ("epic",), ("epic", "swade")], ids=str)
def test_the_record_tells_what_the_state_holds(presets):
    rules = preset(*presets)
    for seed in range(BATTLES):
        field, rng = Field(side_of("A", "B"), side_of("C", "D"), rules), Random(seed)
        while field.state.turns:
            with suppress(Refusal):
                field.do(any_move(field.state, rng))
        state, record = field.state, field.record
        assert engine.replay(rules, state.opening, (it.move for it in field.entries)) == state
        assert (record.ending, record.recovery_dice_left) == (state.ending, 0)
        assert all(tell(record, event).sentence for event in record.events)
        for side in SIDES:
            own = state.side(side)
            assert record.tokens(side) == own.tokens
            assert record.tokens_had(side, state.round) == own.tokens_had
            assert (record.force(side).troops, record.final_name(side)) == (
                own.force.troops,
                own.force.name,
            )
        harms = (it for it in record.events if isinstance(it, events.Harmed) and it.wounds)
        hurt = [(it.name, it.wounds) for it in reckon(state).heroes if it.wounds]
        assert sorted(hurt) == sorted({it.who: it.wounds_now for it in harms}.items())
        led = [(it.round, it.unit_uid) for it in record.events if it.kind == "manoeuvre"]
        assert len(led) == len(set(led)) == len(state.attacker.led + state.defender.led)
