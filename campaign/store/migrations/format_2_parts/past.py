"""Format 2: the records that format 1 did not keep, written for one step of its log at a time.

It holds the recount of format 2, cut down to what a file of format 1 can hold. It is a copy on
purpose: the program's own recount will change, and what this revision gives must not.
"""

import json
import re
import sqlite3
import unicodedata
import zlib
from base64 import b64decode
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from math import inf
from typing import Any, NamedTuple

from campaign.store.old_log import OldStep

_CORRECTIONS = ("battle.amend", "battle.strike", "mission.edit", "mission.remove")
_HERO_KINDS = {"import": "import", "hero.heal": "healed", "battle.strike": "corrected"}


Row = dict[str, Any]
SIDES = ("attacker", "defender")
UNREADABLE = (ValueError, TypeError, KeyError, zlib.error)
"""What a spoilt battle raises. The upgrade goes on without it, and `check` names it."""


_MOST_SOLDIERS, _MOST_MISSIONS = 10_000_000, 9_999
_Deed = tuple[int | None, int | None]
"""The number of a battle, or else of a mission."""


def fill(step: OldStep) -> None:
    if step.action is None:
        _what_is_there(step)
    else:
        _training(step)
        _factions(step)
        _heroes(step, step.action)
    if step.is_present:
        record_differences(step, None)
    elif step.action in _CORRECTIONS:
        record_differences(step, {it["unit_id"] for it in _written(step, "service_entry")})


def _written(step: OldStep, table: str) -> list[Row]:
    return [now for _was, now in step.changes_in(table) if now]


def _what_is_there(step: OldStep) -> None:
    """For what is older than any step that can be undone. Its past is taken to be like today."""
    connection = step.connection
    for army in rows(connection, "SELECT * FROM army WHERE faction != ''"):
        _ensure_faction(connection, army["faction"])
        _add_allegiance(connection, 0, army)
    connection.execute(
        "UPDATE battle_army SET faction = (SELECT faction FROM army WHERE id = army_id)"
    )
    for name, quality in rules_in_use(connection)["qualities"].items():
        if quality["untrained"]:
            connection.execute("UPDATE service_entry SET trained = 0 WHERE quality = ?", (name,))
    for hero in rows(connection, "SELECT * FROM hero"):
        _add_hero_entry(step, hero, "recorded", wounds_before=0, battle_id=None)


def _training(step: OldStep) -> None:
    step.connection.executemany(
        "UPDATE service_entry SET trained = (SELECT trained FROM unit WHERE id = unit_id) "
        "WHERE id = ?",
        [(now["id"],) for was, now in step.changes_in("service_entry") if now and not was],
    )


def _factions(step: OldStep) -> None:
    connection = step.connection
    for army in _written(step, "army"):
        _ensure_faction(connection, army["faction"])
        if _fold(army["faction"]) != _fold(_faction_at(connection, army["id"], step.number)):
            _add_allegiance(connection, step.number, army)
    for fought in _written(step, "battle_army"):
        (battle,) = rows(connection, "SELECT step FROM battle WHERE id = ?", fought["battle_id"])
        faction = _faction_at(connection, fought["army_id"], battle["step"])
        query = "UPDATE battle_army SET faction = ? WHERE id = ?"
        connection.execute(query, (faction, fought["id"]))


def _ensure_faction(connection: sqlite3.Connection, name: str) -> None:
    """A faction keeps its spelling while any army belongs to it."""
    if not name:
        return
    key, living = _fold(name), connection.execute("SELECT faction FROM army WHERE gone IS NULL")
    if not rows(connection, "SELECT id FROM faction WHERE name_key = ?", key):
        insert(connection, "faction", name=name, name_key=key)
    elif key not in {_fold(faction) for (faction,) in living}:
        connection.execute("UPDATE faction SET name = ? WHERE name_key = ?", (name, key))


def _add_allegiance(connection: sqlite3.Connection, number: int, army: Row) -> None:
    facts = {"army_id": army["id"], "name": army["name"], "faction": army["faction"]}
    insert(connection, "allegiance", step=number, **facts)


