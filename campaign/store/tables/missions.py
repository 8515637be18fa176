"""Missions, and the units that went on them."""

from campaign.store.tables.base import Row, defaulting, link


class Mission(Row, table=True):
    """`id` is the mission's number."""

    step: int
    army_id: int = link("army")
    title: str
    place: str = ""
    date: str = ""
    removed: bool = False
    day: int | None = None
    """The number of its day in the calendar, if it has one. `date` stays as typed."""
    worth: int = defaulting(1)
    """How many missions it counts as. The rules may make a siege worth more than one."""


class MissionUnit(Row, table=True):
    """A unit that went on a mission, as last corrected."""

    __tablename__ = "mission_unit"

    mission_id: int = link("mission", index=True)
    unit_id: int = link("unit")
    soldiers: int
    """As it set out."""
    lost: int
