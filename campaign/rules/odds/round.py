"""One round of a battle as chances, from the functions that play uses.

The round under way may be half played, and may have bonuses of its own. All later ones are alike.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from campaign.rules.battle import combat
from campaign.rules.battle.heroes import manoeuvre
from campaign.rules.battle.state import State
from campaign.rules.dice import successes, total_of
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.odds.heroes import AIDS, Actor, Task
from campaign.rules.odds.rolls import Throws, throws
from campaign.rules.odds.solver.tables import Ints, Lookup, Numbering
from campaign.rules.ruleset import Fate

HOLDS, FAILS, FAILS_CRITICALLY = range(3)


class Morale(NamedTuple):
    """How a side's morale rolls of one round went."""

    result: int
    short_by: int = 0
    """How far a plain failure fell under the target."""


class Help(NamedTuple):
    """What the heroes of both sides have done for one side. Each is an array."""

    battle: Ints
    morale: Ints
    tokens_back: Ints
    tokens_taken: Ints


def actors_of(state: State) -> list[Actor]:
    rules, found = state.rules, []
    for side in SIDES:
        own = state.side(side)
        for place in (None, *range(len(own.force.heroes))):
            actor = Actor(rules, side, place, own.fighter(place))
            may_lead = place is None or any(plan.hero == place for plan in own.plans)
            if actor.takes_risks or (rules.leading.enabled and may_lead):
                found.append(actor)
    return found


def token_kinds(attacker: Ints, defender: Ints) -> tuple[Ints, Ints]:
    """Counts from 0 to 2 that give the same fates: only who has more matters, and who has none."""
    return (attacker > 0) * (1 + (attacker > defender)), (defender > 0) * (
        1 + (defender > attacker)
    )


