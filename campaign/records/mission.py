"""Missions other than battles."""

from dataclasses import dataclass

from campaign.records.amendment import Amendment
from campaign.rules.war.calendar import Date


@dataclass(frozen=True, kw_only=True)
class MissionSummary:
    number: int
    army: str
    title: str
    place: str
    date: str
    """As typed."""
    day: Date | None
    shown_date: str
    unit_count: int
    soldiers_lost: int


@dataclass(frozen=True, kw_only=True)
class MissionMember:
    """A unit that went, under the name that it has today."""

    uid: str
    name: str
    soldiers: int
    """As it set out."""
    lost: int


@dataclass(frozen=True, kw_only=True)
class MissionRecord(MissionSummary):
    """As last corrected."""

    removed: bool
    units: tuple[MissionMember, ...]
    amendments: tuple[Amendment, ...]
