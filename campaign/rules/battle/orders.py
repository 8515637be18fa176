"""What the GM's word does to a battle."""

from fractions import Fraction

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import replace
from campaign.base.language import fold
from campaign.rules.battle import events, heroes, leading, manoeuvres, moves, phases, rolling
from campaign.rules.battle.state import Outcome, State, opening_power, power_in_battle
from campaign.rules.forces import (
    SIDES,
    Condition,
    Fighter,
    Side,
    enemy_of,
    is_incapacitated,
    stand_in,
    total_power,
)
from campaign.rules.power import round_half_up, tokens_worth


def obey(state: State, order: moves.Order) -> Outcome:
    match order:
        case moves.Delegate():
            return _lined_up_again(replace(state, delegated=order.side)), []
        case moves.Lead():
            return _lead(state, order)
        case moves.TakeBonus():
            return heroes.take_bonus(state, order.who)
        case moves.TellStory():
            return state, [events.StoryTold(round=state.round, text=order.text)]
        case moves.WaiveMission():
            return replace(state, counts_mission=False), [events.MissionWaived(round=state.round)]
        case moves.OverruleMorale():
            return _overrule_morale(state, order.side)
        case moves.OverruleLosses():
            return _overrule_losses(state, order)
        case moves.OrderHero() if not order.resting and _has_yet_to_roll(state, order):
            if state.rules.leading.enabled:
                state = _lead_late(state, moves.Lead(order.side, order.hero))
            return _with_skill(state, order)
        case _:
            check_between_rounds(state)
            state, happened = _reshape(state, order)
            return _lined_up_again(state), happened


def _lined_up_again(state: State) -> State:
    return phases.schedule_round(state) if state.between_rounds else state


def _reshape(state: State, order: moves.BetweenRounds) -> Outcome:
    match order:
        case moves.Retreat():
            return phases.end(state, "retreat", {order.side: "retreated"})
        case moves.Disengage():
            return phases.end(state, order.reason, dict.fromkeys(SIDES, "disengaged"))
        case moves.ChangeTokens():
            return _change_tokens(state, order)
        case moves.ChangeCondition():
            return _change_condition(state, order)
        case moves.SendHero():
            return send_hero(state, order)
        case moves.OrderHero():
            return _order_hero(state, order)
        case moves.Reinforce():
            return reinforce(state, order)
        case moves.Withdraw():
            return withdraw(state, order)
        case moves.ChangeCommander():
            return change_commander(state, order)
        case moves.ChooseForAll():
            return replace(state, tool_leads_all=True), []


def check_between_rounds(state: State) -> None:
    if state.ending:
        raise Refusal(_("The fighting is over. To change it, take back the roll that ended it."))
    if not state.between_rounds:
        raise Refusal(
            _(
                "That is done between rounds, and round {round} is under way. "
                "Play it out, or take its rolls back.",
                round=state.round,
            )
        )


def displaces(new: Condition, old: Condition) -> bool:
    """Whether the two cannot stand together on one side."""
    same_name = new.custom == old.custom and fold(new.name) == fold(old.name)
    same_roll = bool(new.morale) == bool(old.morale)
    return (same_name and same_roll) or (new.group is not None and new.group == old.group)


def _change_condition(state: State, order: moves.ChangeCondition) -> Outcome:
    own, condition = state.side(order.side), order.condition
    if condition.power and order.change != "lifted":
        raise Refusal(
            _(
                "Walls count in the opening tokens, so they are given only when a battle is set "
                "up, with -d. To help a side now: campaign battle tokens"
            )
        )
    if order.change == "next-round":
        state = state.with_side(order.side, round_conditions=(*own.round_conditions, condition))
    else:
        kept = tuple(it for it in own.force.conditions if not displaces(condition, it))
        added = (condition,) if order.change == "set" else ()
        state = state.with_force(order.side, conditions=kept + added)
    event = events.ConditionChanged(
        round=state.round, side=order.side, condition=condition, change=order.change
    )
    return state, [event]


def _order_hero(state: State, order: moves.OrderHero) -> Outcome:
    check_standing(state, state.side(order.side).fighter(order.hero))
    return _with_skill(leading.ordered(state, moves.Lead(order.side, order.hero)), order)


def _has_yet_to_roll(state: State, order: moves.OrderHero) -> bool:
    """In a round that is under way. Until then, a hero may still change skills."""
    who, step = moves.Roller(order.side, order.hero), state.step
    if state.between_rounds or not step or step.name != "heroes" or who in step.last_answers:
        return False
    return any(moves.Roller(it.side, it.hero) == who for it in state.turns)


