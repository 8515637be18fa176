"""Stepping back and forth through the log."""

import json
from datetime import datetime

from sqlmodel import col, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.history import StepRecord
from campaign.store.file import Campaign, driver
from campaign.store.journal import Journal
from campaign.store.tables.history import Step


def undo(campaign: Campaign) -> StepRecord:
    return _flip(campaign, undone=False, nothing=_("There is nothing to undo."))


def redo(campaign: Campaign) -> StepRecord:
    nothing = _("There is nothing to redo. Redo follows an undo, until the next change.")
    return _flip(campaign, undone=True, nothing=nothing)


def step_record(step: Step) -> StepRecord:
    return StepRecord(
        number=step.id,
        at=datetime.fromisoformat(step.at),
        action=step.action,
        details=json.loads(step.details),
        undone=step.undone,
    )


def _flip(campaign: Campaign, undone: bool, nothing: str) -> StepRecord:
    with campaign.session(writing=True) as session:
        nearest = col(Step.id).asc() if undone else col(Step.id).desc()
        query = select(Step).where(Step.undone == undone).order_by(nearest).limit(1)
        step = session.exec(query).first()
        if not step or step.patch is None:
            raise Refusal(nothing)
        step.patch = Journal(driver(session)).flip(step.patch)
        step.undone = not undone
        if not campaign.dry_run:
            session.commit()
        return step_record(step)
