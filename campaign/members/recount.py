"""Working out a unit's figures again from its service record, with each deed as last corrected.

Each soldier is in one place: the ranks, an account of the wounded or of prisoners, or gone. An
event only moves soldiers between these, and never more than there are.

The result is what the unit would be if every deed had been entered rightly at first. It depends
on the record alone, and not on the order of the corrections, whose own entries are passed over.
A change by hand counts as the difference that it made, so a correction still reaches past it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import Connection
from sqlmodel import Session, col, select

from campaign.base.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.base.immutable import immutable
from campaign.members import deeds
from campaign.members.deeds import DeedKey, Part
from campaign.rules.power import mean_missions, mostly_trained, round_half_up, trained_after
from campaign.store.codec import Garbled
from campaign.store.old_log import OldStep
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading

CORRECTIONS = ("corrected", "enrolled", "withdrawn")
"""The kinds of service entry that a correction writes."""
_FROM_AN_ACCOUNT = ("returned", "released")

_CORRECTING = ("battle.amend", "battle.strike", "mission.edit", "mission.remove")
_AS_IT_STOOD = {"unit_id", "army_id", "name", "type", "ranged", "quality", "power"}
_AS_IT_STOOD |= {"soldiers", "missions", "trained"}


@immutable()
class Count:
    soldiers: int
    missions: int
    trained: bool

    def plus(self, soldiers: int, missions: int = 0) -> "Count":
        """A unit cannot lose more than it has."""
        return Count(
            min(max(self.soldiers + soldiers, 0), MAX_SOLDIERS),
            min(max(self.missions + missions, 0), MAX_MISSIONS),
            self.trained,
        )


@dataclass(slots=True)
class Account:
    """A `Casualty`, with the figures that the record gives."""

    id: int
    kind: str
    battle_id: int | None
    captor_id: int | None
    foe: str | None
    unit_id: int
    away: int = 0
    returned: int = 0
    lost: int = 0

    def draw(self, wanted: int) -> int:
        drawn = min(wanted, self.away)
        self.away -= drawn
        return drawn


class Books(NamedTuple):
    """Where the soldiers of some units are."""

    counts: dict[int, Count]
    """By unit id, without those that have left the roster."""
    accounts: dict[int, Account]

    @property
    def spared(self) -> int:
        """All whom no deed has killed."""
        absent = (it.away + it.lost for it in self.accounts.values() if it.unit_id in self.counts)
        return sum(it.soldiers for it in self.counts.values()) + sum(absent)


class _Row(NamedTuple):
    """The columns of a `ServiceEntry` that a recount reads."""

    id: int
    step: int
    unit_id: int
    kind: str
    related_unit_id: int | None
    soldiers: int
    soldiers_change: int
    missions: int
    missions_change: int
    trained: bool
    kept_missions: bool | None
    joined_missions: int | None
    extra_soldiers: int | None
    extra_missions: int | None
    casualty_id: int | None
    away_change: int | None
    deed: DeedKey | None

    @property
    def battle_id(self) -> int | None:
        return self.deed.number if self.deed and self.deed.kind == "battle" else None


class _Event(NamedTuple):
    place: tuple[float, ...]
    """Its place in the order of events."""
    row: _Row
    trained_changed: bool = False
    is_deed: bool = False


class Recount:
    """The records of some units, and of every unit that has shared soldiers with them."""

    def __init__(self, tx: Reading, unit_ids: Iterable[int]) -> None:
        tx.session.flush()
        self._tx = tx
        self._families = _families(tx, unit_ids)
        self._accounts = _accounts(tx, set().union(*self._families.values()))
        self._uids = dict(tx.connection.execute("SELECT id, uid FROM unit"))
        self._events: dict[int, list[_Event]] = {}
        self._deeds: dict[DeedKey, deeds.Deed] = {}
        self._parts: dict[DeedKey, Mapping[str, Part]] = {}

    def suppose(self, deed: deeds.Deed, parts: Mapping[str, Part]) -> None:
        """Counts with these figures for a deed, in place of those on record."""
        self._parts[deeds.key_of(deed)] = parts

    def join(self, unit_id: int, deed: deeds.Deed) -> None:
        """Gives the deed a place in a unit's record, if it has none yet."""
        events, key = self._events_of(unit_id), deeds.key_of(deed)
        own = [it for it in events if it.row.unit_id == unit_id]
        if not any(it.is_deed and it.row.deed == key for it in own):
            events.append(self._joined(own[0].row, key))
            events.sort(key=lambda event: event.place)

    def family_of(self, unit_id: int) -> Books:
        """The books of the unit, and of all units joined to it by splits and merges."""
        family = sorted(self._families[unit_id])
        tally = _Tally(Account(*row) for it in family for row in self._accounts[it])
        for event in self._events_of(unit_id):
            row = event.row
            if event.is_deed and row.deed:
                tally.take_part(row, self._part(row.deed, row.unit_id))
            else:
                tally.follow(row, event.trained_changed)
        counts = {unit: count for unit, count in tally.counts.items() if unit not in tally.gone}
        return Books(counts, tally.accounts)

    def everyone(self) -> Books:
        books = Books({}, {})
        for first in {family[0] for family in self._families.values()}:
            counts, accounts = self.family_of(first)
            books.counts.update(counts)
            books.accounts.update(accounts)
        return books

    def heirs(self, unit_id: int, step: int) -> set[int]:
        """The unit, and those that its soldiers have passed into since a step."""
        heirs = {unit_id}
        for row in (event.row for event in self._events_of(unit_id) if event.row.step >= step):
            if row.kind in ("detached", "absorbed") and row.related_unit_id in heirs:
                heirs.add(row.unit_id)
        return heirs

    def _part(self, key: DeedKey, unit_id: int) -> Part:
        if key not in self._parts:
            self._parts[key] = deeds.parts_in(self._tx, self._deed(key))
        return self._parts[key].get(self._uids[unit_id], Part())

    def _deed(self, key: DeedKey) -> deeds.Deed:
        if key not in self._deeds:
            self._deeds[key] = deeds.find_deed(self._tx, key)
        return self._deeds[key]

    def _events_of(self, unit_id: int) -> list[_Event]:
        family = self._families[unit_id]
        if (first := family[0]) not in self._events:
            events = (event for unit in family for event in self._own_events(unit))
            self._events[first] = sorted(events, key=lambda event: event.place)
        return self._events[first]

    def _own_events(self, unit_id: int) -> Iterator[_Event]:
        rows, seen = _rows(self._tx, unit_id), set()
        for previous, row in zip([*rows[:1], *rows], rows, strict=False):
            place = (row.step, row.id)
            if not row.deed or row.kind in _FROM_AN_ACCOUNT:
                yield _Event(place, row, trained_changed=row.trained != previous.trained)
            elif row.deed not in seen and row.kind != "corrected":
                seen.add(row.deed)
                late = row.kind in CORRECTIONS
                yield self._joined(rows[0], row.deed) if late else _Event(place, row, is_deed=True)

    def _joined(self, first: _Row, key: DeedKey) -> _Event:
        """A deed that a correction added: in its own step, or as soon as the unit was raised."""
        step = self._deed(key).step
        return _Event((max(step, first.step), inf, step), first._replace(deed=key), is_deed=True)


