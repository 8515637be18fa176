"""What the solvers find out about a battle."""

from dataclasses import dataclass
from math import sqrt
from typing import get_args

from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.solver.chain import NEGLIGIBLE
from campaign.rules.odds.solver.tables import Chances
from campaign.rules.ruleset import Fate

FATES: tuple[Fate, ...] = get_args(Fate)

Tokens = tuple[int, int]
Exits = dict[tuple[Fate, int], float]
"""The chance of each fate of a side, with each count of tokens left."""


@dataclass(frozen=True)
class Solution:
    exits: Chances
    """`[side, fate, tokens]`: the chance that a side meets that fate with so many tokens left."""
    rounds: float
    """Still to be fought, the one under way among them."""
    levels: list[Chances]
    """For each actor, the chance of ending at each of his levels."""
    margin: float | None
    """The 95% error of a chance; None if exact."""

    def wins(self, side: Side) -> float:
        return float(self.exits[SIDES.index(side), FATES.index("held")].sum())

    def exits_of(self, side: Side) -> Exits:
        return {
            (fate, tokens): chance
            for fate, row in zip(FATES, self.exits[SIDES.index(side)].tolist(), strict=True)
            for tokens, chance in enumerate(row)
            if chance > NEGLIGIBLE
        }


def margin_of(battles: int) -> float:
    """Each battle adds between 0 and 1 to a chance, so the variance is at most a quarter."""
    return 1.96 * sqrt(0.25 / battles)
