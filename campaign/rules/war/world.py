"""All that passing days can change, and a record of each change, for whoever saves it."""

from dataclasses import dataclass, field
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from campaign.rules.battle.combat import own_modifiers, trait_dice
from campaign.rules.dice import Check, Modifier, make_check
from campaign.rules.forces import Fighter
from campaign.rules.ruleset import Rules
from campaign.rules.traits import Trait
from campaign.rules.war.happenings import Happening, Kind, Party, Share
from campaign.rules.war.treasury import to_the_cent


@dataclass(eq=False, slots=True)
class WorldUnit:
    id: int
    name: str
    soldiers: int
    cost: Decimal
    """Of one soldier, on each pay day."""
    is_engine: bool

    @property
    def pay(self) -> Decimal:
        return to_the_cent(self.soldiers * self.cost)


@dataclass(eq=False)
class WorldHero:
    id: int
    army: Party
    sheet: Fighter
    wounded_at: int
    """In days played."""


@dataclass(eq=False)
class WorldArmy:
    party: Party
    units: list[WorldUnit] = field(default_factory=list)
    commander: WorldHero | None = None

    @property
    def bill(self) -> Decimal:
        return sum((unit.pay for unit in self.units), Decimal(0))


@dataclass(eq=False)
class WorldPurse:
    army: WorldArmy
    income: Decimal
    balance: Decimal


@dataclass(eq=False)
class WorldSiege:
    number: int
    place: str
    besieger: str
    defender: str
    besiegers: list[WorldArmy]
    garrison: list[WorldArmy]
    walls: str | None
    food: int
    days: int
    hungry_weeks: int


class Wounded(NamedTuple):
    id: int
    army: Party
    unit: WorldUnit
    soldiers: int
    due: int
    """In days played."""


class UnitShift(NamedTuple):
    day: int
    kind: str
    unit_id: int
    soldiers: int
    """How many it has now."""
    wounded_id: int | None = None


class HeroShift(NamedTuple):
    day: int
    kind: str
    hero_id: int
    wounds: int
    fatigue: int


@dataclass(kw_only=True)
class World:
    rules: Rules
    day: int
    played: int
    wounded: list[Wounded]
    """Those due soonest first."""
    purses: list[WorldPurse]
    sieges: list[WorldSiege]
    seed: int = 0
    heroes: list[WorldHero] = field(default_factory=list)
    reminders: dict[int, list[str]] = field(default_factory=dict)

    happenings: list[Happening] = field(default_factory=list)
    unit_shifts: list[UnitShift] = field(default_factory=list)
    hero_shifts: list[HeroShift] = field(default_factory=list)
    needs_gm: bool = False
    must_stop: bool = False

    def tell(self, kind: Kind, needs_gm: bool = False, **facts: Any) -> None:
        self.happenings.append(Happening(kind=kind, day=self.day, **facts))
        self.needs_gm |= needs_gm

    def roll(self, who: str, sheet: Fighter, trait: Trait, *more: Modifier) -> Check:
        """The dice depend on nothing but the seed, the day and `who`."""
        dice = trait_dice(self.rules, sheet, trait)
        modifiers = own_modifiers(self.rules, sheet, trait) + tuple(it for it in more if it.value)
        shown = dice.roll(Random(f"{self.seed} {self.day} {who}"))
        return make_check(self.rules, dice, modifiers, shown)

    def lose(self, kind: str, losses: dict[WorldUnit, int]) -> tuple[Share, ...]:
        """Takes soldiers out of the ranks. `kind` is for the units' service records."""
        losses = {unit: lost for unit, lost in losses.items() if lost}
        for unit, lost in losses.items():
            unit.soldiers -= lost
            self.unit_shifts.append(UnitShift(self.day, kind, unit.id, unit.soldiers))
        return tuple(Share(unit.name, lost) for unit, lost in losses.items())
