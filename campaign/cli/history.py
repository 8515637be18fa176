"""campaign log, undo and redo"""

from campaign.actions import history
from campaign.cli.command import Invocation, Reply, command
from campaign.cli.documents.roster import Document
from campaign.cli.terminal import Grid
from campaign.i18n import N_, _
from campaign.records.history import StepRecord
from campaign.telling.steps import step_sentence


@command("log", help=N_("The campaign's history."), example=N_("campaign log"))
def log(app: Invocation) -> Reply:
    steps = history.log(app.campaign)
    rows = [(step.number, step_sentence(step)) for step in steps if not step.undone]
    return Reply([_step_json(step) for step in steps], [Grid(["", ""], rows)])


@command("undo", help=N_("Take back the last change."), example=N_("campaign undo"), changes=True)
def undo(app: Invocation) -> Reply:
    step = history.undo(app.campaign)
    return Reply(_step_json(step), [_("Undone: {step}", step=step_sentence(step))])


@command("redo", help=N_("Bring back what was undone."), example=N_("campaign redo"), changes=True)
def redo(app: Invocation) -> Reply:
    step = history.redo(app.campaign)
    return Reply(_step_json(step), [_("Redone: {step}", step=step_sentence(step))])


def _step_json(step: StepRecord) -> Document:
    return {
        "step": step.number,
        "at": step.at.isoformat(),
        "action": step.action,
        "details": step.details,
        "undone": step.undone,
    }
