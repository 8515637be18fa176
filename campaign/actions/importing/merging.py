"""Importing rosters, and asking whether a file holds anything left to import."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from campaign.actions.house_rules import adopt_rules
from campaign.actions.importing.checks import problems_of, unknown_names
from campaign.actions.importing.identity import Identities
from campaign.actions.importing.plan import plan_import
from campaign.actions.importing.saving import Saving
from campaign.actions.importing.slips import slips_in
from campaign.errors import Refusal
from campaign.i18n import _, listed_briefly, ngettext
from campaign.records.doubts import ColumnAnswer, Doubt
from campaign.records.importing import ImportOptions, ImportSummary
from campaign.records.sheets import SheetRoster
from campaign.rules.own_words import with_words
from campaign.rules.ruleset import Rules
from campaign.store import baselines
from campaign.store.file import Campaign
from campaign.store.names import living_armies
from campaign.store.transaction import Change, changing, reading
from campaign.text import excerpt
from campaign.wording.doubts import doubt_sentences
from campaign.wording.importing import in_file

# What a person added to a file that no import takes in.
_OWN_WORK = (
    "skipped-row",
    "skipped-column",
    "skipped-table",
    "skipped-summary",
    "no-header",
    "skipped-sheet",
    "skipped-group",
    "hidden-sheet",
    "fallen",
)
_FILES_NAMED = 5


class Unsettled(Exception):
    """Conflicts, or changes under review, await the GM's word. Nothing was saved.

    `summaries` are what the files would do apart from that.
    """

    def __init__(self, summaries: Sequence[ImportSummary]) -> None:
        self.summaries = summaries


class InDoubt(Refusal):
    """A refusal that the GM can answer, wholly or in part, without editing the file."""

    def __init__(self, message: str, problems: Sequence[str], doubts: Sequence[Doubt]) -> None:
        super().__init__(message, problems)
        self.doubts = doubts


class Background(NamedTuple):
    """What reading a file needs to know of the campaign."""

    rules: Rules
    armies: list[str]
    answers: tuple[ColumnAnswer, ...]


def background(campaign: Campaign) -> Background:
    with reading(campaign) as tx:
        armies = [army.name for army in living_armies(tx)]
        return Background(tx.rules, armies, tuple(baselines.remembered_answers(tx)))


def import_roster(campaign: Campaign, sheet: SheetRoster, options: ImportOptions) -> ImportSummary:
    return import_rosters(campaign, [sheet], options)[0]


def import_rosters(
    campaign: Campaign, sheets: Sequence[SheetRoster], options: ImportOptions
) -> list[ImportSummary]:
    """One after another, as one step: all of them, or none."""
    with changing(campaign, "import") as tx:
        rules = with_words(tx.rules, options.words)
        if any(sheet.rules != rules for sheet in sheets):
            raise Refusal(_("The rules changed while the file was being read. Import it again."))
        _check_columns_found(sheets)
        adopt_rules(tx, rules)
        baselines.remember_answers(
            tx, dict.fromkeys(it for sheet in sheets for it in sheet.answers)
        )
        listed = _listed_by_all(tx, sheets) if len(sheets) > 1 else set()
        summaries, refusals = [], []
        for sheet in sheets:
            try:
                summaries.append(_import(tx, sheet, options, listed))
            except InDoubt as refusal:
                refusals.append((sheet.file, refusal))
        if refusals:
            raise refusals[0][1] if len(sheets) == 1 else _all_of(refusals)
        if any(it.unsettled or it.unreviewed for it in summaries):
            raise Unsettled(summaries)
        tx.describe(
            file=listed_briefly([it.file for it in sheets], _FILES_NAMED),
            added=sum(it.added for it in summaries),
            changed=sum(len(it.edits) for it in summaries),
            removed=sum(len(it.removed) for it in summaries),
        )
        return summaries


def _import(
    tx: Change, sheet: SheetRoster, options: ImportOptions, listed: set[str]
) -> ImportSummary:
    """Raises InDoubt only before it has changed anything. Adds the file's uids to `listed`."""
    insists = options.again or options.revive or options.remove_missing
    if not insists and baselines.was_imported(tx, sheet.digest):
        return ImportSummary(file=sheet.file, rules=tx.rules, repeated=True)
    plan = plan_import(tx, sheet, options, listed)
    doubts = [*sheet.doubts, *unknown_names(plan)]
    problems = [*doubt_sentences(tx.rules, doubts), *sheet.problems, *problems_of(tx.rules, plan)]
    if problems := list(dict.fromkeys(problems)):
        message = ngettext(
            "Nothing was imported from {file}, which has {n} problem:",
            "Nothing was imported from {file}, which has {n} problems:",
            len(problems),
            file=sheet.file,
        )
        raise InDoubt(message, problems, doubts)
    summary = ImportSummary(
        file=sheet.file,
        rules=tx.rules,
        conflicts=plan.conflicts,
        proposals=plan.proposals,
        remarks=[*slips_in(plan), *sheet.remarks, *plan.remarks],
    )
    saving = Saving(tx, plan, summary)
    saving.run()
    summary.missing = [saving.subject(known) for known in plan.missing]
    listed |= plan.listed
    if plan.changes or plan.removed or plan.baselines:
        baselines.remember_file(tx, sheet.digest)
    return summary


def _listed_by_all(tx: Change, sheets: Sequence[SheetRoster]) -> set[str]:
    """An army may be kept in several files, and then what one lacks is not missing."""
    return {match.uid for sheet in sheets for match in Identities(tx, sheet).matches()}


def _check_columns_found(sheets: Sequence[SheetRoster]) -> None:
    for typed in sheets[0].unmatched:
        if all(typed in sheet.unmatched for sheet in sheets):
            raise Refusal(
                _(
                    '--column "{text}" names no column of {file}. Give a header that the table '
                    "has only once, or the column's letter.",
                    text=excerpt(typed),
                    file=listed_briefly([it.file for it in sheets], _FILES_NAMED),
                )
            )


def _all_of(refusals: Collection[tuple[str, InDoubt]]) -> InDoubt:
    return InDoubt(
        _("Nothing was imported from any of the files, because of these problems:"),
        [in_file(file, problem) for file, refusal in refusals for problem in refusal.problems],
        [doubt for _file, refusal in refusals for doubt in refusal.doubts],
    )


def holds_edits(campaign: Campaign, sheet: SheetRoster) -> bool:
    """Whether writing over the file would lose something that the campaign does not have."""
    if sheet.problems or sheet.doubts or any(remark.kind in _OWN_WORK for remark in sheet.remarks):
        return True
    with reading(campaign) as tx:
        if baselines.was_imported(tx, sheet.digest):
            return False
        plan = plan_import(tx, sheet, ImportOptions())
        has_lost_rows = plan.missing and sheet.exported_uids is not None
        return bool(plan.changes or plan.conflicts or has_lost_rows)
