"""campaign log, undo and redo"""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain, groupby
from typing import Any, TypeVar

from campaign.app import history
from campaign.app.history import Figure, FigureShift, Log, Reversal, Shift
from campaign.app.steps import step_sentence
from campaign.base.counts import read_count
from campaign.base.i18n import N_, _
from campaign.base.language import figure, number
from campaign.base.text import excerpt
from campaign.members.records import ArmyRecord, HeroRecord, UnitRecord
from campaign.members.show import (
    Document,
    Facts,
    army_facts,
    hero_facts,
    hero_json,
    unit_facts,
    unit_json,
)
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.store.log import StepRecord
from campaign.terminal.command import Invocation, Reply, command, option
from campaign.terminal.output import Block, Cell, Line, first_few, heading, real_date

_USUAL_LINES = 20
_HIGHEST_STEP = 10**9

Record = TypeVar("Record", ArmyRecord, UnitRecord, HeroRecord)

_MOST_STEPS = 10
_MOST_EFFECTS = 30
_FIGURES = {
    "today": N_("Today: {before} → {after}"),
    "purse": N_("Purse of {name}: {before} → {after}"),
    "income": N_("Income of {name}: {before} → {after}"),
    "wounded": N_("Wounded of {name}: {before} → {after}"),
    "prisoners": N_("Soldiers of {name} held prisoner: {before} → {after}"),
    "walls": N_("Walls of {name}: {before} → {after}"),
    "food": N_("Days of food in {name}: {before} → {after}"),
}
_SIEGE_STATES: dict[Figure, str] = {
    None: N_("The siege of {place} is off the record."),
    "open": N_("The siege of {place} goes on."),
    "lifted": N_("The siege of {place} is lifted."),
    "taken": N_("{place} is taken."),
}

T = TypeVar("T")


def _step_number(_context: object, _parameter: object, typed: str | None) -> int | None:
    return None if typed is None else read_count(typed.lstrip("#"), _("Step"), 1, _HIGHEST_STEP)


def _to(help: str) -> Callable[[Any], Any]:
    return option("--to", metavar=N_("STEP"), callback=_step_number, help=help)


@command("log")
@option("--army", metavar="ARMY", help=N_("Only what happened to this army."))
@option("--unit", metavar="UNIT", help=N_("Only what happened to this unit."))
@option("--all", "whole", is_flag=True, help=N_("From the very beginning."))
def log(app: Invocation, army: str | None, unit: str | None, whole: bool) -> Reply:
    """The campaign's history.

    Shows the latest 20 lines. An army or a unit is found by any name that it has had, even after it
    is removed.

    campaign log
    campaign log --army "Avelar" --unit "Guard" --all
    """
    found = history.search_log(app.campaign, None if whole else _USUAL_LINES, army, unit)
    return Reply([step_json(step) for step in found.steps], _log_view(found))


@command("undo", changes=True)
@_to(N_("Take back every step after this one of the log. The step itself stays."))
def undo(app: Invocation, to: int | None) -> Reply:
    """Take back the last change.

    Repeat it to go further back. What is undone can be redone, until the next change.

    campaign undo
    campaign undo --to 5
    """
    reversal = history.undo(app.campaign, to)
    return Reply(reversal_json(reversal), _reversal_view(reversal))


@command("redo", changes=True)
@_to(N_("Bring back every step up to and including this one of the log."))
def redo(app: Invocation, to: int | None) -> Reply:
    """Bring back what was undone.

    campaign redo
    """
    reversal = history.redo(app.campaign, to)
    return Reply(reversal_json(reversal), _reversal_view(reversal))


def hour(moment: datetime) -> str:
    return f"{moment.astimezone():%H:%M}"


def _log_view(found: Log) -> Iterator[Block]:
    if found.has_earlier:
        yield Line(_("There are earlier steps; see them with --all."), "dim")
    runs = _runs(found.steps)
    width = max((len(_numbers(run)) for run in runs), default=0)
    # Wrapped here and not as a Grid, which would take seconds over ten years of steps.
    columns = shutil.get_terminal_size().columns
    for date, that_day in groupby(runs, lambda run: real_date(run[-1].at)):
        yield heading(date)
        for run in that_day:
            last, sentence = run[-1], _sentence(run)
            label = f"  {_numbers(run):>{width}}  {hour(last.at)}  "
            text = textwrap.fill(
                _("(undone) {step}", step=sentence) if last.undone else sentence,
                columns,
                initial_indent=label,
                subsequent_indent=" " * len(label),
                break_long_words=False,
                break_on_hyphens=False,
            )
            yield Line(text, "dim" if last.undone else "", wrap=False)


def _reversal_view(done: Reversal) -> Iterator[Block]:
    steps, undone = done.steps, done.steps[0].undone
    if len(steps) == 1:
        sentence = step_sentence(steps[0])
        yield heading(
            _("Undone: {step}", step=sentence) if undone else _("Redone: {step}", step=sentence)
        )
    else:
        yield from _many_steps(steps, undone)
    effects = chain(
        [_("The rules are as they were then.")] * (done.rules != done.rules_before),
        (_figure(done.rules, shift) for shift in done.war),
        (_battle(number, state) for number, state in done.battles.items()),
        _shifts(done, done.armies, _army_facts),
        _shifts(done, done.units, unit_facts),
        _shifts(done, done.heroes, hero_facts),
    )
    yield from first_few(list(effects), _MOST_EFFECTS)
    if undone and len(steps) > 1:
        yield _("Until the next change, this brings it all back:")
        yield Line(f"campaign redo --to {steps[0].number}", "cyan", indent=2, wrap=False)


