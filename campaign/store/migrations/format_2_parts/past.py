"""Format 2: the records that format 1 did not keep, written for one step of its log at a time."""

import re
import sqlite3
import unicodedata
from contextlib import suppress

from campaign.store.migrations.format_2_parts.differences import record_differences
from campaign.store.migrations.format_2_parts.stored import (
    SIDES,
    UNREADABLE,
    Row,
    document,
    insert,
    rows,
    rules_in_use,
)
from campaign.store.old_log import OldStep

_CORRECTIONS = ("battle.amend", "battle.strike", "mission.edit", "mission.remove")
_HERO_KINDS = {"import": "import", "hero.heal": "healed", "battle.strike": "corrected"}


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