def _faction_at(connection: sqlite3.Connection, army_id: int, number: int) -> str:
    query = "SELECT faction FROM allegiance WHERE army_id = ? AND step <= ? ORDER BY id DESC"
    return next((it for (it,) in connection.execute(query, (army_id, number))), "")


def _fold(name: str) -> str:
    """The form in which format 2 compares names."""
    marks = "[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]"
    plain = re.sub(marks, "", unicodedata.normalize("NFKD", name))
    return " ".join(plain.translate(str.maketrans("‘’“”–—", "''\"\"--")).casefold().split())


def _heroes(step: OldStep, action: str) -> None:
    battle_id, parts = None, {}
    for was, now in step.changes_in("battle"):
        if now:
            battle_id, before, after = now["id"], _who_fought(was), _who_fought(now)
            joined = "enrolled" if action in _CORRECTIONS else "battle"
            left = before - after if action != "battle.strike" else ()
            parts = dict.fromkeys(after - before, joined) | dict.fromkeys(left, "withdrawn")
    changed = {now["id"]: (was, now) for was, now in step.changes_in("hero") if now}
    for uid in sorted(parts):
        for hero in rows(step.connection, "SELECT * FROM hero WHERE uid = ?", uid):
            changed.setdefault(hero["id"], (hero, hero))
    for was, now in changed.values():
        kind = parts.get(now["uid"]) or _hero_kind(action, was, now)
        _add_hero_entry(step, now, kind, was["wounds"] if was else 0, battle_id)


def _who_fought(battle: Row | None) -> set[str]:
    """The uids of the heroes and commanders of a finished battle."""
    if battle and battle["aftermath"]:
        with suppress(*UNREADABLE):
            opening, aftermath = document(battle["opening"]), document(battle["aftermath"])
            heroes = [it for side in SIDES for it in aftermath[side]["heroes"]]
            commanders = [opening[side]["commander"] for side in SIDES]
            return {it["uid"] for it in heroes + commanders if it["uid"]}
    return set()


def _hero_kind(action: str, was: Row | None, now: Row) -> str:
    if not was:
        return "imported" if action == "import" else "raised"
    if now["gone"]:
        return "removed"
    return _HERO_KINDS.get(action) or ("moved" if was["army_id"] != now["army_id"] else "edited")


def _add_hero_entry(
    step: OldStep, hero: Row, kind: str, wounds_before: int, battle_id: int | None
) -> None:
    insert(
        step.connection,
        "hero_entry",
        step=step.number,
        hero_id=hero["id"],
        kind=kind,
        battle_id=battle_id,
        **{it: hero[it] for it in ("army_id", "name", "rank", "state", "wounds", "fatigue")},
        wounds_change=hero["wounds"] - wounds_before,
        fatigue_change=0,
    )


