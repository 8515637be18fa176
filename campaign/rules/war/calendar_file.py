"""A calendar as JSON, in the shape that Foundry VTT's Simple Calendar uses, and as a typed list."""

import json
import re
from dataclasses import replace
from itertools import count
from typing import Any

from campaign.base.counts import read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.questions import Answer, choose
from campaign.base.text import clean_line, clean_name, excerpt
from campaign.rules.war.calendar import GREGORIAN, MAX_YEAR, Calendar, Month, month_words

MAX_FILE_BYTES = 5_000_000
MAX_MONTHS = 100
MAX_MONTH_DAYS = 1_000
MAX_LEAP_INTERVAL = 10_000
MAX_DAY_OFFSET = 8_000

_TYPED_MONTH = re.compile(r"(.*?)(?:[ :=]+([0-9]{1,9}))?")


def calendar_text(calendar: Calendar, today: int = 0) -> str:
    """One month to a line, so that a GM can edit it.

    Simple Calendar has no default for these keys, so they include some that we never read.
    """
    months, numbers, feast_numbers = [], count(1), count(-1, -1)
    for place, month in enumerate(calendar.months, 1):
        months.append(
            {
                "name": calendar.month_name(place),
                "numberOfDays": month.days,
                "numberOfLeapYearDays": month.leap_days,
                "numericRepresentationOffset": month.offset,
                "numericRepresentation": next(feast_numbers if month.is_feast else numbers),
                "intercalary": month.is_feast,
                "intercalaryInclude": month.is_feast,
            }
        )
    interval = calendar.leap if isinstance(calendar.leap, int) else 0
    rule = "custom" if interval else calendar.leap or "none"
    leap = {"rule": rule, "customMod": interval, "startingYear": calendar.leap_from}
    date = calendar.date_of(today)
    year = {
        "prefix": calendar.prefix,
        "postfix": calendar.postfix,
        "numericRepresentation": date.year,
    }
    # It counts the month and the day from 0.
    now = {"year": date.year, "month": date.month - 1, "day": calendar.place_in_month(date) - 1}
    lines = ",\n".join(f"    {_json(month)}" for month in months)
    return (
        '{"exportVersion": 2, "calendars": [{\n  "id": "campaign", "name": "Campaign",\n'
        f'  "months": [\n{lines}\n  ],\n  "leapYear": {_json(leap)},\n  "year": {_json(year)},\n'
        f'  "currentDate": {_json(now | {"seconds": 0})}\n}}]}}\n'
    )


