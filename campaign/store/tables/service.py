"""Missions, and each unit's service record."""

from sqlmodel import Field

from campaign.store.tables.base import Row


class Mission(Row, table=True):
    """`id` is the mission's number."""

    step: int
    army_id: int = Field(foreign_key="army.id")
    title: str
    place: str = ""
    date: str = ""
    removed: bool = False


class ServiceEntry(Row, table=True):
    """One change to a unit, and the unit as it stood afterwards."""

    __tablename__ = "service_entry"

    step: int
    unit_id: int = Field(foreign_key="unit.id", index=True)
    kind: str
    battle_id: int | None = Field(default=None, foreign_key="battle.id", index=True)
    mission_id: int | None = Field(default=None, foreign_key="mission.id", index=True)
    related_unit_id: int | None = Field(default=None, foreign_key="unit.id", index=True)

    army_id: int = Field(foreign_key="army.id")
    name: str
    type: str
    ranged: str | None
    soldiers: int
    soldiers_change: int
    missions: int
    missions_change: int
    quality: str
    quality_before: str | None
    """None on a unit's first entry."""
    power: str
    """An exact decimal; 0 once the unit has left the roster."""
