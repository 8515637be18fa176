"""Missions, and the corrections of missions and battles."""

from sqlmodel import Field

from campaign.store.tables.base import Row, defaulting


class Mission(Row, table=True):
    """`id` is the mission's number."""

    step: int
    army_id: int = Field(foreign_key="army.id")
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

    mission_id: int = Field(foreign_key="mission.id", index=True)
    unit_id: int = Field(foreign_key="unit.id")
    soldiers: int
    """As it set out."""
    lost: int


class Correction(Row, table=True):
    """One thing that was put right in a battle or a mission: an `Amendment`, as JSON."""

    step: int
    battle_id: int | None = Field(default=None, foreign_key="battle.id", index=True)
    mission_id: int | None = Field(default=None, foreign_key="mission.id", index=True)
    amendment: str
