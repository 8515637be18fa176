"""How a battle moves from one phase to the next, once a phase's rolls are in."""

from collections.abc import Iterable

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import replace
from campaign.rules.battle import clash, combat, leading
from campaign.rules.battle.events import (
    BothFoughtOn,
    Ended,
    Ending,
    Event,
    PointsUnused,
    TokensLost,
)
from campaign.rules.battle.manoeuvres import left_unused
from campaign.rules.battle.state import Outcome, Plan, SideState, State, Turn
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate

MAX_TOKENS = 100


def schedule_round(state: State) -> State:
    """Lines up the coming round: the manoeuvres, the other heroes, then both Battle rolls."""
    state = leading.with_plans(replace(state, between_rounds=True))
    return replace(state, turns=(*heroes_turns(state), *(Turn("battle", side) for side in SIDES)))


def in_rolling_order(plans: Iterable[Plan]) -> list[Plan]:
    """The commander's first, and then the heroes' in their order."""
    return sorted(plans, key=lambda it: -1 if it.hero is None else it.hero)


def heroes_turns(state: State) -> list[Turn]:
    manoeuvres = [
        Turn("manoeuvre", side, plan.hero, plan=plan)
        for side in SIDES
        for plan in in_rolling_order(state.side(side).plans)
    ]
    leading = {(turn.side, turn.hero) for turn in manoeuvres}
    heroes = [
        Turn("hero", side, place)
        for side in SIDES
        for place, hero in enumerate(state.side(side).force.heroes)
        if combat.is_fighting(state.rules, hero) and (side, place) not in leading
    ]
    return manoeuvres + heroes


def take_losses(state: State) -> Outcome:
    """Once both Battle rolls are in."""
    if not state.attacker.battle_roll or not state.defender.battle_roll:
        return state, []
    rules, system = state.rules, clash.system(state.rules)
    scores = state.attacker.battle_roll.score, state.defender.battle_roll.score
    after: dict[Side, combat.TokensAfter] = {}
    turns: list[Turn] = []
    for side, taken in zip(SIDES, system.tokens_taken(rules, *scores), strict=True):
        own = state.side(side)
        taken += state.side(enemy_of(side)).earned("tokens_taken")
        now = combat.after_losses(own.tokens, own.tokens_lost, taken, own.earned("tokens_back"))
        earlier = now.lost_so_far - now.lost_now
        due = combat.morale_rolls(rules, earlier, now.lost_now, own.tokens_had)
        turns += [Turn("morale", side, tokens_lost=count) for count in due]
        state = state.with_side(side, tokens=now.tokens, tokens_lost=now.lost_so_far)
        after[side] = now
    losses = TokensLost(
        round=state.round,
        attacker_lost=after["attacker"].lost_now,
        defender_lost=after["defender"].lost_now,
        attacker_tokens=state.attacker.tokens,
        defender_tokens=state.defender.tokens,
        attacker_returned=after["attacker"].returned,
        defender_returned=after["defender"].returned,
    )
    goes_on = state.attacker.tokens and state.defender.tokens
    state, unused = _count_unused(state, {turn.side for turn in turns if goes_on})
    state, events = end_if_destroyed(state)
    if not state.ending:
        state, events = settle_morale(replace(state, turns=tuple(turns)))
    return state, [*system.told(rules, state.round, *scores), losses, *unused, *events]


def _count_unused(state: State, rolling_morale: set[Side]) -> Outcome:
    rules, events = state.rules, list[Event]()
    for side in SIDES if rules.leading.enabled else ():
        own, points = state.side(side), left_unused(state, side, rolling_morale)
        saved = combat.percent_saved(rules, own.points_unused + points)
        if saved > combat.percent_saved(rules, own.points_unused):
            state = state.with_side(side, points_unused=own.points_unused + points)
            events.append(PointsUnused(round=state.round, side=side, points=points, saved=saved))
    return state, events


def add_tokens(state: State, side: Side, count: int) -> State:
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


def remove_tokens(state: State, side: Side, count: int) -> State:
    own = state.side(side)
    return state.with_side(side, tokens=own.tokens - count, tokens_lost=own.tokens_lost + count)


def end_if_destroyed(state: State) -> Outcome:
    fates: dict[Side, Fate] = {side: "destroyed" for side in SIDES if not state.side(side).tokens}
    return end(state, "destroyed", fates) if fates else (state, [])


def settle_morale(state: State) -> Outcome:
    """Once no morale roll is left: a side breaks, or the next round is lined up."""
    if state.turns:
        return state, []
    failed = {side: _failure(state.side(side)) for side in SIDES}
    both_failed = all(failed.values())
    broken = combat.who_breaks(state.rules, failed["attacker"], failed["defender"])
    if not broken:
        return _close_round(state), [BothFoughtOn(round=state.round)] if both_failed else []
    fates = {
        side: combat.fate_of_broken(state.side(side).conditions, failure.critical)
        for side in broken
        if (failure := failed[side])
    }
    if not both_failed:
        return end(state, "morale", fates)
    return end(state, "both-broke" if broken == SIDES else "worse-roll", fates)


def end(state: State, reason: Ending, fates: dict[Side, Fate]) -> Outcome:
    """Stops the fighting and lines up the recovery dice. A side given no fate has won."""
    ending = Ended(
        round=state.round,
        reason=reason,
        winner=next((side for side in SIDES if side not in fates), None),
        attacker_fate=fates.get("attacker", "held"),
        defender_fate=fates.get("defender", "held"),
    )
    recovers = state.rules.aftermath.losses and state.rules.aftermath.recovery
    turns = tuple(
        Turn("recovery", side) for side in SIDES for _token in range(state.side(side).tokens_lost)
    )
    state = replace(state, ending=ending, turns=turns if recovers else (), between_rounds=False)
    return state, [ending]


def _failure(side: SideState) -> combat.FailedMorale | None:
    check = side.failed_morale
    return combat.FailedMorale(check.critical, check.total, side.tokens) if check else None


def _close_round(state: State) -> State:
    attacker, defender = (state.side(side).for_a_new_round() for side in SIDES)
    return schedule_round(
        replace(state, attacker=attacker, defender=defender, tool_leads_all=False)
    )
