"""campaign import"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from campaign.actions.campaigns import Campaign
from campaign.actions.importing.merging import InDoubt, Unsettled, background, import_rosters
from campaign.cli import import_questions as questions
from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, argument, command, option
from campaign.cli.json.importing import import_json
from campaign.cli.views.importing import MOST_LINES, summary_view
from campaign.errors import Refusal
from campaign.i18n import N_, _, ngettext
from campaign.records.doubts import ColumnDoubt, ReadOptions
from campaign.records.importing import ImportOptions, ImportSummary
from campaign.records.sheets import SheetRoster
from campaign.rules.own_words import with_words
from campaign.sheets.reading import read_roster
from campaign.wording import importing as wording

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
    reading = ReadOptions(army=army, columns=columns, include_fallen=include_fallen)
    options = ImportOptions(**chosen)
    if columns or include_fallen or options.words:  # The same file may now be read another way.
        options = replace(options, again=True)
    can_ask = terminal.is_interactive() and not app.as_json
    if options.review and not can_ask:
        raise Refusal(
            _(
                "--review asks about each change, so it needs a terminal and no --json. To only "
                "see the changes, use --dry-run."
            )
        )
    while True:
        sheets = [read_sheet(app.campaign, it, reading, options.words) for it in paths]
        try:
            return _settle(app, sheets, options, can_ask)
        except InDoubt as refusal:
            if not (can_ask and refusal.doubts):
                raise
            doubt = refusal.doubts[0]
        # One answer may settle other doubts too, so the files are read again after each.
        if isinstance(doubt, ColumnDoubt):
            answer = questions.ask_column(sheets[0].rules, doubt)
            reading = replace(reading, answers=(*reading.answers, answer))
        else:
            word = questions.ask_word(sheets[0].rules, doubt)
            options = replace(options, words=(*options.words, word))


def read_sheet(
    campaign: Campaign, path: Path, options: ReadOptions | None = None, words: Sequence[str] = ()
) -> SheetRoster:
    rules, armies, answers = background(campaign)
    options = replace(options or ReadOptions(), remembered=answers)
    with terminal.progress(_("Reading {file}…", file=path.name)) as progress:
        return read_roster(path, with_words(rules, words), armies, options, progress)


def _settle(
    app: Invocation, sheets: Sequence[SheetRoster], options: ImportOptions, can_ask: bool
) -> Reply:
    """Imports, once each conflict and each change under review has had the GM's word."""
    while True:
        try:
            with terminal.progress(_("Merging…")):
                summaries = import_rosters(app.campaign, sheets, options)
            return _reply(summaries, options)
        except Unsettled as unsettled:
            summaries = list(unsettled.summaries)
        if app.dry_run and not options.review:
            terminal.error(str(_conflicts(summaries)))
            return replace(_reply(summaries, options), status=1)
        if not can_ask:
            raise _conflicts(summaries)
        # What a later file changes depends on what is decided of an earlier one.
        first = next(it for it in summaries if it.unsettled or it.unreviewed)
        if first.unsettled:
            answers = {it: questions.ask_conflict(first.rules, it) for it in first.unsettled}
            options = replace(options, choices={**options.choices, **answers})
        else:
            options = replace(options, verdicts={**options.verdicts, **questions.review(first)})


def _reply(summaries: Sequence[ImportSummary], options: ImportOptions) -> Reply:
    warnings = [
        _of_file(summaries, summary, warning)
        for summary in summaries
        for warning in wording.warnings(summary.rules, summary.remarks)
    ]
    if len(warnings) > MOST_LINES:
        more = _("And {count} more; --json lists all.", count=len(warnings) - MOST_LINES)
        warnings[MOST_LINES:] = [more]
    for warning in warnings:
        terminal.warn(warning)
    documents = [import_json(it) for it in summaries]
    return Reply({"files": documents} if documents[1:] else documents[0], _view(summaries, options))


def _view(summaries: Sequence[ImportSummary], options: ImportOptions) -> Iterator[terminal.Block]:
    for place, summary in enumerate(summaries):
        yield from [""] * bool(place)
        yield from summary_view(summary, options.recruits)
    if options.words:
        yield ""
        yield _("The campaign remembers your words. To see them: campaign rules show")


def _conflicts(summaries: Sequence[ImportSummary]) -> Refusal:
    told = [
        _of_file(summaries, summary, wording.conflict_sentence(summary.rules, conflict))
        for summary in summaries
        for conflict in summary.unsettled
    ]
    message = ngettext(
        "Nothing was imported: the sheet and the campaign disagree on {n} value. Choose with "
        "--prefer sheet, --prefer campaign or, to add up the changes to a count, --prefer both.",
        "Nothing was imported: the sheet and the campaign disagree on {n} values. Choose with "
        "--prefer sheet, --prefer campaign or, to add up the changes to a count, --prefer both.",
        len(told),
    )
    return Refusal(message, told)


def _of_file(summaries: Sequence[ImportSummary], summary: ImportSummary, sentence: str) -> str:
    return wording.in_file(summary.file, sentence) if summaries[1:] else sentence
