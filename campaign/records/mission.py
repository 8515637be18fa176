"""A mission other than a battle, and what it did to the units that went."""

from dataclasses import dataclass

from campaign.records.roster import UnitChange


@dataclass(frozen=True, kw_only=True)
class MissionRecord:
    number: int
    army: str
    title: str
    place: str
    date: str
    changes: tuple[UnitChange, ...]
