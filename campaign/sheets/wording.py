"""What an import found in a file, and what it leaves in doubt, as sentences."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaign.base.i18n import N_, _, listed_briefly
from campaign.base.language import alternatives, number, signed
from campaign.base.text import as_option, excerpt
from campaign.members.show import field_label, field_value
from campaign.rules import labels
from campaign.rules.labels import meaning_text
from campaign.rules.own_words import misspelt_term, suggested_training, suggested_type
from campaign.rules.ruleset import Rules
from campaign.rules.terms import Meaning
from campaign.sheets.records import (
    LONG_TEXTS,
    ColumnChoice,
    ColumnDoubt,
    Conflict,
    Doubt,
    HeadingDoubt,
    LineDoubt,
    Proposal,
    Remark,
    Subject,
    WordDoubt,
)

_SKIPPED = {
    "skipped-row": N_('{where}: the row "{text}"'),
    "skipped-total": N_("{where}: a row of totals"),
    "skipped-column": N_('{where}: the column "{text}"'),
    "skipped-table": N_('{where}: the table "{text}"'),
    "skipped-group": N_('{where}: "{text}", which sums up the indented rows below it'),
    "skipped-word": N_('{where}: "{text}", which you said is no troop'),
    "declined": N_("{where}: {name}, which you declined. To take it in: --revive"),
    "skipped-summary": N_("{where}: a table that sums up the units by type"),
    "skipped-sheet": N_('The sheet "{where}", which holds no roster'),
    "hidden-sheet": N_('The sheet "{where}", which is hidden'),
    "other-army": N_("The rows of {where}, since --army names another"),
}
_NOTES = {
    "army-heading": N_('{where}: "{text}" is read as the army of the units below it.'),
    "army-sheet": N_('The name of the sheet "{where}" is read as the army of its units.'),
    "column-read": N_('{where}: "{field}" is read from "{text}".'),
    "column-remembered": N_(
        '{where}: "{field}" is read from "{text}", as you once chose. To choose again: --column'
    ),
    "column-unread": N_(
        '{where}: "{field}" is not read, as you once chose. To choose again: --column'
    ),
    "column-engines": N_('{where}: siege engines are counted from "{text}".'),
    "turned": N_('"{where}" has a column for each unit, and is read that way.'),
    "cross-table": N_('"{where}" has a count for each troop type. Each is read as a unit.'),
    "assumed": N_("{name}: not given, and so assumed: {values}."),
    "relieved": N_("{where}: the new commander relieves {name}."),
}
_WARNINGS = {
    "open-elsewhere": N_("{where} is open in another program. Only what was saved is read."),
    "tiny-count": N_(
        "{where}: {name} falls from {before} to {after}. Check the cell: a spreadsheet in "
        "another language may have read a thousands mark as a decimal one."
    ),
    "huge-count": N_("{where}: {name} grows from {before} to {after}. Check the cell."),
    "like-army": N_(
        '{where}: "{name}" is a new army, and its name is very like "{other}". Check the spelling.'
    ),
    "hidden-row": N_("{where}: {name} is hidden in the sheet, and is read like the others."),
    "purse-edited": N_(
        "{where}: the purse was typed over, which changes nothing. For that: campaign treasury add"
    ),
    "no-ids": N_("{where} has lost its ID column, so its rows are known only by their names."),
    "no-header": N_('{where}: "{text}" is in a column with no header, which is not read.'),
    "many-missions": N_("{where}: that is a great many missions. Check that no cell has slipped."),
    "gone": N_("{where}: {name} has left the campaign, and stays out. To bring it back: --revive"),
    "goes-back": N_(
        "{where}: {name} goes back to an earlier value, and so loses an edit that was imported. "
        "This may be an older copy of the file."
    ),
    "ours-fallen": N_("{where}: the sheet marks {name} as fallen."),
    "power-edited": N_(
        "{where}: the sheet gives a power of {typed}, but the row makes it {power}, which stands."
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
_DESCRIBE = ("soldiers", "type", "ranged")
MOST_LINES = 60

# A file with more unknown words than this has its types in some other column.
_MOST_DOUBTS = 100


def skipped(rules: Rules, remarks: Sequence[Remark]) -> list[str]:
    return list(_sentences(rules, remarks, _SKIPPED))


def fallen(remarks: Sequence[Remark]) -> list[str]:
    return [
        f"{it.where}: {it.details['name']} ({it.details['text'] or _('struck through')})"
        for it in remarks
        if it.kind == "fallen"
    ]


def remark_sentences(rules: Rules, remarks: Sequence[Remark]) -> list[str]:
    told = list(_sentences(rules, remarks, _NOTES))
    if cells := _cells(remarks, "lowest-count"):
        told.append(
            _(
                "With a quality and no mission count, a unit has the lowest count for that "
                "quality: {cells}.",
                cells=cells,
            )
        )
    if cells := _cells(remarks, "part-of-whole"):
        told.append(_("Of a count such as 800/1000, the first is read: {cells}.", cells=cells))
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


def at_most(lines: list[str]) -> list[str]:
    more = _("And {count} more; --json lists all.", count=len(lines) - MOST_LINES)
    return [*lines[:MOST_LINES], more] if lines[MOST_LINES:] else lines


def in_file(file: str, sentence: str) -> str:
    """Where several files are imported, a sentence about a cell also names its file."""
    return sentence if sentence.startswith(file) else f"{file}, {sentence}"


def conflict_sentence(rules: Rules, conflict: Conflict) -> str:
    shown = {
        side: field_text(rules, conflict.field, getattr(conflict, side))
        for side in ("baseline", "sheet", "campaign")
    }
    if conflict.another_copy:
        values = _(
            "the sheet has {sheet}, as exported; another copy of the file made it {campaign}",
            **shown,
        )
    elif conflict.diverged:
        values = _(
            "the sheet has {sheet}, as exported from another copy of the campaign or before an "
            "undo; the campaign has {campaign}",
            **shown,
        )
    elif conflict.has_baseline:
        values = _("was {baseline}; the sheet has {sheet}; the campaign has {campaign}", **shown)
    else:
        values = _(
            "no earlier value is known; the sheet has {sheet}; the campaign has {campaign}", **shown
        )
    return f"{conflict.cell}: {conflict.name}, {field_label(conflict.field)}: {values}."


def change_text(rules: Rules, field: str, old: Any, new: Any) -> str:
    values = " → ".join(field_text(rules, field, it) for it in (old, new))
    gain = f" ({signed(new - old)})" if field in ("soldiers", "missions", "power") else ""
    return f"{field_label(field)} {values}{gain}"


def proposal_sentence(rules: Rules, proposal: Proposal) -> str:
    what = proposal.what
    if what == "add" and proposal.kind == "unit":
        told = [
            field_text(rules, it, proposal.after[it]) for it in _DESCRIBE if proposal.after.get(it)
        ]
        told += [labels.missions(count)] if (count := proposal.after.get("missions")) else []
        parts = [_("new unit: {description}", description=", ".join(told))]
    elif what == "add":
        parts = [_("new army") if proposal.kind == "army" else _("new hero")]
        parts += (
            f"{field_label(field)} {field_text(rules, field, value)}"
            for field, value in proposal.after.items()
            if value and field not in ("name", "army", *LONG_TEXTS)
        )
    elif what == "rename":
        parts = [_("the new name of {name}; if you decline, it is added", name=proposal.before)]
    elif what in ("revive", "remove"):
        parts = [_("back in the campaign") if what == "revive" else _("leaves the campaign")]
    else:
        parts = [change_text(rules, what, proposal.before, proposal.after)]
    if proposal.power:
        parts.append(change_text(rules, "power", *proposal.power))
    return f"{named(proposal)}: {'; '.join(parts)}"


def proposal_lines(rules: Rules, proposal: Proposal) -> list[str]:
    """The change, and then why it may be a slip."""
    doubts = [proposal.doubt] if proposal.doubt else []
    return [proposal_sentence(rules, proposal), *warnings(rules, doubts)]


def named(subject: Subject | Proposal) -> str:
    return subject.name if subject.kind == "army" else f"{subject.name} ({subject.army})"


def whole_text(rules: Rules, field: str, value: Any) -> str:
    """For a GM who must choose between two texts, a secret's included."""
    return value if field in LONG_TEXTS and value else field_text(rules, field, value)


