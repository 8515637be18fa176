import pytest

from campaign.base.errors import Refusal
from campaign.rules.battle import engine, events, heroes, moves
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.engine import benny_roll, unnamed_spender
from tests.support.field import Field, character, force
from tests.support.house_rules import preset, rules_with

SWADE = preset("swade")
RAISE = 9


def supported(*names, enemy=10, **sheet):
    heroes = [character(name, **sheet) for name in names or ["Hero"]]
    return Field(force(10, heroes=heroes), enemy, SWADE)


def offers(field):
    return [(it.roll, it.side) for it in engine.offered_bennies(field.state)]


@pytest.mark.parametrize(
    ("attacker", "defender", "tokens"),
    [(5, 5, (9, 9)), (3, 2, (9, 8)), (5, 2, (9, 8)), (7, 3, (10, 8)), (2, 41, (8, 10))],
)
def test_the_margin_says_what_each_side_loses(attacker, defender, tokens):
    assert Field(rules=SWADE).roll(attacker, defender).tokens == tokens


def test_a_critical_failure_counts_as_its_1_and_can_still_win():
    field = Field(10, 5, SWADE).roll(1, 2)
    assert (field.events[-2].result, field.events[-2].winner) == ("victory", "attacker")


def test_the_opposed_roll_can_be_taken_without_support():
    rules = rules_with("opposed.enabled true")
    field = Field(force(10, heroes=[character()]), 10, rules).roll(5)
    assert field.awaited.roll == "damage"
    assert field.roll(4, 4, 5).tokens == (9, 9)


def test_the_second_commander_is_told_what_each_result_needs():
    field = Field(7, 10, SWADE)
    assert not field.awaited.has_target
    needs = {"victory": 10, "marginal-victory": 7, "draw": 6, "marginal-defeat": 3}
    assert dict(field.roll(9).awaited.needs) == needs


def test_either_commander_spends_bennies_after_seeing_the_other():
    field = Field(rules=SWADE).roll(5)
    assert offers(field) == []
    assert (field.roll(9).tokens, offers(field)) == ((8, 10), [("battle", "attacker")])
    assert dict(benny_roll(field.state, field.who("attacker")).needs)["draw"] == 9
    assert field.benny(10, "attacker").tokens == (9, 8)
    assert field.benny(14, "defender").tokens == (8, 10)
    assert [it.kind for it in field.events] == ["round", "battle", "battle", "clash", "losses"]
    with pytest.raises(Refusal, match="no roll to spend"):
        field.roll(9).benny(20, "defender")


def test_the_tool_answers_an_opposed_roll_and_then_waits_for_the_players_benny():
    field = Field(rules=SWADE).do(moves.Delegate("defender")).roll(2)
    assert engine.tool_rolls_unasked(field.state)
    field.roll(3)
    assert unnamed_spender(field.state) == field.who("attacker")
    assert engine.offered_benny(field.state).side == "attacker"


def test_rank_and_tokens_play_no_part_in_support_but_fatigue_does():
    field = supported(rank="legendary", enemy=5, fatigue=1, wounds=1)
    assert field.modifiers() == [("wounds", -1), ("fatigue", -1)]


def test_a_success_gives_a_bonus_and_fatigue_up_to_two_levels():
    field = supported(fighting="d6+2")
    for level in (1, 2, 2):
        field.roll(4)
        assert (field.fighter("Hero").fatigue, field.modifiers()) == (level, [("Hero", 1)])
        field.roll(4, 5, 17, 17)
    field.do(moves.Disengage("truce")).roll(*[1] * 6)
    (hero,) = reckon(field.state).heroes
    assert (hero.fatigue_before, hero.fatigue) == (0, 2)