class _Tally:
    """The counts and the accounts of one family of units, as its record is followed."""

    def __init__(self, accounts: Iterable[Account]) -> None:
        self.counts: dict[int, Count] = {}
        self.gone: set[int] = set()
        self.accounts = {it.id: it for it in accounts}
        self._opened: dict[tuple[int, int | None], list[Account]] = defaultdict(list)
        """By the unit and the battle that they come from. A siege's have no battle."""
        for it in self.accounts.values():
            self._opened[it.unit_id, it.battle_id].append(it)
        self._sieges_lost: dict[int, Iterator[Account]] = {
            unit: iter(own) for (unit, battle), own in self._opened.items() if not battle
        }

    def take_part(self, row: _Row, part: Part) -> None:
        unit, had = row.unit_id, self.counts[row.unit_id]
        lost = min(part.lost, had.soldiers)
        leaving = {
            "wounded": int(lost * part.wounded),
            "captured": int(lost * part.captured),
            "surrendered": had.soldiers - lost if part.surrendered else 0,
        }
        for account in self._opened[unit, row.battle_id] if row.battle_id else ():
            account.away = leaving[account.kind]
        count = had.plus(-lost - leaving["surrendered"], part.missions)
        self.counts[unit] = replace(count, trained=trained_after(count.trained, part.missions))

    def follow(self, row: _Row, trained_changed: bool) -> None:
        unit, other = row.unit_id, row.related_unit_id
        written = Count(row.soldiers, row.missions, bool(row.trained))
        if row.kind in ("removed", "merged") and unit in self.counts:
            self._leave(unit, other)
        elif row.kind == "detached" and other in self.counts:
            whole = self.counts[other]
            self.counts[unit] = replace(whole, soldiers=min(row.soldiers, whole.soldiers))
            self.counts[other] = whole.plus(-row.soldiers)
        elif unit not in self.counts or (unit in self.gone and row.kind == "import"):
            self.counts[unit] = written
            self.gone.discard(unit)
        elif row.kind in _FROM_AN_ACCOUNT:
            self._come_back(row)
        elif row.kind == "captured":
            next(self._sieges_lost[unit]).away = self.counts[unit].soldiers
            self.counts[unit] = replace(self.counts[unit], soldiers=0)
        elif row.casualty_id and row.away_change:
            account = self.accounts[row.casualty_id]
            account.away += max(row.away_change, 0)
            account.lost += account.draw(max(-row.away_change, 0))
        elif row.kind != "split":
            count = self._changed(self.counts[unit], row)
            # A unit that was given missions by hand no longer owes its training to a deed.
            is_told = trained_changed or row.missions_change > 0
            is_told &= row.kind not in ("absorbed", "reinforced")
            self.counts[unit] = replace(count, trained=written.trained) if is_told else count

    def _leave(self, unit: int, heir: int | None) -> None:
        """Those who are away pass to a unit that takes theirs in, or else are lost with it."""
        self.gone.add(unit)
        for account in (it for it in self.accounts.values() if it.unit_id == unit):
            if heir:
                account.unit_id = heir
            else:
                account.lost += account.draw(account.away)

    def _come_back(self, row: _Row) -> None:
        wanted = row.soldiers_change
        for account in self._sources(row):
            drawn = account.draw(wanted)
            account.returned += drawn
            if not (wanted := wanted - drawn):
                break
        self.counts[row.unit_id] = self.counts[row.unit_id].plus(row.soldiers_change - wanted)

    def _sources(self, row: _Row) -> Iterator[Account]:
        """The entry's own account, then the unit's other prisoners in the same hands.

        A correction may have had them taken in another way, or in another battle.
        """
        if row.casualty_id:
            own = [self.accounts[row.casualty_id]]
        else:  # Format 2 named only the battle.
            opened = self._opened[row.related_unit_id or row.unit_id, row.battle_id]
            own = [it for it in opened if (it.kind == "wounded") == (row.kind == "returned")]
        yield from own
        hands = {(row.unit_id, it.captor_id, it.foe) for it in own if row.kind == "released"}
        for it in self.accounts.values():
            if it.kind != "wounded" and (it.unit_id, it.captor_id, it.foe) in hands:
                yield it

    def _changed(self, count: Count, row: _Row) -> Count:
        if row.kind == "absorbed" and row.related_unit_id in self.counts:
            return _together(count, self.counts[row.related_unit_id], row)
        if row.kind == "reinforced":
            missions = _recruits_missions(row)
            recruits = Count(row.soldiers_change, missions, trained_after(count.trained, missions))
            return _together(count, recruits, row)
        if row.kind == "difference":
            count = replace(count, trained=bool(row.trained))
            return count.plus(row.extra_soldiers or 0, row.extra_missions or 0)
        return count.plus(row.soldiers_change, row.missions_change)


