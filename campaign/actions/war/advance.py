"""Letting days pass."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from sqlmodel import select

from campaign.counts import MAX_SEED, read_count
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.clock import Clock
from campaign.records.war import News
from campaign.rules.war.calendar import MAX_DAYS_PLAYED, MAX_YEAR
from campaign.rules.war.days import play_days
from campaign.rules.war.world import World
from campaign.store import bulk
from campaign.store.file import Campaign
from campaign.store.names import living_armies
from campaign.store.open_battle import open_battle
from campaign.store.service import alter_hero, shift_soldiers
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.war import Siege, WorldCalendar
from campaign.store.transaction import Change, changing
from campaign.store.war import purses
from campaign.store.war.clock import move_clock, running_clock
from campaign.store.war.happenings import record
from campaign.store.war.siege_end import Ending, lift_abandoned, surrender
from campaign.store.war.world import read_world

# The ledger, the service records and the notes hold these, or they changed nothing.
_NOT_KEPT = ("pay", "dry", "desertion", "rested", "roll-due", "reminder", "bombardment")


class Advance(NamedTuple):
    news: News
    days: int
    days_left: int
    """Those that were asked for and not played, because something stopped the clock."""


def advance(
    campaign: Campaign,
    days: str | int | None = None,
    to: str | None = None,
    until_event: bool = False,
    seed: str | int | None = None,
) -> Advance:
    """With neither `days` nor `to`, it goes on until the first event."""
    with changing(campaign, "advance") as tx:
        before = running_clock(tx)
        if battle := open_battle(tx.session):
            raise Refusal(
                _(
                    "Battle {number} is still open, so no day can pass. Close it first: "
                    "campaign battle finish, or campaign battle abort",
                    number=str(battle.id),
                )
            )
        asked = _days_asked(before, days, to)
        if seed is None:
            seed = tx.session.exec(select(WorldCalendar.seed)).one()
        world = read_world(tx, before, read_count(seed, _("Seed"), 0, MAX_SEED))
        play_days(world, asked or MAX_DAYS_PLAYED, until_event or not asked)
        if not (asked or world.needs_gm or world.must_stop):
            raise Refusal(_("Nothing lies ahead that would stop the clock. Give a number of days."))
        if world.day >= before.calendar.new_year(MAX_YEAR + 1):
            raise Refusal(
                _("The calendar ends with the year {last}. Give fewer days.", last=str(MAX_YEAR))
            )
        clock = move_clock(tx, world.day, world.played)
        _save(tx, world)
        ending = Ending(world.happenings)
        for number in [it.siege for it in world.happenings if it.kind == "surrender"]:
            ending.add(surrender(tx, tx.session.get_one(Siege, number)))
        ending.add(lift_abandoned(tx))
        played = clock.played - before.played
        tx.describe(days=played, day=clock.today)
        news = News(
            rules=tx.rules,
            clock=clock,
            happenings=tuple(ending.happenings),
            credited=tuple(ending.credited),
        )
        return Advance(news, played, asked - played if asked else 0)


def _days_asked(clock: Clock, days: str | int | None, to: str | None) -> int | None:
    if to is None:
        return None if days is None else read_count(days, _("Days"), 1, MAX_DAYS_PLAYED)
    day = clock.read(to).looking_ahead
    dates = {"date": clock.write(day), "today": clock.write(clock.today)}
    if day <= clock.today:
        raise Refusal(
            _(
                "Today is {today}, so {date} is not ahead. Give a later date, with its year.",
                **dates,
            )
        )
    if day - clock.today > MAX_DAYS_PLAYED:
        raise Refusal(
            _(
                "Today is {today}, and {date} is more than {limit} days away. Check the year.",
                **dates,
                limit=MAX_DAYS_PLAYED,
            )
        )
    return day - clock.today


def _save(tx: Change, world: World) -> None:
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


def _ledger_rows(tx: Change, world: World) -> Iterator[dict[str, Any]]:
    armies: dict[str, Army] = {army.uid: army for army in living_armies(tx)}
    for it in world.happenings:
        if it.kind == "pay":
            army = armies[it.armies[0].uid]
            if it.income:
                yield purses.ledger_row(tx, army, "income", it.income, it.day)
            if it.amount:
                yield purses.ledger_row(tx, army, "pay", -Decimal(it.amount), it.day)
