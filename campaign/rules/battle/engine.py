"""The one battle engine: `awaiting` says which roll is due, and `apply` plays a move.

Automatic play feeds it seeded dice, and the table feeds it typed ones.

A Benny is spent on a person's last roll, until the first roll of the next step.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import Random
from typing import Annotated

from pydantic import Field

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable, replace
from campaign.rules.battle import clash, combat, orders, phases, rolls
from campaign.rules.battle.events import (
    BonusTaken,
    Checked,
    Ended,
    Event,
    Harmed,
    LossesOverruled,
    ManoeuvreOrdered,
    MoraleOverruled,
    OfCharacter,
    OfSide,
    RecoveryRolled,
    Rolled,
    RoundBegan,
)
from campaign.rules.battle.heroes import open_choices
from campaign.rules.battle.leading import tool_leads
from campaign.rules.battle.moves import (
    ChooseForAll,
    Disengage,
    Move,
    Order,
    Roll,
    Roller,
    SpendBenny,
)
from campaign.rules.battle.rolls import asked, awaiting, rule_for, turn_of
from campaign.rules.battle.state import (
    AnsweredRoll,
    Awaited,
    Outcome,
    RollStep,
    SideState,
    State,
    Turn,
    opening_power,
)
from campaign.rules.dice import Shown, TraitDice, make_check
from campaign.rules.forces import SIDES, Force, Opening
from campaign.rules.power import opening_tokens
from campaign.rules.ruleset import Rules

# Under penalties so heavy that nobody scores, automatic play would otherwise never return.
MAX_AUTOMATIC_ROUNDS = 200

_ORDER_OF_A_ROUND = {"manoeuvre": 0, "battle": 2, "morale": 3, "recovery": 4}
_HEROES = 1
# Without this, reading a stored entry would try every kind of move and of event in turn.
_BY_KIND = Field(discriminator="kind")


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
    defending = opening_power(defender)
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
        return play_answer(state, AnsweredRoll(turn, asked(state, turn), move.shown))
    if isinstance(move, SpendBenny):
        return spend(state, move)
    return play_order(state, move)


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


@immutable()
class Entry:
    """One line of a battle's record: a move, and what came of it."""

    move: Annotated[Move, _BY_KIND]
    events: tuple[Annotated[Event, _BY_KIND], ...]
    follows: bool = False
    """Part of the same answer as the entry before, and so taken back with it."""


def play_out(state: State, seed: int) -> Iterator[tuple[State, Entry]]:
    """Plays every roll that is left, giving the state after each."""
    while awaited := awaiting(state):
        move = automatic_move(state, awaited, seed)
        if isinstance(move, Roll):  # As `apply` does, without asking for the roll again.
            state, events = play_answer(state, AnsweredRoll(state.turns[0], awaited, move.shown))
        else:
            state, events = apply(state, move)
        yield state, Entry(move, tuple(events))


def offered_benny(state: State) -> Awaited | None:
    """What a Benny with no name would buy, if it would help someone at the table."""
    benny = helpful_benny(state, unnamed_spender(state))
    return benny if benny and benny.side != state.delegated else None


def offered_bennies(state: State) -> tuple[Awaited, ...]:
    """Every Benny that would help someone at the table, the latest roll's first."""
    rollers = state.step.last_answers if state.step else {}
    at_table = (who for who in rollers if who.side != state.delegated)
    return tuple(benny for who in at_table for benny in helpful_bennies(state, who))


def saving_bennies(state: State) -> tuple[Awaited, ...]:
    """Those that could still save a side from the ending that the last roll has just brought."""
    ending = state.ending
    if not ending or not state.step or not isinstance(state.step.played[-1], AnsweredRoll):
        return ()
    # A Battle roll that is not opposed only hurts the enemy, so it saves nobody.
    saving = (it for it in offered_bennies(state) if it.roll == "morale" or it.opposed)
    return tuple(benny for benny in saving if benny.side != ending.winner)


