"""The wounded and the prisoners: who is away, and how they come back."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

from sqlmodel import case, col, func, select, text

from campaign.base.immutable import immutable
from campaign.casualties.totals import back_on
from campaign.members.service import forsake, release
from campaign.rules.war.happenings import Happening, Party, Share
from campaign.store.clock import clock_of, running_clock
from campaign.store.happenings import party_of
from campaign.store.tables.roster import Unit
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading

Away = tuple[Casualty, Unit]
WOUNDED = col(Casualty.captor_id).is_(None) & col(Casualty.due).is_not(None)


def new_account(kind: str, unit: Unit) -> Casualty:
    return Casualty(kind=kind, first_unit_id=unit.id, unit_id=unit.id, soldiers=0, away=0)


def away(tx: Reading, *conditions: Any) -> Sequence[Away]:
    """Oldest first, each with the unit that they belong to."""
    query = select(Casualty, Unit).join(Unit, col(Casualty.unit_id) == Unit.id)
    # A literal, or SQLite would not see that its index of those still away applies.
    found = tx.session.exec(query.where(text("casualty.away > 0"), *conditions)).all()
    return sorted(found, key=lambda pair: pair[0].id)


@immutable(kw_only=True)
class Absence:
    """A unit's prisoners in one captor's hands, or its wounded who are due on one day."""

    army: Party
    unit: str
    unit_uid: str
    soldiers: int
    held_by: Party | None
    back_on: int | None


def absences(tx: Reading) -> list[Absence]:
    if not (clock := clock_of(tx)):
        return []
    back = case((col(Casualty.captor_id).is_(None), col(Casualty.due)))
    query = (
        select(Unit, Casualty, back, func.sum(Casualty.away))
        .join(Unit, col(Unit.id) == Casualty.unit_id)
        .where(text("away > 0"))
        .group_by(col(Unit.id), col(Casualty.captor_id), col(Casualty.foe), back)
        .order_by(col(Casualty.captor_id), back, col(Unit.army_id), col(Unit.id))
    )
    return [
        Absence(
            army=party_of(tx.army(unit.army_id)),
            unit=unit.name,
            unit_uid=unit.uid,
            soldiers=soldiers,
            held_by=captor_party(tx, account.captor_id, account.foe),
            back_on=None if due is None else back_on(clock, due),
        )
        for unit, account, due, soldiers in tx.session.exec(query)
    ]


def captor_party(tx: Reading, captor_id: int | None, foe: str | None) -> Party | None:
    """A passing foe has a name, and no uid."""
    return party_of(tx.army(captor_id)) if captor_id else Party("", foe, "") if foe else None


def end_captivity(
    tx: Change,
    kind: Literal["released", "removed"],
    chosen: Sequence[tuple[Away, int]],
    ransoms: Mapping[tuple[int, int], Decimal] | None = None,
) -> list[Happening]:
    """For so many of each. `ransoms` goes by the ids of the prisoners' army and of the captor."""
    groups: dict[tuple[int, int, str | None], Counter[str]] = defaultdict(Counter)
    for (casualty, unit), count in chosen:
        groups[unit.army_id, casualty.captor_id or 0, casualty.foe][unit.name] += count
        (release if kind == "released" else forsake)(tx, unit, casualty, count)
    return [
        Happening(
            kind=kind,
            day=running_clock(tx).today,
            armies=(party_of(tx.army(army_id)),),
            others=(party_of(tx.army(captor_id)),) if captor_id else (),
            other_name=foe or "",
            units=tuple(Share(*it) for it in units.items()),
            amount=(ransoms or {}).get((army_id, captor_id)),
        )
        for (army_id, captor_id, foe), units in groups.items()
    ]
