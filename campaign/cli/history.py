"""campaign log, undo and redo"""

from collections.abc import Callable
from typing import Any

from campaign.actions import history
from campaign.cli.command import Invocation, Reply, command, option
from campaign.cli.json.history import reversal_json, step_json
from campaign.cli.views import history as views
from campaign.counts import read_count
from campaign.i18n import N_, _

_USUAL_LINES = 20
_MOST_STEPS = 10**9


def _step_number(_context: object, _parameter: object, typed: str | None) -> int | None:
    return None if typed is None else read_count(typed.lstrip("#"), _("Step"), 1, _MOST_STEPS)


def _to(help: str) -> Callable[[Any], Any]:
    return option("--to", metavar=N_("STEP"), callback=_step_number, help=help)


@command(
    "log",
    help=N_(
        "The campaign's history.\n\n"
        "Shows the latest 20 lines. An army or a unit is found by any name that it has had, "
        "even after it is removed."
    ),
    example=N_('campaign log\ncampaign log --army "Avelar" --unit "Guard" --all'),
)
@option("--army", metavar="ARMY", help=N_("Only what happened to this army."))
@option("--unit", metavar="UNIT", help=N_("Only what happened to this unit."))
@option("--all", "whole", is_flag=True, help=N_("From the very beginning."))
def log(app: Invocation, army: str | None, unit: str | None, whole: bool) -> Reply:
    found = history.search_log(app.campaign, None if whole else _USUAL_LINES, army, unit)
    return Reply([step_json(step) for step in found.steps], views.log(found))


@command(
    "undo",
    help=N_(
        "Take back the last change.\n\n"
        "Repeat it to go further back. What is undone can be redone, until the next change."
    ),
    example=N_("campaign undo\ncampaign undo --to 5"),
    changes=True,
)
@_to(N_("Take back every step after this one of the log. The step itself stays."))
def undo(app: Invocation, to: int | None) -> Reply:
    reversal = history.undo(app.campaign, to)
    return Reply(reversal_json(reversal), views.reversal(reversal))


@command("redo", help=N_("Bring back what was undone."), example=N_("campaign redo"), changes=True)
@_to(N_("Bring back every step up to and including this one of the log."))
def redo(app: Invocation, to: int | None) -> Reply:
    reversal = history.redo(app.campaign, to)
    return Reply(reversal_json(reversal), views.reversal(reversal))
