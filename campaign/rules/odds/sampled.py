"""The heroes' wounds as a weighted sample of battles, where the states are too many."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from campaign.rules.odds.sides import Attack, Chances
from campaign.rules.odds.spreads import DOUBLINGS, Attacks, Fought, Levels, Spreads


class Sample(NamedTuple):
    weights: Chances
    wounds: NDArray[np.int64]
    """A row for each battle, a column for each hero."""


class Sampled(Spreads[Sample]):
    """Heroes' and Battle rolls are drawn. Morale is not: it only lightens a battle's weight."""

    def __init__(self, levels: Levels, battles: int) -> None:
        self._levels = [*levels[0], *levels[1]]
        self._battles = battles
        self._random = np.random.default_rng(0)  # Asked twice, it answers the same.
        # Each battle adds between 0 and 1 to a chance, so the variance is at most a quarter.
        self.margin = 1.96 * (0.25 / battles) ** 0.5

    def certain(self) -> Sample:
        wounds = np.zeros((self._battles, len(self._levels)), dtype=np.int64)
        return Sample(np.full(self._battles, 1 / self._battles), wounds)

    def chance(self, spread: Sample) -> float:
        return float(spread.weights.sum())

    def scaled(self, spread: Sample, factor: float) -> Sample:
        return Sample(spread.weights * factor, spread.wounds)

    def merged(self, spreads: Sequence[Sample]) -> Sample:
        weights, wounds = zip(*spreads, strict=True)
        return Sample(np.concatenate(weights), np.concatenate(wounds))

    def wounds(self, spread: Sample) -> list[Chances]:
        return [
            np.bincount(spread.wounds[:, hero], spread.weights, levels).astype(np.float64)
            for hero, levels in enumerate(self._levels)
        ]

    def fight(
        self, spread: Sample, attacks: Attacks, tokens: tuple[int, int], until_loss: bool
    ) -> Fought[Sample]:
        weights, wounds = spread.weights, spread.wounds.copy()
        losses = np.zeros((len(weights), 2), dtype=np.int64)
        rounds, going, first = 0.0, np.arange(len(weights)), len(attacks[0].heroes)
        for _round in range(2**DOUBLINGS if until_loss else 1):
            rounds += float(weights[going].sum())
            own = wounds[going]
            losses[going, 1] = self._roll(attacks[0], own[:, :first])
            losses[going, 0] = self._roll(attacks[1], own[:, first:])
            wounds[going] = own
            if not len(going := going[~losses[going].any(axis=1)]):
                break
        return Fought(list(_by_losses(Sample(weights, wounds), losses, tokens)), rounds)

    def _roll(self, attack: Attack, wounds: NDArray[np.int64]) -> NDArray[np.int64]:
        """Gives the tokens struck, and adds the heroes' new wounds in place."""
        bonus = np.zeros(len(wounds), dtype=np.int64)
        for place, hero in enumerate(attack.heroes):
            levels = hero.chances.shape[1]
            table = hero.chances.transpose(1, 0, 2).reshape(levels, -1)
            result, wounds[:, place] = np.divmod(self._draw(table, wounds[:, place]), levels)
            bonus += np.array(hero.bonuses)[result]
        bonuses, rows = np.unique(bonus, return_inverse=True)
        return self._draw(np.array([attack.strikes(int(it)) for it in bonuses]), rows)

    def _draw(self, table: Chances, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each of `rows`, a column of the table, by that row's chances."""
        bounds = table.cumsum(axis=1)[rows, :-1]
        drawn: NDArray[np.int64] = (bounds <= self._random.random((len(rows), 1))).sum(axis=1)
        return drawn


def _by_losses(
    sample: Sample, losses: NDArray[np.int64], tokens: tuple[int, int]
) -> Iterator[tuple[int, int, Sample]]:
    codes = np.minimum(losses, tokens) @ (tokens[1] + 1, 1)
    for code in np.unique(codes):
        own, enemy = divmod(int(code), tokens[1] + 1)
        yield own, enemy, Sample(sample.weights[codes == code], sample.wounds[codes == code])
