"""The exact chances of a game that moves on a grid, mostly downwards, until it stops.

Besides its cell, a game has two more parts of state. In each round these two move on their own, and
each shows one of a few results. The pair of results decides the next cell. So all the states of a
cell are one matrix, and a round is a few products of matrices.

Several starts are followed together, since they share nearly all of the work.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from campaign.rules.odds.solver.tables import Chances

Cell = tuple[int, int]

NEGLIGIBLE = 1e-17
# What came back up the grid is followed only this far, since each further pass is slow.
_NEGLIGIBLE_ON_RETURN = 1e-14
_MOST_PASSES = 20
# A game that stays in one cell for 2 to this power rounds is stuck there.
DOUBLINGS = 8
_MOST_STATES_TO_DOUBLE = 64


class Transition(NamedTuple):
    """One round from one cell."""

    left: Chances
    """`[i, w, W]`: the first part goes from state `w` to `W`, and shows result `i`."""
    right: Chances
    """`[j, v, V]`: the same for the second part."""
    corner: Cell
    onward: Chances
    """`[start, pair, x, y]`: after a pair of results, to go on from the cell `corner + (x, y)`."""
    stays: Chances
    """By pair: to play the same round again. It is no part of `onward`."""
    record: Callable[[Chances], None]
    """Is told how often each start has each pair of results here."""


Round = Callable[[Cell, slice], Transition]
"""Gives the transition from a cell, for a run of the starts."""


class Chain:
    def __init__(self, starts: Sequence[Cell], top: Cell, states: tuple[int, int]) -> None:
        grid = (len(starts), top[0] + 1, top[1] + 1)
        self._starts, self._states = starts, states
        self._waiting = np.zeros((*grid, states[0] * states[1]))
        self.rounds = np.zeros(len(starts))
        self.stopped = np.zeros((len(starts), states[0] * states[1]))
        """By start, the chance of each state that the two parts are left in."""
        self.stuck = np.zeros(grid)

    def follow(self, first: Round, later: Round) -> bool:
        """Both parts begin in their state 0. False if too much keeps coming back up the grid."""
        for place, cell in enumerate(self._starts):
            only = slice(place, place + 1)
            self._play(first(cell, only), cell, only, np.eye(1, self.stopped.shape[1]))
        cells = sorted(product(*map(range, self.stuck.shape[1:])), key=sum, reverse=True)
        least = NEGLIGIBLE
        for _pass in range(_MOST_PASSES):
            if self._waiting.sum(axis=-1).max() <= least:
                return True
            for x, y in cells:
                present = np.flatnonzero(self._waiting[:, x, y].sum(axis=-1) > least)
                if len(present):
                    starts = slice(present[0], present[-1] + 1)
                    chances = self._waiting[starts, x, y].copy()
                    self._waiting[starts, x, y] = 0
                    self._play(later((x, y), starts), (x, y), starts, chances)
            least = _NEGLIGIBLE_ON_RETURN
        return False

    def _play(self, move: Transition, cell: Cell, starts: slice, chances: Chances) -> None:
        if move.stays.any():
            chances, stuck = self._repeated(move, chances)
            self.stuck[starts, cell[0], cell[1]] += stuck.sum(axis=-1)
            self.stopped[starts] += stuck
        count, pairs, width, height = move.onward.shape
        matrices = move.left.transpose(0, 2, 1) @ chances.reshape(count, 1, *self._states)
        by_pair = (matrices[:, :, None] @ move.right).reshape(count, pairs, -1)
        onward = move.onward.reshape(count, pairs, -1)
        x, y = move.corner
        reached = self._waiting[starts, x : x + width, y : y + height]
        reached += (onward.transpose(0, 2, 1) @ by_pair).reshape(reached.shape)
        stops = np.maximum(1 - onward.sum(axis=-1) - move.stays, 0)
        self.stopped[starts] += (stops[:, None] @ by_pair)[:, 0]
        self.rounds[starts] += chances.sum(axis=-1)
        move.record(by_pair.sum(axis=-1))

    def _repeated(self, move: Transition, chances: Chances) -> tuple[Chances, Chances]:
        """How often the round is begun in each state, and what never gets out of it."""
        stays = move.stays.reshape(len(move.left), -1)
        right = (stays @ move.right.reshape(len(move.right), -1)).reshape(-1, *move.right.shape[1:])
        begun, size = chances, chances.shape[1]
        if size <= _MOST_STATES_TO_DOUBLE:
            again = np.einsum("iwW,ivV->wvWV", move.left, right).reshape(size, size)
            for _doubling in range(DOUBLINGS):
                begun, again = begun + begun @ again, again @ again
                if again.max() < NEGLIGIBLE:
                    return begun, np.zeros_like(chances)
            return begun, chances @ again
        left = move.left.transpose(0, 2, 1)
        for _round in range(2**DOUBLINGS - 1):
            matrices = left @ chances.reshape(-1, 1, *self._states) @ right
            chances = matrices.sum(axis=1).reshape(-1, size)
            if chances.sum() < NEGLIGIBLE:
                return begun, np.zeros_like(chances)
            begun = begun + chances
        return begun, chances
