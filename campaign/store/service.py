"""Changing a unit or a hero. Every change goes through here, and so into a service record."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, cast

from campaign.counts import MAX_MISSIONS
from campaign.records.roster import HeroChange, HeroRecord, UnitChange, UnitRecord
from campaign.store.roster import hero_record, unit_record, unit_today
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.service import HeroEntry, ServiceEntry
from campaign.store.transaction import Change


def raise_unit(tx: Change, unit: Unit, kind: str = "raised", **links: Any) -> UnitRecord:
    """Adds a new unit. `links` are further fields of its ServiceEntry, such as battle_id."""
    tx.add(unit)
    record = _record(tx, unit)
    tx.session.add(ServiceEntry(**service_row(tx, unit, kind, None, record) | links))
    return record


def alter_unit(
    tx: Change, unit: Unit, kind: str, changes: dict[str, Any], **links: Any
) -> UnitChange:
    """Sets the unit's fields. A change of nothing is recorded only if it is linked to something."""
    before = _record(tx, unit)
    changed = {field: value for field, value in changes.items() if getattr(unit, field) != value}
    for field, value in changed.items():
        setattr(unit, field, value)
    after = _record(tx, unit)
    if changed or _is_linked(links):
        tx.session.add(ServiceEntry(**service_row(tx, unit, kind, before, after) | links))
    return UnitChange(before, after)


def after_missions(unit: Unit, gained: int) -> dict[str, Any]:
    """The fields of a unit that has just gained these missions. Its first one trains it."""
    return {
        "missions": min(unit.missions + gained, MAX_MISSIONS),
        "trained": unit.trained or gained > 0,
    }


def raise_units(tx: Change, rows: Sequence[dict[str, Any]], kind: str) -> list[UnitRecord]:
    """As `raise_unit`, for thousands. Each row has every column of a unit but its id."""
    from campaign.store import bulk  # Late, as it loads the records of a spreadsheet.

    first = bulk.next_id(tx, "unit")
    numbered = [row | {"id": first + place, "gone": None} for place, row in enumerate(rows)]
    bulk.insert(tx, "unit", numbered)
    units = [cast(Unit, SimpleNamespace(**row)) for row in numbered]
    records = [unit_record(tx.rules, tx.army(unit.army_id), unit) for unit in units]
    entries = [
        service_row(tx, unit, kind, None, it) for unit, it in zip(units, records, strict=True)
    ]
    bulk.insert(tx, "service_entry", entries)
    return records


def service_row(
    tx: Change, unit: Unit, kind: str, before: UnitRecord | None, after: UnitRecord
) -> dict[str, Any]:
    soldiers = 0 if unit.gone else after.soldiers
    return {
        "step": tx.step,
        "day": tx.today,
        "unit_id": unit.id,
        "kind": kind,
        "army_id": unit.army_id,
        "name": after.name,
        "type": after.type,
        "ranged": after.ranged,
        "soldiers": soldiers,
        "soldiers_change": soldiers - (before.soldiers if before and not before.gone else 0),
        "missions": after.missions,
        "missions_change": after.missions - (before.missions if before else 0),
        "trained": after.trained,
        "quality": after.quality,
        "quality_before": before.quality if before else None,
        "power": f"{after.power.normalize():f}",
    }


def raise_hero(tx: Change, hero: Hero, kind: str = "raised", **links: Any) -> HeroRecord:
    """Adds a new hero. `links` are further fields of the HeroEntry, such as battle_id."""
    tx.add(hero)
    tx.session.add(HeroEntry(**hero_row(tx, hero, kind) | links))
    return _hero_record(tx, hero)


def alter_hero(
    tx: Change, hero: Hero, kind: str, changes: dict[str, Any], **links: Any
) -> HeroChange:
    """Sets the hero's fields. A change of nothing is recorded only if it is linked to something."""
    before, wounds, fatigue = _hero_record(tx, hero), hero.wounds, hero.fatigue
    changed = {field: value for field, value in changes.items() if getattr(hero, field) != value}
    hero.sqlmodel_update(changed)
    after = _hero_record(tx, hero)
    if changed or _is_linked(links):
        tx.session.add(HeroEntry(**hero_row(tx, hero, kind, wounds, fatigue) | links))
    return HeroChange(before, after)


def raise_heroes(tx: Change, rows: Sequence[dict[str, Any]], kind: str) -> None:
    """As `raise_hero`, for thousands. Each row has the same columns of a hero, and no id."""
    from campaign.store import bulk

    first = bulk.next_id(tx, "hero")
    numbered = [row | {"id": first + place} for place, row in enumerate(rows)]
    bulk.insert(tx, "hero", numbered)
    unsaid = {"wounds": 0, "fatigue": 0, "state": "active", "player": False, "played_by": ""}
    heroes = (cast(Hero, SimpleNamespace(**unsaid | row)) for row in numbered)
    bulk.insert(tx, "hero_entry", [hero_row(tx, hero, kind) for hero in heroes])


def hero_row(
    tx: Change, hero: Hero, kind: str, wounds_before: int = 0, fatigue_before: int = 0
) -> dict[str, Any]:
    return {
        "step": tx.step,
        "day": tx.today,
        "hero_id": hero.id,
        "kind": kind,
        "army_id": hero.army_id,
        "name": hero.name,
        "rank": hero.rank,
        "state": hero.state,
        "player": bool(hero.player or hero.played_by),
        "wounds": hero.wounds,
        "wounds_change": hero.wounds - wounds_before,
        "fatigue": hero.fatigue,
        "fatigue_change": hero.fatigue - fatigue_before,
    }


def _is_linked(links: dict[str, Any]) -> bool:
    return any(value for name, value in links.items() if name not in ("day", "date"))


def _hero_record(tx: Change, hero: Hero) -> HeroRecord:
    with tx.session.no_autoflush:
        return hero_record(tx.rules, tx.army(hero.army_id), hero)


def _record(tx: Change, unit: Unit) -> UnitRecord:
    with tx.session.no_autoflush:
        return unit_today(tx, unit)
