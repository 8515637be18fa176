"""The tool's rule for choosing manoeuvres: each leader in turn takes the best average effect."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from campaign.rules.battle import combat
from campaign.rules.battle.heroes import manoeuvre
from campaign.rules.battle.turns import Plan
from campaign.rules.dice import TraitDice, chance_to_reach
from campaign.rules.forces import Force, Troop
from campaign.rules.ruleset import Rules

# In points of the Battle roll.
_COUNTER_WORTH = 0.5
_MORALE_WORTH = 0.5
_SHAKEN_MORALE_WORTH = 2.0


class Shaken(NamedTuple):
    """Whether the side that chooses, and its enemy, would roll morale for one more lost token."""

    own: bool = False
    enemy: bool = False


_NEITHER = Shaken()


def is_shaken(rules: Rules, tokens_lost: int, tokens_had: int) -> bool:
    return bool(combat.morale_rolls(rules, tokens_lost, 1, tokens_had))


def choose(
    rules: Rules,
    force: Force,
    resting: Collection[Troop],
    against: Sequence[str],
    given: Sequence[Plan] = (),
    not_leading: Collection[int | None] = (),
    shaken: Shaken = _NEITHER,
) -> tuple[Plan, ...]:
    """The plans already `given`, and the tool's for everyone else who can lead a unit.

    It reads no wounds and no exact tokens, so the odds can work it out once for many battles.
    """
    plans = list(given)
    busy = {*not_leading, *(plan.hero for plan in given)}
    fighting = (at for at, hero in enumerate(force.heroes) if combat.is_fighting(rules, hero))
    weighing = Weighing(rules, against, shaken, given)
    taken = {*resting, *(plan.troop for plan in given)}
    free = [troop for troop in manoeuvre.large_enough(rules, force) if troop not in taken]
    for hero in (it for it in (None, *fighting) if it not in busy):
        if own := options(rules, force, hero, free):
            troop, name = max(own, key=lambda it: weighing.worth(*it))
            plans.append(Plan(hero, name, troop, by_tool=True))
            weighing.count(plans[-1])
            free = [it for it in free if it is not troop]
    return tuple(sorted(plans, key=lambda plan: -1 if plan.hero is None else plan.hero))


def options(
    rules: Rules, force: Force, hero: int | None, free: Sequence[Troop]
) -> list[tuple[Troop, str]]:
    """Every free unit that this leader may lead, with every manoeuvre that suits it."""
    return [
        (troop, name)
        for troop in free
        if manoeuvre.may_lead(force, hero, troop)
        for name in manoeuvre.suited_to(rules, troop)
    ]


def chances(rules: Rules, dice: TraitDice, modifier: int) -> tuple[float, float]:
    """Of at least a success, and of at least a raise."""
    needed = rules.dice.target - modifier
    return chance_to_reach(dice, needed), chance_to_reach(dice, needed + rules.dice.raise_step)


class Weighing:
    """What one more manoeuvre is worth to a side, beside those that it has planned."""

    def __init__(
        self, rules: Rules, against: Sequence[str], shaken: Shaken, plans: Sequence[Plan]
    ) -> None:
        self._rules, self._against = rules, against
        self.countered = manoeuvre.countered_by(rules, against)
        self._weights = {
            "morale": _SHAKEN_MORALE_WORTH if shaken.own else _MORALE_WORTH,
            "enemy_morale": _SHAKEN_MORALE_WORTH if shaken.enemy else _MORALE_WORTH,
        }
        self.die = cache(rules.unit_die)
        self._planned: dict[str, float] = defaultdict(float)
        for plan in plans:
            self.count(plan)

    def count(self, plan: Plan) -> None:
        affects = self._rules.manoeuvres[plan.manoeuvre].affects
        self._planned[affects] += self._average(plan.troop, plan.manoeuvre)

    def worth(self, troop: Troop, name: str) -> float:
        rule, most = self._rules.manoeuvres[name], self._rules.battle.most_help
        effect = self._average(troop, name)
        if most is not None:
            effect = min(effect, max(most - self._planned[rule.affects], 0))
        counters = rule.counters in self._against
        return effect * self._weights.get(rule.affects, 1) + _COUNTER_WORTH * counters

    def _average(self, troop: Troop, name: str) -> float:
        """Led by a Wild Card who is unhurt. What hinders the enemy counts as a gain."""
        rules, rule, die = self._rules, self._rules.manoeuvres[name], self.die(troop.quality)
        penalty = rules.leading.countered_penalty * (name in self.countered)
        dice = TraitDice(die.sides, rules.dice.wild_die)
        success, with_raise = chances(rules, dice, die.bonus - penalty)
        average = (success - with_raise) * rule.success + with_raise * rule.with_raise
        return -average if rule.affects.startswith("enemy") else average