def _together(own: Count, other: Count, row: _Row) -> Count:
    mean = mean_missions((it.soldiers, it.missions) for it in (own, other))
    return Count(
        own.plus(other.soldiers).soldiers,
        own.missions if row.kept_missions else mean,
        mostly_trained((it.soldiers, it.trained) for it in (own, other)),
    )


def _recruits_missions(row: _Row) -> int:
    """How many missions the recruits of a reinforcement had.

    Format 1 did not save that number, only the unit's mean after they joined. Most recruits have
    no missions, so that is tried first. If it does not give the saved mean, the number is worked
    back from the mean.
    """
    if row.joined_missions is not None or row.kept_missions or row.soldiers_change <= 0:
        return row.joined_missions or 0
    own = (row.soldiers - row.soldiers_change, row.missions - row.missions_change)
    if mean_missions([own, (row.soldiers_change, 0)]) == row.missions:
        return 0
    brought = row.soldiers * row.missions - own[0] * own[1]
    return round_half_up(Fraction(brought, row.soldiers_change))


def _rows(tx: Reading, unit_id: int) -> list[_Row]:
    columns = ", ".join([*_Row._fields[:-1], *deeds.LINK_COLUMNS])
    query = f"SELECT {columns} FROM service_entry WHERE unit_id = ? ORDER BY id"
    own = len(_Row._fields) - 1
    return [
        _Row._make((*values[:own], deeds.key_among(values[own:])))
        for values in tx.connection.execute(query, (unit_id,))
    ]


