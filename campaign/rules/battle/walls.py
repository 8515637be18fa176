"""Walls multiply the power of those who stood behind them when the battle began."""

from collections.abc import Sequence
from decimal import Decimal

from campaign.rules.battle.state import State
from campaign.rules.forces import Force, Side, Troop, total_power


def opening_power(force: Force) -> Decimal:
    """The power that a side's first tokens are worked out from."""
    return force.power * _factor(force)


def power_in_battle(state: State, side: Side, troops: Sequence[Troop] | None = None) -> Decimal:
    """Of these troops, or of the whole side. Reinforcements are not multiplied."""
    troops = state.side(side).force.troops if troops is None else troops
    first = state.opening.force(side)
    garrison = set(first.troops).intersection(troops) if first.walls else ()
    return total_power(troops) + total_power(garrison) * (_factor(first) - 1)


def _factor(force: Force) -> Decimal:
    return (force.walls and force.walls.power) or Decimal(1)
