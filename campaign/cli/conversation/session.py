"""The loop: show what is awaited, read a line, do what it says."""

import gc
from collections.abc import Iterable
from typing import Literal

from campaign.actions.battle.open_battle import (
    MovedOn,
    as_seen,
    current_position,
    prepare_for_answers,
)
from campaign.actions.campaigns import Campaign
from campaign.cli import terminal
from campaign.cli.conversation.completion import completions
from campaign.cli.conversation.questions import Cancelled, Questions
from campaign.cli.conversation.seat import Seat
from campaign.cli.conversation.words import BACK, BENNY, reminder, timely_words, understand
from campaign.cli.line_reader import LineReader
from campaign.cli.terminal import Block, Line, hint
from campaign.cli.views import battle as battle_views
from campaign.cli.views import open_battle as views
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.open_battle import Position
from campaign.rules.battle.engine import saving_bennies
from campaign.rules.battle.events import ManoeuvreOrdered


class Conversation:
    def __init__(self, campaign: Campaign, position: Position) -> None:
        self._campaign = campaign
        self._position = position
        self._reader = LineReader(lambda typed: completions(self._position.state, typed))
        self._pause: Literal["defeat", "choices"] | None = None
        """What Enter will show, instead of rolling: a defeat not yet told, or the choices."""

    def hold(self) -> None:
        prepare_for_answers()
        # Unlike the other commands, this one runs all evening. Looking for garbage among all the
        # imported modules would stall a prompt now and then, so they are left out.
        gc.freeze()
        gc.enable()
        try:
            self._show([*_recap(self._position), *self._next(self._position, has_news=True)])
            while self._position.battle.state != "finished":
                self._answer(self._reader.read("> "))
        except (EOFError, KeyboardInterrupt) as leaving:
            terminal.show(["", *hint(_("All is saved. To go on:"), "campaign battle play")])
            if isinstance(leaving, KeyboardInterrupt):
                raise
        finally:
            gc.unfreeze()

    def _answer(self, line: str) -> None:
        if self._pause and not line:
            self._pause = None
            self._show([*views.verdict(self._position), *views.ahead(self._position)])
            return
        seat = Seat(self._campaign, self._position, Questions(self._reader, line))
        told: Iterable[Block] = []
        try:
            with as_seen(self._position):
                position = understand(seat)
            told = self._moving_to(position) if position else []
        except MovedOn:
            terminal.warn(_("Another command has changed the battle. That answer was not used."))
            self._position, self._pause = current_position(self._campaign), None
            told = views.waiting_for(self._position)
        except Cancelled as cancelled:
            told = [str(cancelled)]
        except Refusal as refusal:
            terminal.error(str(refusal))
        self._show(list(told))

    def _show(self, blocks: list[Block]) -> None:
        """Ends with what can be typed next."""
        going_on = self._position.battle.state != "finished"
        terminal.show([*blocks, Line(self._reminder(), "dim")] if going_on else blocks)

    def _moving_to(self, position: Position) -> Iterable[Block]:
        if self._pause == "defeat" and not position.ended_now:
            yield from views.verdict(position)  # The game went on, so the defeat was accepted.
        self._position, self._pause = position, None
        if position.battle.state == "finished":
            yield from views.closed(position)
        elif position.ended_now and (saving := saving_bennies(position.state)):
            self._pause = "defeat"
            yield from views.outcome(position, with_verdict=False)
            yield from views.last_chance(position.state, saving)
        else:
            yield from views.outcome(position)
            has_news = not any(isinstance(it, ManoeuvreOrdered) for it in position.happened)
            yield from self._next(position, has_news)

    def _next(self, position: Position, has_news: bool) -> Iterable[Block]:
        """The players' choices can fill the screen, so a person gets to read the news first."""
        yield from views.on_offer(position)
        crowded = position.state.between_rounds and position.choosers
        if has_news and crowded and terminal.is_interactive():
            self._pause = "choices"
        else:
            yield from views.ahead(position)

    def _reminder(self) -> str:
        if self._pause == "defeat":
            words = {"benny": BENNY.name, "back": BACK.name}
            return _("Type {benny} and the new dice, Enter to let it stand, or: {back}", **words)
        if self._pause == "choices":
            return _("Enter shows the choices, or: {words}", words=timely_words(self._position))
        return reminder(self._position)


def _recap(position: Position) -> Iterable[Block]:
    """A week may have passed: the whole story so far, or the opening if there is none yet."""
    if position.battle.events:
        return views.so_far(position)
    return battle_views.opening(position.battle)
