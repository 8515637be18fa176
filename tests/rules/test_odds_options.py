"""The odds under the opposed roll, Support, manoeuvres and walls."""

import numpy as np
import pytest

from campaign.rules.battle import engine
from campaign.rules.battle.leading import choices
from campaign.rules.battle.moves import Lead
from campaign.rules.forces import SIDES
from campaign.rules.odds.forecast import by_token, forecast
from campaign.rules.odds.round import actors_of
from campaign.rules.odds.sampled import Leading
from campaign.rules.odds.solvers import Numbering
from tests.support.field import Field, character, force
from tests.support.house_rules import preset, rules_with
from tests.support.odds import assert_agrees_with_play, chances

OPPOSED, SUPPORT = "opposed.enabled true", "support.enabled true"
# Tokens come back, or are taken, about every other round.
WILD_EFFECTS = " ".join(
    f"effects.{name}.roll {roll}"
    for roll, name in enumerate(["dread", "opening", "disarray", "crushing-blow"], 7)
)
MIXED = "300 heavy cavalry veteran, 800 medium infantry, 500 light infantry archer, 20 siege engine"


def hero(name, **sheet):
    return character(name, army="Army", **{"fighting": "d10"} | sheet)


def party_battle(rules, player=False):
    heroes = [hero("Ana", player=player), hero("Bia", wounds=2), hero("Caio", wild_card=False)]
    enemy = force("2500 light infantry, 900 light cavalry", ["cornered"], [hero("Duda", fatigue=1)])
    return Field(force(MIXED, heroes=heroes), enemy, rules)


def two_heroes(rules):
    return Field(force(9, heroes=[hero("Ana")]), force(10, heroes=[hero("Bia", wounds=1)]), rules)


@pytest.mark.parametrize("options", [OPPOSED, SUPPORT, f"{OPPOSED} {SUPPORT}"])
def test_each_mix_of_options_agrees_with_play(options):
    state = two_heroes(rules_with(f"{options} {WILD_EFFECTS} morale.after_percent_lost 30")).state
    assert forecast(state).margin is None
    assert_agrees_with_play(state, battles=500)


@pytest.mark.parametrize("option", ["support.most_fatigue 3", "dice.wounds_counted 1"])
def test_the_limits_on_wounds_and_fatigue_agree_with_play(option):
    rules = rules_with(f"{OPPOSED} {SUPPORT} {option} morale.after_percent_lost 50")
    tired, hurt = hero("Ana", fatigue=2), hero("Bia", wounds=2)
    state = Field(force(9, heroes=[tired]), force(10, heroes=[hurt]), rules).state
    exact, sampled = forecast(state), forecast(state, simulate=True)
    assert exact.margin is None
    for side in SIDES:
        assert sampled.side(side).heroes[0].incapacitated == pytest.approx(
            exact.side(side).heroes[0].incapacitated, abs=0.005
        )
    assert_agrees_with_play(state, battles=300)


@pytest.mark.parametrize("presets", [["epic"], ["epic", "swade"]])
def test_an_epic_battle_agrees_with_play(presets):
    assert_agrees_with_play(party_battle(preset(*presets)).state, battles=300)


@pytest.mark.parametrize(
    "options",
    [
        OPPOSED,
        SUPPORT,
        f"{OPPOSED} {SUPPORT}",
        f"{SUPPORT} morale.roll_per_token true battle.most_help 1",
    ],
)
def test_the_two_solvers_agree(options):
    state = two_heroes(rules_with(f"{options} {WILD_EFFECTS} morale.after_percent_lost 50")).state
    exact, sampled = forecast(state), forecast(state, simulate=True)
    assert sampled.margin < 0.005
    assert sampled.attacker.fates == pytest.approx(exact.attacker.fates, abs=0.005)
    assert sampled.rounds == pytest.approx(exact.rounds, abs=0.02)
    assert sampled.defender.heroes[0].fatigued == pytest.approx(
        exact.defender.heroes[0].fatigued, abs=0.005
    )


# A critical failure, its effect and its wounds; a raise and its effect; then each commander.
@pytest.mark.parametrize("answers", [1, 4, 6, 7])
def test_the_odds_from_the_middle_of_a_step(answers):
    field = two_heroes(preset("swade")).roll(*[1, 12, 1, 13, 3, 7, 5][:answers])
    assert_agrees_with_play(field.state, battles=400)


def test_a_manoeuvre_that_is_ordered_counts_even_in_mid_round():
    field = party_battle(preset("epic"), player=True)
    worst = choices(field.state, "attacker", 0)[-1]
    before = forecast(field.state).attacker.wins
    field.do(Lead("attacker", 0, worst.manoeuvre, worst.troop)).roll(9)
    assert forecast(field.state).attacker.wins != pytest.approx(before, abs=0.005)
    assert_agrees_with_play(field.state, battles=300)


@pytest.mark.parametrize("rest", [0, 1, 2])
def test_the_odds_choose_the_same_manoeuvres_as_play(rest):
    start = party_battle(rules_with(f"leading.rest_rounds {rest}", on=preset("epic"))).state
    actors, tasks, compared = actors_of(start), Numbering(), 0
    leading = Leading(start, actors, tasks)
    for seed in range(15):
        resting = np.array([[leading.resting_after_this_round(side)] for side in SIDES])
        for state in (it for it, *_move in engine.play_out(start, seed) if it.between_rounds):
            sides = [state.side(side) for side in SIDES]
            health = np.array([[leading.health_now(side)] for side in SIDES])
            for at, actor in enumerate(actors):
                now = state.side(actor.side).fighter(actor.place)
                level = [(it.wounds, it.fatigue) for it in actor.levels].index(
                    (now.wounds, now.fatigue)
                )
                leading.note_harm(health, at, np.zeros(1, int), np.array([level]))
            tokens, had = np.array([[[it.tokens], [it.tokens_had]] for it in sides]).swapaxes(0, 1)
            due = [tasks.things[it] for (it,) in leading.tasks(health, resting, tokens, had)]
            planned = {turn for task in due for turn in task.turns if turn.plan}
            assert planned == {turn for turn in state.turns if turn.plan}
            compared += 1
    assert compared > 15


@pytest.mark.parametrize("options", ["", f"{OPPOSED} {SUPPORT} {WILD_EFFECTS}", SUPPORT])
def test_each_row_of_the_table_is_that_battle_by_itself(options):
    state = two_heroes(rules_with(f"tokens 4 {options}")).state
    for row in by_token(state, is_open=False):
        alone = state.with_side("attacker", tokens=row.tokens[0])
        alone = alone.with_side("defender", tokens=row.tokens[1])
        assert (row.attacker, row.defender, row.draw) == pytest.approx(chances(alone), abs=1e-11)


def test_walls_count_in_the_tokens_and_in_the_losses(rules):
    opening = engine.deploy(rules, force(25), force(5, ["castle"]))
    state = engine.begin(rules, opening)
    assert chances(state) == pytest.approx(chances(Field(10, force(6, ["fortified"])).state))
    assert_agrees_with_play(state, battles=400)
