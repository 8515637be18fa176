"""Two solvers that know nothing of battles: an exact chain on a grid, and a sampler.

In the chain, besides its cell, a game has two more parts of state. In each round these two move on
their own, and each shows one of a few results. The pair of results decides the next cell. So all
the states of a cell are one matrix, and a round is a few products of matrices.

Several starts are followed together, since they share nearly all of the work.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]

NEGLIGIBLE = 1e-17
# A game can win a token back, and so return to a cell that was already solved. Each further pass
# over the grid is slow, so the passes stop here.
_NEGLIGIBLE_ON_RETURN = 1e-14
_MOST_PASSES = 20
# A game that stays in one cell for 2 to this power rounds is stuck there.
DOUBLINGS = 8
_MOST_STATES_TO_DOUBLE = 64

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

_FIRST_BATCH = 4000
# Larger batches no longer fit the processor's cache.
_BATCH = 30_000

Chances = NDArray[np.float64]
Ints = NDArray[np.int64]
Thing = TypeVar("Thing", bound=Hashable)

# Up to this many combinations are quicker to find one by one than in the grid.
_FEW = 24
_LARGEST_GRID = 2_000_000
# A call of the function takes about as long as this many look-ups.
_WORK_OF_A_CALL = 2000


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


class Game(Protocol):
    def play_round(self, games: Ints, played: int) -> NDArray[np.bool_]:
        """Changes the columns in place, and says which of the games are over."""

    @property
    def work(self) -> int: ...


def sample(
    game: Game, starts: Ints, times: int, most_work: int, progress: Progress
) -> Iterator[Ints]:
    """Plays each column of `starts` to its end, and gives the final columns batch by batch.

    Every start is played equally often: `times` times, or fewer if the work runs out.
    """
    count, done, size = starts.shape[1], 0, _FIRST_BATCH
    while done < times and game.work < most_work:
        copies = min(max(size // count, 1), times - done)
        yield _played_out(game, np.tile(starts, copies))
        done, size = done + copies, min(2 * size, _BATCH)
        progress(min(max(done / times, game.work / most_work), 1))


def _played_out(game: Game, games: Ints) -> Ints:
    finished: list[Ints] = []
    while games.shape[1]:
        over = game.play_round(games, len(finished))
        finished.append(games.compress(over, axis=1))
        games = games.compress(~over, axis=1)
    return np.concatenate(finished, axis=1)


class Numbering(Generic[Thing]):
    """Gives each thing a number, so that an array can hold it."""

    def __init__(self, *first: Thing) -> None:
        self.things: list[Thing] = []
        self._numbers: dict[Thing, int] = {}
        for thing in first:
            self.number(thing)

    def number(self, thing: Thing) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self.things)
            self.things.append(thing)
        return self._numbers[thing]


class Inputs:
    """Numbers each combination of arguments in the order in which it is first met."""

    def __init__(self) -> None:
        self.met: Numbering[tuple[int, ...]] = Numbering()
        self._look_ups = 0
        self._ranges: list[range] = []
        self._grid: Ints | None = None

    @property
    def work(self) -> int:
        """A measure of the time taken so far that is the same on every machine."""
        return self._look_ups + _WORK_OF_A_CALL * len(self.met.things)

    def numbers(self, arguments: Sequence[Ints | int]) -> Ints:
        together = np.broadcast(*arguments)
        if together.size <= _FEW:
            return np.reshape(
                [self.met.number(tuple(map(int, it))) for it in together], together.shape
            )
        arrays = [np.asarray(it) for it in arguments]
        self._make_room(arrays)
        keys = np.asarray(0)
        for array, span in zip(arrays, self._ranges, strict=True):
            keys = keys * len(span) + (array - span.start)
        self._look_ups += keys.size
        if self._grid is None:
            distinct, places = np.unique(keys, return_inverse=True)
            return self._meet(distinct)[places].reshape(keys.shape)
        found = self._grid.take(keys)
        if found.min() < 0:
            distinct = np.unique(keys[found < 0])
            self._grid[distinct] = self._meet(distinct)
            found = self._grid.take(keys)
        return found

    def _make_room(self, arrays: Sequence[Ints]) -> None:
        ranges = self._ranges or [range(int(it.min()), int(it.max()) + 1) for it in arrays]
        wider = [_covering(span, it) for span, it in zip(ranges, arrays, strict=True)]
        if wider != self._ranges:
            self._ranges, size = wider, prod(map(len, wider))
            self._grid = np.full(size, -1) if size <= _LARGEST_GRID else None

    def _meet(self, keys: Ints) -> Ints:
        offsets = np.unravel_index(keys, [len(it) for it in self._ranges])
        columns = [
            (it + span.start).tolist() for it, span in zip(offsets, self._ranges, strict=True)
        ]
        return np.array([self.met.number(it) for it in zip(*columns, strict=True)])


class Lookup(Inputs):
    """`function` gives a row of numbers, and is called once for each combination of arguments."""

    def __init__(self, function: Callable[..., Sequence[float]], kind: type = np.int64) -> None:
        super().__init__()
        self._function = function
        self.columns: NDArray[Any] = np.zeros((0, 0), kind)
        """A column for each combination met. Short rows are filled up with zeros."""

    def __call__(self, *arguments: Ints | int) -> NDArray[Any]:
        """The first axis runs over the row, so the result unpacks as the function's would."""
        places = self.places(*arguments)
        return self.columns.take(places, axis=1)

    def places(self, *arguments: Ints | int) -> Ints:
        places = self.numbers(arguments)
        height, known = self.columns.shape
        if rows := [self._function(*it) for it in self.met.things[known:]]:
            grown = np.zeros((max(height, *map(len, rows)), known + len(rows)), self.columns.dtype)
            grown[:height, :known] = self.columns
            for place, row in enumerate(rows, known):
                grown[: len(row), place] = row
            self.columns = grown
        return places


