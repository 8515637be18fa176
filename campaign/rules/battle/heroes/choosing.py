"""Who leads which unit in the coming round: the choices open to each, and the plans made."""

from collections.abc import Iterator
from dataclasses import dataclass

from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.rules.battle.heroes import manoeuvre, tactics
from campaign.rules.battle.moves import Lead, Roller
from campaign.rules.battle.state import State
from campaign.rules.battle.turns import Plan
from campaign.rules.dice import total_of
from campaign.rules.forces import Side, enemy_of, is_incapacitated
from campaign.rules.terms import term_name
from campaign.rules.traits import Trait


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
    others = [it for it in _fixed_plans(state, side) if it.hero != hero]
    against = [it.manoeuvre for it in state.side(enemy_of(side)).plans]
    weighing = tactics.Weighing(rules, against, _shaken(state, side), others)
    busy = {*manoeuvre.resting(state, side), *(it.troop for it in others)}
    free = [it for it in manoeuvre.large_enough(rules, own.force) if it not in busy]
    mine = tactics.options(rules, own.force, hero, free)
    to_come = [it.plan.manoeuvre for it in state.turns if it.plan and it.side != side]
    found = []
    for troop, name in sorted(mine, key=lambda it: -weighing.worth(*it)):
        countered = name in weighing.countered
        dice, modifiers = manoeuvre.roll_of(rules, own.fighter(hero), troop, countered)
        success, with_raise = tactics.chances(rules, dice, total_of(modifiers))
        choice = Choice(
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
        resting, shaken = manoeuvre.resting(state, side), _shaken(state, side)
        plans = tactics.choose(state.rules, own.force, resting, against, given, idle, shaken)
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
    if plan.manoeuvre not in (able := manoeuvre.suited_to(rules, troop)):
        yield _(
            "{manoeuvre} is no manoeuvre for {unit}. Choose from {names}.",
            manoeuvre=term_name(rules.manoeuvres, plan.manoeuvre),
            unit=troop.name,
            names=alternatives(term_name(rules.manoeuvres, name) for name in able) or "—",
        )


def _shaken(state: State, side: Side) -> tactics.Shaken:
    both = (state.side(side), state.side(enemy_of(side)))
    return tactics.Shaken(
        *(tactics.is_shaken(state.rules, it.tokens_lost, it.tokens_had) for it in both)
    )
