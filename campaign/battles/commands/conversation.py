"""campaign battle play: show what is awaited, read a line, do what it says."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence

import click

from campaign.base.errors import Refusal, echoes_names
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.text import fitting
from campaign.battles import play, show, show_open
from campaign.battles.commands import options
from campaign.battles.commands.orders import ORDERS
from campaign.battles.commands.seat import Asker, Cancelled, Seat, names_of, people
from campaign.battles.commands.words import BACK, BENNY, WORDS, reminder, understand
from campaign.battles.menu import choices_of, unit_name
from campaign.battles.names import characters
from campaign.battles.orders import manoeuvre_names
from campaign.battles.play import MovedOn, as_seen, current_position, prepare_for_answers
from campaign.battles.records import Position, Setup
from campaign.rules import labels
from campaign.rules.battle.engine import saving_bennies
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.store.transaction import Campaign
from campaign.terminal import output
from campaign.terminal.command import Invocation, command
from campaign.terminal.line_reader import Completion, LineReader
from campaign.terminal.options import seed
from campaign.terminal.output import Block, Line, hint


@command("battle play", conversation=True)
@options.setup(required=False)
@seed
def play_(app: Invocation, setup: Setup, seed: str | None) -> None:
    """Play the open battle as one conversation, roll by roll.

    Given ATTACKER and DEFENDER, it opens the battle first. Every answer is saved at once, so you
    can leave and come back at any time.

    campaign battle play "Avelar" "Horde"
    campaign battle play
    """
    if setup.attacker and setup.defender:
        position = play.start(app.campaign, setup, seed)
    elif seed or setup != Setup(attacker="", defender=""):
        raise click.UsageError(_("To open a battle, give both ATTACKER and DEFENDER."))
    else:
        position = current_position(app.campaign)
    Conversation(app.campaign, position).hold()


class Conversation:
    def __init__(self, campaign: Campaign, position: Position) -> None:
        self._campaign = campaign
        self._position = position
        self._reader = LineReader(lambda typed: completions(self._position.state, typed))
        self._shown = show_open.Shown()
        self._defeat_untold = False
        """A Benny could still undo it. Enter then tells it, instead of rolling."""

    def hold(self) -> None:
        prepare_for_answers()
        output.prepare_grids()
        # Unlike the other commands, this one runs all evening. Looking for garbage among all the
        # imported modules would stall a prompt now and then, so they are left out.
        gc.freeze()
        gc.enable()
        echoing = echoes_names.set(False)  # The reply to each line has the whole name.
        try:
            self._show(
                [*_recap(self._position), *show_open.waiting_for(self._position, self._shown)]
            )
            while self._position.battle.state != "finished":
                self._answer(self._reader.read(show_open.prompt(self._position)))
        except (EOFError, KeyboardInterrupt) as leaving:
            output.show(["", *hint(_("All is saved. To go on:"), "campaign battle play")])
            if isinstance(leaving, KeyboardInterrupt):
                raise
        finally:
            echoes_names.reset(echoing)
            gc.unfreeze()

    def _answer(self, line: str) -> None:
        if self._defeat_untold and not line:
            self._defeat_untold = False
            ahead = show_open.ahead(self._position, self._shown)
            self._show([*show_open.verdict_lines(self._position), *ahead])
            return
        seat = Seat(self._campaign, self._position, Asker(self._reader, line))
        told: Iterable[Block] = []
        try:
            with as_seen(self._position):
                position = understand(seat)
            told = self._moving_to(position) if position else []
        except MovedOn:
            output.warn(_("Another command has changed the battle. That answer was not used."))
            self._position, self._defeat_untold = current_position(self._campaign), False
            told = show_open.waiting_for(self._position)
        except Cancelled as cancelled:
            told = [str(cancelled)]
        except Refusal as refusal:
            output.error(str(refusal))
        self._show(list(told))

    def _show(self, blocks: list[Block]) -> None:
        """Ends with what can be typed: once for each kind of moment, and at each that decides."""
        position = self._position
        reminders = reminder(position)
        if self._defeat_untold:
            words = {"benny": BENNY.name, "back": BACK.name}
            reminders = [
                _("Type {benny} and the new dice, Enter to let it stand, or: {back}", **words)
            ]
        elif not position.battle.aftermath:
            reminders = [it for it in reminders if self._shown.is_news(it)]
        going_on = position.battle.state != "finished"
        output.show([*blocks, *(Line(it, "dim") for it in reminders if going_on)])

    def _moving_to(self, position: Position) -> Iterable[Block]:
        if self._defeat_untold and not position.ended_now:
            # The game went on, so the defeat was accepted.
            yield from show_open.verdict_lines(position)
        self._position, self._defeat_untold = position, False
        if position.battle.state == "finished":
            yield from show_open.closed(position)
        elif position.ended_now and (saving := saving_bennies(position.state)):
            self._defeat_untold = True
            yield from show_open.outcome(position, with_verdict=False)
            yield from show_open.last_chance(position.state, saving)
        else:
            yield from show_open.outcome(position)
            yield from show_open.waiting_for(position, self._shown)


def _recap(position: Position) -> Iterable[Block]:
    """A week may have passed: the whole story so far, or the opening if there is none yet."""
    if position.battle.events:
        return show_open.so_far(position)
    return show.opening(position.battle)


def completions(state: State, typed: str) -> list[Completion]:
    """A name may be of several words, so the longest end of the line that starts one is used."""
    for start in (found.start() for found in re.finditer(r"(?<!\S)(?=\S|$)", typed)):
        begun = fold(typed[start:]) + " " * typed[start:].endswith(" ")
        expected = dict.fromkeys(_expected(state, typed[:start].split()))
        if fits := [name for name in expected if fold(name).startswith(begun)]:
            return [Completion(f"{name} ", len(typed) - start) for name in fits]
    return []


def _expected(state: State, before: list[str]) -> list[str]:
    rules, everyone = state.rules, people(state)
    words = [word for word in (*WORDS, *ORDERS) if word.fits(state)]
    if not before:
        return [*everyone, *(word.name for word in words)]
    troops = [troop for side in SIDES for troop in state.side(side).force.troops]
    manoeuvres = [labels.manoeuvre_name(rules, key).lower() for key in rules.manoeuvres]
    manoeuvres *= rules.leading.enabled
    if fitting(" ".join(before), everyone):
        return [*manoeuvres, *(word.name for word in words if word.personal)]
    if manoeuvres and fitting(before[-1], manoeuvre_names(rules)):
        return list(_units_to_lead(state, before)) or names_of(troops)
    conditions = [str(condition.name) for condition in rules.conditions.values()]
    return [*everyone, *(troop.name for troop in troops), *manoeuvres, *conditions]


def _units_to_lead(state: State, before: Sequence[str]) -> Iterator[str]:
    """Those that the hero named on this line could lead in the manoeuvre named last."""
    names = manoeuvre_names(state.rules)
    wanted = {names[name] for name in fitting(before[-1], names)}
    for who, hero in characters(state).items():
        if hero.name and any(fitting(word, [hero.name]) for word in before[:-1]):
            offers = (it for it in choices_of(state, who) if it.manoeuvre in wanted)
            yield from (unit_name(state, who, choice.troop) for choice in offers)