class Draw(Inputs):
    """`function` gives the chance of each outcome, a row of whole numbers. One of them is drawn.

    By Walker's alias method: a slot is picked evenly, and holds at most two outcomes.
    """

    def __init__(
        self, function: Callable[..., Mapping[Any, float]], random: np.random.Generator
    ) -> None:
        super().__init__()
        self._function, self._random = function, random
        self._starts = np.zeros(1, np.int64)
        self._shares = np.zeros(0)
        self._outcomes: list[Ints] = []

    def __call__(self, *arguments: Ints | int) -> list[Ints]:
        places = self.numbers(arguments)
        if new := self.met.things[len(self._starts) - 1 :]:
            self._add([_slots(self._function(*it)) for it in new])
        spot = self._random.random(len(places)) * np.diff(self._starts).take(places)
        whole = spot.astype(np.int64)
        slot = self._starts.take(places) + whole
        chosen = 2 * slot + (spot - whole >= self._shares.take(slot))
        return [it.take(chosen) for it in self._outcomes]

    def _add(self, tables: list[list[tuple[float, Any, Any]]]) -> None:
        ends = self._starts[-1] + np.cumsum([len(it) for it in tables])
        slots = [slot for table in tables for slot in table]
        outcomes = np.array([it for _share, *both in slots for it in both], np.int64).T
        self._starts = np.concatenate([self._starts, ends])
        self._shares = np.concatenate([self._shares, [share for share, *_both in slots]])
        self._outcomes = list(
            np.hstack([self._outcomes, outcomes]) if self._outcomes else outcomes.copy()
        )


def _slots(chances: Mapping[Any, float]) -> list[tuple[float, Any, Any]]:
    """Cuts the chances into slots of equal size, each shared by at most two outcomes.

    A slot is the share of its first outcome, the first outcome, and the second.
    """
    heights = {outcome: chance * len(chances) for outcome, chance in chances.items()}
    low = [it for it, height in heights.items() if height < 1]
    high = [it for it, height in heights.items() if height >= 1]
    slots = []
    while low and high:
        small, large = low.pop(), high[-1]
        slots.append((heights[small], small, large))
        heights[large] -= 1 - heights[small]
        if heights[large] < 1:
            low.append(high.pop())
    return slots + [(1.0, it, it) for it in low + high]


def _covering(span: range, values: Ints) -> range:
    """A range that covers the values too. It grows more than needed, to grow less often."""
    lowest, highest, spare = int(values.min()), int(values.max()), len(span) // 2
    return range(
        span.start if lowest >= span.start else lowest - spare,
        span.stop if highest < span.stop else highest + 1 + spare,
    )