def tool_rolls_unasked(state: State) -> bool:
    """Whether the tool may make its own next roll at once.

    It waits when that roll would take away someone's chance to spend a Benny, to make a hero's
    choice, or to give an order.
    """
    if not state.turns or state.turns[0].side != state.delegated or state.between_rounds:
        return False
    if begins_a_step(state):
        choosing = any(effect.side != state.delegated for effect in open_choices(state))
        return not choosing and not offered_bennies(state)
    if state.rules.leading.enabled and any(
        turn.step == "heroes" and turn.side != state.delegated for turn in state.turns
    ):
        return False  # Those who have not rolled yet can still answer the tool's manoeuvres.
    # A person who has just rolled gets the moment to think, though the Benny would stay open.
    benny = helpful_benny(state)
    return not benny or benny.side == state.delegated


def _turn_or_refuse(state: State, who: Roller | None) -> Turn:
    if turn := turn_of(state, who):
        return turn
    if not state.turns:
        raise Refusal(_("No roll is left. Apply the result with: campaign battle finish"))
    raise Refusal(_("That character has no roll to make now. See who has: campaign battle show"))


def play_answer(state: State, answer: AnsweredRoll) -> Outcome:
    turn, step = answer.turn, state.step
    if not step or begins_a_step(state):
        step = RollStep(state.round_due, turn.step, before=replace(state, step=None))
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


def replay_with(step: RollStep, old: AnsweredRoll, new: AnsweredRoll) -> Outcome:
    """Plays the step again with one answer changed.

    The events are that answer's own, and then all that follows from the step's last roll.
    """
    state = step.before
    changed: list[Event] = []
    since_last_roll: list[Event] = []
    for played in step.played:
        if isinstance(played, AnsweredRoll):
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


def benny_roll(state: State, who: Roller | None = None, soak: bool = False) -> Awaited:
    """The roll that a Benny would buy now; refuses with the reason where it would buy none."""
    step, answer = _last_answer(state, who)
    fighter = answer.awaited.fighter
    if not fighter:
        raise Refusal(
            _("A Benny does not reroll recovery. To reach an earlier roll, take this one back.")
        )
    soaks = soak or not isinstance(answer.awaited.dice, TraitDice)
    bought = _soak(step, answer) if soaks else _reroll(step, answer)
    left = fighter.bennies - answer.bennies_spent
    if not left:
        name = fighter.name or _("Stand-in commander")
        raise Refusal(_("{name} has no Bennies left. Go on to the next roll.", name=name))
    return replace(bought, fighter=replace(fighter, bennies=left))


def helpful_bennies(state: State, who: Roller | None = None) -> list[Awaited]:
    """As `benny_roll`, but only where a better result is to be had: a reroll, a soak, or both."""
    found: dict[str, Awaited] = {}
    for soak in (False, True):
        try:
            bought = benny_roll(state, who, soak)
        except Refusal:
            continue
        _step, answer = _last_answer(state, who)
        rule = rule_for(state.rules, answer.turn.roll)
        if bought.roll == "soak" or rule.could_be_better(state, answer):
            found[bought.roll] = bought
    return list(found.values())


def helpful_benny(state: State, who: Roller | None = None) -> Awaited | None:
    return next(iter(helpful_bennies(state, who)), None)


def unnamed_spender(state: State) -> Roller | None:
    """Who is meant by a Benny with no name. None is whoever rolled last.

    The tool answers an opposed roll at once, and the Benny is then the other commander's.
    """
    answers = list(state.step.last_answers.values()) if state.step else []
    if len(answers) == 2 and answers[0].awaited.opposed and answers[0].turn.side == state.delegated:
        return answers[1].turn.who
    return None


def spend(state: State, move: SpendBenny) -> Outcome:
    bought = benny_roll(state, move.who, move.soak)
    step, answer = _last_answer(state, move.who)
    if bought.roll != "soak":
        return replay_with(step, answer, replace(answer, rerolls=(*answer.rerolls, move.shown)))
    assert isinstance(bought.dice, TraitDice)
    soak = make_check(state.rules, bought.dice, bought.modifiers, move.shown)
    return replay_with(step, answer, replace(answer, soak=soak))


def _last_answer(state: State, who: Roller | None) -> tuple[RollStep, AnsweredRoll]:
    if not state.step:
        raise Refusal(_("Nothing has been rolled yet. A Benny is spent after the roll."))
    answers = state.step.last_answers
    if answer := answers.get(who or next(iter(answers))):
        return state.step, answer
    raise Refusal(
        _(
            "That character has no roll to spend a Benny on. A Benny comes after the roll, and "
            "before the next step of the round."
        )
    )


