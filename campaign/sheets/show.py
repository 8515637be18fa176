"""What an import did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed
from campaign.members.records import UnitRecord
from campaign.members.show import Document, promotions, promotions_json, unit_json, unit_table
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.sheets import wording
from campaign.sheets.records import Edit, ImportSummary
from campaign.sheets.wording import MOST_LINES
from campaign.terminal.output import Block, Line, first_few, heading, hint
from campaign.treasury.show import paid_json, payments


def summary_view(summary: ImportSummary) -> Iterator[Block]:
    rules = summary.rules
    if summary.repeated:
        yield _(
            "{file} was imported before, exactly as it is, so nothing changed. To read it once "
            "more, add --again.",
            file=summary.file,
        )
        return
    yield heading(_headline(summary))
    yield from _added(summary)
    yield from _section(_("Changed"), [_edit(rules, it) for it in summary.edits], most=None)
    yield from promotions(rules, summary.unit_changes)
    yield from _gains(summary)
    yield from payments(*summary.payments)
    yield from _section(_("Removed"), [wording.named(it) for it in summary.removed], most=None)
    powers = [
        f"{army}: {wording.change_text(rules, 'power', *power)}"
        for army, power in summary.powers.items()
    ]
    yield from _section(_("Armies"), powers)
    declined = [it for it, verdict in summary.proposals.items() if verdict == "no"]
    yield from _section(_("Declined"), [wording.proposal_sentence(rules, it) for it in declined])
    settled = [
        f"{wording.conflict_sentence(rules, conflict)} {_settlement(choice)}"
        for conflict, choice in summary.conflicts.items()
        if choice
    ]
    yield from _section(_("Conflicts"), settled, most=None)
    yield from _section(
        _("How the file was read"), wording.remark_sentences(rules, summary.remarks)
    )
    fallen = wording.fallen(summary.remarks)
    yield from _section(_("Left out as fallen (--include-fallen takes them in)"), fallen)
    yield from _section(_("Skipped"), wording.skipped(rules, summary.remarks))
    missing = [wording.named(it) for it in summary.missing]
    yield from _section(_("Not in the file, and kept (--remove-missing removes them)"), missing)


def _headline(summary: ImportSummary) -> str:
    if not (summary.added or summary.edits or summary.removed):
        return _("{file} changes nothing.", file=summary.file)
    return labels.imported(summary.file, summary.added, len(summary.edits), len(summary.removed))


def _added(summary: ImportSummary) -> Iterator[Block]:
    units: dict[str, list[UnitRecord]] = defaultdict(list)
    heroes: dict[str, list[str]] = defaultdict(list)
    for unit in summary.new_units:
        units[unit.army].append(unit)
    for hero in summary.new_heroes:
        heroes[hero.army].append(hero.name)
    armies = list(dict.fromkeys([*summary.new_armies, *units, *heroes]))
    if summary.added > MOST_LINES:
        yield ""
        yield from first_few([_totals(it, units[it], heroes[it]) for it in armies], MOST_LINES)
        yield from hint(_("To see them all:"), "campaign unit list")
        return
    for army in armies:
        yield ""
        is_new = army in summary.new_armies
        yield heading(
            _("New army: {army}.", army=army) if is_new else _("New in {army}:", army=army)
        )
        if units[army]:
            yield unit_table(summary.rules, units[army])
        if heroes[army]:
            yield Line(f"{_('Heroes')}: {listed(heroes[army])}.", indent=2)


def _totals(army: str, units: Sequence[UnitRecord], heroes: Sequence[str]) -> str:
    parts = [
        ngettext("{n} unit", "{n} units", len(units)),
        labels.soldiers(sum(unit.soldiers for unit in units)),
        ngettext("{n} hero", "{n} heroes", len(heroes)),
    ]
    return f"{army}: {', '.join(parts if heroes else parts[:2])}"


def _edit(rules: Rules, edit: Edit) -> str:
    parts = [_("back in the campaign")] if edit.revived else []
    changed = edit.after.items()
    parts += (wording.change_text(rules, it, edit.before[it], new) for it, new in changed)
    if edit.power and edit.power[0] != edit.power[1]:
        parts.append(wording.change_text(rules, "power", *edit.power))
    return f"{wording.named(edit)}: {'; '.join(parts)}"


def _gains(summary: ImportSummary) -> Iterator[Block]:
    changes = summary.unit_changes
    seasoned = [it for it in changes if it.after.uid not in summary.recruited]
    soldiers = sum(max(it.after.soldiers - it.before.soldiers, 0) for it in seasoned)
    missions = sum(max(it.after.missions - it.before.missions, 0) for it in changes)
    if soldiers:
        added = _(
            "Added to standing units, at their own quality: {soldiers}. With --recruits they "
            "would count as raw recruits.",
            soldiers=labels.soldiers(soldiers),
        )
        yield Line(added, "yellow")
    if missions:
        added = _("Added to standing units: {missions}.", missions=labels.missions(missions))
        yield Line(added, "yellow")
    if any(it.demoted and it.after.uid in summary.recruited for it in changes):
        yield _('To keep the mission counts: "campaign undo", then again without --recruits.')


def _settlement(choice: str) -> str:
    return {
        "sheet": _("The sheet's value stands."),
        "campaign": _("The campaign's value stands."),
        "both": _("Both changes stand."),
    }[choice]


def _section(title: str, lines: Sequence[str], most: int | None = MOST_LINES) -> Iterator[Block]:
    if lines:
        yield ""
        yield heading(title)
        yield from first_few(lines, most or len(lines))


def import_json(summary: ImportSummary) -> Document:
    return {
        "file": summary.file,
        "repeated": summary.repeated,
        "added": {
            "armies": summary.new_armies,
            "units": [unit_json(unit) for unit in summary.new_units],
            "heroes": [{"army": it.army, "name": it.name} for it in summary.new_heroes],
        },
        "changed": [
            vars(edit)
            | {it: _public(getattr(edit, it)) for it in ("before", "after")}
            | {"power": edit.power and _shift(edit.power)}
            for edit in summary.edits
        ],
        "powers": [{"army": army, **_shift(power)} for army, power in summary.powers.items()],
        "removed": [vars(subject) for subject in summary.removed],
        "missing": [vars(subject) for subject in summary.missing],
        "promotions": promotions_json(tuple(summary.unit_changes)),
        **paid_json(*summary.payments),
        "conflicts": [
            vars(conflict)
            | (
                dict.fromkeys(("baseline", "sheet", "campaign"))
                if conflict.field == "secret"
                else {}
            )
            | {"settled": choice}
            for conflict, choice in summary.conflicts.items()
        ],
        "remarks": [{"kind": it.kind, "where": it.where, **it.details} for it in summary.remarks],
    }


def _shift(power: tuple[Decimal, Decimal]) -> Document:
    return {"before": power[0], "after": power[1]}


def _public(values: Document) -> Document:
    return {field: None if field == "secret" else value for field, value in values.items()}
