"""What becomes of a unit's losses, and who holds the prisoners."""

from decimal import Decimal
from typing import NamedTuple

from campaign.rules.forces import Force, total_power
from campaign.rules.ruleset import Fate, Rules


class Casualties(NamedTuple):
    """The first three add up to the unit's losses. The surrendered are its survivors."""

    dead: int
    wounded: int
    captured: int
    surrendered: int


def divide_losses(
    rules: Rules, fate: Fate, *, lost: int, survivors: int, is_engine: bool, has_captor: bool
) -> Casualties:
    table = rules.casualties
    wounded = 0 if is_engine else lost * table.wounded_percent[fate] // 100
    captured = min(lost * table.captured_percent[fate] // 100, lost - wounded) if has_captor else 0
    surrendered = survivors if has_captor and fate == "surrendered" else 0
    return Casualties(lost - wounded - captured, wounded, captured, surrendered)


def captor_of(winner: Force) -> str | None:
    """The uid of the commander's army, else of the strongest. A passing foe holds nobody."""

    def claim(name: str) -> tuple[bool, Decimal]:
        own = (troop for troop in winner.troops if troop.uid and troop.army == name)
        return name == winner.commander.army, total_power(own)

    standing = [army for army in winner.armies if army.uid]
    return max(standing, key=lambda army: claim(army.name)).uid if standing else None
