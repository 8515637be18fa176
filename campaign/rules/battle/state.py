"""A battle in progress, frozen at one moment."""

from collections.abc import Sequence
from decimal import Decimal
from functools import reduce
from typing import Any, Literal, NamedTuple, Self

from campaign.base.immutable import immutable, replace
from campaign.rules.battle.events import ArmyWithdrew, Ended, Event
from campaign.rules.battle.moves import Order, Roller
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
from campaign.rules.forces import Condition, Fighter, Force, Opening, Side, Troop, total_power
from campaign.rules.ruleset import Affected, Rules

RollKind = Literal[
    "manoeuvre", "hero", "damage", "effect", "wounds", "battle", "morale", "recovery"
]
StepName = Literal["heroes", "battle", "morale", "recovery"]
Standing = Literal["victory", "marginal-victory", "draw", "marginal-defeat"]
"""The result of an opposed roll, as one of the two commanders sees it."""


class Aid(NamedTuple):
    """What a hero or a manoeuvre has earned for the side this round."""

    hero: int | None
    source: Literal["hero", "effect", "manoeuvre"]
    name: str | None
    """The hero's name, or the id of the effect or the manoeuvre."""
    affects: Affected | Literal["tokens_back", "tokens_taken"]
    amount: int


class Led(NamedTuple):
    """A manoeuvre that a unit has made, and the risk that it ran."""

    round: int
    troop: Troop
    manoeuvre: str
    risk: Decimal


@immutable()
class Plan:
    """A manoeuvre announced for the coming round. With no `hero`, the commander leads it."""

    hero: int | None
    manoeuvre: str
    troop: Troop
    by_tool: bool = False


@immutable(kw_only=True)
class SideState:
    force: Force
    """As it stands now: with its reinforcements, wounds, Bennies left and conditions."""
    tokens: int
    tokens_lost: int = 0
    led: tuple[Led, ...] = ()
    points_unused: int = 0
    withdrawn: tuple[ArmyWithdrew, ...] = ()
    heroes_away: tuple[Fighter, ...] = ()
    """Those who left with their army, and have not come back on either side."""

    # Cleared as each round closes.
    round_conditions: tuple[Condition, ...] = ()
    plans: tuple[Plan, ...] = ()
    """In the order in which they were given."""
    not_leading: frozenset[int | None] = frozenset()
    """Those who were told to lead no unit, so the tool gives them none."""
    aids: tuple[Aid, ...] = ()
    battle_roll: Check | None = None
    failed_morale: Check | None = None

    # Once the fighting is over.
    tokens_recovered: int = 0
    overruled_losses: tuple[tuple[int, int], ...] = ()
    """Pairs of a troop's place and its losses; the last word on a troop stands."""

    @property
    def tokens_had(self) -> int:
        return self.tokens + self.tokens_lost

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.force.conditions + self.round_conditions

    def fighter(self, hero: int | None) -> Fighter:
        """A hero by place, or the commander."""
        return self.force.commander if hero is None else self.force.heroes[hero]

    def earned(self, affects: str) -> int:
        return sum(aid.amount for aid in self.aids if aid.affects == affects)

    def for_a_new_round(self) -> "SideState":
        return SideState(
            force=self.force,
            tokens=self.tokens,
            tokens_lost=self.tokens_lost,
            led=self.led,
            points_unused=self.points_unused,
            withdrawn=self.withdrawn,
            heroes_away=self.heroes_away,
        )


@immutable()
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


@immutable(kw_only=True)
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


@immutable()
class AnsweredRoll:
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


@immutable()
class RollStep:
    """The step of the last roll. A Benny changes one of its answers, and plays it all again."""

    round: int
    name: StepName
    before: "State"
    played: tuple[AnsweredRoll | Order, ...] = ()

    @property
    def answers(self) -> list[AnsweredRoll]:
        return [it for it in self.played if isinstance(it, AnsweredRoll)]

    @property
    def last_answers(self) -> dict[Roller, AnsweredRoll]:
        """Each person's last roll, the latest first."""
        found: dict[Roller, AnsweredRoll] = {}
        for answer in reversed(self.answers):
            found.setdefault(answer.turn.who, answer)
        return found


@immutable(kw_only=True)
class State:
    rules: Rules
    opening: Opening
    attacker: SideState
    defender: SideState
    counts_mission: bool
    round: int = 0
    """The last round begun."""
    between_rounds: bool = True
    turns: tuple[Turn, ...] = ()
    ending: Ended | None = None
    step: RollStep | None = None
    delegated: Side | None = None
    """The side whose dice are left to the tool."""
    tool_leads_all: bool = False
    """For this round, the tool chooses the manoeuvres of the players' sides too."""

    @property
    def round_due(self) -> int:
        """The round of the next roll."""
        return self.round + self.between_rounds

    def side(self, side: Side) -> SideState:
        return self.attacker if side == "attacker" else self.defender

    def fighter(self, turn: Turn) -> Fighter:
        return self.side(turn.side).fighter(turn.hero)

    def rolls_due(self, side: Side) -> int:
        return sum(turn.side == side for turn in self.turns)

    def with_side(self, side: Side, **changes: Any) -> Self:
        changed: dict[str, Any] = {side: replace(self.side(side), **changes)}
        return replace(self, **changed)

    def with_force(self, side: Side, **changes: Any) -> Self:
        return self.with_side(side, force=replace(self.side(side).force, **changes))

    def with_fighter(self, side: Side, hero: int | None, **changes: Any) -> Self:
        fighter = replace(self.side(side).fighter(hero), **changes)
        if hero is None:
            return self.with_force(side, commander=fighter)
        heroes = self.side(side).force.heroes
        return self.with_force(side, heroes=(*heroes[:hero], fighter, *heroes[hero + 1 :]))


Outcome = tuple[State, list[Event]]


def opening_power(force: Force) -> Decimal:
    """The power that a side's first tokens are worked out from."""
    return force.power * _factor(force)


def power_in_battle(state: State, side: Side, troops: Sequence[Troop] | None = None) -> Decimal:
    """Of these troops, or of the whole side. Reinforcements are not multiplied."""
    troops = state.side(side).force.troops if troops is None else troops
    first = state.opening.force(side)
    garrison = set(first.troops).intersection(troops) if first.walls else ()
    return total_power(troops) + total_power(garrison) * (_factor(first) - 1)


def _factor(force: Force) -> Decimal:
    return (force.walls and force.walls.power) or Decimal(1)
