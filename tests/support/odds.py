import numpy as np
import pytest

from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import reckon
from campaign.rules.forces import SIDES
from campaign.rules.odds.forecast import forecast
from tests.support.field import Field


def duel(attacker, defender):
    return Field(attacker, defender).state


def chances(state, simulate=False):
    found = forecast(state, simulate)
    return found.attacker.wins, found.defender.wins, found.draw


def assert_agrees_with_play(state, battles=1200):
    """Every figure, within four standard errors of its mean over seeded battles."""
    ends = [list(engine.play_out(state, seed))[-1][0] for seed in range(battles)]
    outcomes, found = [reckon(end) for end in ends], forecast(state)
    fought = state.round - (not state.between_rounds and not state.ending)
    figures = [(found.rounds, [end.round - fought for end in ends])]
    for side in SIDES:
        own = found.side(side)
        figures.append((own.soldiers_lost, [it.side(side).soldiers_lost for it in outcomes]))
        for fate in own.fates.keys() | {end.ending.fate(side) for end in ends}:
            figures.append(
                (own.fates.get(fate, 0), [end.ending.fate(side) == fate for end in ends])
            )
        now = {hero.name: hero for hero in state.side(side).force.heroes}
        for risk in own.heroes:
            after = [h for it in outcomes for h in it.side(side).heroes if h.name == risk.name]
            figures.append((risk.wounded, [it.wounds > now[risk.name].wounds for it in after]))
            figures.append((risk.incapacitated, [it.incapacitated for it in after]))
            figures.append((risk.fatigued, [it.fatigue > now[risk.name].fatigue for it in after]))
    for expected, seen in figures:
        error = 4 * np.std(seen) / battles**0.5 + 4 / battles
        assert np.mean(seen) == pytest.approx(expected, abs=error)