def rows(connection: sqlite3.Connection, query: str, *values: object) -> list[Row]:
    cursor = connection.execute(query, values)
    columns = [it[0] for it in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def insert(connection: sqlite3.Connection, table: str, **row: object) -> None:
    columns, marks = ", ".join(row), ", ".join("?" * len(row))
    connection.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", tuple(row.values()))


def document(text: str) -> Any:
    """A long one is compressed."""
    is_packed = text[:5] == "zlib:"
    return json.loads(zlib.decompress(b64decode(text[5:])) if is_packed else text)


def rules_in_use(connection: sqlite3.Connection) -> Any:
    query = "SELECT document FROM rule_set WHERE id = (SELECT rule_set_id FROM campaign)"
    return document(connection.execute(query).fetchone()[0])


class _Count(NamedTuple):
    soldiers: int
    missions: int
    trained: bool

    @classmethod
    def of(cls, row: Row) -> "_Count":
        return cls(row["soldiers"], row["missions"], bool(row["trained"]))

    def plus(self, soldiers: int, missions: int = 0) -> "_Count":
        return self._replace(
            soldiers=min(max(self.soldiers + soldiers, 0), _MOST_SOLDIERS),
            missions=min(max(self.missions + missions, 0), _MOST_MISSIONS),
        )


def record_differences(step: OldStep, unit_ids: Collection[int] | None) -> None:
    """For these units and their kin, or for all. It adds to their records, and changes none."""
    connection = step.connection
    units = {it["id"]: it for it in rows(connection, "SELECT * FROM unit")}
    living = [key for key, unit in units.items() if not unit["gone"]]
    family = _with_kin(connection, living if unit_ids is None else unit_ids)
    try:
        counts = _Recount(connection, units).of(family)
    except UNREADABLE:
        return
    for key, count in sorted(counts.items()):
        if not units[key]["gone"] and _Count.of(units[key]) != count:
            _add_difference(step, units[key], count)


def _with_kin(connection: sqlite3.Connection, unit_ids: Collection[int]) -> set[int]:
    """The units, and all that have shared soldiers with them."""
    kin = defaultdict(list)
    for one, other in connection.execute(
        "SELECT unit_id, related_unit_id FROM service_entry "
        "WHERE related_unit_id IS NOT NULL AND kind IN ('detached', 'absorbed')"
    ):
        kin[one].append(other)
        kin[other].append(one)
    found: set[int] = set()
    waiting = list(unit_ids)
    while waiting:
        if (unit := waiting.pop()) not in found:
            found.add(unit)
            waiting += kin[unit]
    return found


def _add_difference(step: OldStep, unit: Row, count: _Count) -> None:
    rules = rules_in_use(step.connection)
    earned = [
        (it["missions"], name)
        for name, it in rules["qualities"].items()
        if it["untrained"] != bool(unit["trained"])
        and (it["untrained"] or it["missions"] <= unit["missions"])
    ]
    _missions, quality = max(earned)
    value = Decimal(rules["types"][unit["type"]]["value"])
    value += Decimal(rules["ranged"][unit["ranged"]]["value"]) if unit["ranged"] else 0
    power = unit["soldiers"] * value * (1 + Decimal(rules["qualities"][quality]["percent"]) / 100)
    copied = ("army_id", "name", "type", "ranged", "soldiers", "missions", "trained")
    insert(
        step.connection,
        "service_entry",
        step=step.number,
        unit_id=unit["id"],
        kind="difference",
        **{it: unit[it] for it in copied},
        soldiers_change=0,
        missions_change=0,
        quality=quality,
        quality_before=quality,
        power=f"{power.normalize():f}",
        extra_soldiers=unit["soldiers"] - count.soldiers,
        extra_missions=unit["missions"] - count.missions,
    )


class _Recount:
    """Follows the service records, with each battle and mission as last corrected."""

    def __init__(self, connection: sqlite3.Connection, units: dict[int, Row]) -> None:
        self._connection = connection
        self._units = units
        self._parts: dict[_Deed, dict[str, tuple[int, int]]] = {}
        self._counts: dict[int, _Count] = {}
        self._gone: set[int] = set()

    def of(self, unit_ids: Collection[int]) -> dict[int, _Count]:
        events = (event for unit in unit_ids for event in self._events(unit))
        for _place, entry in sorted(events, key=lambda event: event[0]):
            if any(deed := _deed_of(entry)):
                self._take_part(entry["unit_id"], deed)
            else:
                self._follow(entry)
        return {unit: it for unit, it in self._counts.items() if unit not in self._gone}

    def _events(self, unit: int) -> Iterator[tuple[tuple[float, ...], Row]]:
        """The entries that count, each with its place in the order of events."""
        query = "SELECT * FROM service_entry WHERE unit_id = ? ORDER BY id"
        entries, seen = rows(self._connection, query, unit), set()
        for previous, entry in zip([*entries[:1], *entries], entries, strict=False):
            place, deed = (entry["step"], entry["id"]), _deed_of(entry)
            if not any(deed):
                yield place, entry | {"trained_changed": entry["trained"] != previous["trained"]}
            elif deed not in seen and entry["kind"] != "corrected":
                seen.add(deed)
                if entry["kind"] in ("enrolled", "withdrawn"):
                    # A correction added it: it counts in its own step, or once the unit exists.
                    step = self._row_of(deed)["step"]
                    yield (max(step, entries[0]["step"]), inf, step), entry
                else:
                    yield place, entry

    def _row_of(self, deed: _Deed) -> Row:
        battle, mission = deed
        query = f"SELECT * FROM {'battle' if battle else 'mission'} WHERE id = ?"
        return rows(self._connection, query, battle or mission)[0]

    def _parts_in(self, deed: _Deed) -> dict[str, tuple[int, int]]:
        """The soldiers lost and the missions gained, by the uid of each unit."""
        row, (battle, mission) = self._row_of(deed), deed
        if battle:
            if not row["aftermath"] or row["history_only"]:
                return {}
            aftermath = document(row["aftermath"])
            units = (it for side in SIDES for it in aftermath[side]["units"])
            return {it["uid"]: (it["lost"], it["missions_gained"]) for it in units}
        went = rows(self._connection, "SELECT * FROM mission_unit WHERE mission_id = ?", mission)
        return {
            self._units[it["unit_id"]]["uid"]: (it["lost"], int(it["lost"] < it["soldiers"]))
            for it in went
            if not row["removed"]
        }

    def _take_part(self, unit: int, deed: _Deed) -> None:
        if deed not in self._parts:
            self._parts[deed] = self._parts_in(deed)
        lost, missions = self._parts[deed].get(self._units[unit]["uid"], (0, 0))
        count = self._counts[unit].plus(-lost, missions)
        self._counts[unit] = count._replace(trained=count.trained or missions > 0)

    def _follow(self, entry: Row) -> None:
        unit, other, kind = entry["unit_id"], entry["related_unit_id"], entry["kind"]
        counts = self._counts
        if kind in ("removed", "merged") and unit in counts:
            self._gone.add(unit)
        elif kind == "detached" and other in counts:
            whole = counts[other]
            counts[unit] = whole._replace(soldiers=min(entry["soldiers"], whole.soldiers))
            counts[other] = whole.plus(-entry["soldiers"])
        elif unit not in counts or (unit in self._gone and kind == "import"):
            counts[unit] = _Count.of(entry)
            self._gone.discard(unit)
        elif kind == "absorbed" and other in counts:
            counts[unit] = _together(counts[unit], counts[other], entry)
        elif kind == "reinforced":
            missions = _recruits_missions(entry)
            is_trained = counts[unit].trained or missions > 0
            recruits = _Count(entry["soldiers_change"], missions, is_trained)
            counts[unit] = _together(counts[unit], recruits, entry)
        elif kind == "difference":
            count = counts[unit].plus(entry["extra_soldiers"], entry["extra_missions"])
            counts[unit] = count._replace(trained=bool(entry["trained"]))
        elif kind != "split":
            counts[unit] = counts[unit].plus(entry["soldiers_change"], entry["missions_change"])
            if kind != "absorbed" and (entry["trained_changed"] or entry["missions_change"] > 0):
                counts[unit] = counts[unit]._replace(trained=bool(entry["trained"]))


def _deed_of(entry: Row) -> _Deed:
    return (entry["battle_id"], None) if entry["battle_id"] else (None, entry["mission_id"])


def _together(own: _Count, other: _Count, entry: Row) -> _Count:
    soldiers = own.soldiers + other.soldiers
    if not soldiers:
        return own
    mean = _rounded(own.soldiers * own.missions + other.soldiers * other.missions, soldiers)
    return _Count(
        min(soldiers, _MOST_SOLDIERS),
        own.missions if entry["kept_missions"] else mean,
        2 * sum(it.soldiers for it in (own, other) if it.trained) >= soldiers,
    )


def _recruits_missions(entry: Row) -> int:
    """Format 1 did not keep the recruits' missions, so they are worked out from the new mean."""
    recruits, soldiers, missions = entry["soldiers_change"], entry["soldiers"], entry["missions"]
    if entry["kept_missions"] or recruits <= 0:
        return 0
    before = (soldiers - recruits) * (missions - entry["missions_change"])
    if _rounded(before, soldiers) == missions:  # Most recruits have none.
        return 0
    return _rounded(soldiers * missions - before, recruits)


def _rounded(total: int, count: int) -> int:
    """The mean, with a half rounded up."""
    return (2 * total + count) // (2 * count)
