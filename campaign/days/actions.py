"""Starting the clock, correcting it, and letting days pass."""

import secrets
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Column
from sqlmodel import func, select, update

from campaign.base.counts import MAX_SEED, read_count
from campaign.base.errors import Refusal
from campaign.base.files import cannot_read, check_output, decode_text, read_up_to, write_whole
from campaign.base.i18n import _, ngettext
from campaign.base.immutable import immutable
from campaign.base.questions import confirm
from campaign.base.text import excerpt
from campaign.members import service
from campaign.members.names import living_armies
from campaign.members.service import alter_hero, shift_soldiers
from campaign.rules.war import calendar_file
from campaign.rules.war.calendar import (
    GREGORIAN,
    MAX_DAYS_PLAYED,
    MAX_YEAR,
    Calendar,
    Clock,
    read_date,
)
from campaign.rules.war.days import World, play_days
from campaign.sieges.endings import Ending, lift_abandoned, surrender
from campaign.store.clock import clock_of, day_at, move_clock, running_clock, stored_form
from campaign.store.happenings import record
from campaign.store.open_battle import open_battle
from campaign.store.tables.calendar import WorldCalendar
from campaign.store.tables.every import METADATA
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.sieges import Siege
from campaign.store.transaction import Campaign, Change, Reading, changing, reading
from campaign.story.actions import reminders
from campaign.story.news import News
from campaign.treasury import purses
from campaign.treasury.forecast import read_world

_EXAMPLE_YEAR = 1312
_TABLES_WITH_TYPED_DATES = ("battle", "mission", "note", "ledger_entry")

# The ledger, the service records and the notes hold these, or they changed nothing.
_NOT_KEPT = ("pay", "dry", "desertion", "rested", "roll-due", "reminder", "bombardment")


class OldDate(NamedTuple):
    """A date that was typed before this calendar. With no `day`, it stays as text."""

    table: str
    number: int
    text: str
    day: int | None
    is_ahead: bool
    """Whether it dates something that has happened after today."""


@immutable(kw_only=True)
class ClockSet:
    clock: Clock
    before: Clock | None
    old_dates: tuple[OldDate, ...] = ()
    reminders: tuple[str, ...] = ()
    """Those whose day was jumped over."""


def set_clock(
    campaign: Campaign,
    typed: str,
    source: Path | None = None,
    months: str | None = None,
    which: str | None = None,
    accept: bool = False,
) -> ClockSet:
    """The calendar comes from a file, or from typed months, or else stays as it is."""
    given = _read_calendar(source, which) if source else None
    if months is not None:
        given = calendar_file.parse_months(months)
    with changing(campaign, "calendar.set") as tx:
        before = clock_of(tx)
        if before and given in (None, before.calendar):
            result = _correct(tx, before, _corrected_day(before, typed))
        else:
            result = _adopt(tx, before, given or GREGORIAN, typed)
        if not accept:
            _ask_about_later_dates(result)
        tx.describe(date=typed.strip(), day=result.clock.today)
        return result


def get_clock(campaign: Campaign) -> Clock | None:
    with reading(campaign) as tx:
        return clock_of(tx)


def calendar_document(campaign: Campaign | None) -> str:
    """The default calendar, until the campaign has one."""
    clock = get_clock(campaign) if campaign else None
    calendar, today = (clock.calendar, clock.today) if clock else (GREGORIAN, 0)
    return calendar_file.calendar_text(calendar, today)


def export_calendar(campaign: Campaign | None, path: Path, overwrite: bool = False) -> None:
    check_output(path)
    content = calendar_document(campaign).encode()
    try:
        is_other = path.exists() and path.stat().st_size and not _holds(path, content)
    except OSError as error:
        raise cannot_read(path, error) from error
    if is_other and not overwrite:
        raise Refusal(
            _(
                "{path} already exists. Choose another name, or write over it with --overwrite.",
                path=path,
            )
        )
    write_whole(path, content)


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


def _read_calendar(path: Path, which: str | None) -> Calendar:
    content = read_up_to(path, calendar_file.MAX_FILE_BYTES)
    if len(content) > calendar_file.MAX_FILE_BYTES:
        raise Refusal(
            _(
                "{path} is too large for a calendar: the limit is {limit} MB. Export the "
                "calendar without its notes.",
                path=path,
                limit=calendar_file.MAX_FILE_BYTES // 10**6,
            )
        )
    return calendar_file.parse_calendar(decode_text(content) or "null", which)


