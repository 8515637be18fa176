"""Changing a unit or a hero. Every change goes through here, and so into a service record."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from sqlmodel import col, select

from campaign.base.counts import MAX_MISSIONS, MAX_SOLDIERS
from campaign.members.queries import hero_record, strength_of, unit_record, unit_today
from campaign.members.records import HeroChange, HeroRecord, UnitChange, UnitRecord
from campaign.rules.power import power_of, trained_after
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change

if TYPE_CHECKING:
    from campaign.rules.war.days import UnitShift


class DeedLink(TypedDict, total=False):
    battle_id: int | None
    mission_id: int | None


class Links(DeedLink, total=False):
    """What an entry may say beyond the change itself. `ServiceEntry` explains each."""

    related_unit_id: int | None
    casualty_id: int | None
    away_change: int
    day: int | None
    date: str | None
    reason: str | None
    kept_missions: bool
    joined_missions: int
    signed: bool


_NO_ACCOUNT: Links = {"battle_id": None, "related_unit_id": None, "casualty_id": None}


def raise_unit(tx: Change, unit: Unit, kind: str = "raised", **links: Unpack[Links]) -> UnitRecord:
    """Adds a new unit."""
    tx.add(unit)
    record = _record(tx, unit)
    insert(tx, "service_entry", [service_row(tx, unit, kind, None, record) | links])
    return record


def alter_unit(
    tx: Change, unit: Unit, kind: str, changes: dict[str, Any], **links: Unpack[Links]
) -> UnitChange:
    """Sets the unit's fields. A change of nothing is recorded only if it is linked to something."""
    before = _record(tx, unit)
    changed = {field: value for field, value in changes.items() if getattr(unit, field) != value}
    for field, value in changed.items():
        setattr(unit, field, value)
    after = _record(tx, unit)
    if changed or _is_linked(links):
        insert(tx, "service_entry", [service_row(tx, unit, kind, before, after) | links])
    return UnitChange(before, after)


def release(tx: Change, unit: Unit, account: Casualty, count: int) -> None:
    soldiers = min(unit.soldiers + count, MAX_SOLDIERS)
    alter_unit(tx, unit, "released", {"soldiers": soldiers}, **_draw(account, count))


def forsake(tx: Change, unit: Unit, account: Casualty, count: int) -> None:
    """So many of the unit's prisoners will never come back."""
    account.away -= count
    account.lost += count
    alter_unit(tx, unit, "forsaken", {}, casualty_id=account.id, away_change=-count)


def give_up(tx: Change, unit: Unit, account: Casualty) -> None:
    """All who are left in the ranks surrender."""
    account.away = account.soldiers = unit.soldiers
    tx.add(account)
    links: Links = {"battle_id": account.battle_id, "casualty_id": account.id}
    alter_unit(tx, unit, "captured", {"soldiers": 0}, **links)


def shift_soldiers(tx: Change, shifts: Sequence["UnitShift"]) -> None:
    """As `alter_unit`, for what may be thousands of changes to nothing but the soldiers."""
    units = {it.id: it for it in tx.rows(Unit, id={shift.unit_id for shift in shifts})}
    wounded = {it.id: it for it in tx.rows(Casualty, id={shift.wounded_id for shift in shifts})}
    soldiers = {unit.id: unit.soldiers for unit in units.values()}
    usual, power = {}, {}
    for unit in units.values():
        now = unit_record(tx.rules, tx.army(unit.army_id), unit)
        usual[unit.id] = service_row(tx, unit, "", now, now) | dict(_NO_ACCOUNT)
        power[unit.id] = power_of(tx.rules, replace(strength_of(unit), soldiers=1))
    rows = []
    for day, kind, unit_id, count, wounded_id in shifts:
        row = usual[unit_id] | {
            "day": day,
            "kind": kind,
            "soldiers": count,
            "soldiers_change": count - soldiers[unit_id],
            "power": f"{(count * power[unit_id]).normalize():f}",
        }
        if wounded_id:
            row.update(_draw(wounded[wounded_id], wounded[wounded_id].away))
        rows.append(row)
        soldiers[unit_id] = count
    for unit in units.values():
        unit.soldiers = soldiers[unit.id]
    insert(tx, "service_entry", rows)


