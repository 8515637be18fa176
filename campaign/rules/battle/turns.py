"""A roll's three stages: a turn in the queue, the roll that is awaited, and the answer given."""

from dataclasses import dataclass
from functools import reduce
from typing import Literal, NamedTuple

from campaign.rules.battle.events import Event
from campaign.rules.battle.moves import Roller
from campaign.rules.dice import (
    Check,
    Dice,
    Modifier,
    Shown,
    TraitDice,
    make_check,
    rerolled,
    total_of,
)
from campaign.rules.forces import Fighter, Side, Troop
from campaign.rules.ruleset import Rules

RollKind = Literal[
    "manoeuvre", "hero", "damage", "effect", "wounds", "battle", "morale", "recovery"
]
StepName = Literal["heroes", "battle", "morale", "recovery"]
Standing = Literal["victory", "marginal-victory", "draw", "marginal-defeat"]
"""The result of an opposed roll, as one of the two commanders sees it."""


@dataclass(frozen=True)
class Plan:
    """A manoeuvre announced for the coming round. With no `hero`, the commander leads it."""

    hero: int | None
    manoeuvre: str
    troop: Troop
    by_tool: bool = False


@dataclass(frozen=True)
class Turn:
    """A roll still to be made. `hero` is a place in the side's list of heroes."""

    roll: RollKind
    side: Side
    hero: int | None = None
    damage_dice: int = 0
    tokens_lost: int = 0
    plan: Plan | None = None
    may_choose: bool = False
    """Whether the hero may give up this battle effect for a plain bonus."""

    @property
    def who(self) -> Roller:
        return Roller(self.side, self.hero)

    @property
    def step(self) -> StepName:
        """The rolls of one step may come in any order."""
        match self.roll:
            case "battle" | "morale" | "recovery":
                return self.roll
        return "heroes"


class Need(NamedTuple):
    result: Standing
    die: int
    """The least that the dice must show."""


@dataclass(frozen=True, kw_only=True)
class Awaited:
    roll: RollKind | Literal["soak"]
    side: Side
    hero: int | None = None
    round: int
    fighter: Fighter | None
    """None for a recovery die, which is the whole side's."""
    dice: Dice
    modifiers: tuple[Modifier, ...] = ()
    target: int
    """The total that succeeds; for damage, the total that wounds."""
    plan: Plan | None = None
    opposed: bool = False
    needs: tuple[Need, ...] = ()
    """In an opposed roll, once the other commander has rolled. The best result comes first."""
    number: int = 0
    """Tells apart several rolls of one kind that one person makes in a round."""
    rerolls: int = 0

    @property
    def who(self) -> Roller:
        return Roller(self.side, self.hero)

    @property
    def modifier(self) -> int:
        return total_of(self.modifiers)

    @property
    def has_target(self) -> bool:
        """A roll on a table has none, nor has the first of two opposed rolls."""
        return self.roll not in ("effect", "wounds") and (bool(self.needs) or not self.opposed)

    @property
    def needed(self) -> int:
        """What the dice must show to reach the target."""
        return self.target - self.modifier


@dataclass(frozen=True)
class Answer:
    """The dice that answered a turn, with those that Bennies have bought since."""

    turn: Turn
    awaited: Awaited
    shown: Shown
    rerolls: tuple[Shown, ...] = ()
    soak: Check | None = None
    events: tuple[Event, ...] = ()
    """What the roll did to the person who made it. They are filled in once it is played."""

    @property
    def bennies_spent(self) -> int:
        return len(self.rerolls) + bool(self.soak)

    def check(self, rules: Rules) -> Check:
        dice = self.awaited.dice
        assert isinstance(dice, TraitDice)
        first = make_check(rules, dice, self.awaited.modifiers, self.shown)
        return reduce(lambda check, again: rerolled(rules, check, again), self.rerolls, first)

    def total(self) -> int:
        """Of dice that are only added up."""
        dice = self.awaited.dice
        assert not isinstance(dice, TraitDice)
        return dice.read(self.shown)
