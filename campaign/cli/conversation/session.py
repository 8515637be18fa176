"""The loop: show what is awaited, read a line, do what it says."""

import gc
import re
from collections.abc import Iterable
from contextlib import suppress

from campaign.actions.battle import play
from campaign.actions.battle.open_battle import current_position, has_moved_on
from campaign.cli import terminal
from campaign.cli.conversation.orders import ORDERS, STORY, Seat, Word
from campaign.cli.conversation.questions import Cancelled, Questions, read_line
from campaign.cli.terminal import Block, Grid, Line, hint
from campaign.cli.views import battle as battle_views
from campaign.cli.views import open_battle as views
from campaign.errors import Refusal
from campaign.i18n import N_, _
from campaign.records.open_battle import Position
from campaign.rules.battle.bennies import benny_roll
from campaign.rules.battle.orders import check_between_rounds
from campaign.store.file import Campaign
from campaign.text import excerpt, not_found


class Conversation:
    def __init__(self, campaign: Campaign, position: Position) -> None:
        self._campaign = campaign
        self._position = position

    def hold(self) -> None:
        gc.enable()  # Unlike the other commands, this one runs all evening.
        with suppress(ImportError):
            import readline  # noqa: F401  Gives `input` its arrow keys, where there is one.
        terminal.show([*_recap(self._position), *views.waiting_for(self._position)])
        try:
            while self._position.battle.state != "finished":
                self._take_turn()
        except (EOFError, KeyboardInterrupt) as leaving:
            terminal.show(["", *hint(_("All is saved. To go on:"), "campaign battle play")])
            if isinstance(leaving, KeyboardInterrupt):
                raise

    def _take_turn(self) -> None:
        terminal.show([Line(_choices(self._position), "dim")])
        line = read_line("> ")
        if has_moved_on(self._campaign, self._position):
            terminal.warn(_("Another command has changed the battle. That answer was not used."))
            self._position = current_position(self._campaign)
            terminal.show(views.waiting_for(self._position))
            return
        try:
            position = self._understand(line)
        except Cancelled as cancelled:
            terminal.show([str(cancelled)])
        except Refusal as refusal:
            terminal.error(str(refusal))
        else:
            self._position = position or self._position
            if position and position.battle.state == "finished":
                terminal.show(battle_views.report_hint())
            elif position:
                terminal.show([*views.outcome(position), *views.waiting_for(position)])

    def _understand(self, line: str) -> Position | None:
        if not line and self._position.battle.aftermath:
            return None  # One Enter too many must not close the battle.
        if not line or re.match(r"[-+]?\d", line):
            return play.roll(self._campaign, line or None, whole_recovery=True)
        typed, _space, rest = line.partition(" ")
        return _obey(_find(typed), Seat(self._campaign, self._position, Questions(rest)))


def _find(typed: str) -> Word:
    words = (*WORDS, *ORDERS)
    if found := next((word for word in words if word.answers_to(typed)), None):
        return found
    raise not_found(
        _('"{text}" is neither a roll nor a word that I know.', text=excerpt(typed)),
        typed,
        (word.name for word in words),
        _("Type ? for help."),
    )


def _obey(word: Word, seat: Seat) -> Position | None:
    if word.between_rounds:
        check_between_rounds(seat.state)  # Before any question is asked in vain.
    return word.do(seat)


def _benny(seat: Seat) -> Position:
    bought = benny_roll(seat.state)
    if not seat.ask.answered_ahead:
        terminal.show(views.request(seat.state, bought))
    dice = seat.ask.optional(_("The new dice (Enter: the tool rolls)"))
    return play.spend_benny(seat.campaign, dice or None)


def _auto(seat: Seat) -> Position:
    options: list[tuple[str, str | None]] = [*seat.sides, (_("the rest of the battle"), None)]
    if seat.state.delegated:
        options.append((_("nothing: the table rolls again"), "none"))
    side = seat.ask.last_choice(_("What shall the tool roll?"), options)
    if side is None or side.lower() in ("all", "rest", "tudo", "resto"):
        return play.roll_the_rest(seat.campaign)
    return play.delegate(seat.campaign, side)


def _orders(seat: Seat) -> Position | None:
    fitting = [word for word in ORDERS if word.fits(seat.state)]
    if not seat.state.between_rounds and not seat.state.ending:
        terminal.show([_("Most orders are given between rounds. For now:")])
    options = [(f"{word.name}: {_(word.meaning)}", word) for word in fitting]
    chosen = seat.ask.choice(_("Which order? (Enter: none)"), options)
    return _obey(_find(chosen) if isinstance(chosen, str) else chosen, seat)


def _show(seat: Seat) -> None:
    terminal.show([*views.standing(seat.state), *views.waiting_for(seat.position)])


def _help(_seat: Seat) -> None:
    dice = [
        ("9", _("the best die, or the damage total, before any modifier")),
        ("11,3", _("the trait die and the wild die, aces added up")),
        ("2,6,4", _("recovery dice, all on one line")),
        ("Enter", _("the tool rolls")),
    ]
    words = [(_(word.spellings), _(word.meaning)) for word in WORDS]
    at_once = _("An order also fits on one line: tokens defender -2 the bridge burns")
    terminal.show([Grid(["", ""], dice + words, indent=2), at_once])


def _finish(seat: Seat) -> Position:
    if seat.state.turns:
        raise Refusal(_("There are dice still to roll. Type auto to leave them to the tool."))
    return play.finish(seat.campaign)


def _quit(_seat: Seat) -> None:
    raise EOFError


BENNY = Word(N_("benny, b"), N_("reroll the last roll, or soak the damage"), _benny)
BACK = Word(
    N_("back, undo, u"), N_("take back the last answer"), lambda it: play.take_back(it.campaign)
)
MENU = Word(N_("orders, o"), N_("conditions, heroes, reinforcements, retreat, story..."), _orders)
AUTO = Word(N_("auto, a"), N_("leave a side, or the rest, to the tool"), _auto)
FINISH = Word(N_("finish, f"), N_("apply losses and missions"), _finish)
QUIT = Word(N_("quit, exit, q"), N_("leave; every answer is already saved"), _quit)
WORDS = (
    *(BENNY, BACK, MENU, AUTO),
    Word(N_("show, status"), N_("wounds, Bennies and conditions"), _show),
    *(FINISH, QUIT),
    Word(N_("help, h, ?"), N_("this list"), _help),
)


def _choices(position: Position) -> str:
    """The few answers that make sense now."""
    state, decided = position.state, position.battle.aftermath is not None
    timely = any(word.fits(state) for word in ORDERS if word is not STORY)
    offered = {BENNY: position.benny, MENU: timely, AUTO: not decided}
    shown = (BENNY, MENU, BACK, AUTO, QUIT)
    words = " · ".join([*(word.name for word in shown if offered.get(word, True)), "?"])
    if decided:
        return _("Type {finish} to apply this, or: {words}", finish=FINISH.name, words=words)
    if state.turns[0].side == state.delegated:
        return _("Enter lets the tool roll, or: {words}", words=words)
    return _("Dice, Enter to roll, or: {words}", words=words)


def _recap(position: Position) -> Iterable[Block]:
    """A week may have passed: the whole story so far, or the opening if there is none yet."""
    if position.battle.events:
        return views.so_far(position)
    return battle_views.opening(position.battle)
