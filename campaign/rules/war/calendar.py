"""A world's calendar, and the numbering of its days. Day 0 is the first of year 0."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from campaign.i18n import N_, every_language, translate

MAX_YEAR = 999_999
MAX_DAYS_PLAYED = 36_500
"""In one advance."""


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


@dataclass(frozen=True)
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
