"""Playing days: healing, then the wounded who come back, then pay, then sieges."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from random import Random
from typing import NamedTuple

from campaign.base.counts import MAX_SOLDIERS
from campaign.base.language import to_the_cent
from campaign.rules.battle.combat import own_modifiers, trait_dice
from campaign.rules.dice import Check, Modifier, make_check
from campaign.rules.forces import Character, Fighter, falls_at, is_incapacitated, stand_in
from campaign.rules.ruleset import Rules, Trait
from campaign.rules.war.happenings import Happening, HappeningKind, Party, Share
from campaign.rules.war.treasury import deserting_share


@dataclass(eq=False, slots=True)
class WorldUnit:
    id: int
    name: str
    soldiers: int
    cost: Decimal
    """Of one soldier, on each pay day."""
    is_engine: bool
    is_alive: bool = True

    @property
    def pay(self) -> Decimal:
        """Each unit's pay is rounded by itself, so that a bill is the sum of its lines."""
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

    def tell(self, happening: Happening, needs_gm: bool = False) -> None:
        self.happenings.append(happening)
        self.needs_gm |= needs_gm

    def about(self, kind: HappeningKind, *armies: Party) -> Happening:
        """Something that happens to them today. `replace` adds its details."""
        return Happening(kind=kind, day=self.day, armies=armies)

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


def play_days(world: World, days: int, until_event: bool = False) -> None:
    """Changes the world in place. A surrender stops it early, and so may any event."""
    for _day in range(days):
        _begin_day(world)
        if _is_pay_day(world):
            for purse in world.purses:
                _pay(world, purse)
        for siege in world.sieges:
            besiege(world, siege)
        for text in world.reminders.get(world.day, ()):
            world.tell(replace(world.about("reminder"), text=text), needs_gm=True)
        if world.must_stop or (until_event and world.needs_gm):
            return


def play_until_pay(world: World) -> None:
    """For a forecast: up to the moment when the next pay is counted. No surrender stops it."""
    _begin_day(world)
    while not _is_pay_day(world):
        for siege in world.sieges:
            besiege(world, siege)
        _begin_day(world)


def _is_pay_day(world: World) -> bool:
    return world.played % world.rules.treasury.every_days == 0


def _begin_day(world: World) -> None:
    world.day += 1
    world.played += 1
    for hero in world.heroes:
        if hero.sheet.wounds or hero.sheet.fatigue:
            heal(world, hero)
    _bring_back(world)


def _bring_back(world: World) -> None:
    back: dict[Party, list[Share]] = defaultdict(list)
    while world.wounded and world.wounded[0].due <= world.played:
        wounded = world.wounded.pop(0)
        unit = wounded.unit
        unit.soldiers = min(unit.soldiers + wounded.soldiers, MAX_SOLDIERS)
        world.unit_shifts.append(
            UnitShift(world.day, "returned", unit.id, unit.soldiers, wounded.id)
        )
        back[wounded.army].append(Share(unit.name, wounded.soldiers))
    for army, units in back.items():
        world.tell(replace(world.about("returned", army), units=tuple(units)), needs_gm=True)