def field_text(rules: Rules, field: str, value: Any) -> str:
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
            elif remark.kind == "assumed":
                details["values"] = "; ".join(
                    _assumed(rules, *it) for it in details["values"].items()
                )
            elif "field" in details:
                details["field"] = field_label(details["field"])
            yield _(wording[remark.kind], where=remark.where, **details)


def _assumed(rules: Rules, field: str, value: Any) -> str:
    if field == "player":
        return _("not a player's hero")
    shown = _("from Vigor") if field == "toughness" else field_text(rules, field, value)
    return f"{field_label(field)}: {shown}"


def _cells(remarks: Sequence[Remark], kind: str) -> str:
    cells = dict.fromkeys(it.where for it in remarks if it.kind == kind)
    return listed_briefly(list(cells), _CELLS_NAMED)


def doubt_sentences(rules: Rules, doubts: Sequence[Doubt]) -> list[str]:
    told = [f"{question(rules, it)} {_way_out(rules, it)}" for it in doubts[:_MOST_DOUBTS]]
    if doubts[_MOST_DOUBTS:]:
        told.append(_("There are more. Mend these first."))
    return told


def question(rules: Rules, doubt: Doubt) -> str:
    if isinstance(doubt, ColumnDoubt):
        return _(
            '{cell}: it is not clear which column to read as "{field}".',
            cell=doubt.cell,
            field=field_label(doubt.field),
        )
    if isinstance(doubt, HeadingDoubt):
        return _(
            '{cell}: "{text}" may be an army, or a part of one, as "{other}" is.',
            cell=doubt.cell,
            text=excerpt(doubt.text),
            other=excerpt(doubt.other),
        )
    if isinstance(doubt, LineDoubt):
        return _(
            '{cell}: "{text}" is not understood. Give one number and a type: '
            '"Scouts: 200 light cavalry (veteran)".',
            cell=doubt.cell,
            text=excerpt(doubt.text),
        )
    cell, word = doubt.cells[0], excerpt(doubt.word)
    if doubt.is_name:
        told = _('{name} is a new unit, and the sheet has no column "Type".', name=word)
    elif doubt.field == "type":
        told = _('There is no troop type "{name}".', name=word)
    else:
        told = _('There is no ranged training "{name}".', name=word)
    terms = rules.types if doubt.field == "type" else rules.ranged
    if close := misspelt_term(terms, doubt.word):
        told += " " + _("Did you mean {names}?", names=f'"{terms[close].name}"')
    if others := doubt.cells[1:]:
        told += " " + _("It is also in {cells}.", cells=listed_briefly(others, 3))
    return f"{cell}: {told}"


