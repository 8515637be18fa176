"""A battle in progress, frozen at one moment."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self

from campaign.rules.battle.events import ArmyWithdrew, Ended, Event
from campaign.rules.battle.moves import Order, Roller
from campaign.rules.battle.turns import Answer, Plan, StepName, Turn
from campaign.rules.dice import Check
from campaign.rules.forces import Condition, Fighter, Force, Opening, Side, Troop
from campaign.rules.ruleset import Affected, Rules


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


@dataclass(frozen=True, kw_only=True)
class SideState:
    force: Force
    """As it stands now: with its reinforcements, wounds, Bennies left and conditions."""
    tokens: int
    tokens_lost: int = 0
    led: tuple[Led, ...] = ()
    withdrawn: tuple[ArmyWithdrew, ...] = ()
    heroes_away: tuple[Fighter, ...] = ()
    """Those who left with their army, and have not come back on either side."""

    # Cleared as each round closes.
    round_conditions: tuple[Condition, ...] = ()
    plans: tuple[Plan, ...] = ()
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
            withdrawn=self.withdrawn,
            heroes_away=self.heroes_away,
        )


@dataclass(frozen=True)
class Step:
    """The step of the last roll. A Benny changes one of its answers, and plays it all again."""

    round: int
    name: StepName
    before: "State"
    played: tuple[Answer | Order, ...] = ()

    @property
    def last_answers(self) -> dict[Roller, Answer]:
        """Each person's last roll, the latest first."""
        found: dict[Roller, Answer] = {}
        for answer in reversed(self.played):
            if isinstance(answer, Answer):
                found.setdefault(answer.turn.who, answer)
        return found


@dataclass(frozen=True, kw_only=True)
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
    step: Step | None = None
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
