"""campaign report: the handouts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from campaign.cli import shared_options as shared
from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, argument, command, option, options
from campaign.cli.opener import open_file, open_option
from campaign.cli.readers import caution, reader_options
from campaign.i18n import N_, _, ngettext
from campaign.records.battle import Setup
from campaign.records.handouts import Audience, Handout, Reader
from campaign.reports.report import Report

if TYPE_CHECKING:
    from campaign.reports.output import Written


@dataclass(frozen=True)
class Printing:
    output: Path
    reader: Reader
    gm: bool
    paper: str
    templates: Path | None
    then_open: bool


page_options = options(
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
    open_option,
)
_output_option = option(
    *("-o", "--output"),
    type=PATH,
    required=True,
    metavar="FILE",
    help=N_("The file to write: a .pdf, or an .html page for a group chat."),
)


def _printing(function: Callable[..., Reply]) -> Callable[..., Reply]:
    """The options of every report, passed on as one `printing`."""

    @wraps(function)
    def gathered(*args: Any, **given: Any) -> Reply:
        chosen = {field.name: given.pop(field.name) for field in fields(Printing)}
        return function(*args, printing=Printing(**chosen), **given)

    return options(_output_option, reader_options, page_options)(gathered)


@command(
    "report battle",
    help=N_(
        "Write the report of a battle: number N, else the latest.\n\n"
        "Its first page stands alone; the rounds and their dice follow."
    ),
    example=N_("campaign report battle -o battle.pdf"),
)
@shared.number_argument()
@_printing
def battle(app: Invocation, number: int | None, printing: Printing) -> Reply:
    from campaign.actions.handouts.battle import battle_handout
    from campaign.reports.battle import battle_report

    handout = battle_handout(app.campaign, number, printing.reader, printing.gm)
    return _write(handout, battle_report(handout), printing)


@command(
    "report army",
    help=N_(
        "Write the book of an army or a faction: a summary, and a card for each unit and hero.\n\n"
        "For an enemy of the readers, a scout's report: only what they have seen of it."
    ),
    example=N_('campaign report army "Avelar" -o avelar.pdf'),
)
@argument("army")
@_printing
def army(app: Invocation, army: str, printing: Printing) -> Reply:
    from campaign.actions.handouts.army import army_handout
    from campaign.reports.army import army_report

    handout = army_handout(app.campaign, army, printing.reader, printing.gm)
    return _write(handout, army_report(handout), printing)


@command(
    "report chronicle",
    help=N_(
        "Write the whole campaign: its timeline, each army's power, and a roll of honour.\n\n"
        "A name that ends in .md gives Markdown, for a wiki."
    ),
    example=N_(
        "campaign report chronicle -o chronicle.pdf\n"
        "campaign report chronicle -o wiki.md --chapter 1"
    ),
)
@option("--chapter", metavar="CHAPTER", help=N_("Only this chapter, by its number or title."))
@option("--from", "first_day", metavar="DATE", help=N_("Only from this day on."))
@option("--to", "last_day", metavar="DATE", help=N_("Only up to this day."))
@_printing
def chronicle(app: Invocation, printing: Printing, **limits: str | None) -> Reply:
    from campaign.actions.handouts.chronicle import Limits, chronicle_handout
    from campaign.reports.chronicle import chronicle_report

    with terminal.progress(_("Preparing the report...")):
        handout = chronicle_handout(app.campaign, printing.reader, printing.gm, Limits(**limits))
    return _write(handout, chronicle_report(handout), printing)


@command(
    "report table",
    help=N_(
        "Write the sheet for a battle about to be played.\n\n"
        "It has tokens to cut out, each side's modifiers, the hero table and boxes for the rounds."
    ),
    example=N_('campaign report table "Avelar" "Horde" -d fortified -o table.pdf'),
)
@shared.setup()
@_printing
def table(app: Invocation, setup: Setup, printing: Printing) -> Reply:
    from campaign.actions.handouts.table import table_handout
    from campaign.reports.table_sheet import table_report

    handout = table_handout(app.campaign, setup, printing.reader, printing.gm)
    return _write(handout, table_report(handout), printing)


def _write(handout: Handout, report: Report, printing: Printing) -> Reply:
    from campaign.reports.output import write_report

    path, audience = printing.output, handout.audience
    with terminal.progress(_("Preparing the report...")) as progress:
        written = write_report(
            report, path, paper=printing.paper, templates=printing.templates, progress=progress
        )
    if printing.then_open:
        open_file(path)
    document = {
        "report": report.kind,
        "file": path.absolute(),
        "format": written.format,
        "pages": written.pages,
        "moved_aside": written.moved_aside and written.moved_aside.absolute(),
        "for": audience.name,
        "view": audience.view,
        "gm": audience.gm,
    }
    return Reply(document, _written(report, path, written, audience))


def _written(
    report: Report, path: Path, written: "Written", audience: Audience
) -> Iterator[terminal.Block]:
    yield terminal.heading(report.title)
    yield from files_written(path, written)
    if audience.view == "all":
        yield _("View: every side in full.")
    elif audience.view == "players":
        yield _("View: what the players know; the enemy only as seen across the field.")
    else:
        yield _(
            "View: {reader} and its allies in full; the enemy only as seen across the field.",
            reader=audience.name,
        )
    if warning := caution(audience):
        yield terminal.Line(warning, "bold yellow")
    else:
        yield _("The GM's secrets are left out.")


def files_written(path: Path, written: "Written") -> Iterator[terminal.Block]:
    if written.moved_aside:
        moved = _(
            "Another file had this name, and is kept as {path}",
            path=written.moved_aside,
        )
        yield terminal.Line(moved, "yellow", wrap=False)
    if written.pages is not None:
        told = ngettext(
            "{n} page written to {path}", "{n} pages written to {path}", written.pages, path=path
        )
    elif written.format == "md":
        told = _("Markdown written to {path}", path=path)
    else:
        told = _("Web page written to {path}", path=path)
    yield terminal.Line(told, wrap=False)
