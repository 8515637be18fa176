"""Importing rosters, and asking whether a file holds anything left to import."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from campaign.actions.house_rules import adopt_rules
from campaign.actions.importing.asking import Unsettled, doubt_question
from campaign.actions.importing.checks import problems_of, unknown_names
from campaign.actions.importing.identity import Identities
from campaign.actions.importing.plan import Plan, plan_import
from campaign.actions.importing.saving import Saving
from campaign.errors import Refusal
from campaign.i18n import _, listed_briefly, ngettext
from campaign.questions import Unanswered, answer_to
from campaign.records.doubts import ColumnAnswer, Doubt
from campaign.records.importing import ImportOptions, ImportSummary, Topic
from campaign.records.sheets import Remark, SheetRoster
from campaign.rules.own_words import with_words
from campaign.rules.ruleset import Rules
from campaign.store import baselines
from campaign.store.file import Campaign
from campaign.store.names import living_armies
from campaign.store.transaction import Change, changing, reading
from campaign.text import excerpt, fold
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
# Remarks on a cell that may have been misread, or mistyped.
_DOUBTFUL = ("quality-disagrees", "power-disagrees", "many-missions", "scientific")
_FILES_NAMED = 5


class _Faulty(Exception):
    """A file has problems. The GM can answer its `doubts` without editing it."""

    def __init__(self, file: str, problems: Sequence[str], doubts: Sequence[Doubt]) -> None:
        self.file, self.problems, self.doubts = file, problems, doubts


class Background(NamedTuple):
    """What reading a file needs to know of the campaign."""

    rules: Rules
    armies: list[str]
    answers: tuple[ColumnAnswer, ...]
    sections: set[str]


def background(campaign: Campaign) -> Background:
    with reading(campaign) as tx:
        armies = [army.name for army in living_armies(tx)]
        answers = tuple(baselines.remembered_answers(tx))
        return Background(tx.rules, armies, answers, baselines.remembered(tx, "sections"))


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
        baselines.remember(tx, "sections", map(fold, options.sections))
        listed = _listed_by_all(tx, sheets) if len(sheets) > 1 else set()
        summaries, faulty = [], []
        for sheet in sheets:
            try:
                summaries.append(_import(tx, sheet, options, listed))
            except _Faulty as fault:
                faulty.append(fault)
        if faulty:
            raise _refusal(rules, faulty, is_alone=len(sheets) == 1)
        if any(it.is_waiting for it in summaries):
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
    """Raises _Faulty only before it has changed anything. Adds the file's uids to `listed`."""
    insists = options.again or options.revive or options.remove_missing
    if not insists and sheet.digest in baselines.remembered(tx, "files"):
        return ImportSummary(file=sheet.file, digest=sheet.digest, rules=tx.rules, repeated=True)
    plan = plan_import(tx, sheet, options, listed)
    doubts = [*sheet.doubts, *unknown_names(plan)]
    problems = [*doubt_sentences(tx.rules, doubts), *sheet.problems, *problems_of(tx.rules, plan)]
    if problems:
        raise _Faulty(sheet.file, list(dict.fromkeys(problems)), doubts)
    slips = [it.doubt for it, verdict in plan.proposals.items() if it.doubt and verdict != "no"]
    ours = {it.where for it in slips if it.kind == "ours-fallen"}
    remarks = [it for it in sheet.remarks if it.kind != "fallen" or it.where not in ours]
    summary = ImportSummary(
        file=sheet.file,
        digest=sheet.digest,
        rules=tx.rules,
        conflicts=plan.conflicts,
        proposals=plan.proposals,
        one_by_one=plan.one_by_one,
        doubts=_doubts_left(tx, sheet, options),
        lacks_quality=options.can_ask and _lacks_quality(sheet, plan),
        recruited=plan.recruited,
        remarks=[*slips, *remarks, *plan.remarks],
    )
    saving = Saving(tx, plan, summary)
    saving.run()
    if options.pay:
        saving.pay()
    summary.missing = [saving.subject(known) for known in plan.missing]
    if not (options.accept or summary.is_waiting):
        _confirm_side_effects(tx, plan)
    listed |= plan.listed
    if plan.changes or plan.removed or plan.baselines:
        baselines.remember(tx, "files", [sheet.digest])
    return summary


def _confirm_side_effects(tx: Change, plan: Plan) -> None:
    turned = [it.known.id for it, new in plan.changes.items() if it.known and "faction" in new]
    if plan.removed or turned:
        from campaign.actions import side_effects  # Late, as it loads the whole war.

        losses = (side_effects.lost_with_units(tx, it.name, [it.uid]) for it in plan.removed)
        side_effects.confirm_side_effects(tx, chain.from_iterable(losses), turned)


def _doubts_left(tx: Change, sheet: SheetRoster, options: ImportOptions) -> list[Remark]:
    """One that the GM has accepted is not raised again while the row says the same."""
    accepted = baselines.remembered(tx, "doubts")
    keys = ((it, f"{it.kind}/{it.details}") for it in sheet.remarks if it.kind in _DOUBTFUL)
    fresh = [(remark, key) for remark, key in keys if key not in accepted]
    accepts_all = answer_to(Topic("review", sheet.digest)) in ("yes", "recruits")
    if options.accept or accepts_all or answer_to(Topic("doubts", sheet.digest)):
        baselines.remember(tx, "doubts", (key for _remark, key in fresh))
        return []
    return [remark for remark, _key in fresh]


def _lacks_quality(sheet: SheetRoster, plan: Plan) -> bool:
    has_none = not any("missions" in row.values for row in sheet.rows)
    return has_none and any(it.kind == "no-missions" for it in plan.remarks)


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


def _refusal(rules: Rules, faulty: Sequence[_Faulty], is_alone: bool) -> Refusal:
    if is_alone:
        problems = faulty[0].problems
        message = ngettext(
            "Nothing was imported from {file}, which has {n} problem:",
            "Nothing was imported from {file}, which has {n} problems:",
            len(problems),
            file=faulty[0].file,
        )
    else:
        problems = [in_file(it.file, problem) for it in faulty for problem in it.problems]
        message = _("Nothing was imported from any of the files, because of these problems:")
    # One answer may settle other doubts too, so only the first is asked.
    if doubt := next((doubt for it in faulty for doubt in it.doubts), None):
        return Unanswered([doubt_question(rules, doubt)], message, problems)
    return Refusal(message, problems)


def holds_edits(campaign: Campaign, sheet: SheetRoster) -> bool:
    """Whether writing over the file would lose something that the campaign does not have."""
    if sheet.problems or sheet.doubts or any(remark.kind in _OWN_WORK for remark in sheet.remarks):
        return True
    with reading(campaign) as tx:
        if sheet.digest in baselines.remembered(tx, "files"):
            return False
        plan = plan_import(tx, sheet, ImportOptions())
        has_lost_rows = plan.missing and sheet.exported_uids is not None
        return bool(plan.changes or plan.conflicts or has_lost_rows)
