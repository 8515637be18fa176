"""Steps of the log, and what an undo or a redo did."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from campaign.cli.json.roster import Document, hero_json, unit_json
from campaign.records.history import Reversal, Shift, StepRecord
from campaign.records.roster import ArmyRecord

T = TypeVar("T")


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
        "armies": _shifts(reversal.armies, _army),
        "units": _shifts(reversal.units, unit_json),
        "heroes": _shifts(reversal.heroes, hero_json),
        "battles": [{"id": number, **vars(state)} for number, state in reversal.battles.items()],
        "war": [vars(shift) for shift in reversal.war],
        "rules_changed": reversal.rules != reversal.rules_before,
    }


def _shifts(shifts: Iterable[Shift[T]], document: Callable[[T], Document]) -> list[Document]:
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
