"""Every state of the heroes' wounds, with its exact chance."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import prod

import numpy as np

from campaign.rules.odds.rolls import NEGLIGIBLE
from campaign.rules.odds.sides import Attack, Chances
from campaign.rules.odds.spreads import DOUBLINGS, Attacks, Fought, Levels, Spreads


class Exact(Spreads[Chances]):
    """A matrix: the attacker's heroes' states by the defender's.

    Within a round the sides roll apart, so each acts on its own side of the matrix.
    """

    def __init__(self, levels: Levels) -> None:
        self._levels = levels
        self._transitions = cache(_transitions)

    def certain(self) -> Chances:
        spread = np.zeros([prod(side) for side in self._levels])
        spread[0, 0] = 1
        return spread

    def chance(self, spread: Chances) -> float:
        return float(spread.sum())

    def scaled(self, spread: Chances, factor: float) -> Chances:
        return spread * factor

    def merged(self, spreads: Sequence[Chances]) -> Chances:
        return sum(spreads[1:], spreads[0])

    def wounds(self, spread: Chances) -> list[Chances]:
        joint = spread.reshape([*self._levels[0], *self._levels[1]])
        heroes = range(joint.ndim)
        return [joint.sum(axis=tuple(it for it in heroes if it != hero)) for hero in heroes]

    def fight(
        self, spread: Chances, attacks: Attacks, tokens: tuple[int, int], until_loss: bool
    ) -> Fought[Chances]:
        attacker = _capped(self._transitions(attacks[0]), tokens[1]).transpose(0, 2, 1)
        defender = _capped(self._transitions(attacks[1]), tokens[0])
        begun, left, right = spread, attacker[0], defender[0]
        for _doubling in range(DOUBLINGS if until_loss else 0):
            again = left @ begun @ right
            begun, left, right = begun + again, left @ left, right @ right
            if again.sum() < NEGLIGIBLE:
                break
        parts = (attacker @ begun)[None] @ defender[:, None]
        if until_loss:
            parts[0, 0] = left @ spread @ right
        own, enemy = (it.tolist() for it in np.nonzero(parts.sum(axis=(2, 3)) > NEGLIGIBLE))
        by_losses = [
            (lost, struck, parts[lost, struck]) for lost, struck in zip(own, enemy, strict=True)
        ]
        return Fought(by_losses, self.chance(begun))


def _transitions(attack: Attack) -> Chances:
    """`[k, w, v]`: from the heroes' state `w`, to strike `k` tokens and end in `v`."""
    by_bonus: dict[int, Chances] = {0: np.ones((1, 1))}
    for hero in attack.heroes:
        joined: dict[int, Chances] = defaultdict(lambda: np.zeros((1, 1)))
        for so_far, others in by_bonus.items():
            for bonus, own in zip(hero.bonuses, hero.chances, strict=True):
                joined[so_far + bonus] = joined[so_far + bonus] + np.kron(others, own)
        by_bonus = joined
    strikes = np.array([attack.strikes(bonus) for bonus in by_bonus])
    possible = int(np.flatnonzero(strikes.any(axis=0))[-1]) + 1
    return np.tensordot(strikes[:, :possible].T, np.array(list(by_bonus.values())), axes=1)


def _capped(transitions: Chances, tokens: int) -> Chances:
    if len(transitions) <= tokens + 1:
        return transitions
    return np.concatenate([transitions[:tokens], transitions[tokens:].sum(axis=0, keepdims=True)])
