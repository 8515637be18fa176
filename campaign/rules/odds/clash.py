"""The two Battle rolls as exact chances. `[k, j]`: the attacker loses `k`, the defender `j`."""

from collections.abc import Callable
from functools import cache
from typing import Protocol

import numpy as np

from campaign.rules.battle.clash import opposed, separate
from campaign.rules.dice import Score
from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.round import Round
from campaign.rules.odds.solver.tables import Chances


class ClashChances(Protocol):
    def __call__(self, attacker_modifier: int, defender_modifier: int, /) -> Chances: ...


def clash_chances(round_: Round, most: int) -> ClashChances:
    """A loss of more than `most` tokens counts as `most`."""
    if round_.losses_taken:
        return lambda _attacker, _defender: np.ones((1, 1))
    return (_opposed if round_.rules.opposed.enabled else _separate)(round_, most)


def strike_chances(round_: Round, most: int) -> Callable[[Side, int], Chances]:
    """For separate rolls: from a side and its modifier, the chance to take each count of tokens."""

    @cache
    def strikes(side: Side, modifier: int) -> Chances:
        chances = [0.0] * (most + 1)
        for best, critical, chance in round_.battle_throws(side):
            struck = separate.strikes(round_.rules, Score(best + modifier, critical))
            if struck >= most:  # So does every better throw.
                chances[most] = max(1 - sum(chances), 0)
                break
            chances[struck] += chance
        return np.array(chances)

    return strikes


def _separate(round_: Round, most: int) -> ClashChances:
    strikes = strike_chances(round_, most)
    possible = cache(lambda side, modifier: np.trim_zeros(strikes(side, modifier), "b"))
    return lambda attacker, defender: np.outer(
        possible("defender", defender), possible("attacker", attacker)
    )


def _opposed(round_: Round, most: int) -> ClashChances:
    own, enemy = (np.array(round_.battle_throws(side)) for side in SIDES)
    gaps = np.subtract.outer(own[:, 0], enemy[:, 0]).astype(np.int64).ravel()
    lowest = int(gaps.min())
    by_gap = np.bincount(gaps - lowest, np.outer(own[:, 2], enemy[:, 2]).ravel())

    @cache
    def with_advantage(advantage: int) -> Chances:
        margins = range(lowest + advantage, lowest + advantage + len(by_gap))
        losses = np.minimum([opposed.tokens_by_margin(round_.rules, it) for it in margins], most)
        chances = np.zeros(losses.max(axis=0) + 1)
        np.add.at(chances, tuple(losses.T), by_gap)
        return chances

    return lambda attacker, defender: with_advantage(attacker - defender)
