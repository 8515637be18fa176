"""What the GM's word does to a battle."""

from dataclasses import replace

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import events, moves, phases
from campaign.rules.battle.state import Outcome, State
from campaign.rules.forces import SIDES, Condition, Side, is_incapacitated, total_power
from campaign.rules.power import tokens_worth
from campaign.text import fold

MAX_TOKENS = 100


def obey(state: State, order: moves.Order) -> Outcome:
    match order:
        case moves.Delegate():
            return replace(state, delegated=order.side), []
        case moves.TellStory():
            return state, [events.StoryTold(round=state.round, text=order.text)]
        case moves.WaiveMission():
            return replace(state, counts_mission=False), [events.MissionWaived(round=state.round)]
        case moves.OverruleMorale():
            return _overrule_morale(state, order.side)
        case moves.OverruleLosses():
            return _overrule_losses(state, order)
        case _:
            check_between_rounds(state)
            return _reshape(state, order)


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
            return _send_hero(state, order)
        case moves.OrderHero():
            return _order_hero(state, order)
        case moves.Reinforce():
            return _reinforce(state, order)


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


def _send_hero(state: State, order: moves.SendHero) -> Outcome:
    heroes = (*state.side(order.side).force.heroes, order.hero)
    state = phases.schedule_round(state.with_force(order.side, heroes=heroes))
    return state, [events.HeroJoined(round=state.round, side=order.side, hero=order.hero)]


def _order_hero(state: State, order: moves.OrderHero) -> Outcome:
    hero = state.side(order.side).fighter(order.hero)
    if is_incapacitated(state.rules, hero):
        raise Refusal(_("{name} is incapacitated, and out of this battle.", name=hero.name))
    skill = order.skill or hero.fights_with
    state = state.with_fighter(order.side, order.hero, resting=order.resting, chosen_skill=skill)
    event = events.HeroOrdered(
        round=state.round,
        side=order.side,
        who=hero.name,
        army=hero.army,
        resting=order.resting,
        skill=skill,
    )
    return phases.schedule_round(state), [event]


def _change_tokens(state: State, order: moves.ChangeTokens) -> Outcome:
    change = max(order.change, -state.side(order.side).tokens)
    if change < 0:
        state = phases.remove_tokens(state, order.side, -change)
    else:
        state = _add_tokens(state, order.side, change)
    event = events.TokensChanged(
        round=state.round,
        side=order.side,
        change=change,
        tokens=state.side(order.side).tokens,
        reason=order.reason,
    )
    state, ending = phases.end_if_destroyed(state)
    return state, [event, *ending]


def _reinforce(state: State, order: moves.Reinforce) -> Outcome:
    force, power = state.side(order.side).force, total_power(order.troops)
    strongest = max(state.opening.force(side).power for side in SIDES)
    gained = tokens_worth(state.rules, order.beside + power, strongest)
    gained -= tokens_worth(state.rules, order.beside, strongest)
    known = any(army.uid and army.uid == order.army.uid for army in force.armies)
    armies = force.armies if known else (*force.armies, order.army)
    state = state.with_force(order.side, armies=armies, troops=force.troops + order.troops)
    state = _add_tokens(state, order.side, gained)
    happened: list[events.Event] = [
        events.Reinforced(
            round=state.round,
            side=order.side,
            army=order.army,
            troops=order.troops,
            power=power,
            change=gained,
            tokens=state.side(order.side).tokens,
        )
    ]
    for hero in order.heroes:
        state, joined = _send_hero(state, moves.SendHero(order.side, hero))
        happened += joined
    return state, happened


def _add_tokens(state: State, side: Side, count: int) -> State:
    tokens = state.side(side).tokens + count
    if tokens > MAX_TOKENS:
        raise Refusal(
            _(
                "That would make {tokens} tokens, and a side holds at most {limit}. "
                "Add less, or end this battle and start another.",
                tokens=tokens,
                limit=MAX_TOKENS,
            )
        )
    return state.with_side(side, tokens=tokens)


def _overrule_morale(state: State, side: Side) -> Outcome:
    if not state.side(side).failed_morale:
        raise Refusal(
            _("{side} has no failed morale roll to overrule.", side=state.side(side).force.name)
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