def _pay(world: World, purse: WorldPurse) -> None:
    units, bill = purse.army.units, purse.army.bill
    if not bill and not purse.income:
        return
    was_in_debt = purse.balance < 0
    purse.balance += purse.income - bill
    paid = replace(world.about("pay", purse.army.party), balance=purse.balance)
    world.tell(replace(paid, amount=bill, income=purse.income))
    if purse.balance >= 0:
        return
    if not was_in_debt:
        world.tell(replace(paid, kind="dry"), needs_gm=True)
    if share := deserting_share(world.rules, -purse.balance, bill):
        part, whole = share.as_integer_ratio()
        losses = {it: it.soldiers * part // whole for it in units if it.is_alive}
        if gone := world.lose("deserted", losses):
            world.tell(replace(paid, kind="desertion", units=gone, amount=bill))


def wounds_after_healing(rules: Rules, hero: Character, check: Check) -> int:
    table = rules.healing
    if check.critical:
        worst = max(hero.wounds, falls_at(rules, hero.wild_card))
        return min(hero.wounds + table.critical_wounds, worst)
    healed = (0, table.success_wounds, table.raise_wounds)[min(check.successes, 2)]
    return max(hero.wounds - healed, 0)


def heal(world: World, hero: WorldHero) -> None:
    rules = world.rules
    if hero.sheet.fatigue and rules.healing.fatigue_per_day:
        _rest(world, hero)
    if hero.sheet.wounds and (world.played - hero.wounded_at) % rules.healing.every_days == 0:
        _roll_vigor(world, hero)


def _rest(world: World, hero: WorldHero) -> None:
    before = hero.sheet
    fatigue = max(before.fatigue - world.rules.healing.fatigue_per_day, 0)
    _change(world, hero, "rested", before.wounds, fatigue)
    if _is_up_again(world.rules, before, hero.sheet):
        world.tell(_about_hero(world, hero, "up-again"), needs_gm=True)
    if not fatigue:
        world.tell(_about_hero(world, hero, "rested"))


def _roll_vigor(world: World, hero: WorldHero) -> None:
    rules, before = world.rules, hero.sheet
    if before.player and rules.healing.players_roll:
        due = _about_hero(world, hero, "roll-due")
        world.tell(replace(due, wounds=before.wounds), needs_gm=True)
        return
    check = world.roll(f"hero {hero.id}", before, before.vigor)
    wounds = wounds_after_healing(rules, before, check)
    if wounds == before.wounds:
        return
    kind: HappeningKind = "worsened" if wounds > before.wounds else "healed"
    _change(world, hero, kind, wounds, before.fatigue)
    needs_gm = _is_up_again(rules, before, hero.sheet) or not wounds
    rolled = _about_hero(world, hero, kind if wounds else "fit")
    world.tell(replace(rolled, check=check, wounds=wounds), needs_gm)


def _about_hero(world: World, hero: WorldHero, kind: HappeningKind) -> Happening:
    return replace(world.about(kind, hero.army), who=hero.sheet.name or "")


def _is_up_again(rules: Rules, before: Character, after: Character) -> bool:
    return is_incapacitated(rules, before) and not is_incapacitated(rules, after)


def _change(world: World, hero: WorldHero, kind: str, wounds: int, fatigue: int) -> None:
    hero.sheet = replace(hero.sheet, wounds=wounds, fatigue=fatigue)
    world.hero_shifts.append(HeroShift(world.day, kind, hero.id, wounds, fatigue))


def engine_bonus(rules: Rules, engines: int) -> int:
    return min(engines // rules.siege.engines_per_bonus, rules.siege.most_engine_bonus)


def weaker_walls(rules: Rules, walls: str) -> str | None:
    """One step down. None is a breach."""
    steps = rules.walls
    return steps[steps.index(walls) - 1] if walls in steps[1:] else None


def besiege(world: World, siege: WorldSiege) -> None:
    rules = world.rules.siege
    siege.days += 1
    if siege.food:
        siege.food -= 1
        if not siege.food:
            world.tell(_about_garrison(world, siege, "last-food"), needs_gm=True)
    if siege.days % rules.every_days == 0:
        _bombard(world, siege)
        _thin(world, siege, siege.besiegers, "sickness", rules.sickness_percent)
        if not siege.food:
            _starve(world, siege)
    # House rules can make a side melt away. The siege then lifts, before another day is played.
    for side in (siege.besiegers, siege.garrison):
        world.must_stop |= not any(unit.soldiers for army in side for unit in army.units)


def _bombard(world: World, siege: WorldSiege) -> None:
    engines = sum(it.soldiers for army in siege.besiegers for it in army.units if it.is_engine)
    if not engines or not siege.walls:
        return
    commander = _commander(world.rules, siege.besiegers)
    bonus = Modifier("condition", engine_bonus(world.rules, engines), "engines")
    check = world.roll(f"besieger {siege.number}", commander, commander.battle, bonus)
    kind: HappeningKind = "bombardment"
    if check.successes > 1:
        siege.walls = weaker_walls(world.rules, siege.walls)
        kind = "walls" if siege.walls else "breach"
    rolled = _about_garrison(world, siege, kind)
    world.tell(replace(rolled, who=commander.name or "", check=check), kind == "breach")


def _starve(world: World, siege: WorldSiege) -> None:
    rules = world.rules.siege
    siege.hungry_weeks += 1
    _thin(world, siege, siege.garrison, "hunger", rules.hunger_percent)
    commander = _commander(world.rules, siege.garrison)
    penalty = Modifier("condition", -siege.hungry_weeks * rules.hunger_penalty, "hunger")
    check = world.roll(f"garrison {siege.number}", commander, commander.spirit, penalty)
    gives_up = not check.successes
    world.must_stop |= gives_up
    rolled = _about_garrison(world, siege, "surrender" if gives_up else "held")
    world.tell(replace(rolled, who=commander.name or "", check=check), gives_up)


def _thin(
    world: World, siege: WorldSiege, armies: Sequence[WorldArmy], kind: HappeningKind, percent: int
) -> None:
    for army in armies:
        mortal = (it for it in army.units if it.is_alive and not it.is_engine)
        losses = {it: it.soldiers * percent // 100 for it in mortal}
        if units := world.lose(kind, losses):
            lost = replace(world.about(kind, army.party), units=units)
            world.tell(replace(lost, siege=siege.number, place=siege.place))


def _commander(rules: Rules, armies: Sequence[WorldArmy]) -> Fighter:
    sheets = (army.commander.sheet for army in armies if army.commander)
    return next((it for it in sheets if not is_incapacitated(rules, it)), None) or stand_in(rules)


def _about_garrison(world: World, siege: WorldSiege, kind: HappeningKind) -> Happening:
    return replace(
        world.about(kind, *(army.party for army in siege.garrison)),
        others=tuple(army.party for army in siege.besiegers),
        name=siege.defender,
        other_name=siege.besieger,
        siege=siege.number,
        place=siege.place,
        walls=siege.walls,
    )
