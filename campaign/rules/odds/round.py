"""One round of a battle as chances, from the functions that play uses.

The round under way may be half played, and may have bonuses of its own. All later ones are alike.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from math import sqrt
from typing import NamedTuple, Protocol, get_args

import numpy as np

from campaign.base.immutable import immutable
from campaign.rules.battle import combat, heroes, manoeuvres
from campaign.rules.battle.clash import SeparateRolls, tokens_by_margin
from campaign.rules.battle.manoeuvres import Hindrances
from campaign.rules.battle.state import State, Turn
from campaign.rules.dice import Score, successes, total_of
from campaign.rules.forces import SIDES, Fighter, Side, enemy_of, falls_at
from campaign.rules.odds.rolls import Throws, damage_chances, plain_chances, success_chances, throws
from campaign.rules.odds.solvers import NEGLIGIBLE, Chances, Ints, Lookup, Numbering
from campaign.rules.ruleset import AFFECTED, Fate, Rules

HOLDS, FAILS, FAILS_CRITICALLY = range(3)

FATES: tuple[Fate, ...] = get_args(Fate)

Tokens = tuple[int, int]
Exits = dict[tuple[Fate, int, int], float]
"""The chance of each fate of a side, with each count of tokens left and of points unused."""

AIDS = tuple(product(SIDES, (*AFFECTED, "tokens_back", "tokens_taken")))
"""All that heroes can earn in a round, and for which side. Totals are kept in this order."""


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


class Task(NamedTuple):
    """The rolls that one person has to make in the heroes' step."""

    turns: tuple[Turn, ...] = ()
    hindered: Hindrances = Hindrances()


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
    """A hero, or a commander who may lead a unit. His `levels` are the states that he can reach.

    A commander who leads two units is two actors, and `unit` tells them apart.
    """

    def __init__(
        self, rules: Rules, side: Side, place: int | None, fighter: Fighter, unit: int = 0
    ) -> None:
        self.side, self.place, self.unit, self._rules = side, place, unit, rules
        self.takes_risks = place is not None and combat.is_fighting(rules, fighter)
        worst, weariest = fighter.wounds, fighter.fatigue
        if self.takes_risks:
            worst = falls_at(rules, fighter.wild_card)
        if self.takes_risks and rules.support.enabled:
            weariest = heroes.fatigue_after(rules, fighter, rules.support.most_fatigue)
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
            fatigue = heroes.fatigue_after(self._rules, fighter, it.fatigue)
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
                return self._manoeuvre(fighter, turn, task.hindered)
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
        for (count, _critical), chance in success_chances(rules, dice, modifier, 3).items():
            row = combat.hero_result(rules, count)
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
            row = heroes.result(rules, *how)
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

    def _manoeuvre(self, leader: Fighter, turn: Turn, hindered: Hindrances) -> Iterator[_Result]:
        assert turn.plan
        rules, rule = self._rules, self._rules.manoeuvres[turn.plan.manoeuvre]
        dice, modifiers = manoeuvres.dice_for(rules, leader, turn.plan.troop, hindered)
        chances = success_chances(rules, dice, total_of(modifiers), 2)
        for (count, _critical), chance in chances.items():
            yield _Result(chance, affects=rule.affects, amount=manoeuvres.amount(rule, count))


def actors_of(state: State) -> list[Actor]:
    rules, found = state.rules, []
    for side in SIDES:
        own = state.side(side)
        for place in (None, *range(len(own.force.heroes))):
            actor = Actor(rules, side, place, own.fighter(place))
            may_lead = place is None or any(plan.hero == place for plan in own.plans)
            if actor.takes_risks or (rules.leading.enabled and may_lead):
                found.append(actor)
        if rules.leading.enabled and manoeuvres.commanders_units(state, side) > 1:
            found.append(Actor(rules, side, None, own.force.commander, unit=1))
    return found


