"""The tool's rule for what each leader does in a round.

It reads no exact wounds and no exact tokens, so the odds can work it out once for many battles.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from campaign.base.immutable import replace
from campaign.rules.battle import combat, heroes, manoeuvres
from campaign.rules.battle.state import Plan
from campaign.rules.dice import TraitDice, chance_to_reach, damage_at_least, total_of
from campaign.rules.forces import Fighter, Force, Troop, falls_at
from campaign.rules.ruleset import Rules

# In points of the Battle roll.
_COUNTER_WORTH = 0.5
_MORALE_WORTH = 0.5
_SHAKEN_MORALE_WORTH = 2.0
_UNUSED_WORTH = 0.25
_WOUND_COST = 0.5


class Situation(NamedTuple):
    """All that the choice depends on, beside the side's own troops."""

    against: Sequence[str]
    """The enemy's manoeuvres."""
    resting: Collection[Troop] = ()
    shaken: bool = False
    enemy_shaken: bool = False
    badly_hurt: Collection[int] = ()
    """The places of heroes."""


def is_shaken(rules: Rules, tokens_lost: int, tokens_had: int) -> bool:
    """Whether a side would roll morale for one more lost token."""
    return bool(combat.morale_rolls(rules, tokens_lost, 1, tokens_had))


def is_badly_hurt(rules: Rules, hero: Fighter) -> bool:
    """Half-way to falling. The tool has such a hero lead a unit, if there is one."""
    return rules.leading.tool_weighs_fighting and 2 * hero.wounds >= falls_at(rules, hero.wild_card)


def choose_plans(
    rules: Rules,
    force: Force,
    situation: Situation,
    leaders: Sequence[int | None],
    given: Sequence[Plan] = (),
) -> tuple[Plan, ...]:
    """The plans already `given`, and then the tool's for these leaders, who choose in turn."""
    weighing = ManoeuvreWorth(rules, force, situation, given)
    for hero in leaders:
        best = max(weighing.options(hero), key=weighing.worth, default=None)
        may_fight = rules.leading.tool_weighs_fighting and hero not in situation.badly_hurt
        if hero is not None and may_fight:
            points, wounds = fighting_in_person(rules, force.heroes[hero])
            worth = weighing.worth_of("battle", points) - _WOUND_COST * wounds
            if not best or worth > weighing.worth(best):
                weighing.planned["battle"] += points
                continue
        if best:
            weighing.add(replace(best, by_tool=True))
    return tuple(weighing.plans)


def chances(rules: Rules, dice: TraitDice, modifier: int, most: int = 2) -> list[float]:
    """Of at least one success, at least two, and so on."""
    needed, step = rules.dice.target - modifier, rules.dice.raise_step
    return [chance_to_reach(dice, needed + raises * step) for raises in range(most)]


def fighting_in_person(rules: Rules, hero: Fighter) -> tuple[float, float]:
    """The points and the wounds that it gives on average, unhurt and with the tokens even."""
    hero, trait = replace(hero, wounds=0, fatigue=0), hero.fights_with.trait
    dice = combat.trait_dice(rules, hero, trait)
    if rules.support.enabled:
        success, with_raise = chances(rules, dice, trait.bonus)
        points = (success - with_raise) * heroes.result(rules, 1, critical=False).bonus
        points += with_raise * rules.support.raise_bonus
        return points, (1 - success) * rules.support.failure_wounds
    at_least = [1, *chances(rules, dice, total_of(combat.hero_modifiers(rules, hero, 0, 0)), 3), 0]
    rows = [(at_least[it] - at_least[it + 1], combat.hero_result(rules, it)) for it in range(4)]
    wounding = [
        hero.toughness + wounds * rules.character.wound_step
        for wounds in range(1, falls_at(rules, hero.wild_card) + 1)
    ]
    return sum(chance * row.bonus for chance, row in rows), sum(
        chance * damage_at_least(row.damage, rules.heroes.damage_die, total)
        for chance, row in rows
        for total in wounding
    )


class ManoeuvreWorth:
    """What one more manoeuvre is worth to a side, beside those that it has planned."""

    def __init__(
        self, rules: Rules, force: Force, situation: Situation, plans: Sequence[Plan]
    ) -> None:
        self._rules, self._force, self._against = rules, force, situation.against
        self._weights = {
            "morale": _SHAKEN_MORALE_WORTH if situation.shaken else _MORALE_WORTH,
            "enemy_morale": _SHAKEN_MORALE_WORTH if situation.enemy_shaken else _MORALE_WORTH,
        }
        self._die = cache(rules.unit_die)
        self._small = manoeuvres.small_units(rules, force)
        able = manoeuvres.large_enough(rules, force)
        self._free = [troop for troop in able if troop not in situation.resting]
        self.plans: list[Plan] = []
        self.planned: dict[str, float] = defaultdict(float)
        """The points expected so far, by the roll that they change."""
        for plan in plans:
            self.add(plan)

    def add(self, plan: Plan) -> None:
        self.planned[self._rules.manoeuvres[plan.manoeuvre].affects] += self._average(plan)
        self.plans.append(plan)
        self._free = [troop for troop in self._free if troop != plan.troop]

    def options(self, hero: int | None) -> list[Plan]:
        """Every free unit that this leader may lead, with every manoeuvre that suits it."""
        return [
            Plan(hero, name, troop)
            for troop in self._free
            if manoeuvres.may_lead(self._force, hero, troop)
            for name in manoeuvres.suited_to(self._rules, troop)
        ]

    def hindrances(self, plan: Plan) -> manoeuvres.Hindrances:
        return manoeuvres.hindrances(self._rules, plan, self.plans, self._against, self._small)

    def worth(self, plan: Plan) -> float:
        rule = self._rules.manoeuvres[plan.manoeuvre]
        counters = rule.counters in self._against
        return self.worth_of(rule.affects, self._average(plan)) + _COUNTER_WORTH * counters

    def worth_of(self, affects: str, points: float) -> float:
        most, used = self._rules.battle.most_help, points
        if most is not None:
            used = min(points, max(most - self.planned[affects], 0))
        unused = points - used if self._rules.leading.saved_per_point else 0
        return used * self._weights.get(affects, 1) + unused * _UNUSED_WORTH

    def _average(self, plan: Plan) -> float:
        """Led by a Wild Card who is unhurt."""
        rules, die = self._rules, self._die(plan.troop.quality)
        rule = rules.manoeuvres[plan.manoeuvre]
        modifier = die.bonus + total_of(manoeuvres.penalties(rules, self.hindrances(plan)))
        success, with_raise = chances(rules, TraitDice(die.sides, rules.dice.wild_die), modifier)
        sign = combat.points(rule.affects, 1)
        return sign * ((success - with_raise) * rule.success + with_raise * rule.with_raise)
