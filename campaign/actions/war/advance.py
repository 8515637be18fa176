"""Letting days pass."""

from typing import NamedTuple

from sqlmodel import select

from campaign.counts import MAX_SEED, read_count
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.clock import Clock
from campaign.records.war import News
from campaign.rules.war.calendar import MAX_DAYS_PLAYED, MAX_YEAR
from campaign.rules.war.days import play_days
from campaign.store.file import Campaign
from campaign.store.open_battle import open_battle
from campaign.store.tables.war import Siege, WorldCalendar
from campaign.store.transaction import changing
from campaign.store.war.clock import move_clock, running_clock
from campaign.store.war.siege_end import Ending, lift_abandoned, surrender
from campaign.store.war.world import read_world, save_world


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
        save_world(tx, world)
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