def _with_skill(state: State, order: moves.OrderHero) -> Outcome:
    skill = order.skill or state.side(order.side).fighter(order.hero).fights_with
    state = state.with_fighter(order.side, order.hero, resting=order.resting, chosen_skill=skill)
    event = events.HeroOrdered(
        **rolling.about(state, moves.Roller(order.side, order.hero)),
        resting=order.resting,
        skill=skill,
    )
    return state, [event]


def _lead(state: State, order: moves.Lead) -> Outcome:
    if not state.rules.leading.enabled:
        raise Refusal(
            _("This battle's rules have no manoeuvres. Set up a battle with: --rules epic")
        )
    own = state.side(order.side)
    check_standing(state, own.fighter(order.hero))
    if order.hero not in leading.leaders(state, order.side):
        check_between_rounds(state)
    event = events.ManoeuvreOrdered(
        **rolling.about(state, moves.Roller(order.side, order.hero)),
        manoeuvre=order.manoeuvre,
        unit=None if order.troop is None else own.force.troops[order.troop].name,
    )
    if state.between_rounds:
        state = phases.schedule_round(leading.ordered(state, order))
    else:
        state = _lead_late(state, order)
    return _rolled_first(state, order), [event]


def _rolled_first(state: State, order: moves.Lead) -> State:
    """Of a commander's two manoeuvres, the dice that come next are for the one just ordered."""
    turns, troops = list(state.turns), state.side(order.side).force.troops
    who = moves.Roller(order.side, order.hero)
    own = [(at, it.plan) for at, it in enumerate(turns) if it.who == who and it.plan]
    if len(own) == 2 and order.troop is not None and own[1][1].troop == troops[order.troop]:
        turns.insert(own[0][0], turns.pop(own[1][0]))
    return replace(state, turns=tuple(turns))


def _lead_late(state: State, order: moves.Lead) -> State:
    """While others roll, a leader can still choose, but counters only the rolls still to come.

    A plan that has already hindered an enemy's roll cannot be dropped.
    """
    step, who = state.step, moves.Roller(order.side, order.hero)
    assert step
    state = leading.ordered(state, order)
    for made in (it.turn for it in step.answers if _was_countered(it.events[0])):
        if not manoeuvres.hindrances_of(state, made).countered:
            raise Refusal(
                _(
                    "That would change the roll that {who} has already made. Choose another "
                    "manoeuvre, or take that roll back first.",
                    who=state.fighter(made).name or _("Stand-in commander"),
                )
            )
    own = [turn for turn in phases.heroes_turns(state) if turn.who == who]
    own = [turn for turn in own if not (turn.plan and leading.is_rolled(state, turn.plan))]
    others = [turn for turn in state.turns if turn.who != who or turn.step != "heroes"]
    return replace(state, turns=(*own, *others))


def _was_countered(event: events.Event) -> bool:
    return isinstance(event, events.ManoeuvreRolled) and event.countered


def _change_tokens(state: State, order: moves.ChangeTokens) -> Outcome:
    change = max(order.change, -state.side(order.side).tokens)
    if change < 0:
        state = phases.remove_tokens(state, order.side, -change)
    else:
        state = phases.add_tokens(state, order.side, change)
    event = events.TokensChanged(
        round=state.round,
        side=order.side,
        change=change,
        tokens=state.side(order.side).tokens,
        reason=order.reason,
    )
    state, ending = phases.end_if_destroyed(state)
    return state, [event, *ending]


def _overrule_morale(state: State, side: Side) -> Outcome:
    if not state.side(side).failed_morale:
        raise Refusal(
            _(
                "{side} {side:has|have} no failed morale roll to overrule.",
                side=state.side(side).force.name,
            )
        )
    state = state.with_side(side, failed_morale=None)
    if state.ending:
        state = replace(state, ending=None, turns=())
        for each in SIDES:
            state = state.with_side(each, tokens_recovered=0, overruled_losses=())
    state, consequences = phases.settle_morale(state)
    return state, [events.MoraleOverruled(round=state.round, side=side), *consequences]


def _overrule_losses(state: State, order: moves.OverruleLosses) -> Outcome:
    if not state.ending:
        raise Refusal(_("Losses are settled once the fighting is over. Play the battle out first."))
    own = state.side(order.side)
    troop = None if order.troop is None else own.force.troops[order.troop]
    places = range(len(own.force.troops)) if order.troop is None else [order.troop]
    overruled = own.overruled_losses + tuple((place, order.lost) for place in places)
    event = events.LossesOverruled(
        round=state.round,
        side=order.side,
        army=troop.army if troop else None,
        unit=troop.name if troop else None,
        lost=order.lost,
    )
    return state.with_side(order.side, overruled_losses=overruled), [event]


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
    strongest = max(opening_power(state.opening.force(side)) for side in SIDES)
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
    part, whole = (Fraction(power_in_battle(state, side, it)) for it in (troops, force.troops))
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
