"""Reading all that passing days can change, to play them or to see what pay day will cost."""

from collections.abc import Collection, Iterator
from dataclasses import fields
from decimal import Decimal
from functools import cache

from sqlmodel import col, or_, select

from campaign.members.names import living_armies
from campaign.members.queries import hero_record
from campaign.rules.forces import Character, Fighter
from campaign.rules.power import Strength, upkeep_of
from campaign.rules.war.calendar import Clock
from campaign.rules.war.days import (
    World,
    WorldArmy,
    WorldHero,
    WorldPurse,
    WorldSiege,
    WorldUnit,
    Wounded,
    play_until_pay,
)
from campaign.rules.war.happenings import Party
from campaign.rules.war.treasury import pay_days_covered
from campaign.store.clock import clock_of, last_wounded
from campaign.store.tables.roster import Hero
from campaign.store.tables.sieges import Siege, SiegeArmy
from campaign.store.tables.treasury import Purse
from campaign.store.transaction import Reading
from campaign.story.actions import reminders
from campaign.treasury import purses
from campaign.treasury.purses import BillItem, PurseRecord


def read_world(tx: Reading, clock: Clock, seed: int) -> World:
    world, armies = _soldiers_and_money(tx, clock)
    world.seed, world.heroes = seed, list(_read_heroes(tx, armies, commanders=bool(world.sieges)))
    for note in reminders(tx, clock.today):
        world.reminders.setdefault(note.day or 0, []).append(note.text)
    return world


def forecast_purses(tx: Reading, uids: Collection[str] | None = None) -> list[PurseRecord]:
    """The purses of these armies, or of all, each with the bill of its next pay day."""
    if not tx.session.exec(select(Purse.id)).first():
        return []
    world, _armies = _soldiers_and_money(tx, clock := clock_of(tx))
    if clock:
        play_until_pay(world)
    chosen = (it for it in world.purses if uids is None or it.army.party.uid in uids)
    return [_purse_record(world, it, world.day if clock else None) for it in chosen]


def _purse_record(world: World, purse: WorldPurse, pay_day: int | None) -> PurseRecord:
    paid = (unit for unit in purse.army.units if unit.soldiers and unit.cost)
    items = tuple(BillItem(it.name, it.soldiers, it.cost, it.pay) for it in paid)
    bill, dry_day = sum((it.amount for it in items), Decimal(0)), None
    covered = pay_days_covered(purse.balance, purse.income, bill)
    if pay_day is not None and covered is not None:
        dry_day = pay_day + covered * world.rules.treasury.every_days
    return PurseRecord(
        army=purse.army.party,
        balance=purse.balance,
        income=purse.income,
        bill=bill,
        items=items,
        pay_day=pay_day,
        dry_day=dry_day,
    )


def _soldiers_and_money(tx: Reading, clock: Clock | None) -> tuple[World, dict[int, WorldArmy]]:
    """All that a pay day depends on. The armies are by id."""
    armies = {it.id: WorldArmy(Party(it.uid, it.name, it.faction)) for it in living_armies(tx)}
    units = dict(_read_units(tx, armies))
    in_purse = purses.balances(tx)
    wounded = tx.connection.execute(
        "SELECT casualty.id, army_id, unit_id, away, due FROM casualty JOIN unit ON unit.id = "
        "unit_id WHERE away > 0 AND captor_id IS NULL AND due IS NOT NULL ORDER BY due, casualty.id"
    )
    world = World(
        rules=tx.rules,
        day=clock.today if clock else 0,
        played=clock.played if clock else 0,
        wounded=[
            Wounded(number, armies[army_id].party, units[unit_id], away, due)
            for number, army_id, unit_id, away, due in wounded
        ],
        purses=[
            WorldPurse(army, purses.from_cents(it.income), in_purse[army.party.uid])
            for it in tx.session.exec(select(Purse).order_by(col(Purse.army_id)))
            if (army := armies.get(it.army_id))
        ],
        sieges=[_read_siege(tx, it, armies) for it in tx.rows(Siege, state="open")],
    )
    return world, armies


def _read_units(tx: Reading, armies: dict[int, WorldArmy]) -> Iterator[tuple[int, WorldUnit]]:
    @cache
    def cost_of(type_id: str, missions: int, trained: bool) -> Decimal:
        one = Strength(type=type_id, ranged=None, soldiers=1, missions=missions, trained=trained)
        return upkeep_of(tx.rules, one) or Decimal(0)

    engines = {key for key, it in tx.rules.types.items() if it.is_engine}
    alive = {key for key, it in tx.rules.types.items() if it.is_alive}
    rows = tx.connection.execute(
        "SELECT id, army_id, name, soldiers, type, missions, trained FROM unit "
        "WHERE gone IS NULL ORDER BY id"
    )
    for unit_id, army_id, name, soldiers, type_id, missions, trained in rows:
        cost = cost_of(type_id, missions, trained)
        unit = WorldUnit(unit_id, name, soldiers, cost, type_id in engines, type_id in alive)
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
    present = tx.rows(SiegeArmy, siege_id=siege.id, present=True)
    return WorldSiege(
        number=siege.id,
        place=siege.place,
        besieger=siege.besieger,
        defender=siege.defender,
        besiegers=[armies[it.army_id] for it in present if it.side == "attacker"],
        garrison=[armies[it.army_id] for it in present if it.side == "defender"],
        walls=siege.walls,
        food=siege.food,
        days=siege.days,
        hungry_weeks=siege.hungry_weeks,
    )
