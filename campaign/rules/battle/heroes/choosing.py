"""Who leads which unit in the coming round: the choices, the tool's own, and the players'."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.rules.battle import combat
from campaign.rules.battle.heroes import manoeuvre
from campaign.rules.battle.moves import Lead, Roller
from campaign.rules.battle.state import State
from campaign.rules.battle.turns import Plan
from campaign.rules.dice import TraitDice, chance_to_reach, total_of
from campaign.rules.forces import Force, Side, Troop, enemy_of, is_incapacitated
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.rules.traits import Trait

# What the tool's choice counts, in points of the Battle roll.
_MORALE_WORTH = 0.5
_COUNTER_WORTH = 0.5


@dataclass(frozen=True, kw_only=True)
class Choice:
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


def choices(state: State, side: Side, hero: int | None) -> tuple[Choice, ...]:
    """All that one leader may be told to do, in the order that the tool likes them."""
    rules, own = state.rules, state.side(side)
    taken = {it.troop for it in _fixed_plans(state, side) if it.hero != hero}
    against = [it.manoeuvre for it in state.side(enemy_of(side)).plans]
    found = []
    for troop, name in _ranked(rules, own.force, taken | manoeuvre.resting(state, side), against):
        if manoeuvre.may_lead(own.force, hero, troop):
            countered = name in manoeuvre.countered_by(rules, against)
            dice, modifiers = manoeuvre.roll_of(rules, own.fighter(hero), troop, countered)
            success, with_raise = _chances(rules, dice, total_of(modifiers))
            choice = Choice(
                troop=own.force.troops.index(troop),
                manoeuvre=name,
                die=rules.unit_die(troop.quality),
                modifier=total_of(modifiers),
                countered=countered,
                counters=rules.manoeuvres[name].counters in against,
                success=success,
                with_raise=with_raise,
            )
            found.append(choice)
    return tuple(found)


def choose(
    rules: Rules,
    force: Force,
    resting: Collection[Troop],
    against: Sequence[str],
    given: Sequence[Plan] = (),
    not_leading: Collection[int | None] = (),
) -> tuple[Plan, ...]:
    """The plans already `given`, and the tool's for everyone else who can lead a unit.

    It looks at neither tokens nor wounds, so the odds can work it out once for many battles.
    """
    plans = list(given)
    fighting = (at for at, hero in enumerate(force.heroes) if combat.is_fighting(rules, hero))
    busy = {*not_leading, *(plan.hero for plan in given)}
    options = _ranked(rules, force, {*resting, *(plan.troop for plan in given)}, against)
    for hero in (it for it in (None, *fighting) if it not in busy):
        if best := next((it for it in options if manoeuvre.may_lead(force, hero, it[0])), None):
            troop, name = best
            plans.append(Plan(hero, name, troop, by_tool=True))
            options = [it for it in options if it[0] is not troop]
    return tuple(sorted(plans, key=lambda plan: -1 if plan.hero is None else plan.hero))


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
        plans = choose(state.rules, own.force, manoeuvre.resting(state, side), against, given, idle)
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
    if not manoeuvre.may_lead(own.force, plan.hero, troop):
        yield _(
            "{who} can lead only the units of {army}. The commander can lead any.",
            who=own.fighter(plan.hero).name,
            army=own.fighter(plan.hero).army,
        )
    if troop not in manoeuvre.large_enough(rules, own.force):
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
    if troop in manoeuvre.resting(state, side):
        yield _(
            "{unit} {unit:is|are} resting after a manoeuvre. Choose another unit.", unit=troop.name
        )
    if not manoeuvre.suits(rules, troop, plan.manoeuvre):
        able = [name for name in rules.manoeuvres if manoeuvre.suits(rules, troop, name)]
        yield _(
            "{manoeuvre} is no manoeuvre for {unit}. Choose from {names}.",
            manoeuvre=term_name(rules.manoeuvres, plan.manoeuvre),
            unit=troop.name,
            names=alternatives(term_name(rules.manoeuvres, name) for name in able) or "—",
        )


def _ranked(
    rules: Rules, force: Force, unavailable: Collection[Troop], against: Sequence[str]
) -> list[tuple[Troop, str]]:
    """Every free unit with every manoeuvre that suits it, the best first."""
    options = [
        (troop, name)
        for troop in manoeuvre.large_enough(rules, force)
        if troop not in unavailable
        for name in rules.manoeuvres
        if manoeuvre.suits(rules, troop, name)
    ]
    return sorted(options, key=lambda it: -_worth(rules, it[0].quality, it[1], against))


def _worth(rules: Rules, quality: str, name: str, against: Sequence[str]) -> float:
    """The manoeuvre's average effect, led by a Wild Card who is unhurt."""
    rule, die = rules.manoeuvres[name], rules.unit_die(quality)
    penalty = rules.leading.countered_penalty * (name in manoeuvre.countered_by(rules, against))
    dice = TraitDice(die.sides, rules.dice.wild_die)
    success, with_raise = _chances(rules, dice, die.bonus - penalty)
    average = (success - with_raise) * rule.success + with_raise * rule.with_raise
    average *= -1 if rule.affects.startswith("enemy") else 1
    average *= _MORALE_WORTH if rule.affects.endswith("morale") else 1
    return average + _COUNTER_WORTH * (rule.counters in against)


def _chances(rules: Rules, dice: TraitDice, modifier: int) -> tuple[float, float]:
    """Of at least a success, and of at least a raise."""
    needed = rules.dice.target - modifier
    return chance_to_reach(dice, needed), chance_to_reach(dice, needed + rules.dice.raise_step)
