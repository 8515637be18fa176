"""The calendar and the clock."""

from sqlmodel import Field

from campaign.store.tables.base import Row


class WorldCalendar(Row, table=True):
    """One row, from the moment that the clock starts."""

    __tablename__ = "calendar"

    document: str
    """JSON: the fields of a `Calendar`."""
    seed: int
    """For the dice of an `advance` that is given no seed."""


class ClockEntry(Row, table=True):
    """The clock as a step left it. The last row is today."""

    __tablename__ = "clock"

    step: int = Field(index=True)
    day: int
    played: int
    """Days played so far. Countdowns run on this, so correcting the date does not move them."""
