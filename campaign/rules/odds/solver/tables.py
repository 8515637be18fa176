"""Plain Python functions of whole numbers, applied to whole arrays at the speed of a look-up."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from math import prod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Chances = NDArray[np.float64]
Ints = NDArray[np.int64]
Thing = TypeVar("Thing", bound=Hashable)

# Up to this many combinations are quicker to find one by one than in the grid.
_FEW = 24
_LARGEST_GRID = 2_000_000
# A call of the function takes about as long as this many look-ups.
_WORK_OF_A_CALL = 2000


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
    """Each slot has its first outcome's share of it, that outcome, and the other."""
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
    """Grows by half as much again as it must, so that it seldom has to."""
    lowest, highest, spare = int(values.min()), int(values.max()), len(span) // 2
    return range(
        span.start if lowest >= span.start else lowest - spare,
        span.stop if highest < span.stop else highest + 1 + spare,
    )
