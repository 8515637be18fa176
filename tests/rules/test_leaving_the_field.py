"""Withdrawal, betrayal, a change of commander, and walls."""

from fractions import Fraction

import pytest

from campaign.base.errors import Refusal
from campaign.rules.battle import moves
from campaign.rules.battle.aftermath import enemy_ratio, reckon
from campaign.rules.notation import parse_condition
from tests.support.field import Field, allied, army, character, force
from tests.support.house_rules import preset

RED = army("Red", "750 medium infantry", [character("Iara")])
CROWS = army("Crows", "250 medium infantry", conditions=["fearless"], battle="d10")
BLUE = army("Blue", "1000 medium infantry")


def allies():
    return Field(allied(RED, CROWS), BLUE)


def arrival(side, who):
    return moves.Reinforce(side, who.armies[0], who.troops, (who.commander,))


def test_an_army_takes_its_share_of_the_tokens_and_they_do_not_count_as_lost():
    field = allies().do(moves.Withdraw("attacker", 1))
    assert (field.tokens, field.record.tokens("attacker")) == ((7, 10), 7)
    assert field.roll(17, 1, 2).modifiers() == [("tokens-lost", -1)]
    field.roll(2, 1)
    outcome = reckon(field.state).attacker
    assert (outcome.share, [it.army for it in outcome.units]) == (Fraction(1, 7), ["Red"])
    assert field.record.force("attacker").troops == RED.troops
    assert [field.record.side_name("attacker"), field.record.final_name("attacker")] == [
        "Red + Crows",
        "Red",
    ]


def test_a_side_keeps_one_token_and_its_last_army_cannot_withdraw():
    field = allies().do(moves.ChangeTokens("attacker", -9)).do(moves.Withdraw("attacker", 0))
    assert field.tokens == (1, 10)
    with pytest.raises(Refusal, match="battle retreat"):
        field.do(moves.Withdraw("attacker", 0))


@pytest.mark.parametrize(("successor", "name"), [(1, "Crows chief"), (0, None), (None, None)])
def test_when_the_commander_leaves_the_next_takes_over(successor, name):
    field = allies().do(moves.Withdraw("attacker", 0, successor))
    assert (field.events[-1].commander.name, field.events[-1].former) == (name, "Red chief")
    assert (field.awaited.roll == "battle") == bool(name)


def test_a_traitor_brings_the_wounds_and_bennies_of_this_battle_to_the_other_side():
    field = allies().roll(13, 2, 13).benny(5).roll(1, 2).do(moves.Withdraw("attacker", 1))
    field.do(arrival("defender", CROWS))
    traitor = field.fighter("Crows chief")
    assert (traitor.wounds, traitor.bennies, field.tokens) == (1, 2, (7, 13))
    assert field.events[-2].betrayal
    assert [field.record.tokens_had("defender", it) for it in (0, 1)] == [10, 13]
    field.do(moves.Disengage("truce"))
    assert [(it.name, it.wounds) for it in reckon(field.state).heroes] == [
        ("Iara", 0),
        ("Crows chief", 1),
    ]


def test_coming_back_to_the_same_side_is_no_betrayal():
    field = allies().do(moves.Withdraw("attacker", 1)).do(arrival("attacker", CROWS))
    assert not field.events[-2].betrayal
    assert field.record.force("attacker").heroes == field.state.attacker.force.heroes


def test_a_hero_who_left_keeps_the_wounds():
    field = allies().roll(13, 2, 13, 1, 2).do(moves.Withdraw("attacker", 1))
    assert reckon(field.do(moves.Disengage("truce")).state).heroes[-1].wounds == 2


def test_the_old_and_the_new_commander_change_places_and_both_keep_their_wounds():
    field = allies().roll(13, 2, 9, 1, 2).do(moves.ChangeCommander("attacker", 1)).roll(13, 2, 13)
    assert (str(field.awaited.dice), field.modifiers()[0]) == ("d10", ("wounds", -1))
    field.roll(1, 2).do(moves.Disengage("truce"))
    wounds = {it.name: it.wounds for it in reckon(field.state).heroes}
    assert wounds == {"Iara": 0, "Red chief": 2, "Crows chief": 1}


def test_orders_for_manoeuvres_follow_their_leaders():
    first = army("Red", "750 medium infantry", [character("Iara")], player=True)
    second = army("Crows", "250 medium infantry", [character("Bento", player=True)])
    field = Field(allied(first, second), BLUE, preset("epic"))
    field.do(moves.Lead("attacker", 0, "hold", 0)).do(moves.Lead("attacker", 2, "rally", 1))
    field.do(moves.Withdraw("attacker", 0, 1))
    assert (field.awaited.fighter.name, field.awaited.plan.manoeuvre) == ("Bento", "rally")


@pytest.mark.parametrize(
    ("walls", "tokens"), [("palisade", 3), ("town-walls", 4), ("castle", 6), ("citadel", 8)]
)
def test_walls_multiply_power_for_tokens(walls, tokens):
    field = Field(25, force(5, [walls]))
    assert (field.tokens, field.state.defender.force.power) == ((10, tokens), 2000)


def test_walls_count_in_the_cap_on_losses_but_not_for_reinforcements():
    field = Field(10, force(5, ["citadel"])).do(arrival("defender", CROWS))
    assert (field.tokens, enemy_ratio(field.state, "attacker")) == ((5, 11), Fraction(9, 4))


def test_fortified_adds_nothing_while_the_walls_stand(rules):
    field = Field(15, force(5, ["castle", "fortified"])).roll(5, 2)
    assert field.modifiers() == [("tokens-lost", -1), ("castle", 2)]
    field.roll(17).do(moves.ChangeCondition("defender", parse_condition(rules, "castle"), "lifted"))
    assert field.roll(3, 2).modifiers() == [("tokens-lost", -2), ("fortified", 2)]


def test_walls_are_for_the_defender_and_for_the_set_up(rules):
    with pytest.raises(Refusal, match="Only the defender"):
        Field(force(10, ["castle"]))
    with pytest.raises(Refusal, match="set up"):
        Field().do(moves.ChangeCondition("defender", parse_condition(rules, "castle"), "set"))
