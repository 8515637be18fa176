"""The wounded, prisoners and sieges, and what lies ahead."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from campaign.records.clock import Clock
from campaign.records.roster import UnitChange
from campaign.records.treasury import PurseRecord
from campaign.rules.ruleset import Rules
from campaign.rules.war.happenings import Happening, Party

SiegeState = Literal["open", "lifted", "taken"]


@dataclass(frozen=True, kw_only=True)
class Absence:
    """A unit's prisoners in one captor's hands, or its wounded who are due on one day."""

    army: Party
    unit: str
    unit_uid: str
    soldiers: int
    held_by: Party | None
    back_on: int | None


@dataclass(frozen=True, kw_only=True)
class SiegeRecord:
    number: int
    step: int
    place: str
    besieger: str
    defender: str
    besiegers: tuple[Party, ...]
    garrison: tuple[Party, ...]
    """Those there now, or at the end."""
    state: SiegeState
    walls: str | None
    first_walls: str | None
    food: int
    day: int
    end_day: int | None
    days: int
    hungry_weeks: int
    missions: tuple[int, ...]
    """The numbers of the missions that it counted as, one for each army."""
    story: tuple[Happening, ...]


@dataclass(frozen=True, kw_only=True)
class News:
    """What a command made happen."""

    rules: Rules
    clock: Clock
    happenings: tuple[Happening, ...]
    credited: tuple[UnitChange, ...] = ()
    """The units for which a siege has just counted as a mission."""
    back_on: int | None = None
    """When a battle's wounded return, while they are still away."""


class Held(NamedTuple):
    """All of one army's prisoners in one captor's hands."""

    held_by: str
    army: str
    soldiers: int


class Due(NamedTuple):
    """Something that will happen unless the GM acts first."""

    day: int
    kind: Literal["healing", "returned", "pay", "siege-week", "last-food", "reminder"]
    subject: str = ""
    """The hero, the army, the place, or the reminder's words."""
    soldiers: int = 0
    uid: str = ""
    """The hero's."""


@dataclass(frozen=True, kw_only=True)
class Outlook:
    """Where the war stands today. With no clock, there are only purses."""

    clock: Clock | None = None
    due: tuple[Due, ...] = ()
    """Soonest first."""
    purses: tuple[PurseRecord, ...] = ()
    sieges: tuple[SiegeRecord, ...] = ()
    """The open ones, without their stories."""
    prisoners: tuple[Held, ...] = ()
    """The most numerous first."""
