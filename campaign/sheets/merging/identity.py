"""Whose each row of a spreadsheet is, and what it said when it was last seen.

A stamp mostly belongs to the row that holds it. But a copied row repeats a stamp, a row typed over
keeps one that is not its own, and sorting the visible columns alone leaves every stamp behind.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, NamedTuple

from sqlmodel import select

from campaign.base.language import fold
from campaign.members import service
from campaign.members.records import Kind
from campaign.sheets.records import (
    FIELDS,
    FLAGS,
    ColumnAnswer,
    Fallen,
    SheetRoster,
    SheetRow,
    Stamp,
    Values,
    brief,
)
from campaign.store.codec import decoding
from campaign.store.tables.base import new_uid
from campaign.store.tables.imports import ColumnAnswerRow
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Change, Reading

_FIGURES = ("type", "ranged", "soldiers", "missions", "rank", "fighting")

BY_HAND = ""
"""The source of every sheet that no export wrote."""
Memory = Literal["files", "doubts", "sections", "skipped"]
"""Sources that only hold keys: the files imported, the doubts accepted, the headings of parts."""
_TABLE = "import_baseline"

FullName = tuple[str, str, str]


@dataclass(eq=False, slots=True)
class Known:
    """An army, unit or hero, living or gone. An army's `army` is its own uid."""

    kind: Kind
    id: int
    uid: str
    gone: str | None
    army: str
    name: str
    values: Values

    @property
    def full_name(self) -> FullName:
        return full_name(self.kind, self.army, self.name)

    @property
    def current(self) -> Values:
        return self.values | {"name": self.name, "army": self.army}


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
        """Sure matches go first, so that a weak one cannot take another row's subject."""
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


def name_key(kind: str, army: str, name: str) -> str:
    return f"{kind}/{fold(army)}/{fold(name)}"


def claim_stamps(
    rows: Sequence[SheetRow],
    stamps: Sequence[Stamp],
    expected: Mapping[str, Values],
    is_taken: Callable[[SheetRow], bool],
) -> dict[SheetRow, Stamp]:
    """`expected` is each uid's row as last seen. A row that `is_taken` is known to be another's."""
    pool = {stamp.uid: stamp for stamp in stamps}
    keys = {
        uid: name_key(it.kind, expected[uid]["army_name"], expected[uid]["name"])
        for uid, it in pool.items()
    }
    claimed: dict[SheetRow, Stamp] = {}
    for row in rows:
        own = row.stamp
        if own and own.uid in pool and keys[own.uid] == name_key(row.kind, row.army, row.name):
            claimed[row] = pool.pop(own.uid)
    rest = [row for row in rows if row not in claimed and not is_taken(row)] if pool else []
    pairs = _candidates(rest, pool, keys, expected)
    for _score, row, uid in sorted(pairs, key=lambda pair: -pair[0]):
        if row not in claimed and uid in pool:
            claimed[row] = pool.pop(uid)
    return claimed


def _candidates(
    rows: Sequence[SheetRow],
    pool: Mapping[str, Stamp],
    keys: Mapping[str, str],
    expected: Mapping[str, Values],
) -> Iterator[tuple[float, SheetRow, str]]:
    by_name = {keys[uid]: uid for uid in pool}
    by_figures = defaultdict(list)
    for uid, stamp in pool.items():
        by_figures[stamp.kind, *map(expected[uid].get, _FIGURES)].append(uid)
    for row in rows:
        named = by_name.get(name_key(row.kind, row.army, row.name))
        own = row.stamp.uid if row.stamp and row.stamp.uid in pool else None
        if own and _is_typed_over(row, expected[own]):
            own = None
        twins = by_figures[row.kind, *map(row.values.get, _FIGURES)]
        twin = twins[0] if len(twins) == 1 and row.stamp and row.kind != "army" else None
        for uid in filter(None, (own, named, twin)):
            last = expected[uid]
            alike = sum(brief(field, it) == last.get(field) for field, it in row.values.items())
            yield alike + 1.5 * (fold(row.name) == fold(last["name"])), row, uid


