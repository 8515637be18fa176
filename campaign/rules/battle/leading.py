"""Who leads which unit in the coming round, and the tool's rule for choosing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import alternatives
from campaign.rules.battle import combat, heroes
from campaign.rules.battle.moves import Lead, Roller
from campaign.rules.battle.state import Plan, State
from campaign.rules.dice import TraitDice, chance_to_reach, total_of
from campaign.rules.forces import Force, Side, Troop, enemy_of, is_incapacitated
from campaign.rules.ruleset import Rules, Trait
from campaign.rules.terms import term_name

# In points of the Battle roll.
_COUNTER_WORTH = 0.5
_MORALE_WORTH = 0.5
_SHAKEN_MORALE_WORTH = 2.0


@immutable(kw_only=True)
class ManoeuvreChoice:
    troop: int
    """A place in the side's list of troops."""
    manoeuvre: str
    die: Trait
    modifier: int
    """All that counts on the roll, the die's own penalty included."""
    countered: bool
    counters: bool
    success: float
    with_raise: float


def leaders(state: State, side: Side) -> list[int | None]:
    """The places of those who can still be told to lead a unit; None is the commander."""
    step = None if state.between_rounds else state.step
    if not state.rules.leading.enabled or state.ending or (step and step.name != "heroes"):
        return []
    heroes = enumerate(state.side(side).force.heroes)
    fit = [None, *(place for place, hero in heroes if not is_incapacitated(state.rules, hero))]
    rolled = step.last_answers if step else {}
    return [hero for hero in fit if Roller(side, hero) not in rolled]


def choices(state: State, side: Side, hero: int | None) -> tuple[ManoeuvreChoice, ...]:
    """All that one leader may be told to do, in the order that the tool likes them."""
    rules, own = state.rules, state.side(side)
    others = [it for it in _fixed_plans(state, side) if it.hero != hero]
    against = [it.manoeuvre for it in state.side(enemy_of(side)).plans]
    weighing = ManoeuvreWorth(rules, against, _shaken(state, side), others)
    busy = {*heroes.resting(state, side), *(it.troop for it in others)}
    free = [it for it in heroes.large_enough(rules, own.force) if it not in busy]
    mine = options(rules, own.force, hero, free)
    to_come = [it.plan.manoeuvre for it in state.turns if it.plan and it.side != side]
    found = []
    for troop, name in sorted(mine, key=lambda it: -weighing.worth(*it)):
        countered = name in weighing.countered
        dice, modifiers = heroes.roll_of(rules, own.fighter(hero), troop, countered)
        success, with_raise = chances(rules, dice, total_of(modifiers))
        choice = ManoeuvreChoice(
            troop=own.force.troops.index(troop),
            manoeuvre=name,
            die=weighing.die(troop.quality),
            modifier=total_of(modifiers),
            countered=countered,
            counters=rules.manoeuvres[name].counters in to_come,
            success=success,
            with_raise=with_raise,
        )
        found.append(choice)
    return tuple(found)


def tool_leads(state: State, side: Side) -> bool:
    force = state.side(side).force
    players = any(it.player for it in (force.commander, *force.heroes))
    return state.tool_leads_all or state.delegated == side or not players


def with_plans(state: State) -> State:
    """Makes the tool's choices afresh. It never answers a person's order, as it announces first."""
    if not state.rules.leading.enabled:
        return state
    against: list[str] = []
    side: Side
    for side in ("defender", "attacker"):
        own = state.side(side)
        given = tuple(plan for plan in own.plans if not plan.by_tool)
        idle = own.not_leading if tool_leads(state, side) else leaders(state, side)
        resting, shaken = heroes.resting(state, side), _shaken(state, side)
        plans = choose(state.rules, own.force, resting, against, given, idle, shaken)
        against = [plan.manoeuvre for plan in plans if plan.by_tool]
        state = state.with_side(side, plans=plans)
    return state


def ordered(state: State, order: Lead) -> State:
    own = state.side(order.side)
    others = tuple(plan for plan in own.plans if plan.hero != order.hero)
    if order.manoeuvre is None or order.troop is None:
        return state.with_side(order.side, plans=others, not_leading=own.not_leading | {order.hero})
    plan = Plan(order.hero, order.manoeuvre, own.force.troops[order.troop])
    if reason := next(_objections(state, order.side, plan), None):
        raise Refusal(reason)
    return state.with_side(order.side, plans=(*others, plan))


def _fixed_plans(state: State, side: Side) -> list[Plan]:
    """Until the round begins, the tool's own plans give way to an order."""
    return [it for it in state.side(side).plans if not (it.by_tool and state.between_rounds)]


def _objections(state: State, side: Side, plan: Plan) -> Iterator[str]:
    rules, own, troop = state.rules, state.side(side), plan.troop
    if not heroes.may_lead(own.force, plan.hero, troop):
        yield _(
            "{who} can lead only the units of {army}. The commander can lead any.",
            who=own.fighter(plan.hero).name,
            army=own.fighter(plan.hero).army,
        )
    if troop not in heroes.large_enough(rules, own.force):
        yield _(
            "{unit} {unit:is|are} too small to be led: that takes {percent}% of the power of "
            "{army}. Choose a larger unit.",
            unit=troop.name,
            army=troop.army,
            percent=rules.leading.least_power_percent,
        )
    for other in _fixed_plans(state, side):
        if other.troop == troop and other.hero != plan.hero:
            yield _(
                "{who} already leads {unit} this round. Choose another unit.",
                who=own.fighter(other.hero).name or _("Stand-in commander"),
                unit=troop.name,
            )
    if troop in heroes.resting(state, side):
        yield _(
            "{unit} {unit:is|are} resting after a manoeuvre. Choose another unit.", unit=troop.name
        )
    if plan.manoeuvre not in (able := heroes.suited_to(rules, troop)):
        yield _(
            "{manoeuvre} is no manoeuvre for {unit}. Choose from {names}.",
            manoeuvre=term_name(rules.manoeuvres, plan.manoeuvre),
            unit=troop.name,
            names=alternatives(term_name(rules.manoeuvres, name) for name in able) or "—",
        )


class Shaken(NamedTuple):
    """Whether the side that chooses, and its enemy, would roll morale for one more lost token."""

    own: bool = False
    enemy: bool = False


def _shaken(state: State, side: Side) -> Shaken:
    both = (state.side(side), state.side(enemy_of(side)))
    return Shaken(*(is_shaken(state.rules, it.tokens_lost, it.tokens_had) for it in both))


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
    weighing = ManoeuvreWorth(rules, against, shaken, given)
    taken = {*resting, *(plan.troop for plan in given)}
    free = [troop for troop in heroes.large_enough(rules, force) if troop not in taken]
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
        if heroes.may_lead(force, hero, troop)
        for name in heroes.suited_to(rules, troop)
    ]


def chances(rules: Rules, dice: TraitDice, modifier: int) -> tuple[float, float]:
    """Of at least a success, and of at least a raise."""
    needed = rules.dice.target - modifier
    return chance_to_reach(dice, needed), chance_to_reach(dice, needed + rules.dice.raise_step)


class ManoeuvreWorth:
    """What one more manoeuvre is worth to a side, beside those that it has planned."""

    def __init__(
        self, rules: Rules, against: Sequence[str], shaken: Shaken, plans: Sequence[Plan]
    ) -> None:
        self._rules, self._against = rules, against
        self.countered = heroes.countered_by(rules, against)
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