def parse_calendar(text: str, which: str | None = None) -> Calendar:
    """`which` is the name or the place of one calendar, in a file that holds several."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(
            _(
                "That file is not JSON: it goes wrong at line {line}, column {column}. For a "
                "calendar to start from: campaign calendar export",
                line=error.lineno,
                column=error.colno,
            )
        ) from error
    except (ValueError, RecursionError) as error:
        raise _no_calendar() from error
    single = _part(document, "calendar", dict)
    found = single or _chosen(_part(document, "calendars", list), which)
    if not isinstance(found, dict) or not isinstance(found.get("months"), list):
        raise _no_calendar()
    year = _part(found, "year", dict)
    leap_year = _part(found, "leapYear", dict)
    leap = _leap_rule(leap_year)
    leap_from = _number(leap_year, "startingYear", -MAX_YEAR, MAX_YEAR) if leap else 0
    months = [_month(it) for it in found["months"][: MAX_MONTHS + 1]]
    if not leap:
        months = [it._replace(leap_days=it.days) for it in months]
    prefix, postfix = (_era(_part(year, key, str)) for key in ("prefix", "postfix"))
    return _checked(Calendar(tuple(months), leap, prefix, postfix, leap_from))


def parse_months(typed: str) -> Calendar:
    """From "Thaw 30, Sowing 31, Midsummer". A name with no length is a feast day."""
    months = []
    for item in filter(None, map(str.strip, re.split("[,;\n]", typed))):
        found = _TYPED_MONTH.fullmatch(clean_line(item))
        assert found
        months.append(_month({"name": found[1], "numberOfDays": found[2] or 1}))
    if months and all(month.is_feast for month in months):
        raise Refusal(_('Give each month its length, as in "Thaw 30, Sowing 31, Midsummer 1".'))
    return _checked(Calendar(tuple(months)))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _part(document: object, key: str, kind: type) -> Any:
    """Empty where it is absent."""
    value = document.get(key) if isinstance(document, dict) else None
    if value is not None and not isinstance(value, kind):
        raise _no_calendar()
    return value or kind()


def _number(document: dict[str, Any], key: str, lowest: int, highest: int) -> int:
    """0 where it is absent."""
    return read_count(str(document.get(key) or 0), key, lowest, highest)


def _chosen(calendars: list[Any], which: str | None) -> Any:
    if len(calendars) < 2:
        return next(iter(calendars), None)
    names = {str(at): clean_line(_part(it, "name", str)) for at, it in enumerate(calendars, 1)}
    places = [at for at, name in names.items() if which and fold(which) in (at, fold(name))]
    if len(places) != 1:
        answers = (
            Answer(at, excerpt(name) or at, f"--calendar {at}") for at, name in names.items()
        )
        places = [choose(_("That file holds several calendars. Which one is yours?"), *answers)]
    return calendars[int(places[0]) - 1]


def _no_calendar() -> Refusal:
    return Refusal(
        _(
            "That file holds no calendar. Give a Simple Calendar export, or a file made with: "
            "campaign calendar export"
        )
    )


def _month(given: object) -> Month:
    if not isinstance(given, dict) or "numberOfDays" not in given:
        raise _no_calendar()
    name = clean_name(_part(given, "name", str))
    days, leap_days = given["numberOfDays"], given.get("numberOfLeapYearDays")
    lengths = (days, days if leap_days is None else leap_days)
    days, leap_days = (read_count(str(it), name, 0, MAX_MONTH_DAYS) for it in lengths)
    offset = _number(given, "numericRepresentationOffset", -1, MAX_DAY_OFFSET)
    return Month(name, days, leap_days, offset)


def _leap_rule(given: dict[str, Any]) -> Any:
    match given.get("rule", "none"):
        case "none":
            return 0
        case "gregorian":
            return "gregorian"
        case "custom":
            return read_count(str(given.get("customMod")), "customMod", 0, MAX_LEAP_INTERVAL)
        case other:
            raise Refusal(
                _(
                    'There is no leap year rule "{rule}". Use none, gregorian or custom.',
                    rule=excerpt(str(other)),
                )
            )


def _era(text: str) -> str:
    """The space that parts it from the year is kept."""
    if not (words := clean_line(text)):
        return ""
    return " " * text[0].isspace() + words + " " * text[-1].isspace()


def _checked(calendar: Calendar) -> Calendar:
    if len(calendar.months) > MAX_MONTHS:
        raise Refusal(_("A calendar has at most {limit} months. Remove some.", limit=MAX_MONTHS))
    if not all(calendar.year_lengths):
        raise Refusal(_("That calendar has a year with no days. Give its months their lengths."))
    names = [month_words(month.name) for month in calendar.months]
    for place, (month, name) in enumerate(zip(calendar.months, names, strict=True)):
        if not any(map(str.isalpha, name)):
            raise Refusal(_('The month "{name}" needs a name with a letter.', name=month.name))
        if name in names[:place]:
            raise Refusal(
                _('Two months are called "{name}". Give one another name.', name=month.name)
            )
    ours = [map(month_words, GREGORIAN.month_names(place)) for place in range(1, 13)]
    if len(names) == len(ours) and all(it in known for it, known in zip(names, ours, strict=True)):
        # Our own months, in whichever language they came, are then known in both.
        pairs = zip(calendar.months, GREGORIAN.months, strict=True)
        return replace(calendar, months=tuple(it._replace(name=our.name) for it, our in pairs))
    return calendar
