"""campaign report: the handouts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from campaign.actions import handouts
from campaign.cli import shared_options as shared
from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, command, option, options
from campaign.i18n import N_, _, ngettext
from campaign.records.handouts import Audience, Handout
from campaign.reports.report import Report
from campaign.store.file import Campaign


@dataclass(frozen=True)
class Printing:
    output: Path
    reader: str | None
    gm: bool
    paper: str
    templates: Path | None


_printing_options = options(
    option(
        *("-o", "--output"),
        type=PATH,
        required=True,
        metavar="FILE",
        help=N_("The file to write: a .pdf, or an .html page for a group chat."),
    ),
    option(
        *("--for", "reader"),
        metavar="ARMY",
        help=N_("Show only what this army or faction knows: the enemy as seen across the field."),
    ),
    shared.gm,
    option(
        "--paper",
        type=click.Choice(["a4", "letter"], case_sensitive=False),
        default="a4",
        envvar="CAMPAIGN_PAPER",
        help=N_("The size of the page. Else CAMPAIGN_PAPER, else A4."),
    ),
    option(
        "--templates",
        type=PATH,
        metavar="FOLDER",
        envvar="CAMPAIGN_TEMPLATES",
        help=N_("A folder with your own custom.css or templates. Else CAMPAIGN_TEMPLATES."),
    ),
)


def _printing(function: Callable[..., Reply]) -> Callable[..., Reply]:
    """The options of every report, passed on as one `printing`."""

    @wraps(function)
    def gathered(*args: Any, **given: Any) -> Reply:
        chosen = {field.name: given.pop(field.name) for field in fields(Printing)}
        return function(*args, printing=Printing(**chosen), **given)

    return _printing_options(gathered)


@command(
    "report battle",
    help=N_(
        "Write the report of a battle: number N, else the latest.\n\n"
        "Its first page stands alone; the rounds and their dice follow."
    ),
    example=N_('campaign report battle -o battle.pdf --for "Avelar"'),
)
@shared.number_argument()
@_printing
def battle(app: Invocation, number: int | None, printing: Printing) -> Reply:
    from campaign.reports.battle import battle_report

    handout = handouts.battle_handout(app.campaign, number, printing.reader, printing.gm)
    return _write(handout, battle_report(handout), printing)


def write_battle_report(campaign: Campaign, path: Path) -> None:
    """The latest battle, for everyone. A PDF may raise reports.pango.PangoMissing."""
    from campaign.reports.battle import battle_report
    from campaign.reports.output import write_report

    write_report(battle_report(handouts.battle_handout(campaign)), path)


def _write(handout: Handout, report: Report, printing: Printing) -> Reply:
    from campaign.reports.output import format_of, write_report

    path, audience = printing.output, handout.audience
    with terminal.progress(_("Preparing the report...")) as progress:
        pages = write_report(
            report, path, paper=printing.paper, templates=printing.templates, progress=progress
        )
    document = {
        "report": report.kind,
        "file": path.absolute(),
        "format": format_of(path),
        "pages": pages,
        "for": audience.name,
        "gm": audience.gm,
    }
    return Reply(document, _written(report, path, pages, audience))


def _written(
    report: Report, path: Path, pages: int | None, audience: Audience
) -> Iterator[terminal.Block]:
    yield terminal.heading(report.title)
    if pages is None:
        yield terminal.Line(_("Web page written to {path}", path=path), wrap=False)
    else:
        written = ngettext(
            "{n} page written to {path}", "{n} pages written to {path}", pages, path=path
        )
        yield terminal.Line(written, wrap=False)
    if audience.name is None:
        yield _("View: every side in full.")
    else:
        yield _(
            "View: {reader} and its allies in full; the enemy only as seen across the field.",
            reader=audience.name,
        )
    if audience.gm:
        yield terminal.Line(_("It holds the GM's secrets: do not hand it out."), "bold yellow")
    else:
        yield _("The GM's secrets are left out.")
