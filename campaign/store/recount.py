"""Working out a unit's figures again from its service record, with each deed as last corrected.

The result is what the unit would be if every deed had been entered rightly at first. It depends
on the record alone, and not on the order of the corrections, whose own entries are passed over.
A change by hand counts as the difference that it made, so a correction still reaches past it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf
from typing import NamedTuple

from campaign.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.rules.power import round_half_up
from campaign.rules.reshaping import mean_missions, mostly_trained
from campaign.store import deeds
from campaign.store.deeds import DeedKey, Part
from campaign.store.file import driver
from campaign.store.tables.roster import Unit
from campaign.store.transaction import Reading

CORRECTIONS = ("corrected", "enrolled", "withdrawn")
"""The kinds of service entry that a correction writes."""
_COMING_BACK = ("returned", "released")


@dataclass(frozen=True)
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
    deed: DeedKey | None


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
        self._uids = dict(driver(tx.session).execute("SELECT id, uid FROM unit"))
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

    def family_of(self, unit_id: int) -> dict[int, Count]:
        """The unit and its kin, by id, without those that have left the roster."""
        tally = _Tally()
        for event in self._events_of(unit_id):
            row = event.row
            if event.is_deed and row.deed:
                tally.take_part(row.unit_id, self._part(row.deed, row.unit_id))
            elif row.kind in _COMING_BACK and row.deed:
                first = row.related_unit_id or row.unit_id
                tally.come_back(row, first, self._part(row.deed, first).lost)
            else:
                tally.follow(row, event.trained_changed)
        return {unit: count for unit, count in tally.counts.items() if unit not in tally.gone}

    def everyone(self) -> dict[int, Count]:
        firsts = {family[0] for family in self._families.values()}
        return {unit: it for first in firsts for unit, it in self.family_of(first).items()}

    def heirs(self, unit_id: int, step: int) -> set[int]:
        """The unit, and those that its soldiers have passed into since a step."""
        heirs = {unit_id}
        for row in (event.row for event in self._events_of(unit_id) if event.row.step >= step):
            if row.kind in ("detached", "absorbed") and row.related_unit_id in heirs:
                heirs.add(row.unit_id)
        return heirs

    def came_back(self, unit_id: int, deed: deeds.Deed) -> int:
        """How many of those that the unit lost in a deed have come back since."""
        return sum(
            row.soldiers_change
            for row in (event.row for event in self._events_of(unit_id))
            if row.kind in _COMING_BACK
            and (row.deed, row.related_unit_id or row.unit_id) == (deeds.key_of(deed), unit_id)
        )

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
            if not row.deed or row.kind in _COMING_BACK:
                yield _Event(place, row, trained_changed=row.trained != previous.trained)
            elif row.deed not in seen and row.kind != "corrected":
                seen.add(row.deed)
                late = row.kind in CORRECTIONS
                yield self._joined(rows[0], row.deed) if late else _Event(place, row, is_deed=True)

    def _joined(self, first: _Row, key: DeedKey) -> _Event:
        """A deed that a correction added: in its own step, or as soon as the unit was raised."""
        step = self._deed(key).step
        return _Event((max(step, first.step), inf, step), first._replace(deed=key), is_deed=True)


def disagreements(tx: Reading, unit_ids: Iterable[int] | None = None) -> list[tuple[Unit, Count]]:
    """Each living unit that is not what its record gives, with the count that it does give."""
    query = "SELECT id, soldiers, missions, trained FROM unit WHERE gone IS NULL"
    today = {
        row[0]: Count(row[1], row[2], bool(row[3])) for row in driver(tx.session).execute(query)
    }
    counts = Recount(tx, today if unit_ids is None else unit_ids).everyone()
    return [
        (tx.session.get_one(Unit, unit), count)
        for unit, count in sorted(counts.items())
        if today.get(unit, count) != count
    ]


class _Tally:
    """The counts of one family of units, as its record is followed."""

    def __init__(self) -> None:
        self.counts: dict[int, Count] = {}
        self.gone: set[int] = set()
        self._back: Counter[tuple[DeedKey | None, int]] = Counter()

    def take_part(self, unit: int, part: Part) -> None:
        count = self.counts[unit].plus(-part.lost, part.missions)
        self.counts[unit] = replace(count, trained=True) if part.missions else count

    def come_back(self, row: _Row, first_unit: int, lost: int) -> None:
        """No more come back from a battle than it cost."""
        soldiers = min(row.soldiers_change, lost - self._back[row.deed, first_unit])
        self._back[row.deed, first_unit] += soldiers
        self.counts[row.unit_id] = self.counts[row.unit_id].plus(soldiers)

    def follow(self, row: _Row, trained_changed: bool) -> None:
        unit, other = row.unit_id, row.related_unit_id
        written = Count(row.soldiers, row.missions, bool(row.trained))
        if row.kind in ("removed", "merged") and unit in self.counts:
            self.gone.add(unit)
        elif row.kind == "detached" and other in self.counts:
            whole = self.counts[other]
            self.counts[unit] = replace(whole, soldiers=min(row.soldiers, whole.soldiers))
            self.counts[other] = whole.plus(-row.soldiers)
        elif unit not in self.counts or (unit in self.gone and row.kind == "import"):
            self.counts[unit] = written
            self.gone.discard(unit)
        elif row.kind != "split":
            count = self._changed(self.counts[unit], row)
            # A unit that was given missions by hand no longer owes its training to a deed.
            is_told = trained_changed or row.missions_change > 0
            is_told &= row.kind not in ("absorbed", "reinforced")
            self.counts[unit] = replace(count, trained=written.trained) if is_told else count

    def _changed(self, count: Count, row: _Row) -> Count:
        if row.kind == "absorbed" and row.related_unit_id in self.counts:
            return _together(count, self.counts[row.related_unit_id], row)
        if row.kind == "reinforced":
            missions = _recruits_missions(row)
            recruits = Count(row.soldiers_change, missions, count.trained or missions > 0)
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
    """Where it was not kept: none, if that gives the mean on record; else the count that does."""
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
        for values in driver(tx.session).execute(query, (unit_id,))
    ]


def _families(tx: Reading, unit_ids: Iterable[int]) -> dict[int, list[int]]:
    """For each unit, all those that are joined to it by splits and merges, itself included."""
    kin = defaultdict(list)
    for one, other in driver(tx.session).execute(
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
