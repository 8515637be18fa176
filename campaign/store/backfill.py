"""The records that format 1 did not keep, written for one step of an old log at a time."""

from collections.abc import Iterable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, cast

from sqlmodel import col, select

from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.forces import SIDES, Opening
from campaign.store import bulk
from campaign.store.codec import Garbled, decode
from campaign.store.factions import ensure_faction, faction_at
from campaign.store.file import driver
from campaign.store.journal import Journal, Values
from campaign.store.recount import disagreements
from campaign.store.roster import unit_today
from campaign.store.service import hero_row, service_row
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Allegiance, Army, Hero
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Change, note_allegiances

CORRECTING = ("battle.amend", "battle.strike", "mission.edit", "mission.remove")
_HERO_KINDS = {"import": "import", "hero.heal": "healed", "battle.strike": "corrected"}


def what_is_there(tx: Change) -> None:
    """For what is older than any step that can be undone. Its past is taken to be like today."""
    connection = driver(tx.session)
    for army in tx.session.exec(select(Army).where(Army.faction != "")).all():
        ensure_faction(tx, army.faction)
        tx.add(Allegiance(step=0, army_id=army.id, name=army.name, faction=army.faction))
    connection.execute(
        "UPDATE battle_army SET faction = (SELECT faction FROM army WHERE id = army_id)"
    )
    untrained = [(name,) for name, it in tx.rules.qualities.items() if it.untrained]
    connection.executemany("UPDATE service_entry SET trained = 0 WHERE quality = ?", untrained)
    heroes = tx.session.exec(select(Hero)).all()
    bulk.insert(tx, "hero_entry", [hero_row(tx, hero, "recorded") for hero in heroes])


def step(tx: Change, action: str, journal: Journal) -> None:
    """`journal` holds what the step has just done."""
    driver(tx.session).execute(
        "UPDATE service_entry SET trained = 0 WHERE id >= ? "
        "AND NOT (SELECT trained FROM unit WHERE id = unit_id)",
        (journal.first_added("service_entry"),),
    )
    for _was, army in journal.changes_in("army"):
        if army:
            ensure_faction(tx, army["faction"])
    note_allegiances(tx, journal)
    for _was, fought in list(journal.changes_in("battle_army")):
        if fought:
            when = tx.session.get_one(Battle, fought["battle_id"]).step
            faction = faction_at(tx, fought["army_id"], when)
            bulk.update(tx, "battle_army", fought["id"], {"faction": faction})
    _heroes(tx, action, journal)


def units_in(journal: Journal) -> set[int]:
    return {entry["unit_id"] for _was, entry in journal.changes_in("service_entry") if entry}


def differences(tx: Change, unit_ids: Iterable[int] | None = None) -> int:
    """Records how each unit differs from its record, and changes none. Gives how many did."""
    found = []
    with suppress(Garbled):  # `check` names the battle that cannot be read.
        found = disagreements(tx, unit_ids)
    for unit, count in found:
        extra: dict[str, Any] = {
            "extra_soldiers": unit.soldiers - count.soldiers,
            "extra_missions": unit.missions - count.missions,
        }
        record = unit_today(tx, unit)
        tx.add(ServiceEntry(**service_row(tx, unit, "difference", record, record) | extra))
    return len(found)


def _heroes(tx: Change, action: str, journal: Journal) -> None:
    battle_id, parts = None, {}
    for was, now in journal.changes_in("battle"):
        if now:
            battle_id, before, after = now["id"], _who_fought(was), _who_fought(now)
            joined = "enrolled" if action in CORRECTING else "battle"
            left = before - after if action != "battle.strike" else ()
            parts = dict.fromkeys(after - before, joined) | dict.fromkeys(left, "withdrawn")
    changed = {now["id"]: (was, now) for was, now in journal.changes_in("hero") if now}
    for hero in tx.session.exec(select(Hero).where(col(Hero.uid).in_(parts))) if parts else ():
        changed.setdefault(hero.id, (hero.model_dump(), hero.model_dump()))
    rows = []
    for was, now in changed.values():
        kind = parts.get(now["uid"]) or _hero_kind(action, was, now)
        row = hero_row(tx, cast(Hero, SimpleNamespace(**now)), kind, was["wounds"] if was else 0)
        rows.append(row | {"battle_id": battle_id})
    bulk.insert(tx, "hero_entry", rows)


def _who_fought(battle: Values | None) -> set[str]:
    """The uids of the heroes and commanders of a finished battle."""
    if battle and battle["aftermath"]:
        with suppress(Garbled):
            opening = decode(Opening, battle["opening"])
            heroes = decode(Aftermath, battle["aftermath"]).heroes
            uids = [it.uid for it in heroes] + [opening.force(it).commander.uid for it in SIDES]
            return set(filter(None, uids))
    return set()


def _hero_kind(action: str, was: Values | None, now: Values) -> str:
    if not was:
        return "imported" if action == "import" else "raised"
    if now["gone"]:
        return "removed"
    return _HERO_KINDS.get(action) or ("moved" if was["army_id"] != now["army_id"] else "edited")
