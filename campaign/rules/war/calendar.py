"""A world's calendar, and its dates as people type and read them. Day 0 is the first of year 0."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _, every_language, translate
from campaign.base.immutable import immutable
from campaign.base.language import fold, language
from campaign.base.text import MAX_NAME, excerpt

MAX_YEAR = 999_999
MAX_DAYS_PLAYED = 36_500
"""In one advance."""

Words = tuple[str, ...]

_WORD = re.compile(r"[0-9]+|[^\W0-9_]+")
_YEAR_FIRST = re.compile(r"([0-9]{3,9})([-/.])([0-9]{1,3})\2([0-9]{1,4})")
_YEAR_LAST = re.compile(r"([0-9]{1,4}) ?([-/.]) ?([0-9]{1,4})(?: ?\2 ?([0-9]{1,9}))?")
_SHORT_FIGURES = re.compile(r"[0-9]{1,2}(?: ?[-/.] ?[0-9]{1,2}){2}")
_LONG_NUMBER = re.compile(r"[0-9]{3}")
_NEGATIVE = re.compile(r"(?:^|[\s,/.-])[-−–][0-9]")
_FILLERS = frozenset(
    {"de", "do", "da", "dos", "das", "o", "em", "no", "dia", "mes", "ano"}
    | {"of", "the", "on", "in", "st", "nd", "rd", "th", "day", "month", "year"}
)
_FIRST = {"primeiro": "1", "first": "1"}
_SHORTEST_ABBREVIATION = 3
_TOO_LONG_AGO = 90
"""In years. A year of two digits that lies so far back is likely to be short for another."""


class Date(NamedTuple):
    """The month is its place in the list, from 1. Feast days have a place too."""

    year: int
    month: int
    day: int


class Month(NamedTuple):
    name: str
    days: int
    leap_days: int
    offset: int = 0
    """It is added to the numbers of the month's days: with 1, the first day is day 2."""

    @property
    def is_feast(self) -> bool:
        return max(self.days, self.leap_days) == 1


@immutable()
class Calendar:
    months: tuple[Month, ...]
    leap: Literal["gregorian"] | int = 0
    """A number makes a leap year of each year that it divides; 0 makes none."""
    prefix: str = ""
    postfix: str = ""
    """What is written before and after a year's number."""
    leap_from: int = 0
    """The year from which the leap rule counts."""

    def month_name(self, month: int) -> str:
        name = self.months[month - 1].name
        return translate(name) if self._has_our_months else name

    def month_names(self, month: int) -> list[str]:
        """In every language that it has."""
        name = self.months[month - 1].name
        return every_language(name) if self._has_our_months else [name]

    def is_leap(self, year: int) -> bool:
        return self._leap_years_before(year + 1) > self._leap_years_before(year)

    def lengths(self, year: int) -> list[int]:
        leap = self.is_leap(year)
        return [month.leap_days if leap else month.days for month in self.months]

    def has(self, date: Date) -> bool:
        if not (0 <= date.year <= MAX_YEAR and 1 <= date.month <= len(self.months)):
            return False
        return 1 <= self.place_in_month(date) <= self.lengths(date.year)[date.month - 1]

    def place_in_month(self, date: Date) -> int:
        return date.day - self.months[date.month - 1].offset

    def day_of(self, date: Date) -> int:
        earlier_months = sum(self.lengths(date.year)[: date.month - 1])
        return self.new_year(date.year) + earlier_months + self.place_in_month(date) - 1

    def date_of(self, day: int) -> Date:
        year = day * MAX_YEAR // self.new_year(MAX_YEAR)  # Close, from the mean year's length.
        while self.new_year(year) > day:
            year -= 1
        while self.new_year(year + 1) <= day:
            year += 1
        left = day - self.new_year(year)
        for month, length in enumerate(self.lengths(year), 1):
            if left < length:
                return Date(year, month, left + 1 + self.months[month - 1].offset)
            left -= length
        raise AssertionError("A year is as long as its months.")

    def new_year(self, year: int) -> int:
        """The number of the year's first day."""
        usual, leap = self.year_lengths
        return year * usual + self._leap_years_before(year) * (leap - usual)

    @cached_property
    def year_lengths(self) -> tuple[int, int]:
        """Of a usual year, and of a leap year."""
        return sum(it.days for it in self.months), sum(it.leap_days for it in self.months)

    @cached_property
    def _has_our_months(self) -> bool:
        return [it.name for it in self.months] == [it.name for it in GREGORIAN.months]

    def _leap_years_before(self, year: int) -> int:
        def multiples(of: int) -> int:
            return -self.leap_from // -of - (year - self.leap_from) // -of

        if self.leap == "gregorian":
            return multiples(4) - multiples(100) + multiples(400)
        return multiples(self.leap) if self.leap else 0


