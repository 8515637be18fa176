"""campaign report, and campaign recap"""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from campaign.base.errors import notify, warn
from campaign.base.files import cannot_write, safe_name
from campaign.base.i18n import N_, _, ngettext
from campaign.base.immutable import immutable
from campaign.battles.commands.options import setup
from campaign.battles.records import Setup
from campaign.handouts.battle import battle_handout
from campaign.handouts.reader_options import caution, reader_options
from campaign.handouts.recap import recap_handout
from campaign.handouts.records import Audience, Handout, Reader
from campaign.handouts.render.chronicle import chronicle_report
from campaign.handouts.render.report import Report
from campaign.handouts.render.text import STYLES, messages
from campaign.terminal import output
from campaign.terminal.command import (
    PATH,
    Invocation,
    Reply,
    argument,
    command,
    gathering,
    option,
    options,
)
from campaign.terminal.options import number_argument, open_in_viewer, open_option

if TYPE_CHECKING:
    from campaign.handouts.render.output import Written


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


@immutable()
class Printing:
    output: Path
    reader: Reader
    gm: bool
    paper: str
    templates: Path | None
    then_open: bool


_printing = options(_output_option, reader_options, page_options, gathering("printing", Printing))


@command("report battle")
@number_argument()
@_printing
def battle(app: Invocation, number: int | None, printing: Printing) -> Reply:
    """Write the report of a battle: number N, else the latest.

    Its first page stands alone; the rounds and their dice follow.

    campaign report battle -o battle.pdf
    """
    from campaign.handouts.render.battle import battle_report

    handout = battle_handout(app.campaign, number, printing.reader, printing.gm)
    return _write(handout, battle_report(handout), printing)


@command("report army")
@argument("army")
@_printing
def army(app: Invocation, army: str, printing: Printing) -> Reply:
    """Write the book of an army or a faction: a summary, and a card for each unit and hero.

    For an enemy of the readers, a scout's report: only what they have seen of it.

    campaign report army "Avelar" -o avelar.pdf
    """
    from campaign.handouts.army import army_handout
    from campaign.handouts.render.army import army_report

    handout = army_handout(app.campaign, army, printing.reader, printing.gm)
    return _write(handout, army_report(handout), printing)


@command("report chronicle")
@option("--chapter", metavar="CHAPTER", help=N_("Only this chapter, by its number or title."))
@option("--from", "first_day", metavar="DATE", help=N_("Only from this day on."))
@option("--to", "last_day", metavar="DATE", help=N_("Only up to this day."))
@_printing
def chronicle(app: Invocation, printing: Printing, **limits: str | None) -> Reply:
    """Write the whole campaign: its timeline, each army's power, and a roll of honour.

    A name that ends in .md gives Markdown, for a wiki.

    campaign report chronicle -o chronicle.pdf
    campaign report chronicle -o wiki.md --chapter 1
    """
    from campaign.handouts.chronicle import Limits, chronicle_handout

    with output.progress(_("Preparing the report...")):
        handout = chronicle_handout(app.campaign, printing.reader, printing.gm, Limits(**limits))
    return _write(handout, chronicle_report(handout), printing)


@command("report table")
@setup()
@_printing
def table(app: Invocation, setup: Setup, printing: Printing) -> Reply:
    """Write the sheet for a battle about to be played.

    It has tokens to cut out, each side's modifiers, the hero table and boxes for the rounds.

    campaign report table "Avelar" "Horde" -d fortified -o table.pdf
    """
    from campaign.handouts.render.battle import table_report
    from campaign.handouts.table import table_handout

    handout = table_handout(app.campaign, setup, printing.reader, printing.gm)
    return _write(handout, table_report(handout), printing)


