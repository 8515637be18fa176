"""campaign import"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.base.questions import answers_of
from campaign.roster.commands import options
from campaign.rules.own_words import with_words
from campaign.rules.ruleset import Rules
from campaign.sheets import wording
from campaign.sheets.merging.actions import army_of_hero, background, import_rosters
from campaign.sheets.merging.asking import Unsettled
from campaign.sheets.reader import PASTED, read_roster
from campaign.sheets.records import (
    ColumnAnswer,
    HeadingAnswer,
    ImportOptions,
    ImportSummary,
    ReadOptions,
    Remark,
    SheetRoster,
    SkipAnswer,
    WordAnswer,
)
from campaign.sheets.show import import_json, summary_view
from campaign.store.transaction import Campaign
from campaign.terminal import output
from campaign.terminal.command import PATH, Invocation, Reply, argument, command, gathering, option

_IN_PORTUGUESE = {"planilha": "sheet", "campanha": "campaign", "ambos": "both", "ambas": "both"}


class _Preference(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        word = str(choice).lower()
        return _IN_PORTUGUESE.get(word, word)


@command("import", changes=True)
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
        "as in Ogres=12, it becomes a type of that value. Fleet=none leaves it out."
    ),
)
@option(
    "--section",
    "sections",
    metavar="HEADING",
    multiple=True,
    help=N_("This heading names a part of an army, and not an army."),
)
@option(
    "--skip", "skipped", metavar="TEXT", multiple=True, help=N_("This line of a list is no unit.")
)
@option(
    "--trait",
    "traits",
    metavar="TEXT",
    multiple=True,
    help=N_('A value that a character sheet leaves unclear: "Lia/Toughness=7".'),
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
@gathering("chosen", ImportOptions)
def import_(
    app: Invocation,
    paths: Sequence[Path],
    army: str | None,
    columns: tuple[str, ...],
    traits: tuple[str, ...],
    include_fallen: bool,
    chosen: ImportOptions,
) -> Reply:
    """Read armies from a spreadsheet, or heroes from their character sheets.

    FILE is .xlsx, .ods, .xls, CSV, Markdown or a list from a chat: one that was exported, or one
    kept by hand. Only what a person changed in it is applied, all of it or none, and nothing is
    removed unless you ask. What is not clear is asked, and your answer is remembered. Several files
    are one step.

    A character is a stat block in text, or the JSON of savaged.us or Foundry; give its --army. With
    - as FILE, you paste the text.

    campaign export roster.xlsx
    campaign import roster.xlsx --dry-run
    """
    parts = (it.text for it in answers_of(HeadingAnswer) if not it.is_army)
    is_preview = app.dry_run and not chosen.review
    options = replace(
        chosen,
        sections=(*chosen.sections, *parts),
        words=chosen.words + answers_of(WordAnswer),
        skipped=chosen.skipped + answers_of(SkipAnswer),
        can_ask=app.can_ask and not is_preview,
    )
    reading = ReadOptions(
        army=army,
        columns=columns,
        answers=answers_of(ColumnAnswer),
        sections=options.sections,
        skipped=options.skipped,
        traits=traits,
        pasted=app.pasted if PASTED in paths else None,
        include_fallen=include_fallen,
    )
    if columns or include_fallen or options.words or options.sections or options.skipped:
        options = replace(options, again=True)  # The same file may now be read another way.
    if options.review and not app.can_ask:
        raise Refusal(
            _(
                "--review asks about each change, so it needs a terminal and no --json. To only "
                "see the changes, use --dry-run."
            )
        )
    sheets: list[SheetRoster] = []
    for path in paths:
        rules = sheets[-1].rules if sheets else with_words(app.rules, options.words)
        sheets.append(read_sheet(app.campaign, path, reading, rules))
    try:
        with output.progress(_("Merging…")):
            summaries = import_rosters(app.campaign, sheets, options)
    except Unsettled as unsettled:
        if not is_preview:
            raise
        output.error(str(unsettled))
        return replace(_reply(app, unsettled.summaries, options), status=1)
    return _reply(app, summaries, options)


def read_sheet(
    campaign: Campaign, path: Path, options: ReadOptions | None = None, rules: Rules | None = None
) -> SheetRoster:
    """`rules` are the campaign's, with any words and types that this import adds."""
    own_rules, armies, answers, sections, skipped = background(campaign)
    armies += (it.text for it in answers_of(HeadingAnswer) if it.is_army)
    options = options or ReadOptions()
    options = replace(
        options,
        remembered=answers,
        sections=(*options.sections, *sections),
        skipped=(*options.skipped, *skipped),
    )
    with output.progress(_("Reading {file}…", file=path.name)) as progress:
        return read_roster(
            path, rules or own_rules, armies, options, progress, partial(army_of_hero, campaign)
        )


def _reply(app: Invocation, summaries: Sequence[ImportSummary], options: ImportOptions) -> Reply:
    warnings = [
        wording.in_file(summary.file, warning) if summaries[1:] else warning
        for summary in summaries
        for warning in wording.warnings(summary.rules, _unasked(summary))
    ]
    for warning in wording.at_most(warnings):
        output.warn(warning)
    if not app.as_json:  # The document lists every unit, which takes a while.
        return Reply(None, _view(summaries, options))
    documents = [import_json(it) for it in summaries]
    return Reply({"files": documents} if documents[1:] else documents[0], ())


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
