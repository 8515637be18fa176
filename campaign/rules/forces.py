"""Who takes the field: a battle's own copy of both sides."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from typing import Literal, Protocol

from campaign.base.immutable import immutable
from campaign.rules.power import Strength, power_of
from campaign.rules.ruleset import Rules, Trait

Side = Literal["attacker", "defender"]
SIDES: tuple[Side, Side] = ("attacker", "defender")
COMBAT_SKILLS = ("fighting", "shooting", "arcane")
TRAITS = ("battle", "spirit", "vigor", *COMBAT_SKILLS)


def enemy_of(side: Side) -> Side:
    return "defender" if side == "attacker" else "attacker"


@immutable(kw_only=True)
class Banner:
    """An army on a side. A passing foe is on no roster, and has no uid."""

    uid: str | None
    name: str
    faction: str | None = None
    """As it was when the army took the field."""

    def is_same(self, other: "Banner") -> bool:
        """An army may have been renamed in between; a passing foe has only its name."""
        return (self.uid or self.name) == (other.uid or other.name)


@immutable(kw_only=True)
class Troop(Strength):
    """A unit as it took the field. A lower `seniority` is an older unit."""

    uid: str | None
    army: str
    name: str
    seniority: int
    quality: str
    power: Decimal


@immutable()
class Skill:
    """`name` is one of COMBAT_SKILLS, or the GM's word for another."""

    name: str
    trait: Trait


class Health(Protocol):
    """Of a character, or of a hero's row in the store."""

    @property
    def wild_card(self) -> bool: ...
    @property
    def wounds(self) -> int: ...
    @property
    def fatigue(self) -> int: ...


@immutable(kw_only=True)
class Character:
    """A character's sheet, as far as battles read it."""

    wild_card: bool
    rank: str
    battle: Trait
    spirit: Trait
    vigor: Trait
    fighting: Trait
    shooting: Trait | None = None
    arcane: Trait | None = None
    toughness: int
    bennies: int
    wounds: int = 0
    fatigue: int = 0

    def skill(self, rules: Rules, name: str) -> Skill:
        return Skill(name, getattr(self, name) or rules.dice.unskilled)

    @property
    def best_skill(self) -> Skill:
        known = [Skill(name, trait) for name in COMBAT_SKILLS if (trait := getattr(self, name))]
        return max(known, key=lambda skill: skill.trait.worth)


@immutable(kw_only=True)
class Fighter(Character):
    """A commander or hero on the field. The stand-in commander has no uid, army or name."""

    uid: str | None = None
    army: str | None = None
    name: str | None = None
    player: bool = False
    chosen_skill: Skill | None = None
    resting: bool = False
    wounds_taken: int = 0
    """How many of the wounds come from this battle."""
    fatigue_taken: int = 0

    @property
    def fights_with(self) -> Skill:
        return self.chosen_skill or self.best_skill

    def is_same(self, other: "Fighter") -> bool:
        """The same person, at any moment of the battle."""
        return (self.uid or (self.army, self.name)) == (other.uid or (other.army, other.name))


@immutable(kw_only=True)
class Condition:
    """`name` is an id from the rules or, if `custom`, the GM's own words."""

    name: str
    custom: bool = False
    group: str | None = None
    battle: int = 0
    enemy_battle: int = 0
    morale: int = 0
    surrenders: bool = False
    power: Decimal | None = None
    """Only walls have one. It multiplies the defender's power."""
    owner: str | None = None
    """The uid of the army or commander that brings it. It goes when they do."""


@immutable(kw_only=True)
class Force:
    """One side: a list of armies under one commander."""

    name: str
    armies: tuple[Banner, ...]
    troops: tuple[Troop, ...]
    commander: Fighter
    heroes: tuple[Fighter, ...] = ()
    conditions: tuple[Condition, ...] = ()

    @property
    def power(self) -> Decimal:
        return total_power(self.troops)

    @property
    def soldiers(self) -> int:
        return sum(troop.soldiers for troop in self.troops)

    @property
    def walls(self) -> Condition | None:
        return next((it for it in self.conditions if it.power), None)

    def without(self, army: Banner) -> "Force":
        """Less that army, its troops and its conditions. A side called `A + B` becomes `A`."""
        armies = tuple(it for it in self.armies if it.name != army.name)
        names = [name for name in self.name.split(" + ") if name != army.name]
        return replace(
            self,
            name=" + ".join(names or (it.name for it in armies)),
            armies=armies,
            troops=tuple(it for it in self.troops if it.army != army.name),
            conditions=tuple(it for it in self.conditions if not it.owner or it.owner != army.uid),
        )

    @property
    def uids(self) -> set[str]:
        """Of all its armies, units and characters that are on a roster."""
        groups = (self.armies, self.troops, self.heroes, [self.commander])
        return {member.uid for group in groups for member in group if member.uid}


@immutable(kw_only=True)
class Opening:
    """Both sides as the battle begins."""

    attacker: Force
    defender: Force
    attacker_tokens: int
    defender_tokens: int
    counts_mission: bool = True
    siege_goes_on: bool = False
    """A raid, which neither takes a place nor drives off its besiegers."""

    def force(self, side: Side) -> Force:
        return self.attacker if side == "attacker" else self.defender

    def tokens(self, side: Side) -> int:
        return self.attacker_tokens if side == "attacker" else self.defender_tokens


def resized(rules: Rules, troop: Troop, soldiers: int) -> Troop:
    troop = replace(troop, soldiers=soldiers)
    return replace(troop, power=power_of(rules, troop))


def total_power(troops: Iterable[Troop]) -> Decimal:
    return sum((troop.power for troop in troops), Decimal(0))


def default_toughness(rules: Rules, vigor: Trait) -> int:
    """Half of Vigor counts the steps past d12 (d12+2 is +1), not an Edge's bonus to the roll."""
    past_d12 = max(vigor.bonus, 0) if vigor.sides == 12 else 0
    return rules.character.toughness_base + (vigor.sides + past_d12) // 2


def stand_in(rules: Rules) -> Fighter:
    usual = rules.character
    return Fighter(
        wild_card=True,
        rank=usual.rank,
        battle=usual.battle,
        spirit=usual.spirit,
        vigor=usual.vigor,
        fighting=usual.fighting,
        toughness=default_toughness(rules, usual.vigor),
        bennies=usual.bennies,
    )


def falls_at(rules: Rules, wild_card: bool) -> int:
    """The wound that incapacitates."""
    return rules.character.wild_card_falls if wild_card else rules.character.extra_falls


def is_felled(rules: Rules, character: Health) -> bool:
    return character.wounds >= falls_at(rules, character.wild_card)


def is_worn_out(rules: Rules, character: Health) -> bool:
    return character.fatigue >= rules.character.fatigue_falls


def is_incapacitated(rules: Rules, character: Health) -> bool:
    return is_felled(rules, character) or is_worn_out(rules, character)


@immutable()
class Forces:
    attacker: Force
    defender: Force

    def side(self, side: Side) -> Force:
        return self.attacker if side == "attacker" else self.defender
