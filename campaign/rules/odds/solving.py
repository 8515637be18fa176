"""Choosing how to solve a battle: exactly where that is quick, and otherwise by sampling."""

from collections.abc import Sequence
from math import inf, prod
from typing import NamedTuple

import numpy as np

from campaign.rules.battle import engine
from campaign.rules.battle.moves import ChooseForAll
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.rules.odds import exact, sampled
from campaign.rules.odds.heroes import Actor
from campaign.rules.odds.round import Round, actors_of
from campaign.rules.odds.solution import Solution, Tokens
from campaign.rules.odds.solver.sampler import Progress
from campaign.rules.odds.weighted import WeightedSample
from campaign.rules.ruleset import Rules


class Effort(NamedTuple):
    battles: int
    """Sampled from each start, unless the work runs out."""
    sampled_work: int
    exact_work: float = inf


# Half a point is four standard errors of so many battles.
THOROUGH = Effort(160_000, 20_000_000)
FOR_A_TABLE = Effort(40_000, 30_000_000, 30_000_000)
BESIDE_A_TABLE = THOROUGH._replace(exact_work=FOR_A_TABLE.exact_work)
IN_PASSING = Effort(40_000, 2_000_000, 2_000_000)

# Exact answers stop where they would take more than a second or so.
_MOST_STATES_OF_A_SIDE = 125
_MOST_STATES = 350_000
_MOST_STATES_OF_TWO = 2000
# Battle effects multiply the results of a round, and a token that comes back repeats some rounds.
# An opposed roll has few results of its own.
_WORK_OF_SUPPORT, _WORK_OF_OPPOSED_SUPPORT = 10, 3
# With more tokens, a table has no time to weigh each of its rows by itself.
_MOST_TOKENS_ROW_BY_ROW = 14


def unseen(_share: float) -> None:
    """For when nobody watches the progress."""


def solve(
    state: State,
    starts: Sequence[Tokens],
    effort: Effort,
    progress: Progress = unseen,
    simulate: bool = False,
) -> tuple[list[Actor], list[Solution]]:
    """The battle as it stands, but with each of these counts of tokens."""
    if state.rules.leading.enabled and state.between_rounds:
        state, _events = engine.apply(state, ChooseForAll())
    actors = actors_of(state)
    first, later = (Round(state, actors, under_way) for under_way in (True, False))
    lost = [state.side(side).tokens_lost for side in SIDES]

    def solved(starts: Sequence[Tokens], effort: Effort) -> list[Solution]:
        had = np.add(starts, lost).T
        if not simulate and _is_quick_exactly(state.rules, actors, starts, effort):
            if found := exact.solve(first, later, starts, had):
                return found
        elif not simulate and _is_weighed(state.rules, starts, effort):
            if len(starts) == 1:
                return [WeightedSample(first, later, starts[0], had[:, 0].tolist()).solve()]
            rows = []
            for start in starts:
                rows += solved([start], THOROUGH)
                progress(len(rows) / len(starts))
            return rows
        limits = (effort.battles, effort.sampled_work)
        return sampled.solve(state, (first, later), starts, had, limits, progress)

    return actors, solved(starts, effort)


def _is_weighed(rules: Rules, starts: Sequence[Tokens], effort: Effort) -> bool:
    has_options = rules.opposed.enabled or rules.support.enabled or rules.leading.enabled
    has_time = effort == THOROUGH or max(map(max, starts)) <= _MOST_TOKENS_ROW_BY_ROW
    return has_time and not has_options


def _is_quick_exactly(
    rules: Rules, actors: Sequence[Actor], starts: Sequence[Tokens], effort: Effort
) -> bool:
    by_side = [prod(len(it.levels) for it in actors if it.side == side) for side in SIDES]
    states, supports = prod(by_side), rules.support.enabled and bool(actors)
    work = states * sum(x * y * (x + y) // 2 for x, y in starts)
    if supports:
        work *= _WORK_OF_OPPOSED_SUPPORT if rules.opposed.enabled else _WORK_OF_SUPPORT
    if rules.leading.enabled or work > effort.exact_work:
        return False
    if len(actors) <= 2:
        return states <= _MOST_STATES_OF_TWO
    is_small = states * max(map(prod, starts)) <= _MOST_STATES
    return is_small and max(by_side) <= _MOST_STATES_OF_A_SIDE and not supports