def _many_steps(steps: Sequence[StepRecord], undone: bool) -> Iterator[Block]:
    yield heading(
        _("{count} steps undone:", count=len(steps))
        if undone
        else _("{count} steps redone:", count=len(steps))
    )
    yield from first_few(
        [f"{_numbers(run)}: {_sentence(run)}" for run in _runs(steps)], _MOST_STEPS
    )
    now = steps[-1].number - undone
    yield heading(_("The campaign is as step {step} left it.", step=str(now)))


def _runs(steps: Sequence[StepRecord]) -> list[list[StepRecord]]:
    return [list(run) for _key, run in groupby(steps, lambda step: step.run)]


def _numbers(run: Sequence[StepRecord]) -> str:
    return "-".join(map(str, sorted({run[0].number, run[-1].number})))


def _sentence(run: Sequence[StepRecord]) -> str:
    if len(run) == 1:
        return step_sentence(run[0])
    return _(
        "Battle {number}: {count} moves at the table.",
        number=str(run[0].details["number"]),
        count=len(run),
    )


def _battle(battle: int, state: Shift[str]) -> str:
    sentences = {
        None: _("Battle {number} is off the record.", number=str(battle)),
        "open": _("Battle {number} is open.", number=str(battle)),
        "finished": _("Battle {number} is on record as fought.", number=str(battle)),
    }
    return sentences.get(state.after) or _("Battle {number} does not count.", number=str(battle))


def _figure(rules: Rules, shift: FigureShift) -> str:
    if shift.kind == "siege":
        return _(_SIEGE_STATES[shift.after], place=shift.name)
    before, after = shift.before, shift.after
    if shift.kind in ("wounded", "prisoners", "income"):
        before, after = before or 0, after or 0
    elif shift.kind == "walls":
        before, after = (it and term_name(rules.conditions, str(it)) for it in (before, after))
    if shift.kind in ("purse", "income"):
        before, after = (None if it is None else figure(Decimal(it)) for it in (before, after))
    return _(_FIGURES[shift.kind], name=shift.name, before=_text(before), after=_text(after))


def _army_facts(rules: Rules, army: ArmyRecord) -> Facts:
    return army_facts(rules, army) | {_("Colour"): army.colour}


def _shifts(
    done: Reversal, shifts: Sequence[Shift[Record]], facts: Callable[[Rules, Record], Facts]
) -> Iterator[str]:
    for shift in shifts:
        before, after = shift.before, shift.after
        if before and after:
            old = _facts(before, facts(done.rules_before, before))
            new = _facts(after, facts(done.rules, after))
            changes = [
                f"{it}\u00a0{_text(old.get(it))}\u00a0→\u00a0{_text(new[it])}"
                for it in new
                if old.get(it) != new[it]
            ]
            if before.secret != after.secret:
                changes.append(_("another secret"))
            yield f"{_title(after)}: {'; '.join(changes) or _('as it was then')}"
        elif isinstance(after, UnitRecord):
            yield _(
                "{name} is back, with {soldiers} and {missions}.",
                name=_title(after),
                soldiers=labels.soldiers(after.soldiers),
                missions=labels.missions(after.missions),
            )
        elif after:
            yield _("{name} is back.", name=_title(after))
        elif before:
            yield _("{name} leaves the campaign.", name=_title(before))


def _facts(record: Record, own: Facts) -> Facts:
    army: Facts = {} if isinstance(record, ArmyRecord) else {_("Army"): record.army}
    return {_("Name"): record.name, **army, **own, _("Notes"): record.notes}


def _title(record: Record) -> str:
    return record.name if isinstance(record, ArmyRecord) else f"{record.name} ({record.army})"


def _text(value: Cell) -> str:
    if value is None or isinstance(value, str):
        return excerpt(" ".join((value or "—").split()))
    return number(value)


def step_json(step: StepRecord) -> Document:
    return {
        "step": step.number,
        "at": step.at.isoformat(),
        "action": step.action,
        "details": step.details,
        "undone": step.undone,
    }


def reversal_json(reversal: Reversal) -> Document:
    return {
        "steps": [step_json(step) for step in reversal.steps],
        "armies": _shifts_json(reversal.armies, _army),
        "units": _shifts_json(reversal.units, unit_json),
        "heroes": _shifts_json(reversal.heroes, hero_json),
        "battles": [{"id": number, **vars(state)} for number, state in reversal.battles.items()],
        "war": [vars(shift) for shift in reversal.war],
        "rules_changed": reversal.rules != reversal.rules_before,
    }


def _shifts_json(shifts: Iterable[Shift[T]], document: Callable[[T], Document]) -> list[Document]:
    return [{when: it and document(it) for when, it in vars(shift).items()} for shift in shifts]


def _army(army: ArmyRecord) -> Document:
    return {
        "uid": army.uid,
        "name": army.name,
        "faction": army.faction or None,
        "notes": army.notes,
        "colour": army.colour,
        "conditions": army.conditions,
    }
