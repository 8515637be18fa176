"""The campaign's clock."""

from dataclasses import dataclass

from campaign.rules.war.calendar import Calendar, Date
from campaign.rules.war.dates import Days, read_days, write_date


@dataclass(frozen=True)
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
