"""Many promotions in one sentence."""

from collections import defaultdict
from collections.abc import Iterable

from campaign.i18n import listed_briefly

_MOST_OF_AN_ARMY = 4


def promotions_by_army(promoted: Iterable[tuple[str, str, str]]) -> str:
    """Each is an army, a unit and its new quality. A unit that rose twice is named once."""
    armies: dict[str, dict[str, str]] = defaultdict(dict)
    for army, unit, quality in promoted:
        armies[army][unit] = f"{unit} → {quality}"
    return "; ".join(
        f"{listed_briefly(list(units.values()), _MOST_OF_AN_ARMY)} ({army})"
        for army, units in armies.items()
    )
