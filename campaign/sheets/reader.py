"""From a file to a roster: every sheet is read, and every problem collected."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from campaign.base.errors import Refusal
from campaign.base.files import name_of
from campaign.base.i18n import _, every_language
from campaign.base.language import fold
from campaign.base.text import clean_name, excerpt, fitting, not_found
from campaign.rules.house.bundled import default_rules
from campaign.rules.own_words import valued_types, with_types
from campaign.rules.ruleset import Rules
from campaign.rules.terms import Glossary
from campaign.sheets import stamps, vocabulary
from campaign.sheets.cells import MAX_ROWS, Sheet, shown, too_many_rows
from campaign.sheets.formats import opening
from campaign.sheets.reading.layout import Context, lay_out
from campaign.sheets.reading.rows import Layout, living_name
from campaign.sheets.reading.values import ValueReader
from campaign.sheets.reading.weighing import Answers
from campaign.sheets.records import Fallen, ReadOptions, Remark, SheetRoster, SheetRow

PASTED = Path("-")


def read_roster(
    path: Path,
    rules: Rules,
    armies: Collection[str] = (),
    options: ReadOptions | None = None,
    progress: Callable[[str], None] = lambda _label: None,
    army_of_hero: Callable[[str], str | None] = lambda _name: None,
) -> SheetRoster:
    """`armies` are the names of the campaign's."""
    options = options or ReadOptions()
    army = None if options.army is None else clean_name(options.army)
    known = {fold(name) for name in (*armies, army) if name}
    sections, skipped = (
        set(map(fold, options.sections)),
        tuple(filter(None, map(fold, options.skipped))),
    )
    context = Context(Glossary(rules), known, Answers(options), sections, bool(army), skipped)
    if options.pasted is not None and path == PASTED:
        path, content = Path(_("pasted text")), opening.checked(path, options.pasted.encode())
    else:
        content = opening.read_content(path)
    roster = SheetRoster(
        file=name_of(path),
        digest=hashlib.sha256(content + fold(army or "").encode()).hexdigest(),
        rules=rules,
        untouched=content.endswith(stamps.UNTOUCHED),
    )
    if opening.is_open_elsewhere(path):
        roster.remarks.append(Remark("open-elsewhere", name_of(path)))
    sheets = opening.read_sheets(path, content, context.glossary, options.traits)
    roster.is_of_characters = any(it.is_hero for it in sheets)
    if roster.is_of_characters and army and len(meant := fitting(army, armies)) == 1:
        army = meant[0]  # A hero joins an army that exists, so a short name will do.
    if any(_is_plainly_too_long(it, context.glossary) for it in sheets):
        raise too_many_rows()
    layout = _lay_out_all(roster, sheets, context, army)
    if sum(entry.table.kind != "army" for entry in layout.entries) > MAX_ROWS:
        raise too_many_rows()
    roster.stamps, roster.problems, roster.doubts = layout.stamps, layout.problems, layout.doubts
    roster.answers, roster.unmatched = context.answers.given, context.answers.unmatched
    roster.remarks += layout.remarks
    if not roster.export and layout.stamps:
        roster.export = Counter(it.export for it in layout.stamps).most_common(1)[0][0]
    if roster.exported_uids and any("id" not in it.table.columns for it in layout.entries):
        roster.remarks.append(Remark("no-ids", name_of(path)))
    if army and not any("army" in it.table.doubted for it in layout.entries):
        _keep_army(roster, layout, army)
    for entry in layout.entries if roster.is_of_characters else ():
        entry.army = entry.army or army_of_hero(shown(entry.cells["name"]))
    _learn_types(roster, layout)
    reader = ValueReader(roster, Glossary(roster.rules) if roster.types else context.glossary)
    for done, entry in enumerate(layout.entries):
        if not done % 1000:
            progress(_("Reading row {row} of {rows}…", row=done + 1, rows=len(layout.entries)))
        if entry.fallen is not None and not options.include_fallen:
            where, name = entry.label
            remark = Remark("fallen", where, {"name": name, "text": excerpt(entry.fallen)})
            roster.remarks.append(remark)
            army_name = shown(entry.army or "")
            roster.fallen.append(
                Fallen(entry.table.kind, army_name, living_name(entry), entry.stamp, remark)
            )
            continue
        if entry.hidden:
            roster.remarks.append(Remark("hidden-row", entry.label[0], {"name": entry.label[1]}))
        reader.add(entry)
    _check_armies_given(roster)
    _check_no_repeats(roster)
    return roster


def _learn_types(roster: SheetRoster, layout: Layout) -> None:
    """Takes in each type that is written with its value, as `Dragon [800]` is."""
    read: dict[str, str] = {}
    usual = cache(lambda: Glossary(default_rules()))
    for entry in layout.entries:
        field = "type" if "type" in entry.table.columns else "name"
        text = str(entry.cells.get(field, ""))
        if "[" in text and entry.table.kind == "unit" and entry.fallen is None:
            if text not in read:
                types, read[text] = valued_types(roster.rules, text, where=entry.label[0])
                roster.types |= types
                roster.rules = with_types(roster.rules, types)
            if roster.types or read[text] != text:
                entry.cells[field] = read[text]
            if "name" not in entry.table.columns and not usual().kind(text):
                entry.cells["name"] = text.partition("[")[0]


def _is_plainly_too_long(sheet: Sheet, glossary: Glossary) -> bool:
    """Whether too many rows name a troop type. This is far quicker than laying the sheet out."""
    if sheet.hidden or len(sheet.rows) <= MAX_ROWS:
        return False
    cells = Counter(it for row in sheet.rows.values() for it in row.values())
    types = {it for it, _count in cells.most_common(100) if glossary.kind(str(it))}
    return sum(not types.isdisjoint(row.values()) for row in sheet.rows.values()) > MAX_ROWS


