"""Who still has to roll in this step, and the units that each player could lead instead."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import groupby

from campaign.cli.terminal import Block, Grid, Line
from campaign.cli.views.battle import SIDE_STYLE
from campaign.i18n import _, listed
from campaign.rules.battle.awaited import Awaited, awaiting, due
from campaign.rules.battle.heroes.choosing import Choice, choices, leaders
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.wording import labels
from campaign.wording.awaited import ask, ask_briefly, name_of, roller_name

_NAME_WIDTH = 14
# The heading, the tokens, the enemy's announcement, the key, what to type, and the prompt.
_OTHER_LINES = 9


def rolls_due(state: State) -> Iterator[Block]:
    rolls, open_to = due(state), choosers(state)
    yield from _announced(state)
    if open_to:
        yield from _with_choices(state, rolls, open_to)
        return
    yield from request(state, rolls[0])
    if rolls[1:]:
        yield _("Also to roll, in any order:")
        width = _name_width([name_of(state, it) for it in rolls[1:]])
        for awaited in rolls[1:]:
            row = f"{name_of(state, awaited):{width}}  {ask_briefly(state, awaited)}"
            yield Line(row, SIDE_STYLE[awaited.side], indent=2)


def request(state: State, awaited: Awaited) -> Iterator[Block]:
    told = ask(state, awaited)
    yield Line(told.sentence, f"bold {SIDE_STYLE[awaited.side]}")
    yield from (Line(working, indent=2) for working in told.working)


def choosers(state: State) -> dict[Roller, Sequence[Choice]]:
    """The players who have no order yet this round, with the units that they could lead."""
    found = {}
    for side in SIDES:
        own = state.side(side)
        decided = {*own.not_leading, *(plan.hero for plan in own.plans)}
        for hero in leaders(state, side):
            fighter = own.fighter(hero)
            undecided = fighter.player and not fighter.resting and hero not in decided
            if undecided and (options := open_choices(state, Roller(side, hero))):
                found[Roller(side, hero)] = options
    return found


def open_choices(state: State, who: Roller) -> Sequence[Choice]:
    """None once that person has rolled, or the heroes' step is over."""
    return choices(state, who.side, who.hero) if who.hero in leaders(state, who.side) else ()


def one_person(state: State, who: Roller) -> Iterator[Block]:
    """That person's roll, and every choice in full."""
    awaited, options = awaiting(state, who), open_choices(state, who)
    if awaited:
        yield from request(state, awaited)
    elif not options:
        yield _("{who} has no roll to make now.", who=roller_name(state, who))
    if options:
        headers = [_("Manoeuvre"), _("Unit"), _("Die"), _("Success"), _("Raise"), _("Gives")]
        yield Grid(headers, [_in_full(state, who, choice) for choice in options], indent=2)
        yield from _key(options)


def _announced(state: State) -> Iterator[Block]:
    for side in SIDES if state.between_rounds else ():
        own = state.side(side)
        if planned := dict.fromkeys(plan.manoeuvre for plan in own.plans if plan.by_tool):
            names = listed(labels.manoeuvre_name(state.rules, it).lower() for it in planned)
            text = _("{side} {side:announces|announce}: {names}.", side=own.force.name, names=names)
            yield Line(text, f"bold {SIDE_STYLE[side]}")


def _with_choices(
    state: State, rolls: Sequence[Awaited], open_to: dict[Roller, Sequence[Choice]]
) -> Iterator[Block]:
    """A row for each person, cut so that the whole step fits on the screen."""
    columns, lines = shutil.get_terminal_size()
    awaited = {it.who: it for it in rolls}
    everyone = list(dict.fromkeys([*awaited, *open_to]))
    width = _name_width([roller_name(state, who) for who in everyone])
    spare = lines - _OTHER_LINES - len(everyone)
    for who in everyone:
        pieces = [ask_briefly(state, awaited[who])] if who in awaited else []
        pieces += _by_unit(state, who, open_to.get(who, ()))
        rows = _packed(pieces, columns - width - 4, most=1 + max(spare // len(open_to), 0))
        name = roller_name(state, who)
        name = name if len(name) <= width else name[: width - 1] + "…"
        start = f"{'»' if who == everyone[0] else ' '} {name:{width}}  "
        for margin, row in zip([start, *[" " * len(start)] * len(rows)], rows, strict=False):
            yield Line(margin + row, SIDE_STYLE[who.side], wrap=False)
    yield from _key([choice for options in open_to.values() for choice in options], state)


def _by_unit(state: State, who: Roller, options: Sequence[Choice]) -> Iterator[str]:
    """Such as "Lancers d8 81%: charge, harry". What any unit can do is said once, in the key."""
    troops = state.side(who.side).force.troops
    units = list(dict.fromkeys(choice.troop for choice in options))
    for troop, group in groupby(sorted(options, key=lambda it: units.index(it.troop)), _unit):
        own = list(group)
        best = max(choice.success for choice in own)
        special = [it for it in own if state.rules.manoeuvres[it.manoeuvre].needs] or own
        names = (
            _marked(state, it).lower() + (f" {it.success:.0%}" if it.success < best else "")
            for it in special
        )
        yield f"{troops[troop].name} {own[0].die} {best:.0%}: {', '.join(names)}"


def _unit(choice: Choice) -> int:
    return choice.troop


def _in_full(state: State, who: Roller, choice: Choice) -> tuple[str, ...]:
    rule = state.rules.manoeuvres[choice.manoeuvre]
    gives = f"{rule.success:+}/" + labels.help_text(rule.affects, rule.with_raise)
    unit = state.side(who.side).force.troops[choice.troop].name
    chances = f"{choice.success:.0%}", f"{choice.with_raise:.0%}"
    return _marked(state, choice), unit, str(choice.die), *chances, gives


def _marked(state: State, choice: Choice) -> str:
    return labels.manoeuvre_name(state.rules, choice.manoeuvre) + "*" * choice.counters


def _key(options: Sequence[Choice], state: State | None = None) -> Iterator[Block]:
    notes = []
    if state and (common := [it for it in state.rules.manoeuvres.values() if not it.needs]):
        notes.append(_("Any unit: {names}.", names=listed(str(it.name).lower() for it in common)))
    if any(choice.counters for choice in options):
        notes.append(_("* counters an enemy manoeuvre."))
    if notes:
        yield Line(" ".join(notes), "dim", indent=2)


def _packed(pieces: Sequence[str], width: int, most: int) -> list[str]:
    """As many whole pieces as fit on `most` rows. An ellipsis says that there are more."""
    rows = [pieces[0]]
    for piece in pieces[1:]:
        if len(f"{rows[-1]} · {piece} …") <= width:
            rows[-1] += f" · {piece}"
        elif len(rows) < most:
            rows.append(piece)
        else:
            rows[-1] += " …"
            break
    return rows


def _name_width(names: Sequence[str]) -> int:
    return min(max(map(len, names)), _NAME_WIDTH)
