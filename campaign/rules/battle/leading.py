"""Who leads which unit in the coming round: the choices, and the orders that take them."""

from collections.abc import Iterator, Sequence

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import alternatives
from campaign.rules.battle import manoeuvres, tactics
from campaign.rules.battle.moves import Lead, Roller
from campaign.rules.battle.state import Plan, State
from campaign.rules.dice import total_of
from campaign.rules.forces import Side, Troop, enemy_of, is_incapacitated
from campaign.rules.ruleset import Trait
from campaign.rules.terms import term_name


@immutable(kw_only=True)
class ManoeuvreChoice:
    troop: int
    """A place in the side's list of troops."""
    manoeuvre: str
    die: Trait
    modifier: int
    """All that counts on the roll, the die's own penalty included."""
    hindered: manoeuvres.Hindrances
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
    rolled = [it.turn.who for it in step.answers] if step else []
    return [it for it in fit if rolled.count(Roller(side, it)) < _units_led(state, side, it)]


def undecided(state: State, side: Side) -> list[int | None]:
    """The leaders who have no order yet. A commander is listed for each unit still to be led."""
    own, given = state.side(side), [plan.hero for plan in _fixed_plans(state, side)]
    return [
        hero
        for hero in leaders(state, side)
        if hero not in own.not_leading and (hero is None or not own.fighter(hero).resting)
        for _unit in range(_units_led(state, side, hero) - given.count(hero))
    ]


def choices(state: State, side: Side, hero: int | None) -> tuple[ManoeuvreChoice, ...]:
    """All that one leader may be told to do, in the order that the tool likes them."""
    rules, own = state.rules, state.side(side)
    plans, old = _fixed_plans(state, side), _replaced(state, side, hero)
    others = [it for it in plans if it != old]
    against = [it.manoeuvre for it in state.side(enemy_of(side)).plans]
    weighing = tactics.ManoeuvreWorth(rules, own.force, _situation(state, side, against), others)
    to_come = [it.plan.manoeuvre for it in state.turns if it.plan and it.side != side]
    places = {troop: place for place, troop in enumerate(own.force.troops)}
    found = []
    for plan in sorted(weighing.options(hero), key=lambda it: -weighing.worth(it)):
        hindered = weighing.hindrances(plan)
        if old and old.manoeuvre == plan.manoeuvre:  # It would keep the old plan's place.
            hindered = hindered._replace(repeated=manoeuvres.is_repeated(old, plans))
        dice, modifiers = manoeuvres.dice_for(rules, own.fighter(hero), plan.troop, hindered)
        success, with_raise = tactics.chances(rules, dice, total_of(modifiers))
        choice = ManoeuvreChoice(
            troop=places[plan.troop],
            manoeuvre=plan.manoeuvre,
            die=rules.unit_die(plan.troop.quality),
            modifier=total_of(modifiers),
            hindered=hindered,
            counters=rules.manoeuvres[plan.manoeuvre].counters in to_come,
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
        given = [plan for plan in own.plans if not plan.by_tool]
        # The commander may have lost the right to a second unit since the order was given.
        surplus = [it for it in given if it.hero is None][_units_led(state, side, None) :]
        given = [it for it in given if it not in surplus]
        choosing = undecided(state, side) if tool_leads(state, side) else []
        situation = _situation(state, side, against)
        plans = tactics.choose_plans(state.rules, own.force, situation, choosing, given)
        against = [plan.manoeuvre for plan in plans if plan.by_tool]
        state = state.with_side(side, plans=plans)
    return state


def ordered(state: State, order: Lead) -> State:
    side, own = order.side, state.side(order.side)
    if order.manoeuvre is None or order.troop is None:
        kept = tuple(it for it in own.plans if it.hero != order.hero or is_rolled(state, it))
        return state.with_side(side, plans=kept, not_leading=own.not_leading | {order.hero})
    plan = Plan(order.hero, order.manoeuvre, own.force.troops[order.troop])
    old, plans = _replaced(state, side, order.hero, plan.troop), _fixed_plans(state, side)
    others = [it for it in plans if it != old]
    if reason := next(_objections(state, side, plan, others), None):
        raise Refusal(reason)
    # Whoever gives the same manoeuvre again is still the first to have ordered it.
    place = plans.index(old) if old and old.manoeuvre == plan.manoeuvre else len(others)
    return state.with_side(side, plans=(*others[:place], plan, *others[place:]))


def is_rolled(state: State, plan: Plan) -> bool:
    step = None if state.between_rounds else state.step
    return bool(step and any(it.turn.plan == plan for it in step.answers))


def _units_led(state: State, side: Side, hero: int | None) -> int:
    return manoeuvres.commanders_units(state, side) if hero is None else 1


def _replaced(
    state: State, side: Side, hero: int | None, troop: Troop | None = None
) -> Plan | None:
    """The leader's plan that a new order would take the place of."""
    own = [it for it in _fixed_plans(state, side) if it.hero == hero]
    waiting = [it for it in own if not is_rolled(state, it)]
    if same := [it for it in waiting if it.troop == troop]:
        return same[0]
    return waiting[-1] if waiting and len(own) >= _units_led(state, side, hero) else None


def _fixed_plans(state: State, side: Side) -> list[Plan]:
    """Until the round begins, the tool's own plans give way to an order."""
    return [it for it in state.side(side).plans if not (it.by_tool and state.between_rounds)]


def _objections(state: State, side: Side, plan: Plan, others: Sequence[Plan]) -> Iterator[str]:
    rules, own, troop = state.rules, state.side(side), plan.troop
    if not manoeuvres.may_lead(own.force, plan.hero, troop):
        yield _(
            "{who} can lead only the units of {army}. The commander can lead any.",
            who=own.fighter(plan.hero).name,
            army=own.fighter(plan.hero).army,
        )
    if troop not in manoeuvres.large_enough(rules, own.force):
        yield _(
            "{unit} {unit:is|are} too small to be led: that takes {percent}% of the power of "
            "{army}. Choose a larger unit.",
            unit=troop.name,
            army=troop.army,
            percent=rules.leading.least_power_percent,
        )
    for other in others:
        if other.troop == troop:
            yield _(
                "{who} already leads {unit} this round. Choose another unit.",
                who=own.fighter(other.hero).name or _("Stand-in commander"),
                unit=troop.name,
            )
    if troop in manoeuvres.resting(state, side):
        yield _(
            "{unit} {unit:is|are} resting after a manoeuvre. Choose another unit.", unit=troop.name
        )
    if plan.manoeuvre not in (able := manoeuvres.suited_to(rules, troop)):
        yield _(
            "{manoeuvre} is no manoeuvre for {unit}. Choose from {names}.",
            manoeuvre=term_name(rules.manoeuvres, plan.manoeuvre),
            unit=troop.name,
            names=alternatives(term_name(rules.manoeuvres, name) for name in able) or "—",
        )


def _situation(state: State, side: Side, against: Sequence[str]) -> tactics.Situation:
    rules, own, enemy = state.rules, state.side(side), state.side(enemy_of(side))
    return tactics.Situation(
        against,
        manoeuvres.resting(state, side),
        shaken=tactics.is_shaken(rules, own.tokens_lost, own.tokens_had),
        enemy_shaken=tactics.is_shaken(rules, enemy.tokens_lost, enemy.tokens_had),
        badly_hurt=[
            at for at, it in enumerate(own.force.heroes) if tactics.is_badly_hurt(rules, it)
        ],
    )