def _is_typed_over(row: SheetRow, last: Values) -> bool:
    figures = (row.values.get(it) != last.get(it) for it in ("type", "soldiers", "missions"))
    return row.kind == "unit" and fold(row.name) != fold(last["name"]) and all(figures)


class Baseline(NamedTuple):
    """With no `values`, it only remembers a name by which the sheet once called its subject."""

    source: str
    key: str
    subject: str
    values: Values
    id: int | None = None


def baselines_of(tx: Reading, source: str) -> dict[str, Baseline]:
    query = f"SELECT row_key, subject_uid, cells, id FROM {_TABLE} WHERE source = ?"
    with decoding():
        return {
            key: Baseline(source, key, subject, json.loads(cells), row_id)
            for key, subject, cells, row_id in tx.connection.execute(query, (source,))
        }


def save_baselines(tx: Change, baselines: Iterable[Baseline]) -> None:
    fresh = []
    for it in baselines:
        row = {"subject_uid": it.subject, "cells": json.dumps(it.values, separators=(",", ":"))}
        if it.id:
            service.update(tx, _TABLE, it.id, row)
        else:
            fresh.append(row | {"source": it.source, "row_key": it.key})
    service.insert(tx, _TABLE, fresh)


def remembered(tx: Reading, memory: Memory) -> set[str]:
    return set(baselines_of(tx, memory))


def remember(tx: Change, memory: Memory, keys: Iterable[str]) -> None:
    fresh = sorted(set(keys) - remembered(tx, memory))
    save_baselines(tx, [Baseline(memory, key, "", {}) for key in fresh])


def remembered_answers(tx: Reading) -> dict[ColumnAnswer, ColumnAnswerRow]:
    """The oldest first."""
    rows = tx.rows(ColumnAnswerRow)
    with decoding():
        return {
            ColumnAnswer(it.field, tuple(json.loads(it.among)), tuple(json.loads(it.chosen))): it
            for it in rows
        }


def remember_answers(tx: Change, answers: Iterable[ColumnAnswer]) -> None:
    """Each replaces any other answer to the same question."""
    for answer in answers:
        known = remembered_answers(tx)
        if [it for it in known if it.field == answer.field][-1:] == [answer]:
            continue
        among, chosen = json.dumps(answer.among), json.dumps(answer.chosen)
        tx.add(ColumnAnswerRow(field=answer.field, among=among, chosen=chosen))
        for earlier, row in known.items():
            if (earlier.field, earlier.among) == (answer.field, answer.among):
                tx.session.delete(row)


sqlite3.register_adapter(list, json.dumps)
sqlite3.register_adapter(tuple, json.dumps)


def full_name(kind: Kind, army: str, name: str) -> FullName:
    """A key that is unique among those on the roster. `army` is a uid."""
    return kind, "" if kind == "army" else army, fold(name)


def everyone(tx: Reading) -> dict[str, Known]:
    """By uid: armies, then units, then heroes, each oldest first."""
    found = {}
    for kind, fields in FIELDS.items():
        army = "uid" if kind == "army" else "(SELECT uid FROM army WHERE army.id = army_id)"
        query = f"SELECT id, uid, gone, {army}, name, {', '.join(fields)} FROM {kind}"
        for row in tx.connection.execute(query + " ORDER BY id"):
            values = dict(zip(fields, row[5:], strict=True))
            values |= {flag: bool(values[flag]) for flag in FLAGS if flag in values}
            if "conditions" in values:
                values["conditions"] = json.loads(str(values["conditions"]))
            found[row[1]] = Known(kind, row[0], row[1], row[2], row[3], row[4], values)
    return found


def ever_had(tx: Reading, unit: Known, values: Values) -> bool:
    """Whether the unit's service record has it with all these values at once."""
    query = select(ServiceEntry.id).filter_by(unit_id=unit.id, **values)
    return tx.session.exec(query.limit(1)).first() is not None