def _lay_out_all(
    roster: SheetRoster, sheets: list[Sheet], context: Context, army: str | None
) -> Layout:
    own = (stamps.MANIFEST, *every_language(stamps.RULES_SHEET))
    if manifest := next((it for it in sheets if it.name == stamps.MANIFEST), None):
        roster.export, roster.exported_uids = stamps.read_manifest(manifest) or (None, None)
        sheets = [sheet for sheet in sheets if sheet.name not in own]
    # An export that has lost its hidden sheet still has its tables of rules, which are no roster.
    layouts = [
        (
            sheet,
            Layout()
            if sheet.hidden or (sheet.name in own and sheets[1:])
            else lay_out(sheet, context),
        )
        for sheet in sheets
        if sheet.rows
    ]
    rosters = _rosters_among(layouts, context.glossary)
    if not rosters:
        raise Refusal(
            _(
                'No roster was found in {file}. It needs a row of headers, such as "Unit", '
                '"Type" and "Soldiers"; name any others with --column "soldiers=Heads". For a file '
                "to fill in: campaign export --blank roster.xlsx",
                file=roster.file,
            )
        )
    whole = Layout()
    for sheet, layout in layouts:
        is_empty_table = layout.has_table and not layout.entries
        if not is_empty_table and not any(layout is chosen for _sheet, chosen in rosters):
            kind = "hidden-sheet" if sheet.hidden else "skipped-sheet"
            whole.remarks.append(Remark(kind, sheet.name))
            continue
        is_known = fold(sheet.name) in context.armies
        is_named = not sheet.is_text and not vocabulary.is_generic_sheet(sheet.name)
        if whole.entries and not is_known and vocabulary.heads_the_fallen(sheet.name):
            for entry in layout.entries:
                entry.fallen = sheet.name
        elif army and sheet.is_text and sheet.titles_are_armies:
            _overrule_title(layout)
        elif (is_known or is_named) and not (army and len(rosters) == 1):
            _name_after_sheet(layout, sheet.name)
        whole.absorb(layout)
    return whole


def _rosters_among(
    layouts: Sequence[tuple[Sheet, Layout]], glossary: Glossary
) -> list[tuple[Sheet, Layout]]:
    rosters = [it for it in layouts if _is_roster(it[1], glossary)]
    if any(entry.table.lists_units_by_name for _sheet, it in rosters for entry in it.entries):
        for _sheet, layout in rosters:
            _drop_summaries(layout)
    return rosters or [it for it in layouts if it[1].has_table]


def _is_roster(layout: Layout, glossary: Glossary) -> bool:
    """A list of treasure also has names, types and quantities, but no troop among them."""
    return bool(layout.stamps) or any(
        entry.table.kind != "unit"
        or entry.table.columns.keys() & {"army", "missions", "quality", "ranged"}
        or (entry.table.counts_soldiers and "type" in entry.table.columns)
        or glossary.kind(str(entry.cells.get("type") or entry.cells.get("name")))
        for entry in layout.entries
    )


def _overrule_title(layout: Layout) -> None:
    """A list's one title names its army only where --army does not."""
    titles = [it for it in layout.remarks if it.kind == "army-heading"]
    if len(titles) == 1:
        layout.remarks.remove(titles[0])
        for entry in layout.entries:
            entry.army = entry.army if "army" in entry.table.columns else None


def _drop_summaries(layout: Layout) -> None:
    """Beside a list of units by name, one of nothing but types and counts only sums it up."""
    summaries = [it for it in layout.entries if it.table.is_by_type_alone and not it.stamp]
    if summaries:
        dropped = set(summaries)
        layout.entries = [it for it in layout.entries if it not in dropped]
        first = summaries[0]
        where = first.sheet.cell(first.number, min(first.table.columns.values()))
        layout.remarks.append(Remark("skipped-summary", where))


def _name_after_sheet(layout: Layout, name: str) -> None:
    unnamed = [it for it in layout.entries if it.army is None and "army" not in it.table.columns]
    if unnamed:
        layout.remarks.append(Remark("army-sheet", name))
        for entry in unnamed:
            entry.army = name


def _keep_army(roster: SheetRoster, layout: Layout, army: str) -> None:
    others: Counter[str] = Counter()
    kept = []
    for entry in layout.entries:
        entry.army = army if entry.army is None else entry.army
        if fold(str(entry.army)) == fold(army):
            kept.append(entry)
        else:
            others[str(entry.army)] += 1
    if others and not kept:
        raise not_found(
            _('The file names its armies, and none is "{name}".', name=excerpt(army)),
            army,
            others,
            _("Leave out --army, or give one of those in the file."),
        )
    layout.entries = kept
    roster.remarks += (Remark("other-army", excerpt(name)) for name in others)


def _check_armies_given(roster: SheetRoster) -> None:
    first = {row.sheet: row for row in reversed(roster.rows) if not row.army and not row.faulty}
    roster.problems += (
        _(
            '{cell}: the army is not given. Name it with --army NAME, or in an "Army" column.',
            cell=row.sheet.cell(row.number, row.columns.get("army") or row.columns["name"]),
        )
        for row in reversed(first.values())
    )
    for row in roster.rows:
        row.faulty |= not row.army


def _check_no_repeats(roster: SheetRoster) -> None:
    seen: dict[tuple[str, str, str], SheetRow] = {}
    for row in roster.rows:
        first = seen.setdefault((row.kind, fold(row.army), fold(row.name)), row)
        if row.name and first is not row:
            row.faulty = True
            roster.problems.append(
                _(
                    '{cell}: "{name}" is already in {other}. Rename one, or delete it.',
                    cell=row.cell(),
                    name=row.name,
                    other=first.cell(),
                )
            )