class Round:
    def __init__(self, state: State, actors: list[Actor], under_way: bool) -> None:
        self.rules, self.actors = state.rules, actors
        self._state = state
        self._sides = {
            side: replace(own, aids=()) if under_way else own.for_a_new_round()
            for side in SIDES
            if (own := state.side(side))
        }
        self.repeats = not under_way
        self.lead_helps_heroes = not self.rules.support.enabled
        self.losses_taken = under_way and state.turns[0].roll == "morale"
        self.tasks = [self._task_due(it) if under_way else it.in_person for it in actors]
        self.earned = np.array([under_way * self._earned(*aid) for aid in AIDS])
        self._own_modifier = cache(self._own_modifier_of)
        self.morale, self.fates = cache(self._morale), cache(self._fates)
        self._net_help = Lookup(self._net_help_of)
        self._after_losses = Lookup(self._after_losses_of)
        self._morale_rolls = {side: Lookup(partial(self._rolls_due, side)) for side in SIDES}
        self._rolls: Numbering[tuple[int, ...]] = Numbering()

    def help_for(self, side: Side, aids: Ints) -> Help:
        """`aids` has a row for each of AIDS."""

        def own(affects: str) -> Ints:
            row: Ints = aids[AIDS.index((side, affects))]
            return row

        def enemy(affects: str) -> Ints:
            row: Ints = aids[AIDS.index((enemy_of(side), affects))]
            return row

        return Help(
            self._net_help(own("battle"), enemy("enemy_battle"), 1)[0],
            self._net_help(own("morale"), enemy("enemy_morale"), 0)[0],
            own("tokens_back"),
            enemy("tokens_taken"),
        )

    def battle_throws(self, side: Side) -> Throws:
        """A roll that is already made has one throw, its total, and takes no modifier."""
        own = self._sides[side]
        if made := own.battle_roll:
            return [(made.total, made.critical, 1)]
        commander = own.force.commander
        return throws(combat.trait_dice(self.rules, commander, commander.battle))

    def battle_modifier(self, side: Side, lead: int, help_: int) -> int:
        if self._sides[side].battle_roll:
            return 0
        return self._own_modifier(side, lead) + help_

    def after_losses(self, tokens: Ints | int, had: Ints, taken: Ints, back: Ints) -> Ints:
        """Two rows: the tokens left, and how many were lost in this round."""
        return self._after_losses(tokens, np.minimum(had - tokens, back), taken)

    def morale_rolls(self, side: Side, had: Ints, left: Ints, lost_now: Ints) -> Ints:
        """A number that stands for the rolls that are due, for `morale`."""
        numbers: Ints = self._morale_rolls[side](had, left, lost_now)[0]
        return numbers

    def _morale(self, side: Side, rolls: int, help_: int) -> dict[Morale, float]:
        rules, own = self.rules, self._sides[side]
        if failed := own.failed_morale:
            return {self._failure(failed.total, failed.critical): 1}
        commander = own.force.commander
        found: dict[Morale, float] = defaultdict(float)
        holds = 1.0
        for tokens_lost in self._rolls.things[rolls]:
            modifier = total_of(combat.morale_modifiers(rules, own, tokens_lost)) + help_
            fails = 0.0
            for best, critical, chance in throws(
                combat.trait_dice(rules, commander, commander.spirit)
            ):
                if successes(rules, best + modifier, critical):
                    break
                found[self._failure(best + modifier, critical)] += holds * chance
                fails += chance
            holds *= max(1 - fails, 0)
        return found | {Morale(HOLDS): holds}

    def _fates(self, attacker: Morale, defender: Morale, tokens: tuple[int, int]) -> list[Fate]:
        """Where both have held, the battle goes on."""
        if not all(tokens):
            return ["held" if left else "destroyed" for left in tokens]
        failures = [
            combat.FailedMorale(it.result == FAILS_CRITICALLY, -it.short_by, left)
            if it.result
            else None
            for it, left in zip((attacker, defender), tokens, strict=True)
        ]
        broken = combat.who_breaks(self.rules, *failures)
        return [
            combat.fate_of_broken(self._sides[side].conditions, failure.critical)
            if failure and side in broken
            else "held"
            for side, failure in zip(SIDES, failures, strict=True)
        ]

    def _task_due(self, actor: Actor) -> Task:
        turns = tuple(
            turn
            for turn in self._state.turns
            if turn.step == "heroes" and (turn.side, turn.hero) == (actor.side, actor.place)
        )
        against = (plan.manoeuvre for plan in self._state.side(enemy_of(actor.side)).plans)
        countered = manoeuvre.countered_by(self.rules, against)
        return Task(turns, any(it.plan and it.plan.manoeuvre in countered for it in turns))

    def _earned(self, side: Side, affects: str) -> int:
        if self.losses_taken and affects.startswith("tokens"):
            return 0
        return self._state.side(side).earned(affects)

    def _own_modifier_of(self, side: Side, lead: int) -> int:
        own = replace(self._sides[side], tokens=max(lead, 0))
        enemy = replace(self._sides[enemy_of(side)], tokens=max(-lead, 0))
        return total_of(combat.battle_modifiers(self.rules, own, enemy))

    def _net_help_of(self, gained: int, suffered: int, battle: int) -> list[int]:
        return [combat.net_help(self.rules, gained, suffered, bool(battle))]

    def _after_losses_of(self, tokens: int, back: int, taken: int) -> tuple[int, int]:
        after = combat.after_losses(tokens, back, taken, back)
        return after.tokens, after.lost_now

    def _rolls_due(self, side: Side, had: int, left: int, lost_now: int) -> list[int]:
        if self.losses_taken:
            rolls = [it.tokens_lost for it in self._state.turns if it.side == side]
        else:
            rolls = combat.morale_rolls(self.rules, had - left - lost_now, lost_now, had)
        return [self._rolls.number(tuple(rolls))]

    def _failure(self, total: int, critical: bool) -> Morale:
        if critical:
            return Morale(FAILS_CRITICALLY)
        return Morale(FAILS, self.rules.dice.target - total)