def days_until(every: int, elapsed: int) -> int:
    """Until something that comes every so many days comes again. It is never today."""
    return every - elapsed % every


GREGORIAN = Calendar(
    (
        Month(N_("January"), 31, 31),
        Month(N_("February"), 28, 29),
        Month(N_("March"), 31, 31),
        Month(N_("April"), 30, 30),
        Month(N_("May"), 31, 31),
        Month(N_("June"), 30, 30),
        Month(N_("July"), 31, 31),
        Month(N_("August"), 31, 31),
        Month(N_("September"), 30, 30),
        Month(N_("October"), 31, 31),
        Month(N_("November"), 30, 30),
        Month(N_("December"), 31, 31),
    ),
    leap="gregorian",
)


class Days(NamedTuple):
    """What a typed date can mean. The two differ only if it gives no year."""

    this_year: int
    nearest: int

    @property
    def looking_back(self) -> int:
        return min(self)

    @property
    def looking_ahead(self) -> int:
        return max(self)


def month_words(text: str) -> Words:
    """The form in which months' names are compared: without case, accents or punctuation."""
    return tuple(_WORD.findall(fold(text)))


def read_date(calendar: Calendar, typed: str, year: int, needs_year: bool = False) -> int:
    """The day that the text names. `year` is this year, for a date that gives none."""
    readings = _readings(calendar, typed, -1 if needs_year else year, language() == "pt-BR")
    example = write_date(calendar, calendar.new_year(year))
    if not readings:
        raise Refusal(
            _(
                '"{text}" is not a date of this calendar. Write it like "{example}".',
                text=excerpt(typed),
                example=example,
            )
        )
    if _NEGATIVE.search(typed) and not calendar.prefix.endswith("-"):
        raise Refusal(
            _(
                '"{text}" has a negative number, and the calendar begins with the year 0. Count '
                "the years from an earlier event.",
                text=excerpt(typed),
            )
        )
    if _SHORT_FIGURES.match(typed.strip()) and not _LONG_NUMBER.search(typed):
        # In 23-02-01, only its nearness to this year tells which number is the year.
        readings = [it for it in readings if abs(it.year - year) <= 1]
    if not readings or readings[0].year < 0:
        raise Refusal(
            _(
                '"{text}" needs its year, in full. Write it like "{example}".',
                text=excerpt(typed),
                example=example,
            )
        )
    days = sorted({calendar.day_of(date) for date in readings if calendar.has(date)})
    if len(days) > 1:
        raise Refusal(
            _(
                '"{text}" could be {first} or {second}. Write the month by its name.',
                text=excerpt(typed),
                first=write_date(calendar, days[0]),
                second=write_date(calendar, days[1]),
            )
        )
    if not days:
        raise Refusal(_no_such_day(calendar, typed, readings))
    return days[0]


def read_days(calendar: Calendar, typed: str, today: int) -> Days:
    """For a date that is typed while the clock runs."""
    year = calendar.date_of(today).year
    day = read_date(calendar, typed, year)
    typed_year = calendar.date_of(day).year
    if typed_year < 100 and year - typed_year >= _TOO_LONG_AGO and not _LONG_NUMBER.search(typed):
        raise Refusal(
            _(
                '"{text}" needs its year in full: this one is {year}. If you do mean the year '
                "{short}, write it as {padded}.",
                text=excerpt(typed),
                year=str(year),
                short=str(typed_year),
                padded=f"{typed_year:04}",
            )
        )
    if _gives_year(calendar, typed):
        return Days(day, day)
    try:
        other = read_date(calendar, typed, year - 1 if day > today else year + 1)
    except Refusal:  # That year has no such day.
        other = day
    return Days(day, min(day, other, key=lambda it: abs(it - today)))


def write_date(calendar: Calendar, day: int) -> str:
    """In the current language. Reading it back always gives the same day."""
    return _written(calendar, day, language())


def shown_date(calendar: Calendar | None, typed: str, day: int | None) -> str:
    """The date to print for something on record: its day in full, or else the GM's free text."""
    if calendar is None or day is None:
        return typed
    date = calendar.date_of(day)
    if typed and date not in _readings(calendar, typed, date.year, day_first=False):
        return typed
    return write_date(calendar, day)


@lru_cache(maxsize=4096)
def _written(calendar: Calendar, day: int, _language: str) -> str:
    date = calendar.date_of(day)
    names = {
        "month": calendar.month_name(date.month),
        "year": f"{calendar.prefix}{date.year}{calendar.postfix}",
    }
    forms = [_("{day} {month} {year}", day=str(date.day), **names)]
    if calendar.months[date.month - 1].is_feast:
        forms.insert(0, _("{month} {year}", **names))
    if calendar == GREGORIAN:
        return forms[0]
    # Odd names, such as "Moon" beside "Moon 2", can make one date look like another.
    clear = (it for it in forms if set(_readings(calendar, it, -1, day_first=False)) == {date})
    return next(clear, f"{date.year:04}-{date.month:02}-{date.day:02}")


