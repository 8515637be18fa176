"""Service records: all that has happened to a unit or a hero, and where a unit came from."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from campaign.records.roster import HeroRecord, UnitRecord
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import Date


@dataclass(frozen=True, kw_only=True)
class Engagement:
    """A battle or a mission, as last corrected. A battle with no name has an empty `title`."""

    kind: str
    """battle or mission."""
    number: int
    title: str
    place: str
    date: str
    """As typed."""
    day: int | None = None
    shown_date: str = ""
    sides: tuple[str, str] | None = None
    """A battle's attacker and defender."""
    history_only: bool = False
    struck_out: bool = False


@dataclass(frozen=True, kw_only=True)
class LedManoeuvre:
    """One round's manoeuvre in a battle. `name` is as the battle's own rules call it."""

    round: int
    manoeuvre: str
    name: str
    unit: str
    leader: str | None
    succeeded: bool


@dataclass(frozen=True, kw_only=True)
class RecordLine:
    """What a line of either kind of service record says."""

    place: int
    """Its place in the order of entry, from 0. Its figures follow from the line before that."""
    step: int
    at: datetime | None
    date: str
    """As typed, for it or for its battle or mission."""
    day: Date | None
    shown_date: str
    """Its day in the calendar, written out; else the date typed for it, if any."""
    kind: str
    engagement: Engagement | None
    manoeuvres: tuple[LedManoeuvre, ...]
    reason: str | None
    army: str
    name: str


@dataclass(frozen=True, kw_only=True)
class HeroLine(RecordLine):
    """One change, and the hero as they stood afterwards. HeroEntry lists the kinds."""

    rank: str
    state: str
    wounds: int
    wounds_change: int
    fatigue: int
    fatigue_change: int


@dataclass(frozen=True, kw_only=True)
class ServiceLine(RecordLine):
    """One change, and the unit as it stood afterwards. ServiceEntry lists the kinds."""

    related: str | None
    """The other unit, by the name that it has today."""
    extra_soldiers: int | None
    extra_missions: int | None
    away_change: int | None
    type: str
    ranged: str | None
    soldiers: int
    soldiers_change: int
    missions: int
    missions_change: int
    quality: str
    quality_before: str | None
    power: Decimal


@dataclass(frozen=True, kw_only=True)
class Forebear:
    """A unit whose soldiers passed into this one, and the battles that they had fought by then."""

    uid: str
    army: str
    name: str
    how: Literal["split", "merged"]
    into: str
    """The unit that took the soldiers: this one, or another forebear."""
    battles: tuple[Engagement, ...]


@dataclass(frozen=True, kw_only=True)
class ServiceRecord:
    rules: Rules
    unit: UnitRecord
    lines: tuple[ServiceLine, ...]
    """In the order of the calendar."""
    battles: tuple[Engagement, ...]
    """Those that it really fought in."""
    forebears: tuple[Forebear, ...]
    namesakes: tuple[str, ...]
    """The uids of other units that bore this name in the army, and have left the roster."""


@dataclass(frozen=True, kw_only=True)
class HeroService:
    rules: Rules
    hero: HeroRecord
    gone: bool
    lines: tuple[HeroLine, ...]
    """In the order of the calendar."""
    battles: tuple[Engagement, ...]
