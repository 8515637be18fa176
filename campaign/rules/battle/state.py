"""A battle in progress, frozen at one moment."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from campaign.rules.battle.events import Ended, Event
from campaign.rules.battle.moves import Order
from campaign.rules.dice import Check, Modifier
from campaign.rules.forces import Condition, Fighter, Force, Opening, Side
from campaign.rules.ruleset import Rules

RollKind = Literal["hero", "damage", "battle", "morale", "recovery"]


@dataclass(frozen=True)
class Turn:
    """A roll still to be made. `hero` is a place in the side's list of heroes."""

    roll: RollKind
    side: Side
    hero: int | None = None
    damage_dice: int = 0
    tokens_lost: int = 0


@dataclass(frozen=True, kw_only=True)
class SideState:
    force: Force
    """As it stands now: with its reinforcements, wounds, Bennies left and conditions."""
    tokens: int
    tokens_lost: int = 0

    # Cleared as each round closes.
    round_conditions: tuple[Condition, ...] = ()
    hero_bonuses: tuple[Modifier, ...] = ()
    strikes: int = 0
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


@dataclass(frozen=True)
class LastRoll:
    """What a Benny needs in order to play the last roll, and the orders since, over again."""

    before: "State"
    event: Event
    orders: tuple[Order, ...] = ()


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
    rolls_made: int = 0
    last_roll: LastRoll | None = None
    delegated: Side | None = None
    """The side whose dice are left to the tool."""

    def side(self, side: Side) -> SideState:
        return self.attacker if side == "attacker" else self.defender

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
