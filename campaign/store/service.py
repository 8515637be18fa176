"""Changing a unit. Every change goes through here, and so into the unit's service record."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, cast

from campaign.records.roster import UnitChange, UnitRecord
from campaign.store import bulk
from campaign.store.roster import unit_record
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Change


def raise_unit(tx: Change, unit: Unit, kind: str = "raised", **links: Any) -> UnitRecord:
    """Adds a new unit. `links` are further fields of its ServiceEntry, such as battle_id."""
    tx.add(unit)
    record = _record(tx, unit)
    tx.session.add(ServiceEntry(**service_row(tx, unit, kind, None, record), **links))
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
    if changed or any(links.values()):
        tx.session.add(ServiceEntry(**service_row(tx, unit, kind, before, after), **links))
    return UnitChange(before, after)


def raise_units(tx: Change, rows: Sequence[dict[str, Any]], kind: str) -> list[UnitRecord]:
    """As `raise_unit`, for thousands. Each row has every column of a unit but its id."""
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
        "quality": after.quality,
        "quality_before": before.quality if before else None,
        "power": f"{after.power.normalize():f}",
    }


def _record(tx: Change, unit: Unit) -> UnitRecord:
    with tx.session.no_autoflush:
        return unit_record(tx.rules, tx.army(unit.army_id), unit)