def _accounts(tx: Reading, unit_ids: Iterable[int]) -> dict[int, list[Sequence[Any]]]:
    """What each account is as it opens, by the unit that it was opened for."""
    query = (
        "SELECT id, kind, battle_id, captor_id, foe, first_unit_id FROM casualty "
        "WHERE first_unit_id IN (SELECT value FROM json_each(?)) ORDER BY id"
    )
    found: dict[int, list[Sequence[Any]]] = defaultdict(list)
    for row in tx.connection.execute(query, (json.dumps(list(unit_ids)),)):
        found[row[-1]].append(row)
    return found


def _families(tx: Reading, unit_ids: Iterable[int]) -> dict[int, list[int]]:
    """For each unit, all those that are joined to it by splits and merges, itself included."""
    kin = defaultdict(list)
    for one, other in tx.connection.execute(
        "SELECT unit_id, related_unit_id FROM service_entry "
        "WHERE related_unit_id IS NOT NULL AND kind IN ('detached', 'absorbed')"
    ):
        kin[one].append(other)
        kin[other].append(one)
    families: dict[int, list[int]] = {}
    for unit_id in unit_ids:
        family: list[int] = []
        waiting = [unit_id]
        while waiting:
            if (unit := waiting.pop()) not in families:
                families[unit] = family
                family.append(unit)
                waiting += kin[unit]
    return families


class Disagreements(NamedTuple):
    """Each row that is not what its record gives, with what it does give."""

    units: list[tuple[Unit, Count]]
    accounts: list[tuple[Casualty, Account]]


def disagreements(tx: Reading, unit_ids: Iterable[int] | None = None) -> Disagreements:
    """For these units and those joined to them by splits and merges; with None, for all."""
    connection = tx.connection
    query = "SELECT id, soldiers, missions, trained FROM unit WHERE gone IS NULL"
    today = {row[0]: Count(row[1], row[2], bool(row[3])) for row in connection.execute(query)}
    books = Recount(tx, today if unit_ids is None else unit_ids).everyone()
    query = "SELECT id, unit_id, away FROM casualty WHERE away > 0"
    absent = {number: (unit_id, away) for number, unit_id, away in connection.execute(query)}
    return Disagreements(
        [
            (tx.session.get_one(Unit, unit), count)
            for unit, count in sorted(books.counts.items())
            if today.get(unit, count) != count
        ],
        [
            (tx.session.get_one(Casualty, number), it)
            for number, it in sorted(books.accounts.items())
            if absent.get(number, (it.unit_id, 0)) != (it.unit_id, it.away)
        ],
    )


def post(tx: Change, books: Books) -> list[tuple[Account, Account]]:
    """Writes the recount's figures into the accounts. Gives each that changed, as it was and is."""
    changed = []
    for row in tx.rows(Casualty, id=set(books.accounts)):
        was = Account(*(getattr(row, name) for name in Account.__match_args__))
        if was != (now := books.accounts[row.id]):
            row.unit_id, row.away = now.unit_id, now.away
            row.returned, row.lost = now.returned, now.lost
            changed.append((was, now))
    return changed


def record_differences(alchemy: Connection, step: OldStep) -> set[int]:
    """At an upgrade, records where a release left a unit out of balance, and gives the units' ids.

    No unit is changed. This runs after the last revision, so it may use today's recount.
    Only a correction can put a unit out of balance, and its step takes the entry, for undo's sake.
    """
    if step.action in _CORRECTING:
        rows = (now for it in ("service_entry", "casualty") for _was, now in step.changes_in(it))
        unit_ids: set[int] | None = {it["unit_id"] for it in rows if it}
    elif step.action is None:
        unit_ids = None
    else:
        return set()
    with Session(alchemy) as session:
        tx = Reading(session)
        try:
            units, accounts = disagreements(tx, unit_ids)
        except Garbled:  # It is for `check` to report, and must not keep the file shut.
            return set()
        for unit, count in units:
            entry = _entry(tx, step, unit.id)
            entry.extra_soldiers = unit.soldiers - count.soldiers
            entry.extra_missions = unit.missions - count.missions
        for row, account in accounts:
            entry = _entry(tx, step, account.unit_id)
            entry.casualty_id, entry.away_change = row.id, row.away - account.away
        session.flush()
        return {unit.id for unit, _count in units} | {it.unit_id for _row, it in accounts}


def _entry(tx: Reading, step: OldStep, unit_id: int) -> ServiceEntry:
    own = select(ServiceEntry).filter_by(unit_id=unit_id).order_by(col(ServiceEntry.id).desc())
    last = tx.session.exec(own.limit(1)).one()
    entry = ServiceEntry(
        **last.model_dump(include=_AS_IT_STOOD),
        step=max(step.number, last.step),
        day=tx.today,
        kind="difference",
        soldiers_change=0,
        missions_change=0,
        quality_before=last.quality,
    )
    tx.session.add(entry)
    return entry
