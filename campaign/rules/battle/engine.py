"""The one battle engine: `awaiting` says which roll is due, and `apply` plays a move.

Automatic play feeds it seeded dice, and the table feeds it typed ones.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import bennies, orders, phases, rolls
from campaign.rules.battle.awaited import Awaited, awaiting
from campaign.rules.battle.events import (
    Ended,
    Event,
    LossesOverruled,
    MoraleOverruled,
    RecoveryRolled,
)
from campaign.rules.battle.moves import Disengage, Move, Roll, SpendBenny
from campaign.rules.battle.state import Outcome, SideState, State
from campaign.rules.dice import Shown
from campaign.rules.forces import Force, Opening
from campaign.rules.power import opening_tokens
from campaign.rules.ruleset import Rules

# Under penalties so heavy that nobody scores, automatic play would otherwise never return.
MAX_AUTOMATIC_ROUNDS = 200


@dataclass(frozen=True)
class Entry:
    """One line of a battle's record: a move, and what came of it."""

    move: Move
    events: tuple[Event, ...]
    follows: bool = False
    """Part of the same answer as the entry before, and so taken back with it."""


def deploy(rules: Rules, attacker: Force, defender: Force, counts_mission: bool = True) -> Opening:
    for force in (attacker, defender):
        if not force.power:
            raise Refusal(
                _(
                    "{side} has no troops to fight with. Give it a unit with soldiers: "
                    "campaign unit add --help",
                    side=force.name,
                )
            )
    return Opening(
        attacker=attacker,
        defender=defender,
        attacker_tokens=opening_tokens(rules, attacker.power, defender.power),
        defender_tokens=opening_tokens(rules, defender.power, attacker.power),
        counts_mission=counts_mission,
    )


def begin(rules: Rules, opening: Opening) -> State:
    return phases.schedule_round(
        State(
            rules=rules,
            opening=opening,
            attacker=SideState(force=opening.attacker, tokens=opening.attacker_tokens),
            defender=SideState(force=opening.defender, tokens=opening.defender_tokens),
            counts_mission=opening.counts_mission,
        )
    )


def apply(state: State, move: Move) -> Outcome:
    if isinstance(move, Roll):
        return rolls.answer(state, awaited_or_refuse(state), move.shown)
    if isinstance(move, SpendBenny):
        return _spend_benny(state, move.shown)
    state, events = orders.obey(state, move)
    if last := state.last_roll:
        state = replace(state, last_roll=replace(last, orders=(*last.orders, move)))
    return state, events


def replay(rules: Rules, opening: Opening, moves: Iterable[Move]) -> State:
    state = begin(rules, opening)
    for move in moves:
        state, _events = apply(state, move)
    return state


def awaited_or_refuse(state: State) -> Awaited:
    if awaited := awaiting(state):
        return awaited
    raise Refusal(_("No roll is left. Apply the result with: campaign battle finish"))


def seeded_dice(state: State, awaited: Awaited, seed: int) -> Shown:
    """The tool's own dice. Taking a roll back, or rolling in another order, cannot change them."""
    bennies, number = divmod(awaited.attempt, 1000)
    number = state.rolls_due(awaited.side) if awaited.roll == "recovery" else number
    key = (seed, awaited.round, awaited.roll, awaited.side, awaited.hero, number, bennies)
    return awaited.dice.roll(Random("/".join(map(str, key))))


def automatic_move(state: State, awaited: Awaited, seed: int) -> Move:
    if state.between_rounds and state.round >= MAX_AUTOMATIC_ROUNDS:
        return Disengage("nightfall")
    return Roll(seeded_dice(state, awaited, seed))


def play_out(state: State, seed: int) -> Iterator[tuple[State, Entry]]:
    """Plays every roll that is left, giving the state after each."""
    while awaited := awaiting(state):
        move = automatic_move(state, awaited, seed)
        state, events = apply(state, move)
        yield state, Entry(move, tuple(events))


def offered_benny(state: State) -> Awaited | None:
    """A Benny that would help someone whose dice are rolled at the table."""
    benny = bennies.helpful_benny(state)
    return benny if benny and benny.side != state.delegated else None


def tool_rolls_unasked(state: State) -> bool:
    """Not where its roll would close the moment for a Benny, or for the GM's orders."""
    awaited = awaiting(state)
    if not awaited or awaited.side != state.delegated:
        return False
    return not state.between_rounds and not offered_benny(state)


def standing_events(entries: Iterable[Entry]) -> tuple[Event, ...]:
    """The battle as it finally went, without what a Benny or the GM's word undid."""
    events: list[Event] = []
    since_last_roll: list[Event] = []
    for entry in entries:
        if isinstance(entry.move, Roll):
            events += since_last_roll
        if isinstance(entry.move, Roll | SpendBenny):
            since_last_roll = []
        since_last_roll += entry.events
    standing: list[Event] = []
    for event in events + since_last_roll:
        if isinstance(event, MoraleOverruled):
            undone = (Ended, RecoveryRolled, LossesOverruled)
            standing = [earlier for earlier in standing if not isinstance(earlier, undone)]
        standing.append(event)
    return tuple(standing)


def _spend_benny(state: State, shown: Shown) -> Outcome:
    given_since = state.last_roll.orders if state.last_roll else ()
    state, events = bennies.spend(state, shown)
    for order in given_since:
        try:
            state, again = apply(state, order)
        except Refusal as refusal:
            raise Refusal(
                _("That reroll would undo a later order of the GM. Take the order back first.")
            ) from refusal
        events += again
    return state, events
