"""The campaign's steps, as `log`, `undo` and `redo` tell them."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Generic, TypeVar

from campaign.records.roster import ArmyRecord, HeroRecord, UnitRecord
from campaign.rules.ruleset import Rules

T = TypeVar("T")
Figure = str | int | Decimal | None

ANSWERS = {"battle.roll", "battle.benny", "battle.order", "battle.back"}


@dataclass(frozen=True, kw_only=True)
class StepRecord:
    number: int
    at: datetime
    action: str
    details: dict[str, Any]
    undone: bool

    @property
    def run(self) -> object:
        """A key shared by the steps that the log shows as one line: a battle's rolls and orders."""
        is_answer = self.action in ANSWERS
        return (self.details.get("number"), self.undone) if is_answer else self.number


@dataclass(frozen=True, kw_only=True)
class Log:
    steps: tuple[StepRecord, ...]
    """Oldest first."""
    has_earlier: bool


@dataclass(frozen=True)
class Shift(Generic[T]):
    """Something before and after an undo or a redo; None where it is not in the campaign."""

    before: T | None
    after: T | None


@dataclass(frozen=True, kw_only=True)
class FigureShift:
    """One of the war's figures, before and after an undo or a redo; None where there is none."""

    kind: str
    """today; an army's purse or income; a unit's wounded or prisoners; a siege, walls or food."""
    name: str
    before: Figure
    after: Figure


@dataclass(frozen=True, kw_only=True)
class Reversal:
    """The steps that were undone or redone, in that order, and the net effect of them all."""

    steps: tuple[StepRecord, ...]
    rules_before: Rules
    rules: Rules
    armies: tuple[Shift[ArmyRecord], ...]
    """Without their units and heroes."""
    units: tuple[Shift[UnitRecord], ...]
    heroes: tuple[Shift[HeroRecord], ...]
    battles: dict[int, Shift[str]]
    """The stored state of each battle where that changed, by number."""
    war: tuple[FigureShift, ...]
