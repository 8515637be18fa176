"""What one side may do in a round, as tables of chances."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from campaign.rules.battle import combat
from campaign.rules.battle.state import SideState, State
from campaign.rules.dice import successes, total_of
from campaign.rules.forces import Fighter, Side, enemy_of, falls_at
from campaign.rules.odds.rolls import damage_chances, success_chances, throws
from campaign.rules.ruleset import Fate

Chances = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class HeroTable:
    """`chances[b, w, v]`: with `w` wounds more than at first, to give `bonuses[b]` and have `v`."""

    bonuses: tuple[int, ...]
    chances: Chances


@dataclass(frozen=True, eq=False)
class Morale:
    """The chance of passing every roll that is due, and of each way of failing one."""

    holds: float
    failures: dict[tuple[bool, int], float]
    """By whether it is critical, and its total."""
    fates: dict[bool, Fate]
    """Of a side that breaks, by whether its failure is critical."""


@dataclass(frozen=True)
class Attack:
    """A side's rolls in one round."""

    side: "SideChances"
    heroes: tuple[HeroTable, ...]
    modifier: int | None
    """To the Battle roll, apart from the heroes; None if that roll is already made."""

    def strikes(self, bonus: int) -> Chances:
        return self.side.strikes(None if self.modifier is None else self.modifier + bonus)


class SideChances:
    """A side in the round under way, or with `afresh` in any later one."""

    def __init__(self, state: State, side: Side, afresh: bool) -> None:
        self._rules = state.rules
        self._own, self._enemy = (
            _cleared(state.side(it)) if afresh else state.side(it) for it in (side, enemy_of(side))
        )
        self._turns = None if afresh else [turn for turn in state.turns if turn.side == side]
        commander = self._own.force.commander
        self._battle_dice = combat.trait_dice(self._rules, commander, commander.battle)
        self._spirit_dice = combat.trait_dice(self._rules, commander, commander.spirit)
        self._fates = {it: combat.fate_of_broken(self._own.conditions, it) for it in (False, True)}
        self.heroes = {
            place: hero
            for place, hero in enumerate(self._own.force.heroes)
            if combat.is_fighting(self._rules, hero)
        }
        self.strikes = cache(self._strikes)
        self.morale_after = cache(self._morale_after)
        self._morale = cache(self._morale_of)
        self._hero_table = cache(self._hero_table_of)
        self._wounds = cache(self._wounds_of)
        self._own_with = cache(lambda tokens: replace(self._own, tokens=tokens))
        self._enemy_with = cache(lambda tokens: replace(self._enemy, tokens=tokens))

    @cached_property
    def wound_levels(self) -> tuple[int, ...]:
        """For each hero, how many counts of wounds are still possible."""
        return tuple(len(levels) for levels in self._by_wounds.values())

    def attack(self, tokens: int, enemy_tokens: int) -> Attack:
        rules = self._rules

        def modifier(hero: Fighter) -> int:
            return total_of(combat.hero_modifiers(rules, hero, tokens, enemy_tokens))

        tables = tuple(
            self._hero_table(place, tuple(map(modifier, levels)))
            for place, levels in self._by_wounds.items()
        )
        if self._turns is not None and all(turn.roll != "battle" for turn in self._turns):
            return Attack(self, tables, None)
        own, enemy = self._own_with(tokens), self._enemy_with(enemy_tokens)
        return Attack(self, tables, total_of(combat.battle_modifiers(rules, own, enemy)))

    def morale_under_way(self) -> Morale:
        """In a round whose losses are already taken."""
        if failed := self._own.failed_morale:
            return Morale(0, {(failed.critical, failed.total): 1}, self._fates)
        return self._morale(tuple(turn.tokens_lost for turn in self._turns or ()))

    @cached_property
    def _by_wounds(self) -> dict[int, list[Fighter]]:
        return {
            place: [
                replace(hero, wounds=wounds)
                for wounds in range(hero.wounds, falls_at(self._rules, hero.wild_card) + 1)
            ]
            for place, hero in self.heroes.items()
        }

    def _strikes(self, modifier: int | None) -> Chances:
        """By the tokens struck. The enemy can lose no more than it has."""
        most = self._enemy.tokens
        chances = np.zeros(most + 1)
        if modifier is None:
            chances[min(self._own.strikes, most)] = 1
            return chances
        for count, chance in success_chances(self._rules, self._battle_dice, modifier).items():
            chances[min(combat.tokens_struck(self._rules, count), most)] += chance
        return chances

    def _morale_after(self, tokens: int, lost_now: int) -> Morale:
        had = self._own.tokens_had
        return self._morale(tuple(combat.morale_rolls(self._rules, had - tokens, lost_now, had)))

    def _morale_of(self, rolls: Sequence[int]) -> Morale:
        holds = 1.0
        failures: dict[tuple[bool, int], float] = defaultdict(float)
        for tokens_lost in rolls:
            modifier = total_of(combat.morale_modifiers(self._rules, self._own, tokens_lost))
            fails = 0.0
            for best, critical, chance in throws(self._spirit_dice):
                if successes(self._rules, best + modifier, critical):
                    break
                failures[critical, best + modifier] += holds * chance
                fails += chance
            holds *= max(1 - fails, 0)
        return Morale(holds, failures, self._fates)

    def _hero_table_of(self, place: int, modifiers: tuple[int, ...]) -> HeroTable:
        levels = self._by_wounds[place]
        by_bonus: dict[int, Chances] = defaultdict(lambda: np.zeros((len(levels), len(levels))))
        for level, (hero, modifier) in enumerate(zip(levels, modifiers, strict=True)):
            for (bonus, dice), chance in self._hero_results(place, hero, modifier).items():
                by_bonus[bonus][level] += chance * self._wounds(place, level, dice)
        return HeroTable(tuple(by_bonus), np.array(list(by_bonus.values())))

    def _hero_results(
        self, place: int, hero: Fighter, modifier: int
    ) -> dict[tuple[int, int], float]:
        """By the bonus still to be earned, and the dice of damage still to be taken."""
        due = None if self._turns is None else [it for it in self._turns if it.hero == place]
        if not combat.is_fighting(self._rules, hero) or due == []:
            return {(0, 0): 1}
        if due and due[0].roll == "damage":
            return {(0, due[0].damage_dice): 1}
        results: dict[tuple[int, int], float] = defaultdict(float)
        dice = combat.trait_dice(self._rules, hero, hero.fights_with.trait)
        for count, chance in success_chances(self._rules, dice, modifier).items():
            result = combat.hero_result(self._rules, count)
            results[result.bonus, result.damage] += chance
        return results

    def _wounds_of(self, place: int, level: int, dice: int) -> Chances:
        rules, levels = self._rules, self._by_wounds[place]
        hero, chances = levels[level], np.zeros(len(levels))
        for damage, chance in enumerate(damage_chances(dice, rules.heroes.damage_die)):
            dealt = combat.wounds_dealt(rules, damage, hero.toughness)
            chances[combat.wounds_after(rules, hero, dealt) - levels[0].wounds] += chance
        return chances


def _cleared(side: SideState) -> SideState:
    return SideState(force=side.force, tokens=side.tokens, tokens_lost=side.tokens_lost)
