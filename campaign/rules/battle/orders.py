"""What the GM's word does to a battle."""

from dataclasses import replace

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import arrivals, events, moves, phases, rolling
from campaign.rules.battle.heroes import choosing, manoeuvre, support
from campaign.rules.battle.phases import MAX_TOKENS as MAX_TOKENS
from campaign.rules.battle.state import Outcome, State
from campaign.rules.forces import SIDES, Condition, Side
from campaign.text import fold


def obey(state: State, order: moves.Order) -> Outcome:
    match order:
        case moves.Delegate():
            return _lined_up_again(replace(state, delegated=order.side)), []
        case moves.Lead():
            return _lead(state, order)
        case moves.TakeBonus():
            return support.take_bonus(state, order.who)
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
            return arrivals.send_hero(state, order)
        case moves.OrderHero():
            return _order_hero(state, order)
        case moves.Reinforce():
            return arrivals.reinforce(state, order)
        case moves.Withdraw():
            return arrivals.withdraw(state, order)
        case moves.ChangeCommander():
            return arrivals.change_commander(state, order)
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
    hero = state.side(order.side).fighter(order.hero)
    arrivals.check_standing(state, hero)
    state = choosing.ordered(state, moves.Lead(order.side, order.hero))
    skill = order.skill or hero.fights_with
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
    arrivals.check_standing(state, own.fighter(order.hero))
    if order.hero not in choosing.leaders(state, order.side):
        check_between_rounds(state)
    event = events.ManoeuvreOrdered(
        **rolling.about(state, moves.Roller(order.side, order.hero)),
        manoeuvre=order.manoeuvre,
        unit=None if order.troop is None else own.force.troops[order.troop].name,
    )
    if state.between_rounds:
        return phases.schedule_round(choosing.ordered(state, order)), [event]
    return _lead_late(state, order), [event]


def _lead_late(state: State, order: moves.Lead) -> State:
    """While others roll, a leader can still choose, but counters only the rolls still to come.

    A plan that has already hindered an enemy's roll cannot be dropped.
    """
    step, who = state.step, moves.Roller(order.side, order.hero)
    assert step
    state = choosing.ordered(state, order)
    for made in (it.turn for it in step.last_answers.values() if _was_countered(it.events[0])):
        if not manoeuvre.is_countered(state, made):
            raise Refusal(
                _(
                    "That would change the roll that {who} has already made. Choose another "
                    "manoeuvre, or take that roll back first.",
                    who=state.fighter(made).name or _("Stand-in commander"),
                )
            )
    own = [turn for turn in phases.heroes_turns(state) if turn.who == who]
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