def _corrected_day(clock: Clock, typed: str) -> int:
    days = clock.read(typed)
    if days.nearest != days.this_year:
        raise Refusal(
            _(
                '"{text}" could be {first} or {second}. Give its year.',
                text=excerpt(typed),
                first=clock.write(days.looking_back),
                second=clock.write(days.looking_ahead),
            )
        )
    return days.nearest


def _ask_about_later_dates(result: ClockSet) -> None:
    """They suggest that today's date was mistyped."""
    if later := [it.text for it in result.old_dates if it.is_ahead]:
        question = ngettext(
            'Something on record is dated "{date}", which is after {today}. Set the clock anyway, '
            "and keep that date as plain text?",
            '{n} things on record are dated after {today}, such as "{date}". Set the clock anyway, '
            "and keep those dates as plain text?",
            len(later),
            date=excerpt(later[0]),
            today=result.clock.write(result.clock.today),
        )
        confirm(question, "--accept")


def _correct(tx: Change, before: Clock, day: int) -> ClockSet:
    if day == before.today:
        return ClockSet(clock=before, before=before)
    latest = _latest_event(tx, before.today)
    if latest is not None and day < latest:
        raise Refusal(
            _(
                "Something is on record for {latest}, so today cannot be {date}. Choose a later "
                "day, or take it back first: campaign undo",
                latest=before.write(latest),
                date=before.write(day),
            )
        )
    missed = tuple(it.text for it in reminders(tx, before.today) if (it.day or 0) <= day)
    return ClockSet(clock=move_clock(tx, day, before.played), before=before, reminders=missed)


def _adopt(tx: Change, before: Clock | None, calendar: Calendar, typed: str) -> ClockSet:
    if before and before.played:
        raise Refusal(
            _(
                "Days have been played, so the calendar can no longer be replaced. To correct "
                "the date alone: campaign calendar set DATE"
            )
        )
    year = before.date.year if before else _EXAMPLE_YEAR
    day = read_date(calendar, typed, year, needs_year=not before)
    document = stored_form(calendar)
    if before:
        tx.session.exec(select(WorldCalendar)).one().document = document
        for column in _day_columns():
            moved = func.max(column + (day - before.today), 0)
            tx.session.exec(update(column.table).values({column: moved}))
    else:
        tx.add(WorldCalendar(document=document, seed=secrets.randbelow(10**9)))
    tx.session.flush()
    old_dates = tuple(_read_old_dates(tx, Clock(calendar, day, 0)))
    return ClockSet(clock=move_clock(tx, day, 0), before=before, old_dates=old_dates)


def _read_old_dates(tx: Change, clock: Clock) -> Iterator[OldDate]:
    """One that was typed with no clock joins the calendar only if it gives its year."""
    for name in _TABLES_WITH_TYPED_DATES:
        table = METADATA.tables[name]
        rows = select(table.c.id, table.c.step, table.c.date, table.c.day).where(table.c.date != "")
        for number, step, text, old_day in tx.session.exec(rows).all():
            is_older = day_at(tx, step) is None
            try:
                read_date(clock.calendar, text, clock.date.year, needs_year=is_older)
                days = clock.read(text)
                day = days.nearest if name == "note" else days.looking_back
            except Refusal:
                day = None
            if is_ahead := name != "note" and (day or 0) > clock.today:
                day = None
            kept = old_day if day is None and not is_older else day
            tx.session.exec(update(table).filter_by(id=number).values(day=kept))
            yield OldDate(name, number, text, day, is_ahead)


def _latest_event(tx: Reading, today: int) -> int | None:
    """The last day, up to today, for which something is on record."""
    days = (
        tx.session.exec(select(func.max(column)).where(column <= today)).one()
        for column in _day_columns()
        if column.table.name != "clock"
    )
    return max((day for day in days if day is not None), default=None)


def _day_columns() -> Iterator[Column[int]]:
    for table in METADATA.tables.values():
        yield from (it for it in table.columns if it.name in ("day", "end_day"))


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
    heroes = {it.id: it for it in tx.rows(Hero, id={it.hero_id for it in world.hero_shifts})}
    for day, kind, hero_id, wounds, fatigue in world.hero_shifts:
        alter_hero(tx, heroes[hero_id], kind, {"wounds": wounds, "fatigue": fatigue}, day=day)
    for it in world.sieges:
        tx.session.get_one(Siege, it.number).sqlmodel_update(
            {"walls": it.walls, "food": it.food, "days": it.days, "hungry_weeks": it.hungry_weeks}
        )
    service.insert(tx, "ledger_entry", list(_ledger_rows(tx, world)))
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