def _reroll(step: RollStep, answer: AnsweredRoll) -> Awaited:
    if answer.soak:
        raise Refusal(_("This damage has had its one soak roll. Go on to the next roll."))
    if any(isinstance(it, Checked) and it.check.critical for it in answer.events):
        raise Refusal(_("A critical failure cannot be rerolled. Go on to the next roll."))
    rules, awaited = step.before.rules, replace(answer.awaited, rerolls=len(answer.rerolls) + 1)
    if awaited.roll != "battle":
        return awaited
    return clash.system(rules).aimed(rules, awaited, rolls.enemy_score(step, awaited.side))


def _soak(step: RollStep, answer: AnsweredRoll) -> Awaited:
    """A Vigor roll, on which the new wounds do not count."""
    if answer.turn.roll == "effect":
        raise Refusal(_("A Benny does not reroll a battle effect. Go on to the next roll."))
    if answer.soak:
        raise Refusal(_("This damage has had its one soak roll. Go on to the next roll."))
    if not any(isinstance(it, Harmed) and it.wounds for it in answer.events):
        raise Refusal(_("That damage left no wound to soak. Go on to the next roll."))
    rules, fighter = step.before.rules, answer.awaited.fighter
    assert fighter
    return replace(
        answer.awaited,
        roll="soak",
        dice=combat.trait_dice(rules, fighter, fighter.vigor),
        modifiers=combat.own_modifiers(rules, fighter, fighter.vigor),
        target=rules.dice.target,
    )


def standing_events(entries: Iterable[Entry]) -> tuple[Event, ...]:
    """The battle as it finally went, without what a Benny or the GM's word undid.

    The rolls of a step are put in their usual order, whatever the order in which they were made.
    """
    standing: list[Event] = []
    for event in _after_bennies(entries):
        if isinstance(event, MoraleOverruled):
            undone = (Ended, RecoveryRolled, LossesOverruled)
            standing = [earlier for earlier in standing if not isinstance(earlier, undone)]
        if not isinstance(event, ManoeuvreOrdered):
            standing.append(event)
    return tuple(_in_usual_order(standing))


def _after_bennies(entries: Iterable[Entry]) -> list[Event]:
    """A Benny's entry holds the changed roll, then all that now follows from the last roll."""
    until_last_roll: list[Event] = []
    since: list[Event] = []
    for entry in entries:
        if not isinstance(entry.move, Roll | SpendBenny):
            since += entry.events
            continue
        own = [it for it in entry.events if isinstance(it, Rolled)]
        if isinstance(entry.move, Roll):
            began = [it for it in entry.events if isinstance(it, RoundBegan)]
            until_last_roll += [*since, *began, *own]
        else:
            _replace_roll(until_last_roll, own)
        since = [it for it in entry.events if not isinstance(it, Rolled | RoundBegan)]
    return until_last_roll + since


def _replace_roll(told: list[Event], new: Sequence[Event]) -> None:
    """It is that person's last roll. Only the wounds of a failure can come right after it."""
    kind, who = new[0].kind, _who(new[0])
    start = next(
        at for at in reversed(range(len(told))) if (told[at].kind, _who(told[at])) == (kind, who)
    )
    wounds = [it for it in told[start + 1 : start + 2] if (it.kind, _who(it)) == ("wounds", who)]
    told[start : start + 1 + len(wounds)] = new


def _who(event: Event) -> tuple[str | None, ...]:
    return (event.side, event.army, event.who) if isinstance(event, OfCharacter) else ()


def _in_usual_order(told: Iterable[Event]) -> Iterator[Event]:
    runs = groupby(told, key=lambda it: isinstance(it, Rolled | BonusTaken))
    for are_rolls, run in runs:
        yield from sorted(run, key=_usual_place) if are_rolls else run


def _usual_place(event: Event) -> tuple[int, bool, int]:
    assert isinstance(event, OfSide)
    place = event.hero_place if isinstance(event, OfCharacter) else None
    step = _ORDER_OF_A_ROUND.get(event.kind, _HEROES)
    return step, event.side == "defender", -1 if place is None else place