def _draw(account: Casualty, count: int) -> Links:
    """Takes soldiers out of an account, for the entry that brings them back to the ranks."""
    account.away -= count
    account.returned += count
    first = account.first_unit_id
    return {
        "battle_id": account.battle_id,
        "related_unit_id": None if first == account.unit_id else first,
        "casualty_id": account.id,
    }


def after_missions(unit: Unit, gained: int) -> dict[str, Any]:
    """The fields of a unit that has just gained these missions."""
    return {
        "missions": min(unit.missions + gained, MAX_MISSIONS),
        "trained": trained_after(unit.trained, gained),
    }


def raise_units(tx: Change, rows: Sequence[dict[str, Any]], kind: str) -> list[UnitRecord]:
    """As `raise_unit`, for thousands. Each row has every column of a unit but its id."""
    first = next_id(tx, "unit")
    insert(tx, "unit", rows)
    units = tx.session.exec(select(Unit).where(Unit.id >= first).order_by(col(Unit.id))).all()
    records = [unit_record(tx.rules, tx.army(unit.army_id), unit) for unit in units]
    entries = [
        service_row(tx, unit, kind, None, it) for unit, it in zip(units, records, strict=True)
    ]
    insert(tx, "service_entry", entries)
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
        "quality_before": before and ("" if before.quality == after.quality else before.quality),
        "power": f"{after.power.normalize():f}",
    }


def raise_hero(tx: Change, hero: Hero, kind: str = "raised", **links: Unpack[Links]) -> HeroRecord:
    tx.add(hero)
    insert(tx, "hero_entry", [hero_row(tx, hero, kind) | links])
    return _hero_record(tx, hero)


def alter_hero(
    tx: Change, hero: Hero, kind: str, changes: dict[str, Any], **links: Unpack[Links]
) -> HeroChange:
    """Sets the hero's fields. A change of nothing is recorded only if it is linked to something."""
    before, wounds, fatigue = _hero_record(tx, hero), hero.wounds, hero.fatigue
    changed = {field: value for field, value in changes.items() if getattr(hero, field) != value}
    hero.sqlmodel_update(changed)
    after = _hero_record(tx, hero)
    if changed or _is_linked(links):
        insert(tx, "hero_entry", [hero_row(tx, hero, kind, wounds, fatigue) | links])
    return HeroChange(before, after)


def raise_heroes(tx: Change, rows: Sequence[dict[str, Any]], kind: str) -> None:
    """As `raise_hero`, for thousands. Each row has the same columns of a hero, and no id."""
    first = next_id(tx, "hero")
    insert(tx, "hero", rows)
    heroes = tx.session.exec(select(Hero).where(Hero.id >= first).order_by(col(Hero.id))).all()
    insert(tx, "hero_entry", [hero_row(tx, hero, kind) for hero in heroes])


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


def _is_linked(links: Links) -> bool:
    return any(value for name, value in links.items() if name not in ("day", "date"))


def _hero_record(tx: Change, hero: Hero) -> HeroRecord:
    with tx.session.no_autoflush:
        return hero_record(tx.rules, tx.army(hero.army_id), hero)


def _record(tx: Change, unit: Unit) -> UnitRecord:
    with tx.session.no_autoflush:
        return unit_today(tx, unit)


def next_id(tx: Change, table: str) -> int:
    query = f"SELECT coalesce(max(id), 0) + 1 FROM {table}"
    return int(tx.connection.execute(query).fetchone()[0])


def insert(tx: Change, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Every row has the same columns. With no model to define, a command starts sooner."""
    if rows:
        columns = list(rows[0])
        tx.connection.executemany(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            map(itemgetter(*columns), rows),
        )


def update(tx: Change, table: str, row_id: int, values: Mapping[str, Any]) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    query = f"UPDATE {table} SET {assignments} WHERE id = ?"
    tx.connection.execute(query, (*values.values(), row_id))
