"""The standing armies, as they are today."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from campaign.rules.forces import Character
from campaign.rules.power import Strength
from campaign.rules.ruleset import Rules

if TYPE_CHECKING:
    from campaign.records.treasury import Payment


@dataclass(frozen=True, kw_only=True)
class UnitRecord(Strength):
    uid: str
    army_uid: str
    army: str
    name: str
    notes: str
    secret: str
    quality: str
    power: Decimal
    upkeep: Decimal | None
    missions_to_promotion: int | None
    next_quality: str | None
    wounded: int = 0
    """Out of the ranks, and due to come back."""
    gone: str | None = None
    """Why it left the roster, if it has: "removed" or "merged". It then has no power."""


@dataclass(frozen=True)
class UnitChange:
    before: UnitRecord
    after: UnitRecord

    @property
    def changed_quality(self) -> bool:
        return self.before.quality != self.after.quality

    @property
    def demoted(self) -> bool:
        before, after = ((unit.trained, unit.missions) for unit in (self.before, self.after))
        return self.changed_quality and after < before


class Recruitment(NamedTuple):
    change: UnitChange
    payment: "Payment | None"


@dataclass(frozen=True, kw_only=True)
class HeroRecord(Character):
    uid: str
    army_uid: str
    army: str
    name: str
    commander: bool
    player: bool
    played_by: str = ""
    state: str = "active"
    conditions: tuple[str, ...] = ()
    toughness_given: bool
    """False where Toughness follows from Vigor."""
    incapacitated: bool
    notes: str
    secret: str


@dataclass(frozen=True)
class HeroChange:
    before: HeroRecord | None
    after: HeroRecord
    relieved: str | None = None
    """The former commander, where this hero has just taken command."""


@dataclass(frozen=True, kw_only=True)
class ArmyRecord:
    uid: str
    name: str
    faction: str
    notes: str
    secret: str
    conditions: tuple[str, ...] = ()
    colour: str | None = None
    arms: int | None = None
    """The id of the GM's own picture."""
    units: tuple[UnitRecord, ...]
    heroes: tuple[HeroRecord, ...]

    @property
    def soldiers(self) -> int:
        return sum(unit.soldiers for unit in self.units)

    @property
    def power(self) -> Decimal:
        return sum((unit.power for unit in self.units), Decimal(0))

    @property
    def upkeep(self) -> Decimal | None:
        costs = [unit.upkeep for unit in self.units if unit.upkeep is not None]
        return sum(costs, Decimal(0)) if costs else None

    @property
    def commander(self) -> HeroRecord | None:
        return next((hero for hero in self.heroes if hero.commander), None)


class IncomeChange(NamedTuple):
    army: str
    before: Decimal
    after: Decimal


@dataclass(frozen=True, kw_only=True)
class FactionRecord:
    name: str
    colour: str | None
    arms: int | None


@dataclass(frozen=True, kw_only=True)
class ArmySummary:
    uid: str
    name: str
    faction: str
    player: bool
    commander: str | None
    units: int
    soldiers: int
    power: Decimal


@dataclass(frozen=True, kw_only=True)
class Roster:
    campaign: str
    campaign_uid: str
    rules: Rules
    armies: tuple[ArmyRecord, ...]
    faction: str | None = None
    """Its name, where the armies were asked for as a faction."""

    @property
    def units(self) -> list[UnitRecord]:
        return [unit for army in self.armies for unit in army.units]

    @property
    def heroes(self) -> list[HeroRecord]:
        return [hero for army in self.armies for hero in army.heroes]
