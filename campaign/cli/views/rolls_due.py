"""Who still has to roll in this step, and the number that each one needs."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from campaign.cli.terminal import Block, Line
from campaign.cli.views import choices
from campaign.cli.views.battle import SIDE_STYLE
from campaign.i18n import _, listed
from campaign.records.open_battle import Position
from campaign.rules.battle.awaited import Awaited, awaiting
from campaign.rules.battle.heroes.choosing import Choice
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.wording import labels
from campaign.wording.awaited import ask, ask_briefly, name_of, roller_name

# What shares the screen with the choices: the heading or the last roll above, the prompt below.
_LINES_OF_HEADING = 3
_LINES_OF_A_ROLL = 8
_LINES_BELOW = 4
_WIDEST_NAME = 24


def rolls_due(position: Position) -> Iterator[Block]:
    state, rolls, choosers = position.state, position.due, position.choosers
    announced = list(_announced(state))
    yield from announced
    if choosers and rolls[0].roll != "battle":
        above = _LINES_OF_HEADING + len(announced) if state.between_rounds else _LINES_OF_A_ROLL
        settled = [awaited for awaited in rolls if awaited.who not in choosers]
        yield from _with_choices(state, settled, choosers, above)
        return
    yield from request(state, rolls[0])
    if others := rolls[1:]:
        yield _("Also to roll, in any order:")
        width = min(max(len(name_of(state, it)) for it in others), _WIDEST_NAME)
        for awaited in others:
            row = f"{name_of(state, awaited):{width}}  {ask_briefly(state, awaited)}"
            yield Line(row, SIDE_STYLE[awaited.side], indent=2)
    if choosers:
        yield _("Before the Battle rolls, a unit may still be led:")
        yield from _with_choices(state, [], choosers, _LINES_OF_A_ROLL)


def request(state: State, awaited: Awaited) -> Iterator[Block]:
    told = ask(state, awaited)
    yield Line(told.sentence, f"bold {SIDE_STYLE[awaited.side]}")
    yield from (Line(working, indent=2) for working in told.working)


def one_person(state: State, who: Roller) -> Iterator[Block]:
    """That person's roll, and every choice in full."""
    awaited, options = awaiting(state, who), choices.choices_of(state, who)
    if awaited:
        yield from request(state, awaited)
    if options:
        yield from choices.in_full(state, who, options)
    if not awaited and not options:
        yield _("{who} has no roll to make now.", who=roller_name(state, who))


def _announced(state: State) -> Iterator[Block]:
    for side in SIDES if state.between_rounds else ():
        own = state.side(side)
        if planned := dict.fromkeys(plan.manoeuvre for plan in own.plans if plan.by_tool):
            names = listed(labels.manoeuvre_name(state.rules, it).lower() for it in planned)
            text = _("{side} {side:announces|announce}: {names}.", side=own.force.name, names=names)
            yield Line(text, f"bold {SIDE_STYLE[side]}")


def _with_choices(
    state: State,
    settled: Sequence[Awaited],
    choosers: Mapping[Roller, Sequence[Choice]],
    above: int,
) -> Iterator[Block]:
    """A paragraph for each player who may still lead, and one for the rest of each side."""
    room = shutil.get_terminal_size().lines - above - _LINES_BELOW
    for side in SIDES:
        own = [it for it in settled if it.side == side]
        brief = ((it.who, ask_briefly(state, it, with_unit=False)) for it in own)
        rows = _wrapped(_named(state, who, text) for who, text in brief)
        room -= len(rows)
        yield from (Line(row, SIDE_STYLE[side], wrap=False) for row in rows)
    paragraphs = {who: _paragraph(state, who, options) for who, options in choosers.items()}
    # On a small screen the longest list gives way first, to one unit for each manoeuvre.
    for who in sorted(paragraphs, key=lambda it: -len(paragraphs[it])):
        if sum(map(len, paragraphs.values())) > room:
            paragraphs[who] = _paragraph(state, who, choosers[who], only_the_best=True)
    while sum(map(len, paragraphs.values())) > max(room, len(paragraphs)):
        longest = max(paragraphs.values(), key=len)
        longest[-2:] = [longest[-2].rpartition(" ")[0] + " …"]
    for who, rows in paragraphs.items():
        yield from (Line(row, SIDE_STYLE[who.side], wrap=False) for row in rows)
    if key := choices.key(state.rules, [it for options in choosers.values() for it in options]):
        yield Line(key, "dim", indent=2)


def _paragraph(
    state: State, who: Roller, options: Sequence[Choice], only_the_best: bool = False
) -> list[str]:
    # A commander may lead any unit of the side, and a list of them all would help nobody.
    is_commander = who.hero is None
    shown = choices.best_of_each(options) if only_the_best or is_commander else options
    awaited = awaiting(state, who)
    in_person = [ask_briefly(state, awaited)] if awaited and not is_commander else []
    first, *rest = [*in_person, *choices.in_brief(state, who, shown)]
    more = ["…"] if len(shown) < len(options) else []
    return _wrapped([_named(state, who, first), *rest, *more])


def _named(state: State, who: Roller, text: str) -> str:
    return f"{roller_name(state, who)}: ".replace(" ", "\u00a0") + text


def _wrapped(pieces: Iterable[str]) -> list[str]:
    return textwrap.wrap(
        "\u00a0· ".join(pieces),
        shutil.get_terminal_size().columns,
        initial_indent="  ",
        subsequent_indent="      ",
        break_on_hyphens=False,
    )
