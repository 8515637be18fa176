"""A battle of two d6 Wild Cards, with separate or opposed rolls, stated to icepool alone.

Both functions give the chances that the attacker wins, that the defender does, and of a draw.
"""

from functools import cache

import icepool

# Deep enough that what is left out is far below 1e-9.
ACING = icepool.d6.explode(depth=13)
BEST = icepool.highest(ACING, ACING)
ATTACKER, DEFENDER, DRAW = (1, 0), (0, 1), (0, 0)


def as_markov_chain(*start):
    """icepool is told one round, and solves the chain of them."""

    def step(own, enemy):
        return one_round(start, own, enemy, lambda *left: left) if own and enemy else (own, enemy)

    return chances(icepool.Die([start]).map(step, star=True, repeat="inf"))


def by_recursion(*start, opposed=False):
    """The order of the states is worked out for it, which spares icepool most of its work."""

    @cache
    def battle(own, enemy):
        def go_on(*left):
            return icepool.Reroll if left == (own, enemy) else battle(*left)

        return one_round(start, own, enemy, go_on, opposed).simplify()

    return chances(battle(*start))


def one_round(start, own, enemy, go_on, opposed=False):
    def losses(struck, lost):
        left = own - lost, enemy - struck
        if not all(left):
            return ATTACKER if left[0] else DEFENDER if left[1] else DRAW
        if not struck and not lost:
            return go_on(*left)
        rolls = [morale(start[at] - left[at]) if (lost, struck)[at] else 0 for at in (0, 1)]
        return icepool.map(lambda first, second: ending(left, first, second), *rolls)

    def ending(left, first, second):
        if not first and not second:
            return go_on(*left)
        if first == second == -99 or (first, left[0]) == (second, left[1]):
            return DRAW
        return ATTACKER if (first, left[0]) > (second, left[1]) else DEFENDER

    def compared(margin):
        winner, loser = (1, 1) if not margin else (1, 2) if abs(margin) < 4 else (0, 2)
        lost, struck = (winner, loser) if margin > 0 else (loser, winner)
        return losses(min(struck, enemy), min(lost, own))

    if opposed:
        return (BEST - BEST + own - enemy).clip(-4, 4).map(compared)
    rolls = strikes(own - enemy).clip(0, enemy), strikes(enemy - own).clip(0, own)
    return icepool.map(losses, *rolls)


@cache
def strikes(lead):
    return BEST.map(lambda best: 0 if best == 1 else (best + max(lead, 0)) // 4)


@cache
def morale(lost):
    """0 is a pass; a failure is the worse the lower, and -99 is critical."""
    return BEST.map(lambda best: -99 if best == 1 else min(best - lost - 4, 0))


def chances(result):
    return [float(result.probability(it)) for it in (ATTACKER, DEFENDER, DRAW)]