def _write(handout: Handout, report: Report, printing: Printing) -> Reply:
    from campaign.handouts.render.output import write_report

    path, audience = printing.output, handout.audience
    with output.progress(_("Preparing the report...")) as progress:
        written = write_report(
            report, path, paper=printing.paper, templates=printing.templates, progress=progress
        )
    if printing.then_open:
        open_in_viewer(path)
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
) -> Iterator[output.Block]:
    yield output.heading(report.title)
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
        yield output.Line(warning, "bold yellow")
    else:
        yield _("The GM's secrets are left out.")


def files_written(path: Path, written: "Written") -> Iterator[output.Block]:
    if written.moved_aside:
        moved = _(
            "Another file had this name, and is kept as {path}",
            path=written.moved_aside,
        )
        yield output.Line(moved, "yellow", wrap=False)
    if written.pages is not None:
        told = ngettext(
            "{n} page written to {path}", "{n} pages written to {path}", written.pages, path=path
        )
    elif written.format == "md":
        told = _("Markdown written to {path}", path=path)
    else:
        told = _("Web page written to {path}", path=path)
    yield output.Line(told, wrap=False)


@command("report players")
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
    """Write each player's own workbook and army book into a folder.

    Each book holds only what that army knows. To see which armies are the players': campaign army
    list

    campaign report players handouts
    campaign report players handouts --army "Horde"
    """
    from campaign.handouts.army import players_handouts
    from campaign.handouts.render.army import army_report
    from campaign.handouts.render.output import write_report
    from campaign.sheets.commands.exporting import check_replaceable, export_army

    handouts = players_handouts(app.campaign, armies)
    workbooks = [folder / f"{it}.xlsx" for it in _file_names([it.name for it in handouts])]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
    for workbook in () if overwrite else workbooks:
        check_replaceable(app.campaign, workbook)
    suffix = _possible(suffix)
    document, view = [], list[output.Block]()
    for handout, workbook in zip(handouts, workbooks, strict=True):
        book = workbook.with_suffix(f".{suffix}")
        with output.progress(_("Writing {file}…", file=book.name)):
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
        told = output.Line(_("Workbook written to {path}", path=workbook), wrap=False)
        view += [output.heading(handout.name), *files_written(book, written), told, ""]
    if then_open:
        open_in_viewer(folder)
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
    from campaign.handouts.render.pdf import PangoMissing, require_pango

    try:
        if suffix == "pdf":
            require_pango()
    except PangoMissing as missing:
        warn(missing.message)
        return "html"
    return suffix


@command("recap")
@argument("chapter", required=False)
@reader_options
@option(
    *("--format", "chat"),
    type=click.Choice(list(STYLES), case_sensitive=False),
    default="plain",
    envvar="CAMPAIGN_CHAT",
    help=N_("The chat that it is for. Else CAMPAIGN_CHAT, else plain."),
)
def recap(app: Invocation, chapter: str | None, reader: Reader, gm: bool, chat: str) -> Reply:
    """Tell a game night in a few lines, to paste in the group's chat.

    CHAPTER is a number or a title. Without it: the open chapter or, if nothing has happened in it
    yet, the last one closed.

    campaign recap
    campaign recap --format whatsapp
    """
    handout = recap_handout(app.campaign, chapter, reader, gm)
    texts = messages(handout, chat)
    if warning := caution(handout.audience):
        output.warn(warning)
    if handout.hides_purses:
        notify(_("Purses are secret from other factions. To show a faction's, add --for."))
    document = {
        "chapter": handout.chapter,
        "title": handout.title,
        "format": chat,
        "for": handout.audience.name,
        "view": handout.audience.view,
        "gm": gm,
        "messages": texts,
    }
    return Reply(document, _to_copy(texts))


def _to_copy(texts: Sequence[str]) -> Iterator[output.Block]:
    for number, text in enumerate(texts, start=1):
        if len(texts) > 1:
            which = _("Message {number} of {count}", number=number, count=len(texts))
            yield from [""] * (number > 1)
            yield output.Line(f"── {which} ──", "dim")
        yield output.Line(text, wrap=False)