def _gives_year(calendar: Calendar, typed: str) -> bool:
    return any(it.year >= 0 for it in _readings(calendar, typed, -1, day_first=False))


def _readings(calendar: Calendar, typed: str, year: int, day_first: bool) -> list[Date]:
    """All that the text could mean, whether or not the calendar has such a day."""
    text = fold(typed[: 4 * MAX_NAME])
    figures = text.removesuffix(fold(calendar.postfix)).strip()
    if found := _YEAR_FIRST.fullmatch(text) or _YEAR_FIRST.fullmatch(figures):
        return [Date(int(found[1]), int(found[3]), int(found[4]))]
    if found := _YEAR_LAST.fullmatch(text) or _YEAR_LAST.fullmatch(figures):
        first, second, year = int(found[1]), int(found[3]), int(found[4] or year)
        readings = [Date(year, second, first), *([] if day_first else [Date(year, first, second)])]
        if found[2] == "-" and _SHORT_FIGURES.fullmatch(found[0]):
            readings.append(Date(first, second, year))
        return readings
    words = month_words(text)
    matches = [
        (end - start, date)
        for month, start, end in _months_named(calendar, words)
        if (date := _around(calendar, month, words[:start], words[end:], year))
    ]
    longest = max((length for length, _date in matches), default=0)
    return [date for length, date in matches if length == longest]


def _months_named(calendar: Calendar, words: Words) -> Iterator[tuple[int, int, int]]:
    """Each month whose name is among the words, and where; failing that, by its first letters."""
    names = _names(calendar)
    whole = [
        (month, at, at + len(name))
        for month, name in names
        for at in range(len(words))
        if words[at : at + len(name)] == name
    ]
    yield from whole
    for at, word in enumerate(() if whole else words):
        if len(word) >= _SHORTEST_ABBREVIATION and word.isalpha() and word not in _FILLERS:
            yield from ((month, at, at + 1) for month, name in names if name[0].startswith(word))


@lru_cache(maxsize=8)
def _names(calendar: Calendar) -> list[tuple[int, Words]]:
    months = range(1, len(calendar.months) + 1)
    return [(month, month_words(name)) for month in months for name in calendar.month_names(month)]


def _around(calendar: Calendar, month: int, before: Words, after: Words, year: int) -> Date | None:
    """The date that the words on both sides of a month's name make with it."""
    ignored = _FILLERS | set(month_words(f"{calendar.prefix} {calendar.postfix}"))
    figures = [_FIRST.get(it, it) for it in before + after if it not in ignored or _is_number(it)]
    if not all(map(_is_number, figures)):
        return None
    is_feast, first = calendar.months[month - 1].is_feast, calendar.months[month - 1].offset + 1
    match [int(it) for it in figures]:
        case [] if is_feast:
            return Date(year, month, first)
        case [number] if is_feast and number != first and figures[0] in after:
            return Date(number, month, first)
        case [day]:
            return Date(year, month, day)
        case [day, given_year]:
            return Date(given_year, month, day)
    return None


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 10


def _no_such_day(calendar: Calendar, typed: str, readings: list[Date]) -> str:
    months = len(calendar.months)
    date = next((it for it in readings if 1 <= it.month <= months), None)
    if date is None or date.year > MAX_YEAR:
        return _(
            '"{text}" is outside this calendar, which has {months} months and ends with the '
            "year {last}. Check the date.",
            text=excerpt(typed),
            months=months,
            last=str(MAX_YEAR),
        )
    names = {"month": calendar.month_name(date.month), "year": str(date.year)}
    if not (length := calendar.lengths(date.year)[date.month - 1]):
        return _("The year {year} has no {month}. Choose another day.", **names)
    offset = calendar.months[date.month - 1].offset
    if date.day <= offset:
        return _("The first day of {month} is day {first}.", month=names["month"], first=offset + 1)
    return _(
        "In {year}, {month} has no day {day}. Its last day is {last}.",
        **names,
        day=str(date.day),
        last=length + offset,
    )


@immutable()
class Clock:
    calendar: Calendar
    today: int
    played: int
    """How many days have been played since the clock started."""

    @property
    def date(self) -> Date:
        return self.calendar.date_of(self.today)

    def read(self, typed: str) -> Days:
        return read_days(self.calendar, typed, self.today)

    def write(self, day: int) -> str:
        return write_date(self.calendar, day)

    def day_when(self, played: int) -> int:
        """The day on which that many days will have been played."""
        return self.today + played - self.played