def token_kinds(attacker: Ints, defender: Ints) -> tuple[Ints, Ints]:
    """Counts from 0 to 2 that give the same fates: only who has more matters, and who has none."""
    return (attacker > 0) * (1 + (attacker > defender)), (defender > 0) * (
        1 + (defender > attacker)
    )


class RoundChances:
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
        self._rolls: Numbering[tuple[int, ...]] = Numbering(())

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
        """A number that stands for the rolls that are due, for `morale`. It is 0 if none is."""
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
        if actor.place is None:
            turns = turns[actor.unit : actor.unit + 1]
        if turns and turns[0].plan:
            return Task(turns, manoeuvres.hindrances_of(self._state, turns[0]))
        return Task(turns)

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


@immutable()
class Solution:
    exits: Chances
    """`[side, fate, tokens, unused]`: the chance that a side ends in that way."""
    rounds: float
    """Still to be fought, the one under way among them."""
    levels: list[Chances]
    """For each actor, the chance of ending at each of his levels."""
    margin: float | None
    """The 95% error of a chance; None if exact."""

    def wins(self, side: Side) -> float:
        return float(self.exits[SIDES.index(side), FATES.index("held")].sum())

    def exits_of(self, side: Side) -> Exits:
        own = self.exits[SIDES.index(side)]
        return {
            (FATES[fate], tokens, unused): float(own[fate, tokens, unused])
            for fate, tokens, unused in np.argwhere(own > NEGLIGIBLE).tolist()
        }


def margin_of(battles: int) -> float:
    """Each battle adds between 0 and 1 to a chance, so the variance is at most a quarter."""
    return 1.96 * sqrt(0.25 / battles)


class ClashChances(Protocol):
    def __call__(self, attacker_modifier: int, defender_modifier: int, /) -> Chances: ...


def clash_chances(round_: RoundChances, most: int) -> ClashChances:
    """A loss of more than `most` tokens counts as `most`."""
    if round_.losses_taken:
        return lambda _attacker, _defender: np.ones((1, 1))
    return (_opposed if round_.rules.opposed.enabled else _separate)(round_, most)


def _strike_chances(round_: RoundChances, most: int) -> Callable[[Side, int], Chances]:
    """For separate rolls: from a side and its modifier, the chance to take each count of tokens."""

    @cache
    def strikes(side: Side, modifier: int) -> Chances:
        chances = [0.0] * (most + 1)
        for best, critical, chance in round_.battle_throws(side):
            struck = SeparateRolls().strikes(round_.rules, Score(best + modifier, critical))
            if struck >= most:  # So does every better throw.
                chances[most] = max(1 - sum(chances), 0)
                break
            chances[struck] += chance
        return np.array(chances)

    return strikes


def _separate(round_: RoundChances, most: int) -> ClashChances:
    strikes = _strike_chances(round_, most)
    possible = cache(lambda side, modifier: np.trim_zeros(strikes(side, modifier), "b"))
    return lambda attacker, defender: np.outer(
        possible("defender", defender), possible("attacker", attacker)
    )


def _opposed(round_: RoundChances, most: int) -> ClashChances:
    own, enemy = (np.array(round_.battle_throws(side)) for side in SIDES)
    gaps = np.subtract.outer(own[:, 0], enemy[:, 0]).astype(np.int64).ravel()
    lowest = int(gaps.min())
    by_gap = np.bincount(gaps - lowest, np.outer(own[:, 2], enemy[:, 2]).ravel())

    @cache
    def with_advantage(advantage: int) -> Chances:
        margins = range(lowest + advantage, lowest + advantage + len(by_gap))
        losses = np.minimum([tokens_by_margin(round_.rules, it) for it in margins], most)
        chances = np.zeros(losses.max(axis=0) + 1)
        np.add.at(chances, tuple(losses.T), by_gap)
        return chances

    return lambda attacker, defender: with_advantage(attacker - defender)
