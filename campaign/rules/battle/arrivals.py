"""Orders that change who is on the field: heroes, armies and commanders who come or go."""

from dataclasses import replace
from fractions import Fraction

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import events, moves, phases, walls
from campaign.rules.battle.state import Outcome, State
from campaign.rules.forces import (
    SIDES,
    Fighter,
    Side,
    enemy_of,
    is_incapacitated,
    stand_in,
    total_power,
)
from campaign.rules.power import round_half_up, tokens_worth


def send_hero(state: State, order: moves.SendHero) -> Outcome:
    """A hero who left the field earlier comes back with the same wounds and Bennies."""
    hero = order.hero
    for side in SIDES:
        away = state.side(side).heroes_away
        if back := next((it for it in away if it.is_same(hero)), None):
            hero = replace(back, chosen_skill=hero.chosen_skill, resting=False)
            state = state.with_side(side, heroes_away=tuple(it for it in away if it is not back))
    state = state.with_force(order.side, heroes=(*state.side(order.side).force.heroes, hero))
    return state, [events.HeroJoined(round=state.round, side=order.side, hero=hero)]


def reinforce(state: State, order: moves.Reinforce) -> Outcome:
    force, power = state.side(order.side).force, total_power(order.troops)
    strongest = max(walls.opening_power(state.opening.force(side)) for side in SIDES)
    gained = tokens_worth(state.rules, order.beside + power, strongest)
    gained -= tokens_worth(state.rules, order.beside, strongest)
    known = any(army.uid and army.uid == order.army.uid for army in force.armies)
    armies = force.armies if known else (*force.armies, order.army)
    left_the_enemy = (it.army for it in state.side(enemy_of(order.side)).withdrawn)
    state = state.with_force(order.side, armies=armies, troops=force.troops + order.troops)
    state = phases.add_tokens(state, order.side, gained)
    happened: list[events.Event] = [
        events.Reinforced(
            round=state.round,
            side=order.side,
            army=order.army,
            troops=order.troops,
            power=power,
            change=gained,
            tokens=state.side(order.side).tokens,
            betrayal=not known and any(map(order.army.is_same, left_the_enemy)),
        )
    ]
    for hero in order.heroes:
        state, joined = send_hero(state, moves.SendHero(order.side, hero))
        happened += joined
    return state, happened


def withdraw(state: State, order: moves.Withdraw) -> Outcome:
    side, own = order.side, state.side(order.side)
    force, army = own.force, own.force.armies[order.army]
    troops = tuple(it for it in force.troops if it.army == army.name)
    if len(troops) == len(force.troops):
        raise Refusal(
            _(
                "{army} {army:has|have} the only troops on that side. To leave the field to the "
                "enemy: campaign battle retreat",
                army=army.name,
            )
        )
    leaving = tuple(it for it in (force.commander, *force.heroes) if it.army == army.name)
    part, whole = (
        Fraction(walls.power_in_battle(state, side, it)) for it in (troops, force.troops)
    )
    given_up = min(round_half_up(own.tokens * part / whole), own.tokens - 1)
    event = events.ArmyWithdrew(
        round=state.round,
        side=side,
        army=army,
        troops=troops,
        heroes=leaving,
        change=-given_up,
        tokens=own.tokens - given_up,
        side_name=force.without(army).name,
    )
    state = state.with_side(
        side,
        tokens=event.tokens,
        withdrawn=(*own.withdrawn, event),
        heroes_away=own.heroes_away + leaving,
        force=force.without(army),
    )
    staying = [hero for hero in force.heroes if hero not in leaving]
    commander = force.commander
    if commander in leaving:
        named = [] if order.successor is None else [force.heroes[order.successor]]
        fit = (it for it in named if it in staying and not is_incapacitated(state.rules, it))
        commander = next(fit, stand_in(state.rules))
    state, changed = _led_by(state, side, commander, [it for it in staying if it is not commander])
    return state, [event, *changed]


def change_commander(state: State, order: moves.ChangeCommander) -> Outcome:
    """The two change places, unless the old commander was only a stand-in."""
    force = state.side(order.side).force
    new = force.heroes[order.hero]
    check_standing(state, new)
    heroes = [force.commander if hero is new else hero for hero in force.heroes]
    return _led_by(state, order.side, new, [hero for hero in heroes if hero.name])


def check_standing(state: State, hero: Fighter) -> None:
    if is_incapacitated(state.rules, hero):
        raise Refusal(_("{name} is incapacitated, and out of this battle.", name=hero.name))


def _led_by(state: State, side: Side, commander: Fighter, heroes: list[Fighter]) -> Outcome:
    """The orders for manoeuvres follow their leaders to their new places, if they still can."""
    own = state.side(side)
    former = own.force.commander
    places: dict[int | None, int | None] = {
        at: heroes.index(hero) for at, hero in enumerate(own.force.heroes) if hero in heroes
    }
    conditions = own.force.conditions
    if commander is former:
        places[None] = None
    elif former.uid:
        conditions = tuple(it for it in conditions if it.owner != former.uid)
    state = state.with_side(
        side,
        force=replace(own.force, commander=commander, heroes=tuple(heroes), conditions=conditions),
        plans=tuple(
            replace(plan, hero=places[plan.hero])
            for plan in own.plans
            if plan.hero in places and plan.troop in own.force.troops
        ),
        not_leading=frozenset(places[hero] for hero in own.not_leading if hero in places),
    )
    event = events.CommanderChanged(
        round=state.round, side=side, commander=commander, former=former.name
    )
    return state, [] if commander is former else [event]
