"""Today's date, and the dating of whatever happens."""

import json
from dataclasses import asdict
from functools import lru_cache

from campaign.base.errors import Refusal, warn
from campaign.base.i18n import _
from campaign.base.text import clean_line
from campaign.rules.war.calendar import Calendar, Clock, Month, shown_date
from campaign.store.codec import Garbled, decoding
from campaign.store.transaction import Change, Reading


def clock_of(tx: Reading) -> Clock | None:
    """None until the GM starts it."""
    query = "SELECT document, day, played FROM calendar, clock ORDER BY clock.id DESC LIMIT 1"
    row = tx.connection.execute(query).fetchone()
    return Clock(_stored_calendar(row[0]), row[1], row[2]) if row else None


def calendar_of(tx: Reading) -> Calendar | None:
    return clock.calendar if (clock := clock_of(tx)) else None


def running_clock(tx: Reading) -> Clock:
    if clock := clock_of(tx):
        return clock
    raise Refusal(
        _("The clock has not been started. Say what day it is: campaign calendar set DATE")
    )


def move_clock(tx: Change, day: int, played: int) -> Clock:
    from campaign.store.tables.calendar import ClockEntry

    tx.add(ClockEntry(step=tx.step, day=day, played=played))
    vars(tx).pop("today", None)
    return running_clock(tx)


def dated(
    tx: Reading, typed: str | None, may_be_ahead: bool = False, step: int | None = None
) -> tuple[str, int | None]:
    """The text and the day to store for a typed --date.

    With no date it is today. So is free text, which thus keeps the place at which it was entered.
    Text with a digit is never free text, since it is more likely to be a mistyped date.
    A correction gives the `step` of what it corrects, and that step's day stands in for today.
    """
    text, clock = clean_line(typed or ""), clock_of(tx)
    entered = tx.today if step is None else day_at(tx, step)
    if not clock or not text:
        return text, entered
    try:
        days = clock.read(text)
    except Refusal as refusal:
        if any(map(str.isdigit, text)):
            raise
        warn(_("{cause} It is kept as plain text.", cause=refusal.message))
        return text, entered
    day = days.nearest if may_be_ahead else days.looking_back
    if day > clock.today and not may_be_ahead:
        raise Refusal(
            _(
                "{date} has not come yet: today is {today}. Give an earlier date, with its year, "
                "or let the days pass first: campaign advance {days}",
                date=clock.write(day),
                today=clock.write(clock.today),
                days=str(day - clock.today),
            )
        )
    return text, day


def day_of(tx: Reading, typed: str) -> int | None:
    """The past day that a typed --date names, if any. It is `dated` that judges the text."""
    try:
        return running_clock(tx).read(clean_line(typed)).looking_back if typed.strip() else None
    except Refusal:
        return None


def date_label(tx: Reading, typed: str, day: int | None) -> str:
    """What to print for a stored date."""
    return typed if day is None else shown_date(calendar_of(tx), typed, day)


def day_at(tx: Reading, step: int) -> int | None:
    """What day it was when a step was done. None before the clock started."""
    return _clock_at(tx, step, "day")


def played_at(tx: Reading, step: int) -> int | None:
    return _clock_at(tx, step, "played")


def last_wounded(tx: Reading, hero_id: int) -> int:
    """In days played. A wound that natural healing made worse does not start the count again."""
    query = (
        "SELECT max(step) FROM hero_entry "
        "WHERE hero_id = ? AND wounds_change > 0 AND kind != 'worsened'"
    )
    (step,) = tx.connection.execute(query, (hero_id,)).fetchone()
    return played_at(tx, step or 0) or 0


def _clock_at(tx: Reading, step: int, column: str) -> int | None:
    query = f"SELECT {column} FROM clock WHERE step <= ? ORDER BY step DESC, id DESC LIMIT 1"
    row = tx.connection.execute(query, (step,)).fetchone()
    return int(row[0]) if row else None


def stored_form(calendar: Calendar) -> str:
    return json.dumps(asdict(calendar), ensure_ascii=False)


@lru_cache(maxsize=4)
def _stored_calendar(document: str) -> Calendar:
    """It was checked when it was set, and every command has to read it."""
    with decoding():
        fields = dict(json.loads(document))
        months = tuple(Month(*month) for month in fields.pop("months", ()))
        calendar = Calendar(months, **fields)
        if min(calendar.year_lengths) < 1:
            raise Garbled
    return calendar
