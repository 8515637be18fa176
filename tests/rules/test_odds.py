import pytest
from hypothesis import given, settings

from campaign.rules.battle.moves import ChangeCondition
from campaign.rules.forces import SIDES
from campaign.rules.notation import parse_condition
from campaign.rules.odds.forecast import forecast
from tests.support import icepool_battle
from tests.support.field import Field, character, force
from tests.support.house_rules import any_rules, preset, rules_with
from tests.support.known_answers import ADVENTURE_ANSWERS, KNOWN_ANSWERS, VETERAN
from tests.support.odds import assert_agrees_with_play, chances, duel

EXTRA = character("Extra", wild_card=False, fighting="d8")
HURT = character("Hurt", fighting="d12", wounds=2)


@pytest.mark.parametrize(("attacker", "defender", "known"), KNOWN_ANSWERS)
def test_the_known_answers(attacker, defender, known):
    assert chances(Field(attacker, defender).state) == pytest.approx(known, abs=5e-7)


@pytest.mark.parametrize(("attacker", "defender", "known"), ADVENTURE_ANSWERS)
def test_the_known_answers_of_the_adventure_edition(attacker, defender, known):
    state = Field(attacker, defender, preset("swade")).state
    assert forecast(state).margin is None
    assert chances(state) == pytest.approx(known, abs=5e-7)


def test_icepool_agrees_on_the_opposed_roll():
    theirs = icepool_battle.by_recursion(10, 3, opposed=True)
    assert chances(Field(10, 3, preset("swade")).state) == pytest.approx(theirs, abs=1e-9)


def test_icepool_agrees():
    theirs = [float(it) for it in icepool_battle.as_markov_chain(10, 2)]
    assert chances(duel(10, 2)) == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize(
    "house_rules",
    [
        "",
        "tokens 5 morale.both_fail draw aftermath.recovery false",
        "morale.after_percent_lost 50 morale.both_fail fight-on heroes.failure.bonus -1",
        "morale.roll_per_token true battle.tokens_per_success 2 dice.raise_step 6 dice.wild_die 8",
    ],
)
def test_the_odds_follow_the_campaigns_rules(house_rules):
    attacker = force(8, ["artillery-light"], [VETERAN, EXTRA], spirit="d10")
    defender = force(10, ["cornered"], [HURT], wild_card=False)
    assert_agrees_with_play(Field(attacker, defender, rules_with(house_rules)).state)


@pytest.mark.parametrize("answers", [1, 3, 5, 6, 7])
def test_the_odds_from_the_middle_of_a_round(rules, answers):
    field = Field(force(10, heroes=[VETERAN]), force(9, heroes=[HURT]))
    field.do(ChangeCondition("defender", parse_condition(rules, "rally=morale+3"), "next-round"))
    field.roll(*[2, 13, 5, 4, 9, 3, 2][:answers])
    assert_agrees_with_play(field.state)


def test_a_simulation_keeps_within_its_margin_of_the_exact_answer():
    state = Field(force(9, heroes=[VETERAN, HURT]), force(10, heroes=[EXTRA, VETERAN])).state
    exact, sampled = forecast(state), forecast(state, simulate=True)
    assert exact.margin is None
    assert 0 < sampled.margin <= 0.01
    assert chances(state, simulate=True) == pytest.approx(chances(state), abs=sampled.margin)
    for ours, theirs in zip(exact.attacker.heroes, sampled.attacker.heroes, strict=True):
        assert theirs.incapacitated == pytest.approx(ours.incapacitated, abs=sampled.margin)


def test_a_large_party_is_within_the_margin_of_an_independent_simulation():
    found = forecast(Field(force(10, heroes=[VETERAN] * 4), force(9, heroes=[HURT, EXTRA])).state)
    assert found.margin == pytest.approx(0.00245)
    figures = (found.attacker.wins, found.rounds, found.defender.heroes[0].incapacitated)
    # Release 1.1.0 simulated these in another way, with a margin of its own.
    assert figures == pytest.approx((0.7373, 1.1709, 0.5266), abs=0.0049 + found.margin)


def test_a_battle_in_which_nobody_can_score_is_a_draw():
    hopeless = force(10, ["mud=-20", "fog=-20", "plague=-20"])
    assert chances(Field(hopeless, hopeless).state) == pytest.approx((0, 0, 1), abs=1e-5)


@settings(max_examples=15)
@given(any_rules())
def test_under_any_rules_the_chances_add_up(rules):
    found = forecast(Field(force(10, heroes=[VETERAN]), force(6), rules).state)
    assert (found.margin is None) != rules.leading.enabled
    for side in SIDES:
        assert sum(found.side(side).fates.values()) == pytest.approx(1, abs=1e-9)
