"""What an import found in a file, as sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.i18n import N_, _, listed_briefly, number
from campaign.records.importing import Conflict
from campaign.records.sheets import Remark
from campaign.rules.ruleset import Rules
from campaign.text import excerpt
from campaign.wording import labels
from campaign.wording.fields import field_label, field_value

_SKIPPED = {
    "skipped-row": N_('{where}: the row "{text}"'),
    "skipped-total": N_("{where}: a row of totals"),
    "skipped-column": N_('{where}: the column "{text}"'),
    "skipped-table": N_('{where}: the table "{text}"'),
    "skipped-summary": N_("{where}: a table that sums up the units by type"),
    "skipped-sheet": N_('The sheet "{where}", which holds no roster'),
    "hidden-sheet": N_('The sheet "{where}", which is hidden'),
    "other-army": N_("The rows of {where}, since --army names another"),
}
_NOTES = {
    "army-heading": N_('{where}: "{text}" is read as the army of the units below it.'),
    "army-sheet": N_('The name of the sheet "{where}" is read as the army of its units.'),
    "relieved": N_("{where}: the new commander relieves {name}."),
}
_WARNINGS = {
    "open-elsewhere": N_("{where} is open in another program. Only what was saved is read."),
    "no-ids": N_("{where} has lost its ID column, so its rows are known only by their names."),
    "no-header": N_('{where}: "{text}" is in a column with no header, which is not read.'),
    "many-missions": N_("{where}: that is a great many missions. Check that no cell has slipped."),
    "gone": N_("{where}: {name} has left the campaign, and stays out. To bring it back: --revive"),
    "goes-back": N_(
        "{where}: {name} goes back to what was exported. If this is an older copy of the file: "
        "campaign undo"
    ),
    "quality-disagrees": N_(
        "{where}: the sheet says {typed}, but the row makes it {quality} ({missions}), "
        "which stands."
    ),
    "power-disagrees": N_(
        "{where}: the sheet gives a power of {typed}, but the row makes it {power}, which stands."
    ),
}
_CELLS_NAMED = 8


def skipped(rules: Rules, remarks: Sequence[Remark]) -> list[str]:
    return list(_sentences(rules, remarks, _SKIPPED))


def notes(rules: Rules, remarks: Sequence[Remark]) -> list[str]:
    told = list(_sentences(rules, remarks, _NOTES))
    if cells := _cells(remarks, "lowest-count"):
        told.append(
            _(
                "With a quality and no mission count, a unit has the lowest count for that "
                "quality: {cells}.",
                cells=cells,
            )
        )
    return told


def warnings(rules: Rules, remarks: Sequence[Remark]) -> list[str]:
    told = list(_sentences(rules, remarks, _WARNINGS))
    if cells := _cells(remarks, "scientific"):
        told.append(
            _("A number such as 1.23E+03 may have been rounded. Check {cells}.", cells=cells)
        )
    if cells := _cells(remarks, "no-missions"):
        told.append(
            _(
                "With neither quality nor mission count, a unit has no missions: {cells}.",
                cells=cells,
            )
        )
    return told


def conflict_subject(conflict: Conflict) -> str:
    return f"{conflict.cell}: {conflict.name}, {field_label(conflict.field)}"


def conflict_sentence(rules: Rules, conflict: Conflict) -> str:
    shown = {
        side: value_text(rules, conflict.field, getattr(conflict, side))
        for side in ("baseline", "sheet", "campaign")
    }
    if conflict.another_copy:
        values = _(
            "the sheet has {sheet}, as exported; another copy of the file made it {campaign}",
            **shown,
        )
    elif conflict.has_baseline:
        values = _("was {baseline}; the sheet has {sheet}; the campaign has {campaign}", **shown)
    else:
        values = _(
            "no earlier value is known; the sheet has {sheet}; the campaign has {campaign}", **shown
        )
    return f"{conflict_subject(conflict)}: {values}."


def value_text(rules: Rules, field: str, value: Any) -> str:
    shown = field_value(rules, field, value)
    if shown is None or shown == "":
        return "—"
    if field == "secret":  # The players may be looking at the screen.
        return "•••"
    return excerpt(" ".join(shown.split())) if isinstance(shown, str) else number(shown)


def _sentences(rules: Rules, remarks: Sequence[Remark], wording: dict[str, str]) -> Iterator[str]:
    for remark in remarks:
        if remark.kind in wording:
            details = dict(remark.details)
            if remark.kind == "quality-disagrees":
                details = {
                    it: labels.quality_name(rules, details[it]) for it in ("typed", "quality")
                }
                details["missions"] = labels.missions(remark.details["missions"])
            yield _(wording[remark.kind], where=remark.where, **details)


def _cells(remarks: Sequence[Remark], kind: str) -> str:
    return listed_briefly([it.where for it in remarks if it.kind == kind], _CELLS_NAMED)
