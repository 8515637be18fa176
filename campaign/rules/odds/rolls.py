"""The chances of single rolls. Aces are followed until what is left is below a float's notice."""

from collections import defaultdict
from functools import cache, reduce

import numpy as np

from campaign.rules.dice import (
    CONFIRMING_DIE,
    TraitDice,
    acing_at_least,
    chance_to_reach,
    successes,
)
from campaign.rules.odds.solvers import NEGLIGIBLE
from campaign.rules.ruleset import Rules

Throws = list[tuple[int, bool, float]]


@cache
def throws(dice: TraitDice) -> Throws:
    """Each best die that a trait roll can show, whether it is critical, and its chance."""
    critical = 1 / (dice.sides * (dice.wild_die or CONFIRMING_DIE))
    found = [(1, True, critical)]
    if not dice.wild_die:
        found.append((1, False, 1 / dice.sides - critical))
    best, left = 2, chance_to_reach(dice, 2)
    while left > NEGLIGIBLE:
        beyond = chance_to_reach(dice, best + 1)
        found.append((best, False, left - beyond))
        best, left = best + 1, beyond
    return found


def success_chances(
    rules: Rules, dice: TraitDice, modifier: int, most: int
) -> dict[tuple[int, bool], float]:
    """By the successes, counted up to `most`, and by whether the roll is a critical failure."""
    chances: dict[tuple[int, bool], float] = defaultdict(float)
    for best, critical, chance in throws(dice):
        if (count := successes(rules, best + modifier, critical)) >= most:
            chances[most, False] = max(1 - sum(chances.values()), 0)
            break
        chances[count, critical] += chance
    return chances


@cache
def plain_chances(count: int, sides: int) -> list[tuple[int, float]]:
    """Each total of dice that do not ace, and its chance."""
    chances = reduce(np.convolve, [np.full(sides, 1 / sides)] * count)
    return list(enumerate(chances.tolist(), count))


@cache
def damage_chances(count: int, sides: int) -> list[float]:
    """By the total."""
    one = [0.0]
    while (left := acing_at_least(sides, len(one))) > NEGLIGIBLE:
        one.append(left - acing_at_least(sides, len(one) + 1))
    chances = np.ones(1)
    for _die in range(count):
        chances = np.convolve(chances, one)
    return list(map(float, chances))
