"""campaign import, and campaign export"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from campaign.app.campaigns import campaign_if_any
from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _, ngettext
from campaign.base.questions import answers_of
from campaign.handouts.army import RosterView
from campaign.members.records import Roster
from campaign.roster.commands import options
from campaign.rules.house.bundled import default_rules
from campaign.rules.own_words import with_words
from campaign.sheets import wording
from campaign.sheets.export import format_of, view_to_export, write_roster
from campaign.sheets.formats.opening import is_open_elsewhere
from campaign.sheets.merging.actions import background, holds_edits, import_rosters
from campaign.sheets.merging.asking import Unsettled
from campaign.sheets.reader import read_roster
from campaign.sheets.records import (
    ColumnAnswer,
    HeadingAnswer,
    ImportOptions,
    ImportSummary,
    ReadOptions,
    Remark,
    SheetRoster,
    WordAnswer,
)
from campaign.sheets.show import import_json, summary_view
from campaign.sheets.stamps import new_export
from campaign.store.transaction import Campaign
from campaign.terminal import output
from campaign.terminal.command import PATH, Invocation, Reply, argument, command, option
from campaign.terminal.options import gm, open_file, open_option

_IN_PORTUGUESE = {"planilha": "sheet", "campanha": "campaign", "ambos": "both", "ambas": "both"}


class _Preference(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        word = str(choice).lower()
        return _IN_PORTUGUESE.get(word, word)


@command(
    "import",
    help=N_(
        "Read armies from a spreadsheet.\n\n"
        "FILE is .xlsx, .ods, .xls, CSV, Markdown or a list from a chat: one that was exported, or "
        "one kept by hand. Only what a person changed in it is applied, all of it or none, and "
        "nothing is removed unless you ask. What is not clear is asked, and your answer is "
        "remembered. Several files are one step."
    ),
    example=N_("campaign export roster.xlsx\ncampaign import roster.xlsx --dry-run"),
    changes=True,
)
@argument("paths", metavar="FILE...", type=PATH, nargs=-1, required=True)
@option(
    "--army",
    metavar="ARMY",
    help=N_("The army of rows that name none. Rows of other armies are left out."),
)
@option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    help=N_(
        "Which column holds a field, by header or letter: soldiers=Men. soldiers=Qty*Size "
        "multiplies, and ranged=none ignores."
    ),
)
@option(
    "--word",
    "words",
    metavar="WORD=MEANING",
    multiple=True,
    help=N_(
        'The type or training that a word stands for: "Spearmen=medium infantry". With a number, '
        "as in Ogres=12, it becomes a type of that value."
    ),
)
@option(
    "--section",
    "sections",
    metavar="HEADING",
    multiple=True,
    help=N_("This heading names a part of an army, and not an army."),
)
@option("--accept", is_flag=True, help=N_("Accept a player's gains, and what looks like a slip."))
@option("--decline", is_flag=True, help=N_("Decline those changes, and import the rest."))
@option("--review", is_flag=True, help=N_("Go through the changes, to accept or decline each."))
@option(
    "--prefer",
    type=_Preference(["sheet", "campaign", "both"]),
    multiple=True,
    help=N_(
        "Settles a value that both the sheet and the campaign changed. both adds up the two "
        "changes to a count; give --prefer again for other values."
    ),
)
@option("--recruits", is_flag=True, help=N_("Soldiers added to a unit are raw recruits."))
@options.pay
@option(
    "--remove-missing",
    is_flag=True,
    help=N_("Remove the units and heroes that the file no longer lists."),
)
@option(
    "--include-fallen",
    is_flag=True,
    help=N_("Also read the rows that are struck through, destroyed or disbanded."),
)
@option("--revive", is_flag=True, help=N_("Bring back those that have left the campaign since."))
@option("--again", is_flag=True, help=N_("Read a file that was imported before, exactly as it is."))
def import_(
    app: Invocation,
    paths: Sequence[Path],
    army: str | None,
    columns: tuple[str, ...],
    include_fallen: bool,
    **chosen: Any,
) -> Reply:
    parts = (it.text for it in answers_of(HeadingAnswer) if not it.is_army)
    chosen["sections"] += tuple(parts)
    chosen["words"] += answers_of(WordAnswer)
    is_preview = app.dry_run and not chosen["review"]
    options = ImportOptions(**chosen, can_ask=app.can_ask and not is_preview)
    reading = ReadOptions(
        army=army,
        columns=columns,
        answers=answers_of(ColumnAnswer),
        sections=options.sections,
        include_fallen=include_fallen,
    )
    if columns or include_fallen or options.words or options.sections:
        options = replace(options, again=True)  # The same file may now be read another way.
    if options.review and not app.can_ask:
        raise Refusal(
            _(
                "--review asks about each change, so it needs a terminal and no --json. To only "
                "see the changes, use --dry-run."
            )
        )
    sheets = [read_sheet(app.campaign, it, reading, options.words) for it in paths]
    try:
        with output.progress(_("Merging…")):
            summaries = import_rosters(app.campaign, sheets, options)
    except Unsettled as unsettled:
        if not is_preview:
            raise
        output.error(str(unsettled))
        return replace(_reply(unsettled.summaries, options), status=1)
    return _reply(summaries, options)


def read_sheet(
    campaign: Campaign, path: Path, options: ReadOptions | None = None, words: Sequence[str] = ()
) -> SheetRoster:
    rules, armies, answers, sections = background(campaign)
    armies += (it.text for it in answers_of(HeadingAnswer) if it.is_army)
    options = options or ReadOptions()
    options = replace(options, remembered=answers, sections=(*options.sections, *sections))
    with output.progress(_("Reading {file}…", file=path.name)) as progress:
        return read_roster(path, with_words(rules, words), armies, options, progress)


def _reply(summaries: Sequence[ImportSummary], options: ImportOptions) -> Reply:
    warnings = [
        wording.in_file(summary.file, warning) if summaries[1:] else warning
        for summary in summaries
        for warning in wording.warnings(summary.rules, _unasked(summary))
    ]
    for warning in wording.at_most(warnings):
        output.warn(warning)
    documents = [import_json(it) for it in summaries]
    return Reply({"files": documents} if documents[1:] else documents[0], _view(summaries, options))


def _view(summaries: Sequence[ImportSummary], options: ImportOptions) -> Iterator[output.Block]:
    for place, summary in enumerate(summaries):
        yield from [""] * bool(place)
        yield from summary_view(summary)
    if options.words:
        yield ""
        yield _("The campaign remembers your words. To see them: campaign rules show")


def _unasked(summary: ImportSummary) -> list[Remark]:
    """The remarks that the refusal above a preview has not listed already."""
    asked = {id(it) for it in (*summary.doubts, *(it.doubt for it in summary.unreviewed))}
    return [it for it in summary.remarks if id(it) not in asked]


@command(
    "export",
    help=N_(
        "Write the armies to a spreadsheet.\n\n"
        "FILE is a .xlsx workbook, or a .csv of the units alone. Whoever edits it can send it "
        "back, even battles later, for campaign import."
    ),
    example=N_('campaign export roster.xlsx\ncampaign export avelar.xlsx --army "Avelar"'),
)
@argument("path", metavar="FILE", type=PATH)
@option(
    "--army", metavar="ARMY", help=N_("This army or faction alone, with no trace of any other.")
)
@gm
@option("--blank", is_flag=True, help=N_("An empty file to fill in. It needs no campaign."))
@option("--overwrite", is_flag=True, help=N_("Replace the file even if it holds edits."))
@open_option
def export(
    app: Invocation,
    path: Path,
    army: str | None,
    gm: bool,
    blank: bool,
    overwrite: bool,
    then_open: bool,
) -> Reply:
    kind = format_of(path)
    campaign = campaign_if_any(app.file) if blank else app.campaign
    if campaign:
        roster, purses = view_to_export(campaign, army, gm, blank)
    else:
        roster, purses = Roster(campaign="", campaign_uid="", rules=default_rules(), armies=()), {}
    if not overwrite:
        check_replaceable(campaign, path)
    _write(RosterView(roster, purses), path, gm, is_limited=army is not None)
    if then_open:
        open_file(path)
    counts = {"armies": len(roster.armies), "units": len(roster.units)}
    counts["heroes"] = len(roster.heroes) if kind == "xlsx" else 0
    document = {"file": path.absolute(), "format": kind, "gm": gm, **counts}
    return Reply(document, _written(roster, path, kind, gm, is_whole=army is None))


def export_army(campaign: Campaign, army: str, path: Path, overwrite: bool = False) -> None:
    """A player's own workbook."""
    if not overwrite:
        check_replaceable(campaign, path)
    _write(view_to_export(campaign, army, gm=False), path, gm=False, is_limited=True)