def suggestion(rules: Rules, doubt: WordDoubt) -> Meaning:
    suggest = suggested_type if doubt.field == "type" else suggested_training
    return suggest(rules, doubt.word)


def choice_samples(choice: ColumnChoice) -> str:
    samples = "; ".join(choice.samples) if choice.answer.chosen else _("leave it unread")
    return _("hidden: {samples}", samples=samples) if choice.hidden else samples


def _way_out(rules: Rules, doubt: Doubt) -> str:
    if isinstance(doubt, ColumnDoubt):
        field = field_label(doubt.field).lower()
        options = (f'--column "{field}={it.typed}" ({choice_samples(it)})' for it in doubt.choices)
        return _("Choose with {options}.", options=alternatives(options))
    if isinstance(doubt, HeadingDoubt):
        return _(
            'For a part, add --section "{text}". For an army, write "Army: {text}" in the cell.',
            text=doubt.text,
        )
    if isinstance(doubt, LineDoubt):
        return _('If it is no unit, add --skip "{text}".', text=as_option(doubt.text)[:60])
    word = as_option(doubt.word)
    option = f'--word "{word}={meaning_text(rules, suggestion(rules, doubt))}"'
    if doubt.field != "type":
        return _("Say what it means, for example with {option}.", option=option)
    return _(
        "Say what it means, for example with {option}; or make it a type of its own, with its "
        'value: {own}. If it is no troop: --word "{word}=none".',
        option=option,
        word=word,
        own=f'--word "{word}={rules.types[str(suggestion(rules, doubt).type)].value}"',
    )
