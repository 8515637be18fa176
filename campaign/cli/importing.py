"""campaign import"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from campaign.actions.importing.merging import Unsettled, import_roster, rules_and_armies
from campaign.cli import terminal
from campaign.cli.command import PATH, Invocation, Reply, argument, command, option
from campaign.cli.json.importing import import_json
from campaign.cli.views.importing import MOST_LINES, summary_view
from campaign.errors import Refusal
from campaign.i18n import N_, _, ngettext
from campaign.records.importing import Conflict, ImportOptions, ImportSummary, Preference
from campaign.records.sheets import SheetRoster
from campaign.rules.ruleset import Rules
from campaign.sheets.reading import read_roster
from campaign.store.file import Campaign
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
        "FILE is .xlsx, .ods, .xls or CSV: one that was exported, or one kept by hand. Only what a "
        "person changed in it is applied, all of it or none, and nothing is removed unless you ask."
    ),
    example=N_("campaign export roster.xlsx\ncampaign import roster.xlsx --dry-run"),
    changes=True,
)
@argument("path", metavar="FILE", type=PATH)
@option(
    "--army",
    metavar="ARMY",
    help=N_("The army of rows that name none. Rows of other armies are left out."),
)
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
@option("--revive", is_flag=True, help=N_("Bring back those that have left the campaign since."))
@option("--again", is_flag=True, help=N_("Read a file that was imported before, exactly as it is."))
def import_(app: Invocation, path: Path, army: str | None, **chosen: Any) -> Reply:
    options = ImportOptions(**chosen)
    sheet = read_sheet(app.campaign, path, army)
    while True:
        try:
            with terminal.progress(_("Merging…")):
                return _reply(import_roster(app.campaign, sheet, options), options)
        except Unsettled as unsettled:
            summary = unsettled.summary
        if app.dry_run:
            terminal.error(str(_conflicts(summary)))
            return replace(_reply(summary, options), status=1)
        if app.as_json or not terminal.is_interactive():
            raise _conflicts(summary)
        answers = {conflict: _ask(summary.rules, conflict) for conflict in summary.unsettled}
        options = replace(options, choices={**options.choices, **answers})


def read_sheet(campaign: Campaign, path: Path, army: str | None = None) -> SheetRoster:
    rules, armies = rules_and_armies(campaign)
    with terminal.progress(_("Reading {file}…", file=path.name)) as progress:
        return read_roster(path, rules, armies, army, progress)


def _reply(summary: ImportSummary, options: ImportOptions) -> Reply:
    warnings = wording.warnings(summary.rules, summary.remarks)
    if len(warnings) > MOST_LINES:
        more = _("And {count} more; --json lists all.", count=len(warnings) - MOST_LINES)
        warnings[MOST_LINES:] = [more]
    for warning in warnings:
        terminal.warn(warning)
    return Reply(import_json(summary), summary_view(summary, options.recruits))


def _conflicts(summary: ImportSummary) -> Refusal:
    message = ngettext(
        "Nothing was imported: the sheet and the campaign disagree on {n} value. Choose with "
        "--prefer sheet, --prefer campaign or, to add up the changes to a count, --prefer both.",
        "Nothing was imported: the sheet and the campaign disagree on {n} values. Choose with "
        "--prefer sheet, --prefer campaign or, to add up the changes to a count, --prefer both.",
        len(summary.unsettled),
    )
    told = (wording.conflict_sentence(summary.rules, it) for it in summary.unsettled)
    return Refusal(message, told)


def _ask(rules: Rules, conflict: Conflict) -> Preference:
    offers: dict[Preference, str] = {"sheet": _("The sheet's"), "campaign": _("The campaign's")}
    if conflict.allows_both:
        offers["both"] = _("Both changes")
    numbered = {str(place): choice for place, choice in enumerate(offers, 1)}
    lines = [
        f"{place}. {offers[it]}: {wording.value_text(rules, conflict.field, getattr(conflict, it))}"
        for place, it in numbered.items()
    ]
    question = [
        terminal.heading(wording.conflict_sentence(rules, conflict)),
        *(terminal.Line(line, indent=2) for line in lines),
    ]
    terminal.show(question, stderr=True)
    while True:
        answer = click.prompt(_("Which stands? Type its number"), err=True).strip()
        if answer in numbered:
            return numbered[answer]
