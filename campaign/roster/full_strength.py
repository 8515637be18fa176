"""A unit's full strength, as its service record gives it."""

from itertools import pairwise

from sqlmodel import col, func, select, text

from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Reading

_NEW_SHAPES = ("split", "detached", "absorbed")
_COUNTED_BY_HAND = ("raised", "imported", "detached", "edited", "import", "reinforced")
_DIGIT_DROPPED = 5
"""A count in a sheet that falls this many times over is a slip being mended, and not a loss."""


def shortfall(tx: Reading, unit: Unit) -> int:
    """How many recruits would bring the unit to full strength, once all who are away return."""
    absent = select(func.sum(Casualty.away)).where(Casualty.unit_id == unit.id, text("away > 0"))
    return max(_full_strength(tx, unit) - unit.soldiers - (tx.session.exec(absent).one() or 0), 0)


def _full_strength(tx: Reading, unit: Unit) -> int:
    """The greatest since it was last split or merged, apart from counts that were corrected."""
    own = ServiceEntry.unit_id == unit.id
    reshaped = select(func.max(ServiceEntry.id)).where(own, col(ServiceEntry.kind).in_(_NEW_SHAPES))
    since = tx.session.exec(reshaped).one() or 0
    record = select(ServiceEntry).where(own, ServiceEntry.id >= since).order_by("id")
    counts = [
        it
        for it in tx.session.exec(record)
        if it.soldiers_change or it.battle_id or it.mission_id or it.id == since
    ]
    stood = (it.soldiers for it, following in pairwise(counts) if not _corrects(following, it))
    return max([unit.soldiers, *stood])


def _corrects(entry: ServiceEntry, earlier: ServiceEntry) -> bool:
    if earlier.kind not in _COUNTED_BY_HAND:
        return False
    if entry.kind == "import":
        return 0 < entry.soldiers * _DIGIT_DROPPED <= earlier.soldiers
    return entry.kind == "edited" and not entry.signed
