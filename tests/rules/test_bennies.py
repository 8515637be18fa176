import pytest

from campaign.base.errors import Refusal
from campaign.rules.battle import events, moves
from campaign.rules.battle.engine import helpful_benny
from tests.support.field import Field, character, force


def with_hero(**sheet):
    return Field(force(10, heroes=[character(**sheet)]), 10)


def hero(field):
    return field.state.attacker.force.heroes[0]


def test_a_reroll_keeps_the_better_and_costs_a_benny_each_time():
    field = Field().roll(5).benny(9).benny(2)
    assert field.events[-1].strikes == 2
    assert field.state.attacker.force.commander.bennies == 1
    assert [type(event) for event in field.events] == [events.RoundBegan, events.BattleRolled]


def test_a_critical_failure_on_the_reroll_keeps_the_first_roll():
    assert Field().roll(5).benny(1).events[-1].strikes == 1


def test_a_heros_reroll_changes_the_damage_that_is_due():
    field = with_hero().roll(3)
    assert str(field.awaited.dice) == "4d6"
    assert str(field.benny(9).awaited.dice) == "2d6"
    assert field.benny(13).awaited.roll == "battle"
    assert field.awaited.modifier == 2


def test_a_benny_reaches_the_roll_that_ended_the_battle():
    field = Field().roll(5, 2, 3)
    assert field.result == ("attacker", "held", "retreated")
    assert (field.benny(7).result, field.awaited.round) == (None, 2)
    assert not any(isinstance(event, events.Ended) for event in field.events)


def test_a_soak_ignores_the_new_wounds_and_cancels_one_for_each_success():
    field = with_hero(wounds=1, vigor="d8").roll(3, 17)
    assert (hero(field).wounds, helpful_benny(field.state).modifier) == (4, -1)
    field.benny(9)
    assert (hero(field).wounds, hero(field).bennies, field.events[-1].soaked) == (2, 2, 2)


@pytest.mark.parametrize(
    ("field", "reason"),
    [
        (lambda: Field(), "Nothing has been rolled"),
        (lambda: Field().roll(1), "critical failure"),
        (lambda: Field(force(10, bennies=1)).roll(2).benny(3), "no Bennies left"),
        (lambda: with_hero().roll(3, 8), "no wound to soak"),
        (lambda: with_hero().roll(3, 17).benny(2), "one soak"),
        (lambda: Field().roll(5, 2, 3, 1), "recovery"),
    ],
)
def test_where_no_benny_can_be_spent(field, reason):
    field = field()
    assert helpful_benny(field.state) is None
    with pytest.raises(Refusal, match=reason):
        field.benny(5)


@pytest.mark.parametrize(
    "field",
    [lambda: with_hero().roll(13), lambda: Field(10, 1).roll(2), lambda: Field().roll(5, 2, 7)],
)
def test_no_benny_is_offered_where_nothing_better_is_to_be_had(field):
    assert helpful_benny(field().state) is None


def test_an_order_given_since_the_roll_survives_its_reroll():
    field = Field().roll(5).do(moves.TellStory("Rain.")).benny(9)
    assert [event.kind for event in field.events] == ["round", "battle", "story"]


def test_a_reroll_that_would_undo_an_order_is_refused():
    field = Field().roll(2, 2).do(moves.Retreat("attacker"))
    with pytest.raises(Refusal, match="Take the order back"):
        field.benny(9)