def test_after_a_failure_a_benny_rerolls_or_soaks_the_wound():
    field = supported().roll(3)
    assert field.fighter("Hero").wounds == 1
    assert offers(field) == [("hero", "attacker"), ("soak", "attacker")]
    field.benny(2).benny(4, soak=True)
    assert (field.fighter("Hero").wounds, field.fighter("Hero").bennies, offers(field)) == (
        0,
        1,
        [],
    )
    assert [it.kind for it in field.events] == ["round", "hero", "wounds"]
    rerolled = supported().roll(3).benny(5)
    assert (rerolled.fighter("Hero").wounds, rerolled.events[-1].kind) == (0, "hero")


def test_a_critical_failure_brings_an_effect_and_then_a_d4_plus_one_wounds():
    field = supported().roll(1)
    assert (field.awaited.roll, str(field.awaited.dice)) == ("effect", "2d6")
    assert (field.roll("6,1").awaited.roll, heroes.open_choices(field.state)) == ("wounds", ())
    assert field.roll(4).events[-1].incapacitated
    assert field.benny(9).fighter("Hero").wounds == 3
    assert field.modifiers() == [("opening", 2)]


@pytest.mark.parametrize(
    ("totals", "own", "enemy", "morale"),
    [((3, 4), 0, 0, -2), ((5, 7, 9), 2, 0, 0), ((10, 11), 0, -2, 0)],
)
def test_the_effects_on_rolls(totals, own, enemy, morale):
    for total in totals:
        field = supported().roll(RAISE, total)
        assert field.awaited.modifier == own
        assert field.roll(17).awaited.modifier == enemy
        assert field.roll(2).awaited.modifier == morale - 2


def test_a_12_takes_a_token_even_from_a_winner_who_then_rolls_morale():
    field = supported().roll(RAISE, 12, 2, 17)
    assert (field.tokens, field.roll(17).awaited.roll) == ((8, 9), "morale")


def test_a_2_returns_only_a_token_of_an_earlier_round_and_it_counts_as_never_lost():
    field = supported().roll(RAISE, 2, 2, 17)
    assert field.tokens == (8, 10)
    field.roll(17, RAISE, 2, 2, 17)
    assert (field.tokens, field.modifiers()) == ((7, 10), [("tokens-lost", -3)])
    field.roll(2)
    assert field.record.recovery_dice_left == field.state.rolls_due("attacker") == 3


def test_the_returned_token_comes_first_and_can_save_a_side():
    field = supported().do(moves.ChangeTokens("attacker", -8)).roll(RAISE, 2, 2, 17)
    assert (field.tokens, field.result) == ((1, 10), None)


def test_heroes_add_at_most_four_but_take_away_without_limit():
    assert supported("A", "B", "C").roll(*[RAISE, 7] * 3).modifiers()[-1] == ("limit", -2)
    assert supported("A", "B", "C").roll(*[RAISE, 10] * 3, 2).awaited.modifier == -6


def test_a_hero_may_give_up_the_effect_of_a_raise_until_the_battle_rolls():
    field = (
        supported("A", "B")
        .roll(RAISE, 12, RAISE, 3)
        .do(moves.TakeBonus(moves.Roller("attacker", 0)))
    )
    assert field.modifiers() == [("A", 2)]
    assert isinstance(field.events[3], events.BonusTaken)
    assert [it.who for it in heroes.open_choices(field.state)] == ["B"]
    for name in ("A", "B"):
        with pytest.raises(Refusal, match="effect of a raise"):
            field.do(moves.TakeBonus(field.who(name)))
        field.roll(5)
    assert field.tokens == (9, 8)


def test_the_tool_waits_while_a_hero_may_still_choose():
    field = Field(10, force(10, heroes=[character()]), SWADE).do(moves.Delegate("attacker"))
    assert not engine.tool_rolls_unasked(field.roll(RAISE, 3).state)
    assert engine.tool_rolls_unasked(field.do(moves.TakeBonus(field.who("Hero"))).state)


@pytest.mark.parametrize("dice", ["13", "1", "7,1", "1,2,3"])
def test_the_effect_dice_do_not_ace(dice):
    with pytest.raises(Refusal):
        supported().roll(RAISE, dice)
