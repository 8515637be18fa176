"""Reading all that passing days can change, and saving what they did."""

from collections.abc import Iterator
from dataclasses import fields
from decimal import Decimal
from typing import Any

from sqlmodel import col, or_, select

from campaign.records.clock import Clock
from campaign.rules.forces import Character, Fighter
from campaign.rules.war.world import (
    World,
    WorldArmy,
    WorldHero,
    WorldPurse,
    WorldSiege,
    WorldUnit,
    Wounded,
)
from campaign.store import bulk
from campaign.store.file import driver
from campaign.store.names import living_armies
from campaign.store.roster import hero_record
from campaign.store.service import alter_hero, shift_soldiers
from campaign.store.story import reminders
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.war import Purse, Siege
from campaign.store.transaction import Change, Reading
from campaign.store.war import purses
from campaign.store.war.casualties import WOUNDED, away
from campaign.store.war.clock import last_wounded
from campaign.store.war.happenings import party_of, record
from campaign.store.war.sieges import armies_at, open_sieges

# The ledger, the heroes' records and the notes hold these, or they changed nothing.
_NOT_KEPT = ("pay", "dry", "rested", "roll-due", "reminder", "bombardment")


def read_world(tx: Reading, clock: Clock, seed: int) -> World:
    armies = {army.id: WorldArmy(party_of(army)) for army in living_armies(tx)}
    units = dict(_read_units(tx, armies))
    sieges = [_read_siege(tx, siege, armies) for siege in open_sieges(tx)]
    balances = purses.balances(tx)
    wounded = (
        Wounded(it.id, armies[unit.army_id].party, units[unit.id], it.away, it.due or 0)
        for it, unit in away(tx, WOUNDED)
    )
    due: dict[int, list[str]] = {}
    for note in reminders(tx, clock.today):
        due.setdefault(note.day or 0, []).append(note.text)
    return World(
        rules=tx.rules,
        seed=seed,
        day=clock.today,
        played=clock.played,
        heroes=list(_read_heroes(tx, armies, commanders=bool(sieges))),
        wounded=sorted(wounded, key=lambda it: it.due),
        purses=[
            WorldPurse(army, purses.from_cents(it.income), balances[army.party.uid])
            for it in tx.session.exec(select(Purse).order_by(col(Purse.army_id)))
            if (army := armies.get(it.army_id))
        ],
        sieges=sieges,
        reminders=due,
    )


def save_world(tx: Change, world: World) -> None:
    shift_soldiers(tx, world.unit_shifts)
    heroes = {it.hero_id: tx.session.get_one(Hero, it.hero_id) for it in world.hero_shifts}
    for day, kind, hero_id, wounds, fatigue in world.hero_shifts:
        alter_hero(tx, heroes[hero_id], kind, {"wounds": wounds, "fatigue": fatigue}, day=day)
    for it in world.sieges:
        tx.session.get_one(Siege, it.number).sqlmodel_update(
            {"walls": it.walls, "food": it.food, "days": it.days, "hungry_weeks": it.hungry_weeks}
        )
    bulk.insert(tx, "ledger_entry", list(_ledger_rows(tx, world)))
    record(tx, (it for it in world.happenings if it.kind not in _NOT_KEPT))


def _read_units(tx: Reading, armies: dict[int, WorldArmy]) -> Iterator[tuple[int, WorldUnit]]:
    cost_of = purses.soldier_costs(tx.rules)
    engines = {key for key, it in tx.rules.types.items() if it.is_engine}
    rows = driver(tx.session).execute(
        "SELECT id, army_id, name, soldiers, type, missions, trained FROM unit "
        "WHERE gone IS NULL ORDER BY id"
    )
    for unit_id, army_id, name, soldiers, type_id, missions, trained in rows:
        cost = cost_of(type_id, missions, trained)
        unit = WorldUnit(unit_id, name, soldiers, cost, type_id in engines)
        armies[army_id].units.append(unit)
        yield unit_id, unit


def _read_heroes(
    tx: Reading, armies: dict[int, WorldArmy], commanders: bool
) -> Iterator[WorldHero]:
    """Those with something to heal. With `commanders`, each army is given its own."""
    needed = or_(Hero.wounds > 0, Hero.fatigue > 0, col(Hero.commander) & commanders)
    query = select(Hero).where(col(Hero.gone).is_(None), Hero.state != "dead", needed)
    for hero in tx.session.exec(query.order_by(col(Hero.id))).all():
        full = hero_record(tx.rules, tx.army(hero.army_id), hero)
        traits = {it.name: getattr(full, it.name) for it in fields(Character)}
        sheet = Fighter(**traits, name=hero.name, player=hero.player)
        wounded_at = last_wounded(tx, hero.id) if hero.wounds else 0
        found = WorldHero(hero.id, armies[hero.army_id].party, sheet, wounded_at)
        if hero.commander and hero.state == "active":
            armies[hero.army_id].commander = found
        if hero.wounds or hero.fatigue:
            yield found


def _read_siege(tx: Reading, siege: Siege, armies: dict[int, WorldArmy]) -> WorldSiege:
    return WorldSiege(
        number=siege.id,
        place=siege.place,
        besieger=siege.besieger,
        defender=siege.defender,
        besiegers=[armies[army.id] for army in armies_at(tx, siege, "attacker")],
        garrison=[armies[army.id] for army in armies_at(tx, siege, "defender")],
        walls=siege.walls,
        food=siege.food,
        days=siege.days,
        hungry_weeks=siege.hungry_weeks,
    )


def _ledger_rows(tx: Change, world: World) -> Iterator[dict[str, Any]]:
    armies: dict[str, Army] = {army.uid: army for army in living_armies(tx)}
    for it in world.happenings:
        if it.kind == "pay":
            army = armies[it.armies[0].uid]
            if it.income:
                yield purses.ledger_row(tx, army, "income", it.income, it.day)
            if it.amount:
                yield purses.ledger_row(tx, army, "pay", -Decimal(it.amount), it.day)
