"""How likely each state of the heroes' wounds is: kept exactly, or as a weighted sample.

The solver moves a spread from one count of tokens to the next, and minds neither kind.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from campaign.rules.odds.sides import Attack, Chances

Spread = TypeVar("Spread")
Attacks = tuple[Attack, Attack]
Levels = tuple[tuple[int, ...], tuple[int, ...]]
"""For each side, the wound levels of each hero."""

# After 2 to this power rounds in a row in which nobody scores, night has fallen.
DOUBLINGS = 8


class Fought(NamedTuple, Generic[Spread]):
    by_losses: Sequence[tuple[int, int, Spread]]
    """The attacker's losses, the defender's, and the part of the spread that has them."""
    rounds: float
    """How many rounds that took, weighted by their chance."""


class Spreads(ABC, Generic[Spread]):
    margin: float | None = None

    @abstractmethod
    def certain(self) -> Spread:
        """Nobody has a new wound."""

    @abstractmethod
    def chance(self, spread: Spread) -> float: ...

    @abstractmethod
    def scaled(self, spread: Spread, factor: float) -> Spread: ...

    @abstractmethod
    def merged(self, spreads: Sequence[Spread]) -> Spread: ...

    @abstractmethod
    def wounds(self, spread: Spread) -> list[Chances]:
        """For each hero, the attacker's first, the chance of each count of new wounds."""

    @abstractmethod
    def fight(
        self, spread: Spread, attacks: Attacks, tokens: tuple[int, int], until_loss: bool
    ) -> Fought[Spread]:
        """One round or, with `until_loss`, as many as it takes for a token to be lost."""
