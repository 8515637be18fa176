"""The wounded and the prisoners: who is away, and how they come back."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal

from sqlmodel import col, func, select, text

from campaign.counts import MAX_SOLDIERS
from campaign.records.war import Absence
from campaign.rules.war.happenings import Happening, Share
from campaign.store.file import driver
from campaign.store.service import alter_unit
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading
from campaign.store.war.clock import clock_of, running_clock
from campaign.store.war.happenings import party_of
from campaign.store.war.totals import back_on

Away = tuple[Casualty, Unit]

_NEW_SHAPES = ("split", "detached", "absorbed")
_COUNTED_BY_HAND = ("raised", "imported", "detached", "edited", "import", "reinforced")
_DIGIT_DROPPED = 5
"""A count in a sheet that falls this many times over is a slip being mended, and not a loss."""


def away(tx: Reading, *conditions: Any) -> Sequence[Away]:
    """Oldest first, each with the unit that they belong to."""
    query = select(Casualty, Unit).join(Unit, col(Casualty.unit_id) == Unit.id)
    # A literal, or SQLite would not see that its index of those still away applies.
    found = tx.session.exec(query.where(text("casualty.away > 0"), *conditions)).all()
    return sorted(found, key=lambda pair: pair[0].id)


def absences(tx: Reading) -> list[Absence]:
    if not (clock := clock_of(tx)):
        return []
    rows = driver(tx.session).execute(
        "SELECT army_id, name, uid, captor_id, CASE WHEN captor_id IS NULL THEN due END AS back, "
        "sum(away) FROM casualty JOIN unit ON unit.id = unit_id WHERE away > 0 "
        "GROUP BY unit_id, captor_id, back ORDER BY captor_id, back, army_id, unit_id"
    )
    return [
        Absence(
            army=party_of(tx.army(army_id)),
            unit=name,
            unit_uid=uid,
            soldiers=soldiers,
            held_by=party_of(tx.army(captor_id)) if captor_id else None,
            back_on=None if captor_id else back_on(clock, due),
        )
        for army_id, name, uid, captor_id, due, soldiers in rows.fetchall()
    ]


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


def come_back(casualty: Casualty, count: int) -> dict[str, int | None]:
    """Gives the links for the service entry that takes them in."""
    casualty.away -= count
    casualty.returned += count
    first = casualty.first_unit_id
    return {
        "battle_id": casualty.battle_id,
        "related_unit_id": None if first == casualty.unit_id else first,
    }


def never_come_back(casualty: Casualty, count: int) -> None:
    casualty.away -= count
    casualty.lost += count


def end_captivity(
    tx: Change,
    kind: Literal["released", "removed"],
    chosen: Sequence[tuple[Away, int]],
    ransoms: Mapping[tuple[int, int], Decimal] | None = None,
) -> list[Happening]:
    """For so many of each. `ransoms` goes by the ids of the prisoners' army and of the captor."""
    groups: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for (casualty, unit), count in chosen:
        assert casualty.captor_id
        groups[unit.army_id, casualty.captor_id][unit.name] += count
        if kind == "released":
            soldiers = min(unit.soldiers + count, MAX_SOLDIERS)
            alter_unit(tx, unit, kind, {"soldiers": soldiers}, **come_back(casualty, count))
        else:
            never_come_back(casualty, count)
    return [
        Happening(
            kind=kind,
            day=running_clock(tx).today,
            armies=(party_of(tx.army(army_id)),),
            others=(party_of(tx.army(captor_id)),),
            units=tuple(Share(*it) for it in units.items()),
            amount=(ransoms or {}).get((army_id, captor_id)),
        )
        for (army_id, captor_id), units in groups.items()
    ]
