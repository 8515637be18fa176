"""campaign report players: each player's own workbook and army book, in one folder."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import click

from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, argument, command, option
from campaign.cli.opener import open_file
from campaign.cli.report import files_written, page_options
from campaign.errors import warn
from campaign.files import cannot_write
from campaign.i18n import N_, _
from campaign.paths import safe_name


@command(
    "report players",
    help=N_(
        "Write each player's own workbook and army book into a folder.\n\n"
        "Each book holds only what that army knows. To see which armies are the players': "
        "campaign army list"
    ),
    example=N_('campaign report players handouts\ncampaign report players handouts --army "Horde"'),
)
@argument("folder", type=PATH)
@option(
    *("--army", "armies"),
    multiple=True,
    metavar="ARMY",
    help=N_("This army or faction, whoever plays it. Repeat it for more."),
)
@option(
    *("--format", "suffix"),
    type=click.Choice(["pdf", "html"], case_sensitive=False),
    default="pdf",
    help=N_("The books' format. Else PDF."),
)
@option("--overwrite", is_flag=True, help=N_("Replace a workbook even if it holds edits."))
@page_options
def players(
    app: Invocation,
    folder: Path,
    *,
    armies: tuple[str, ...],
    suffix: str,
    overwrite: bool,
    paper: str,
    templates: Path | None,
    then_open: bool,
) -> Reply:
    from campaign.actions.handouts.army import players_handouts
    from campaign.cli.exporting import check_replaceable, export_army
    from campaign.reports.army import army_report
    from campaign.reports.output import write_report

    handouts = players_handouts(app.campaign, armies)
    workbooks = [folder / f"{it}.xlsx" for it in _file_names([it.name for it in handouts])]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
    for workbook in () if overwrite else workbooks:
        check_replaceable(app.campaign, workbook)
    suffix = _possible(suffix)
    document, view = [], list[terminal.Block]()
    for handout, workbook in zip(handouts, workbooks, strict=True):
        book = workbook.with_suffix(f".{suffix}")
        with terminal.progress(_("Writing {file}…", file=book.name)):
            written = write_report(army_report(handout), book, paper=paper, templates=templates)
        export_army(app.campaign, handout.name, workbook, overwrite=True)
        document.append(
            {
                "army": handout.name,
                "book": book.absolute(),
                "workbook": workbook.absolute(),
                "moved_aside": written.moved_aside and written.moved_aside.absolute(),
            }
        )
        told = terminal.Line(_("Workbook written to {path}", path=workbook), wrap=False)
        view += [terminal.heading(handout.name), *files_written(book, written), told, ""]
    if then_open:
        open_file(folder)
    return Reply(document, [*view, _("The GM's secrets are left out.")])


def _file_names(armies: Sequence[str]) -> Iterator[str]:
    """Two armies' names may differ only in what a file's name cannot hold."""
    taken = set()
    for name in map(safe_name, armies):
        numbered = (name if n == 1 else f"{name} {n}" for n in count(1))
        free = next(it for it in numbered if it.casefold() not in taken)
        taken.add(free.casefold())
        yield free


def _possible(suffix: str) -> str:
    from campaign.reports.pango import PangoMissing, require_pango

    try:
        if suffix == "pdf":
            require_pango()
    except PangoMissing as missing:
        warn(missing.message)
        return "html"
    return suffix
