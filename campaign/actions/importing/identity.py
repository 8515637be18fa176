"""Whose each row of a spreadsheet is, and what it said when it was last seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from campaign.actions.importing.stamped import claim_stamps, name_key
from campaign.records.sheets import Fallen, SheetRoster, SheetRow, Stamp, Values
from campaign.store.baselines import BY_HAND, baselines_of
from campaign.store.bulk import FullName, Known, everyone, full_name
from campaign.store.tables.base import new_uid
from campaign.store.transaction import Reading
from campaign.text import fold


@dataclass(eq=False, slots=True)
class Match:
    row: SheetRow
    uid: str
    army: str
    """The uid of the army that the sheet puts it in."""
    known: Known | None
    """None for one that is new to the campaign."""
    baseline: Values | None
    stamp: Stamp | None
    source: str
    key: str
    is_gone: bool
    """It has left the campaign since the sheet was last seen."""
    is_renamed: bool = False
    """It has no stamp, and the GM agrees that it is `known` under a new name."""


class Identities:
    def __init__(self, tx: Reading, roster: SheetRoster) -> None:
        self.known = everyone(tx)
        self.recorded = cache(partial(baselines_of, tx))
        self.source = roster.export.id if roster.export else BY_HAND
        self.by_subject = {
            it.subject: it for it in self.recorded(self.source).values() if it.values
        }
        self._roster = roster
        self._campaign = tx.info.uid
        self._living = {it.full_name: it for it in self.known.values() if not it.gone}
        exported = (self.known[it] for it in roster.exported_uids or () if it in self.known)
        self._gone_since = {it.full_name: it for it in exported if it.gone}
        self._claimed: set[str] = set()
        self._armies: dict[str, Match] = {}

    def matches(self) -> list[Match]:
        """Armies first, each then in the order of the file."""
        rows = [row for row in self._roster.rows if not row.faulty]
        stamps = claim_stamps(
            rows,
            self._roster.stamps,
            {stamp.uid: self._last_seen(stamp) for stamp in self._roster.stamps},
            is_taken=lambda row: _key(row) in self.recorded(self.source),
        )
        armies = self._match_armies(rows, stamps)
        return armies + self._match([row for row in rows if row.kind != "army"], stamps)

    def renamed(self, match: Match, known: Known) -> Match:
        baseline = self.last_read(known.uid)
        return replace(match, uid=known.uid, known=known, baseline=baseline, is_renamed=True)

    def of_fallen(self, row: Fallen) -> Known | None:
        """The living unit or hero that the row is about, if no other row is."""
        army = self._armies.get(fold(row.army)) or self._living.get(full_name("army", "", row.army))
        armies = [army] if army else [] if row.army else self._armies.values()
        namesakes = (self._living.get(full_name(row.kind, it.uid, row.name)) for it in armies)
        record = self.recorded(self.source).get(name_key(row.kind, row.army, row.name))
        uid = row.stamp.uid if row.stamp else record.subject if record else ""
        known = self.known.get(uid) or next(filter(None, namesakes), None)
        return known if known and not known.gone and known.uid not in self._claimed else None

    def _match_armies(self, rows: Sequence[SheetRow], stamps: dict[SheetRow, Stamp]) -> list[Match]:
        """An army that has no row of its own is known from the rows of its units and heroes."""
        matches = self._match([row for row in rows if row.kind == "army"], stamps)
        self._armies = {fold(it.stamp.name): it for it in matches if it.stamp}
        self._armies |= {fold(it.row.name): it for it in matches}
        by_uid = {it.uid: it for it in matches}
        exported = {fold(stamp.army): stamp for stamp in self._roster.stamps}
        for row in _implied_armies([it for it in rows if fold(it.army) not in self._armies]):
            member = exported.get(fold(row.name))
            stamp = member and replace(
                member, kind="army", uid=member.army_uid, name=member.army, values={}
            )
            if not (match := by_uid.get(stamp.uid) if stamp else None):
                (match,) = self._match([row], {row: stamp} if stamp else {})
                matches.append(match)
            self._armies[fold(row.name)] = match
        return matches

    def _match(self, rows: Sequence[SheetRow], stamps: dict[SheetRow, Stamp]) -> list[Match]:
        """The surest first, so that a lesser claim never takes another row's subject."""
        found = {it: self._by_stamp(it, stamps[it]) for it in rows if it in stamps}
        for attempt in (self._by_name_unless_renamed, self._by_former_name, self._by_name_or_new):
            found |= {row: attempt(row, stamps.get(row)) for row in rows if not found.get(row)}
        return [match for row in rows if (match := found[row])]

    def _by_stamp(self, row: SheetRow, stamp: Stamp) -> Match | None:
        record = self.recorded(stamp.export.id).get(stamp.uid)
        uid = record.subject if record else stamp.uid
        known, namesake = self.known.get(uid), self._namesake(row)
        if (known and known.kind != row.kind) or uid in self._claimed:
            return None
        if (not known or known.gone) and namesake and namesake.uid not in self._claimed:
            return None
        # One that this campaign exported, and knows nothing of, was undone or restored away.
        is_gone = bool(known.gone) if known else stamp.export.campaign == self._campaign
        return self._claim(row, uid, stamp, self._last_seen(stamp), is_gone)

    def _by_name_unless_renamed(self, row: SheetRow, stamp: Stamp | None) -> Match | None:
        record, namesake = self.recorded(self.source).get(_key(row)), self._namesake(row)
        former = self.known.get(record.subject) if record else None
        is_another = former and not former.gone and former is not namesake
        return None if is_another else self._by_name(row, stamp)

    def _by_name(self, row: SheetRow, stamp: Stamp | None) -> Match | None:
        namesake = self._namesake(row)
        if not namesake or namesake.uid in self._claimed:
            return None
        return self._claim(row, namesake.uid, stamp, self.last_read(namesake.uid), False)

    def _by_former_name(self, row: SheetRow, stamp: Stamp | None) -> Match | None:
        record = self.recorded(self.source).get(_key(row))
        known = self.known.get(record.subject) if record else None
        if not known or known.uid in self._claimed:
            return None
        return self._claim(row, known.uid, stamp, self.last_read(known.uid), bool(known.gone))

    def _by_name_or_new(self, row: SheetRow, stamp: Stamp | None) -> Match | None:
        if match := self._by_name(row, stamp):
            return match
        # A row that has lost its stamp may still be one that was exported, and is gone since.
        gone = None if row.stamp else self._gone_since.get(self._name_of(row))
        if gone and gone.uid not in self._claimed:
            return self._claim(row, gone.uid, None, None, True)
        return self._claim(row, new_uid(), None, None, False)

    def _claim(
        self, row: SheetRow, uid: str, stamp: Stamp | None, baseline: Values | None, is_gone: bool
    ) -> Match:
        self._claimed.add(uid)
        army = uid if row.kind == "army" else self._armies[fold(row.army)].uid
        if stamp and baseline and fold(baseline.get("army_name", "")) == fold(row.army):
            army = baseline["army"] if baseline["army"] in self.known else army
        source, key = (stamp.export.id, stamp.uid) if stamp else (self.source, _key(row))
        return Match(row, uid, army, self.known.get(uid), baseline, stamp, source, key, is_gone)

    def _namesake(self, row: SheetRow) -> Known | None:
        return self._living.get(self._name_of(row))

    def _name_of(self, row: SheetRow) -> FullName:
        army = "" if row.kind == "army" else self._armies[fold(row.army)].uid
        return full_name(row.kind, army, row.name)

    def last_read(self, uid: str) -> Values | None:
        return self.by_subject[uid].values if uid in self.by_subject else None

    def _last_seen(self, stamp: Stamp) -> Values:
        record = self.recorded(stamp.export.id).get(stamp.uid)
        if not record or (self._roster.untouched and record.subject == stamp.uid):
            return as_exported(stamp)
        return as_exported(stamp) | record.values


def as_exported(stamp: Stamp) -> Values:
    return stamp.values | {"army": stamp.army_uid, "army_name": stamp.army, "name": stamp.name}


def _key(row: SheetRow) -> str:
    return name_key(row.kind, row.army, row.name)


def _implied_armies(rows: Sequence[SheetRow]) -> Iterator[SheetRow]:
    firsts: dict[str, SheetRow] = {}
    for row in rows:
        first = firsts.setdefault(fold(row.army), row)
        if row.values.get("faction") and not first.values.get("faction"):
            firsts[fold(row.army)] = row
    for row in firsts.values():
        yield replace(
            row,
            kind="army",
            name=row.army,
            columns={**row.columns, "name": row.columns.get("army") or row.columns["name"]},
            values={"faction": row.values["faction"]} if row.values.get("faction") else {},
            stamp=None,
        )
