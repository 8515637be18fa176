"""Choosing how to solve a battle: exactly where that is quick, and otherwise by sampling."""

from collections.abc import Sequence
from math import prod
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


class Effort(NamedTuple):
    battles: int
    """Sampled from each start, unless the work runs out."""
    work: int


# Half a point is four standard errors of the first, and the 95% margin of the second.
THOROUGH = Effort(160_000, 40_000_000)
FOR_A_TABLE = Effort(40_000, 50_000_000)

# Exact answers stop where they would take more than a second or so.
_MOST_STATES_OF_A_PART = 125
_MOST_STATES = 350_000
_MOST_STATES_OF_TWO = 2000
_MOST_WORK_FOR_A_TABLE = 30_000_000
# Battle effects multiply the results of a round, and a token that comes back repeats some rounds.
_WORK_OF_SUPPORT = 10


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
    had = np.transpose(starts) + [[state.side(side).tokens_lost] for side in SIDES]
    found = None
    if not simulate and _is_quick_exactly(state, actors, starts):
        found = exact.solve(first, later, starts, had)
    return actors, found or sampled.solve(state, (first, later), starts, had, effort, progress)


def _is_quick_exactly(state: State, actors: Sequence[Actor], starts: Sequence[Tokens]) -> bool:
    if state.rules.leading.enabled:
        return False
    levels = [len(it.levels) for it in actors]
    states, supports = prod(levels), state.rules.support.enabled and bool(actors)
    work = states * sum(x * y * (x + y) // 2 for x, y in starts)
    if len(starts) > 1 and work * (_WORK_OF_SUPPORT if supports else 1) > _MOST_WORK_FOR_A_TABLE:
        return False
    if len(actors) <= 2:
        return states <= _MOST_STATES_OF_TWO
    cut = exact.split(levels)
    largest_part = max(prod(levels[:cut]), prod(levels[cut:]))
    is_small = (
        largest_part <= _MOST_STATES_OF_A_PART and states * max(map(prod, starts)) <= _MOST_STATES
    )
    return is_small and not supports
