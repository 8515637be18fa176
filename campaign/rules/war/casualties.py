"""What becomes of a unit's losses, and who holds the prisoners."""

from decimal import Decimal
from typing import NamedTuple

from campaign.rules.forces import Force, total_power
from campaign.rules.ruleset import Fate, Rules, TroopType


class Casualties(NamedTuple):
    """The first three add up to the unit's losses. The surrendered are its survivors."""

    dead: int
    wounded: int
    captured: int
    surrendered: int


def percents(rules: Rules, fate: Fate, troop: TroopType, has_captor: bool) -> dict[str, int]:
    """The wounded and the captured among the losses, and the surrendered among the survivors."""
    if not troop.is_alive:
        return dict.fromkeys(("wounded", "captured", "surrendered"), 0)
    return {
        "wounded": 0 if troop.is_engine else rules.casualties.wounded_percent[fate],
        "captured": rules.casualties.captured_percent[fate] if has_captor else 0,
        "surrendered": 100 if has_captor and fate == "surrendered" else 0,
    }


def divide_losses(shares: dict[str, int], *, lost: int, survivors: int) -> Casualties:
    wounded, captured = (lost * shares[kind] // 100 for kind in ("wounded", "captured"))
    surrendered = survivors if shares["surrendered"] else 0
    return Casualties(lost - wounded - captured, wounded, captured, surrendered)


def captor_of(winner: Force) -> str | None:
    """The uid of the commander's army, else of the strongest. None for a passing foe."""

    def claim(name: str) -> tuple[bool, Decimal]:
        own = (troop for troop in winner.troops if troop.uid and troop.army == name)
        return name == winner.commander.army, total_power(own)

    standing = [army for army in winner.armies if army.uid]
    return max(standing, key=lambda army: claim(army.name)).uid if standing else None