def _write(view: RosterView, path: Path, gm: bool, is_limited: bool) -> None:
    only_armies = [it.uid for it in view.roster.armies if is_limited]
    with output.progress(_("Writing {file}…", file=path.name)):
        written = new_export(view.roster.campaign_uid, only_armies)
        write_roster(view.roster, written, path, gm, view.purses)


def check_replaceable(campaign: Campaign | None, path: Path) -> None:
    """Refuses a file that holds anything which would be lost."""
    if not path.exists() or not path.stat().st_size:
        return
    if is_open_elsewhere(path):
        raise Refusal(
            _(
                "{path} is open in another program. Close it and try again; if it is not open, "
                "add --overwrite.",
                path=path,
            )
        )
    try:
        is_safe = campaign is not None and not holds_edits(campaign, read_sheet(campaign, path))
    except Refusal:
        is_safe = False
    if not is_safe:
        raise Refusal(
            _(
                "{path} holds edits or other work that the campaign does not have. Import it "
                "first, choose another name, or replace it with --overwrite.",
                path=path,
            )
        )


def _written(
    roster: Roster, path: Path, kind: str, gm: bool, is_whole: bool
) -> Iterator[output.Block]:
    if roster.units or roster.heroes:
        written = ngettext(
            "{n} unit written to {path}",
            "{n} units written to {path}",
            len(roster.units),
            path=path,
        )
    else:
        written = _("A roster to fill in is at {path}", path=path)
    yield output.Line(written, wrap=False)
    if kind == "csv" and roster.heroes:
        yield _("CSV holds the units alone. For the heroes too, export as .xlsx.")
    if gm:
        yield output.Line(_("It holds the GM's secrets: do not hand it out."), "bold yellow")
    elif is_whole and roster.armies:
        warning = _("It is your whole roster, the enemy included: do not hand it out.")
        yield output.Line(warning, "bold yellow")
        yield _("For a file to give to a player, add --army and the name of their army.")
    yield from output.hint(_("Once it is edited:"), f'campaign import "{path}"')
