"""The log, undo and redo."""

from sqlmodel import col, select

from campaign.records.history import StepRecord
from campaign.store import undo as steps
from campaign.store.file import Campaign
from campaign.store.tables.history import Step
from campaign.store.transaction import reading


def undo(campaign: Campaign) -> StepRecord:
    return steps.undo(campaign)


def redo(campaign: Campaign) -> StepRecord:
    return steps.redo(campaign)


def log(campaign: Campaign, limit: int | None = None) -> list[StepRecord]:
    """The latest steps, oldest first."""
    with reading(campaign) as tx:
        latest = tx.session.exec(select(Step).order_by(col(Step.id).desc()).limit(limit)).all()
        return [steps.step_record(step) for step in reversed(latest)]
