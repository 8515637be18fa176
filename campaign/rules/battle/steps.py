"""Playing answers and orders, and keeping those of the present step so that it can be replayed."""

from dataclasses import replace

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import orders
from campaign.rules.battle.events import Event, Rolled, RoundBegan
from campaign.rules.battle.moves import Order
from campaign.rules.battle.rolls import rule_for
from campaign.rules.battle.state import Outcome, State, Step
from campaign.rules.battle.turns import Answer


def play_answer(state: State, answer: Answer) -> Outcome:
    turn, step = answer.turn, state.step
    if not step or begins_a_step(state):
        step = Step(state.round_due, turn.step, before=replace(state, step=None))
    began = _round_began(state) if state.between_rounds else []
    at = state.turns.index(turn)
    state = replace(
        state,
        round=state.round_due,
        between_rounds=False,
        turns=state.turns[:at] + state.turns[at + 1 :],
    )
    if answer.bennies_spent:
        left = state.fighter(turn).bennies - answer.bennies_spent
        state = state.with_fighter(turn.side, turn.hero, bennies=left)
    state, events = rule_for(state.rules, turn.roll).play(state, answer)
    answer = replace(answer, events=tuple(it for it in events if isinstance(it, Rolled)))
    return replace(state, step=replace(step, played=(*step.played, answer))), began + events


def play_order(state: State, order: Order) -> Outcome:
    state, events = orders.obey(state, order)
    if step := state.step:
        state = replace(state, step=replace(step, played=(*step.played, order)))
    return state, events


def begins_a_step(state: State) -> bool:
    """Whether the next roll is the first of its step, and so ends the time for Bennies."""
    step = state.step
    return not step or (step.round, step.name) != (state.round_due, state.turns[0].step)


def replay_with(step: Step, old: Answer, new: Answer) -> Outcome:
    """Plays the step again with one answer changed.

    The events are that answer's own, and then all that follows from the step's last roll.
    """
    state = step.before
    changed: list[Event] = []
    since_last_roll: list[Event] = []
    for played in step.played:
        if isinstance(played, Answer):
            state, events = play_answer(state, new if played is old else played)
            changed += [it for it in events if played is old and isinstance(it, Rolled)]
            since_last_roll = [it for it in events if not isinstance(it, Rolled | RoundBegan)]
            continue
        try:
            state, events = play_order(state, played)
        except Refusal as refusal:
            raise Refusal(
                _("That reroll would undo a later order of the GM. Take the order back first.")
            ) from refusal
        since_last_roll += events
    return state, changed + since_last_roll


def _round_began(state: State) -> list[Event]:
    event = RoundBegan(
        round=state.round_due,
        attacker_tokens=state.attacker.tokens,
        defender_tokens=state.defender.tokens,
    )
    return [event]
