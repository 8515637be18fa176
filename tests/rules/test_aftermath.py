from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.rules.battle import moves
from campaign.rules.battle.aftermath import reckon, spread
from tests.support.field import Field, bent, force


def test_a_thousand_who_lose_three_tokens_and_get_two_back_lose_150():
    field = Field().roll(13, 2, 3)
    assert reckon(field.state) is None
    outcome = reckon(field.roll(4, 6, 3).state).defender
    assert (outcome.tokens_recovered, outcome.soldiers_lost) == (2, 150)
    assert field.tokens == (10, 7)


@pytest.mark.parametrize(
    ("conditions", "morale", "needed"),
    [([], 2, 4), ([], 1, 5), (["cornered"], 2, 5)],
)
def test_recovery_depends_on_how_a_side_left_the_field(conditions, morale, needed):
    field = Field(10, force(10, conditions)).roll(5, 5, 7, morale)
    assert field.awaited.target == 3
    assert field.roll(6).awaited.target == needed


def test_a_destroyed_side_loses_at_least_half():
    field = Field(10, 2).roll(9, 2)
    assert field.awaited.target == 5
    outcome = reckon(field.roll(6, 6).state).defender
    assert (outcome.share, outcome.share_limit) == (Fraction(1, 2), "destroyed")


def test_a_hundred_peasants_cannot_kill_a_thousand_knights():
    field = Field(force("1000 heavy cavalry"), force("100 irregular infantry irregular"))
    outcome = reckon(field.roll(1, 41, *[1] * 10).state).attacker
    assert field.result == ("defender", "destroyed", "held")
    assert (outcome.share, outcome.soldiers_lost) == (Fraction(50, 8000), 6)


@pytest.mark.parametrize(
    ("total", "sizes", "seniority", "shares"),
    [
        (10, [500, 300, 200], [1, 2, 3], [5, 3, 2]),
        (2, [50, 30, 20], [1, 2, 3], [1, 1, 0]),
        (2, [100, 300], [1, 2], [0, 2]),
        (1, [100, 100], [9, 4], [0, 1]),
    ],
)
def test_losses_go_by_largest_remainder_then_size_then_age(total, sizes, seniority, shares):
    assert spread(total, sizes, seniority) == shares


@given(st.lists(st.integers(1, 10**7), min_size=1, max_size=12), st.fractions(0, 1))
def test_losses_add_up_and_no_unit_loses_more_than_its_share(sizes, share):
    total = int(share * sum(sizes))
    shares = spread(total, sizes, range(len(sizes)))
    assert sum(shares) == total
    for lost, size in zip(shares, sizes, strict=True):
        assert lost <= size
        assert abs(lost - Fraction(total * size, sum(sizes))) < 1


def test_survivors_gain_a_mission_win_or_lose_and_are_promoted():
    beaten = force("400 light infantry novice, 400 light infantry irregular")
    field = Field(force("225 medium infantry"), beaten).roll(5, 2, 2, 1)
    outcome = reckon(field.state)
    assert [unit.missions for unit in outcome.units] == [5, 1, 1]
    assert [(it.quality_before, it.quality) for it in outcome.promotions] == [
        ("novice", "inexperienced"),
        ("irregular", "inexperienced"),
    ]


def test_a_unit_wiped_out_gains_nothing():
    wiped = reckon(Field(10, 1).roll(5, 2, 1).state).defender.units[0]
    assert (wiped.survivors, wiped.missions_gained) == (0, 0)


def test_the_mission_can_be_waived():
    field = Field().roll(5, 2, 2, 1).do(moves.WaiveMission())
    assert [unit.missions_gained for unit in reckon(field.state).units] == [0, 0]


@pytest.mark.parametrize(("option", "lost"), [("recovery", 300), ("losses", 0)])
def test_house_rules_of_no_recovery_and_no_losses(rules, option, lost):
    field = Field(rules=bent(rules, aftermath={option: False})).roll(13, 2, 3)
    assert reckon(field.state).defender.soldiers_lost == lost
