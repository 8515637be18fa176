"""A battle of two d6 Wild Cards under the default rules, stated to icepool alone."""

from functools import cache

import icepool

# Deep enough that what is left out is far below 1e-9.
ACING = icepool.d6.explode(depth=13)
BEST = icepool.highest(ACING, ACING)


@cache
def strikes(lead):
    return BEST.map(lambda best: 0 if best == 1 else max((best + max(lead, 0)) // 4, 0))


@cache
def morale(lost):
    """0 is a pass; a failure is the worse the lower, and -99 is critical."""
    return BEST.map(lambda best: -99 if best == 1 else min(best - lost - 4, 0))


def solve(attacker, defender):
    """The chances that the attacker wins, that the defender does, and of a draw."""

    def ending(own, enemy, first, second):
        if not first and not second:
            return battle(own, enemy)
        if first == second == -99 or (first, own) == (second, enemy):
            return "draw"
        return "attacker" if (first, own) > (second, enemy) else "defender"

    def losses(own, enemy, struck, lost):
        if not struck and not lost:
            return icepool.Reroll
        own, enemy = max(own - lost, 0), max(enemy - struck, 0)
        if not own or not enemy:
            return "attacker" if own else "defender" if enemy else "draw"
        first, second = (
            morale(attacker - own) if lost else 0,
            morale(defender - enemy) if struck else 0,
        )
        return icepool.map(ending, own, enemy, first, second)

    @cache
    def battle(own, enemy):
        rolls = strikes(own - enemy).clip(0, enemy), strikes(enemy - own).clip(0, own)
        return icepool.map(losses, own, enemy, *rolls).simplify()

    result = battle(attacker, defender)
    return [result.probability(it) for it in ("attacker", "defender", "draw")]
