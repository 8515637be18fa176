"""A unit's service record: all that has happened to it, and the units that it came from."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from campaign.records.roster import UnitRecord
from campaign.rules.ruleset import Rules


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
class ServiceLine:
    """One change, and the unit as it stood afterwards. ServiceEntry lists the kinds."""

    step: int
    at: datetime | None
    kind: str
    engagement: Engagement | None
    related: str | None
    """The other unit, by the name that it has today."""
    reason: str | None
    army: str
    name: str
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
    battles: tuple[Engagement, ...]
    """Those that it really fought in."""
    forebears: tuple[Forebear, ...]
    namesakes: tuple[str, ...]
    """The uids of other units that bore this name in the army, and have left the roster."""
