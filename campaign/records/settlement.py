"""What a correction to a past battle or mission did to today's roster."""

from dataclasses import dataclass

from campaign.records.roster import HeroChange, UnitChange, UnitRecord


@dataclass(frozen=True, kw_only=True)
class Landing:
    """Where the difference went, for one unit. `name` and `army` are those that it had then."""

    name: str
    army: str
    unit: UnitRecord
    """As it is today."""
    heirs: tuple[UnitRecord, ...]
    """Other units that hold its soldiers, and were changed."""
    survives: bool
    """Whether any unit on the roster holds its soldiers."""
    soldiers_unplaced: int
    """Soldiers to give back, or if negative to take, for whom there was no place."""
    missions_unplaced: int


@dataclass(frozen=True, kw_only=True)
class Settlement:
    changes: tuple[UnitChange, ...] = ()
    landings: tuple[Landing, ...] = ()
    heroes: tuple[HeroChange, ...] = ()
    remarks: tuple[str, ...] = ()
    """Sentences on what became of the wounded, the prisoners and a siege."""
