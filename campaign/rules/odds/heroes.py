"""A hero's turn as chances. Each kind of roll has a method here, as it has a rule in play."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple, get_args

import numpy as np

from campaign.rules.battle import combat
from campaign.rules.battle.heroes import manoeuvre, support
from campaign.rules.battle.turns import Turn
from campaign.rules.dice import total_of
from campaign.rules.forces import SIDES, Fighter, Side, falls_at
from campaign.rules.odds.rolls import damage_chances, plain_chances, success_chances
from campaign.rules.odds.solver.tables import Chances
from campaign.rules.ruleset import Affected, Rules

AIDS = tuple(product(SIDES, (*get_args(Affected), "tokens_back", "tokens_taken")))
"""All that heroes can earn in a round, and for which side. Totals are kept in this order."""


class Task(NamedTuple):
    """The rolls that one person has to make in the heroes' step."""

    turns: tuple[Turn, ...] = ()
    countered: bool = False


class Outcome(NamedTuple):
    level: int
    aid: int = 0
    """A place in AIDS."""
    amount: int = 0


class _Result(NamedTuple):
    """One way that one roll can go."""

    chance: float
    wounds: int = 0
    fatigue: int = 0
    affects: str = "battle"
    amount: int = 0
    then: tuple[Turn, ...] = ()


class Actor:
    """A hero, or a commander who may lead a unit. His `levels` are the states that he can reach."""

    def __init__(self, rules: Rules, side: Side, place: int | None, fighter: Fighter) -> None:
        self.side, self.place, self._rules = side, place, rules
        self.takes_risks = place is not None and combat.is_fighting(rules, fighter)
        worst, weariest = fighter.wounds, fighter.fatigue
        if self.takes_risks:
            worst = falls_at(rules, fighter.wild_card)
        if self.takes_risks and rules.support.enabled:
            weariest = support.fatigue_after(rules, fighter, rules.support.most_fatigue)
        states = product(range(fighter.wounds, worst + 1), range(fighter.fatigue, weariest + 1))
        self._level_of = {state: level for level, state in enumerate(states)}
        self.levels = [replace(fighter, wounds=w, fatigue=f) for w, f in self._level_of]
        self.in_person = Task((Turn("hero", side, place),) if self.takes_risks else ())
        self.outcomes = cache(self._outcomes)
        self.moves = cache(self._moves)

    def _outcomes(self, task: Task, level: int, lead: int) -> dict[Outcome, float]:
        """`lead` is his side's tokens less the enemy's."""
        fighter = self.levels[level]
        if not task.turns or (task == self.in_person and self.is_down(level)):
            return {Outcome(level): 1}
        found: dict[Outcome, float] = defaultdict(float)
        for it in self._results(task, fighter, lead):
            wounds = combat.wounds_after(self._rules, fighter, it.wounds)
            fatigue = support.fatigue_after(self._rules, fighter, it.fatigue)
            rest = self.outcomes(Task(it.then + task.turns[1:]), self._level_of[wounds, fatigue], 0)
            aid = AIDS.index((self.side, it.affects))
            for later, chance in rest.items():
                # Only one roll of a turn earns anything.
                outcome = Outcome(later.level, aid, it.amount) if it.amount else later
                found[outcome] += it.chance * chance
        return found

    def _moves(self, task: Task, lead: int) -> dict[tuple[int, int], Chances]:
        """By the aid and its amount, `[level, level after]`."""
        size = len(self.levels)
        moves: dict[tuple[int, int], Chances] = defaultdict(lambda: np.zeros((size, size)))
        for level in range(size):
            for (after, aid, amount), chance in self.outcomes(task, level, lead).items():
                moves[aid, amount][level, after] += chance
        return moves

    def is_down(self, level: int) -> bool:
        return self.takes_risks and not combat.is_fighting(self._rules, self.levels[level])

    def _results(self, task: Task, fighter: Fighter, lead: int) -> Iterator[_Result]:
        turn = task.turns[0]
        match turn.roll:
            case "manoeuvre":
                return self._manoeuvre(fighter, turn, task.countered)
            case "damage":
                return self._damage(fighter, turn)
            case "effect":
                return self._effect()
            case "wounds":
                return self._wounds()
        return self._support(fighter) if self._rules.support.enabled else self._fray(fighter, lead)

    def _fray(self, hero: Fighter, lead: int) -> Iterator[_Result]:
        rules = self._rules
        dice = combat.trait_dice(rules, hero, hero.fights_with.trait)
        modifier = total_of(combat.hero_modifiers(rules, hero, max(lead, 0), max(-lead, 0)))
        for (successes, _critical), chance in success_chances(rules, dice, modifier, 3).items():
            row = combat.hero_result(rules, successes)
            damage = Turn("damage", self.side, self.place, damage_dice=row.damage)
            yield _Result(chance, amount=row.bonus, then=(damage,) if row.damage else ())

    def _damage(self, hero: Fighter, turn: Turn) -> Iterator[_Result]:
        rules, by_wounds = self._rules, defaultdict[int, float](float)
        for damage, chance in enumerate(damage_chances(turn.damage_dice, rules.heroes.damage_die)):
            by_wounds[
                min(combat.wounds_dealt(rules, damage, hero.toughness), len(self.levels))
            ] += chance
        return (_Result(chance, wounds=wounds) for wounds, chance in by_wounds.items())

    def _support(self, hero: Fighter) -> Iterator[_Result]:
        rules, trait = self._rules, hero.fights_with.trait
        dice = combat.trait_dice(rules, hero, trait)
        modifier = total_of(combat.own_modifiers(rules, hero, trait))
        for how, chance in success_chances(rules, dice, modifier, 2).items():
            row = support.result(rules, *how)
            effect = (Turn("effect", self.side, self.place),) * row.effect
            wounds = (Turn("wounds", self.side, self.place),) * bool(row.wound_die)
            sure_wounds = 0 if row.wound_die else row.wounds
            yield _Result(chance, sure_wounds, row.fatigue, amount=row.bonus, then=effect + wounds)

    def _effect(self) -> Iterator[_Result]:
        rules = self._rules
        for total, chance in plain_chances(rules.support.effect_dice, rules.support.effect_die):
            effect = rules.effects[rules.effect_for(total)]
            yield _Result(chance, affects=effect.affects, amount=effect.amount)

    def _wounds(self) -> Iterator[_Result]:
        table = self._rules.support
        for die, chance in plain_chances(1, table.critical_die):
            yield _Result(chance, wounds=die + table.critical_wounds)

    def _manoeuvre(self, leader: Fighter, turn: Turn, countered: bool) -> Iterator[_Result]:
        assert turn.plan
        rules, rule = self._rules, self._rules.manoeuvres[turn.plan.manoeuvre]
        dice, modifiers = manoeuvre.roll_of(rules, leader, turn.plan.troop, countered)
        chances = success_chances(rules, dice, total_of(modifiers), 2)
        for (successes, _critical), chance in chances.items():
            yield _Result(chance, affects=rule.affects, amount=manoeuvre.amount(rule, successes))
