"""Importing a roster, and asking whether a file holds anything left to import."""

from campaign.actions.importing.checks import problems_of
from campaign.actions.importing.plan import plan_import
from campaign.actions.importing.saving import Saving
from campaign.errors import Refusal
from campaign.i18n import _, ngettext
from campaign.records.importing import ImportOptions, ImportSummary
from campaign.records.sheets import SheetRoster
from campaign.rules.ruleset import Rules
from campaign.store import baselines, roster
from campaign.store.file import Campaign
from campaign.store.transaction import changing, reading

# What a person added to a file that no import takes in.
_OWN_WORK = (
    "skipped-row",
    "skipped-column",
    "skipped-table",
    "skipped-summary",
    "no-header",
    "skipped-sheet",
    "hidden-sheet",
)


class Unsettled(Exception):
    """Conflicts await the GM's word. Nothing was saved; `summary` is what the rest would do."""

    def __init__(self, summary: ImportSummary) -> None:
        self.summary = summary


def rules_and_armies(campaign: Campaign) -> tuple[Rules, list[str]]:
    """What reading a file needs to know."""
    with reading(campaign) as tx:
        return tx.rules, [army.name for army in roster.living_armies(tx)]


def import_roster(campaign: Campaign, sheet: SheetRoster, options: ImportOptions) -> ImportSummary:
    with changing(campaign, "import") as tx:
        if tx.rules != sheet.rules:
            raise Refusal(_("The rules changed while the file was being read. Import it again."))
        insists = options.again or options.revive or options.remove_missing
        if not insists and baselines.was_imported(tx, sheet.digest):
            return ImportSummary(file=sheet.file, rules=tx.rules, repeated=True)
        plan = plan_import(tx, sheet, options)
        if problems := list(dict.fromkeys([*sheet.problems, *problems_of(tx.rules, plan)])):
            message = ngettext(
                "Nothing was imported from {file}, which has {n} problem:",
                "Nothing was imported from {file}, which has {n} problems:",
                len(problems),
                file=sheet.file,
            )
            raise Refusal(message, problems)
        summary = ImportSummary(
            file=sheet.file,
            rules=tx.rules,
            conflicts=plan.conflicts,
            remarks=sheet.remarks + plan.remarks,
        )
        saving = Saving(tx, plan, summary)
        saving.run()
        summary.missing = [saving.subject(known) for known in plan.missing]
        if summary.unsettled:
            raise Unsettled(summary)
        if plan.changes or plan.removed or plan.baselines:
            baselines.remember_file(tx, sheet.digest)
        counts = {"added": summary.added, "changed": len(summary.edits)}
        tx.describe(file=sheet.file, removed=len(summary.removed), **counts)
        return summary


def holds_edits(campaign: Campaign, sheet: SheetRoster) -> bool:
    """Whether writing over the file would lose something that the campaign does not have."""
    if sheet.problems or any(remark.kind in _OWN_WORK for remark in sheet.remarks):
        return True
    with reading(campaign) as tx:
        if baselines.was_imported(tx, sheet.digest):
            return False
        plan = plan_import(tx, sheet, ImportOptions())
        has_lost_rows = plan.missing and sheet.exported_uids is not None
        return bool(plan.changes or plan.conflicts or has_lost_rows)
