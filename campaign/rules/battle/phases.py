"""How a battle moves from one phase to the next, once a phase's rolls are in."""

from dataclasses import replace

from campaign.rules.battle import combat
from campaign.rules.battle.events import BothFoughtOn, Ended, Ending, TokensLost
from campaign.rules.battle.state import Outcome, SideState, State, Turn
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate


def schedule_round(state: State) -> State:
    """Lines up the coming round: each side's heroes, then both Battle rolls."""
    heroes = [
        Turn("hero", side, place)
        for side in SIDES
        for place, hero in enumerate(state.side(side).force.heroes)
        if combat.is_fighting(state.rules, hero)
    ]
    turns = (*heroes, *(Turn("battle", side) for side in SIDES))
    return replace(state, turns=turns, between_rounds=True)


def take_losses(state: State) -> Outcome:
    lost = {
        side: min(state.side(side).tokens, state.side(enemy_of(side)).strikes) for side in SIDES
    }
    turns: list[Turn] = []
    for side in SIDES:
        own = state.side(side)
        due = combat.morale_rolls(state.rules, own.tokens_lost, lost[side], own.tokens_had)
        turns += [Turn("morale", side, tokens_lost=count) for count in due]
        state = remove_tokens(state, side, lost[side])
    losses = TokensLost(
        round=state.round,
        attacker_lost=lost["attacker"],
        defender_lost=lost["defender"],
        attacker_tokens=state.attacker.tokens,
        defender_tokens=state.defender.tokens,
    )
    state, events = end_if_destroyed(state)
    if not state.ending:
        state, events = settle_morale(replace(state, turns=tuple(turns)))
    return state, [losses, *events]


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
    for side in SIDES:
        state = state.with_side(
            side, round_conditions=(), hero_bonuses=(), strikes=0, failed_morale=None
        )
    return schedule_round(state)
