"""Playing a great many games at once. A game is a column of whole numbers."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from campaign.rules.odds.solver.tables import Ints

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""

_FIRST_BATCH = 4000
# Larger batches no longer fit the processor's cache.
_BATCH = 30_000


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
