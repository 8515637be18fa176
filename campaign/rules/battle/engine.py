"""The one battle engine: `awaiting` says which roll is due, and `apply` plays a move.

Automatic play feeds it seeded dice, and the table feeds it typed ones.
"""

from collections.abc import Iterable, Iterator
from random import Random

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import bennies, phases, steps, walls
from campaign.rules.battle.awaited import Awaited, asked, awaiting, turn_of
from campaign.rules.battle.heroes.choosing import tool_leads
from campaign.rules.battle.heroes.support import open_choices as open_choices
from campaign.rules.battle.history import Entry as Entry
from campaign.rules.battle.history import standing_events as standing_events
from campaign.rules.battle.moves import ChooseForAll, Disengage, Move, Roll, Roller, SpendBenny
from campaign.rules.battle.state import Outcome, SideState, State
from campaign.rules.battle.turns import Answer, Turn
from campaign.rules.dice import Shown
from campaign.rules.forces import SIDES, Force, Opening
from campaign.rules.power import opening_tokens
from campaign.rules.ruleset import Rules

# Under penalties so heavy that nobody scores, automatic play would otherwise never return.
MAX_AUTOMATIC_ROUNDS = 200


def deploy(rules: Rules, attacker: Force, defender: Force, counts_mission: bool = True) -> Opening:
    for force in (attacker, defender):
        if not force.power:
            raise Refusal(
                _(
                    "{side} {side:has|have} no troops to fight with. Add a unit with soldiers: "
                    "campaign unit add --help",
                    side=force.name,
                )
            )
    if attacker.walls:
        raise Refusal(
            _("Only the defender can have walls. Give them with -d, or swap the two sides.")
        )
    defending = walls.opening_power(defender)
    return Opening(
        attacker=attacker,
        defender=defender,
        attacker_tokens=opening_tokens(rules, attacker.power, defending),
        defender_tokens=opening_tokens(rules, defending, attacker.power),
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
        turn = _turn_or_refuse(state, move.who)
        return steps.play_answer(state, Answer(turn, asked(state, turn), move.shown))
    if isinstance(move, SpendBenny):
        return bennies.spend(state, move)
    return steps.play_order(state, move)


def replay(rules: Rules, opening: Opening, moves: Iterable[Move]) -> State:
    state = begin(rules, opening)
    for move in moves:
        state, _events = apply(state, move)
    return state


def awaited_or_refuse(state: State, who: Roller | None = None) -> Awaited:
    return asked(state, _turn_or_refuse(state, who))


def seeded_dice(state: State, awaited: Awaited, seed: int) -> Shown:
    """The tool's own dice. Taking a roll back, or rolling in another order, cannot change them."""
    number = state.rolls_due(awaited.side) if awaited.roll == "recovery" else awaited.number
    key = (seed, awaited.round, awaited.roll, awaited.side, awaited.hero, number, awaited.rerolls)
    return awaited.dice.roll(Random("/".join(map(str, key))))


def automatic_move(state: State, awaited: Awaited, seed: int) -> Move:
    if state.between_rounds:
        if state.round >= MAX_AUTOMATIC_ROUNDS:
            return Disengage("nightfall")
        if state.rules.leading.enabled and not all(tool_leads(state, side) for side in SIDES):
            return ChooseForAll()
    return Roll(seeded_dice(state, awaited, seed))


def play_out(state: State, seed: int) -> Iterator[tuple[State, Entry]]:
    """Plays every roll that is left, giving the state after each."""
    while awaited := awaiting(state):
        move = automatic_move(state, awaited, seed)
        state, events = apply(state, move)
        yield state, Entry(move, tuple(events))


def offered_benny(state: State) -> Awaited | None:
    """What a Benny with no name would buy, if it would help someone at the table."""
    benny = bennies.helpful_benny(state, bennies.unnamed_spender(state))
    return benny if benny and benny.side != state.delegated else None


def offered_bennies(state: State) -> tuple[Awaited, ...]:
    """Every Benny that would help someone at the table, the latest roll's first."""
    rollers = state.step.last_answers if state.step else {}
    at_table = (who for who in rollers if who.side != state.delegated)
    return tuple(benny for who in at_table for benny in bennies.helpful_bennies(state, who))


def saving_bennies(state: State) -> tuple[Awaited, ...]:
    """Those that could still save a side from the ending that the last roll has just brought."""
    ending = state.ending
    if not ending or not state.step or not isinstance(state.step.played[-1], Answer):
        return ()
    # A Battle roll that is not opposed only hurts the enemy, so it saves nobody.
    saving = (it for it in offered_bennies(state) if it.roll == "morale" or it.opposed)
    return tuple(benny for benny in saving if benny.side != ending.winner)


def tool_rolls_unasked(state: State) -> bool:
    """Not where its roll would end the time for a Benny, a hero's choice or the GM's orders."""
    if not state.turns or state.turns[0].side != state.delegated or state.between_rounds:
        return False
    if steps.begins_a_step(state):
        choosing = any(effect.side != state.delegated for effect in open_choices(state))
        return not choosing and not offered_bennies(state)
    if state.rules.leading.enabled and any(
        turn.step == "heroes" and turn.side != state.delegated for turn in state.turns
    ):
        return False  # Those who have not rolled yet can still answer the tool's manoeuvres.
    # A person who has just rolled gets the moment to think, though the Benny would stay open.
    benny = bennies.helpful_benny(state)
    return not benny or benny.side == state.delegated


def _turn_or_refuse(state: State, who: Roller | None) -> Turn:
    if turn := turn_of(state, who):
        return turn
    if not state.turns:
        raise Refusal(_("No roll is left. Apply the result with: campaign battle finish"))
    raise Refusal(_("That character has no roll to make now. See who has: campaign battle show"))
