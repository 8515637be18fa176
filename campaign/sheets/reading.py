"""From a file to a roster: every sheet is read, and every problem collected."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

from campaign.errors import Refusal
from campaign.i18n import _, every_language
from campaign.records.sheets import Remark, SheetRoster, SheetRow, address
from campaign.rules.glossary import Glossary
from campaign.rules.ruleset import Rules
from campaign.sheets import stamps, vocabulary
from campaign.sheets.cells import MAX_ROWS, Sheet, too_many_rows
from campaign.sheets.entries import Layout
from campaign.sheets.formats import opening
from campaign.sheets.headers import count_headers
from campaign.sheets.layout import lay_out
from campaign.sheets.values import ValueReader
from campaign.text import clean_name, excerpt, fold, not_found


def read_roster(
    path: Path,
    rules: Rules,
    armies: Collection[str] = (),
    army: str | None = None,
    progress: Callable[[str], None] = lambda _label: None,
) -> SheetRoster:
    """`armies` are the campaign's. `army` is for rows that name none, and leaves out the others."""
    army = None if army is None else clean_name(army)
    content = opening.read_content(path)
    sheets = opening.read_sheets(path, content, count_headers)
    roster = SheetRoster(
        file=path.name,
        digest=hashlib.sha256(content + fold(army or "").encode()).hexdigest(),
        rules=rules,
        untouched=content.endswith(stamps.UNTOUCHED),
    )
    if opening.is_open_elsewhere(path):
        roster.remarks.append(Remark("open-elsewhere", path.name))
    glossary = Glossary(rules)
    known = {fold(name) for name in (*armies, army) if name}
    layout = _lay_out_all(roster, sheets, glossary, known, army)
    if sum(entry.table.kind != "army" for entry in layout.entries) > MAX_ROWS:
        raise too_many_rows()
    roster.stamps, roster.problems = layout.stamps, layout.problems
    roster.remarks += layout.remarks
    if not roster.export and layout.stamps:
        roster.export = Counter(it.export for it in layout.stamps).most_common(1)[0][0]
    if roster.exported_uids and any("id" not in it.table.columns for it in layout.entries):
        roster.remarks.append(Remark("no-ids", path.name))
    if army:
        _keep_army(roster, layout, army)
    reader = ValueReader(roster, glossary)
    for done, entry in enumerate(layout.entries):
        if not done % 1000:
            progress(_("Reading row {row} of {rows}…", row=done + 1, rows=len(layout.entries)))
        reader.add(entry)
    _check_armies_given(roster)
    _check_no_repeats(roster)
    return roster


def _lay_out_all(
    roster: SheetRoster,
    sheets: list[Sheet],
    glossary: Glossary,
    known: Collection[str],
    army: str | None,
) -> Layout:
    if manifest := next((it for it in sheets if it.name == stamps.MANIFEST), None):
        roster.export, roster.exported_uids = stamps.read_manifest(manifest) or (None, None)
        own = (stamps.MANIFEST, *every_language(stamps.RULES_SHEET))
        sheets = [sheet for sheet in sheets if sheet.name not in own]
    layouts = [
        (sheet, Layout() if sheet.hidden else lay_out(sheet, glossary, known))
        for sheet in sheets
        if sheet.rows
    ]
    rosters = [it for it in layouts if _is_roster(it[1], glossary)]
    if any(entry.table.lists_units_by_name for _sheet, it in rosters for entry in it.entries):
        for sheet, layout in rosters:
            _drop_summaries(sheet, layout)
    rosters = rosters or [it for it in layouts if it[1].has_table]
    if not rosters:
        raise Refusal(
            _(
                'No roster was found in {file}. It needs a row of headers, such as "Unit", '
                '"Type" and "Soldiers". For a file to fill in: campaign export --blank roster.xlsx',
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
        is_named = sheet.widths is None and not vocabulary.is_generic_sheet(sheet.name)
        if (is_named or fold(sheet.name) in known) and not (army and len(rosters) == 1):
            _name_after_sheet(layout, sheet.name)
        whole.absorb(layout)
    return whole


def _is_roster(layout: Layout, glossary: Glossary) -> bool:
    """A list of treasure also has names, types and quantities, but no troop among them."""
    return bool(layout.stamps) or any(
        entry.table.kind != "unit"
        or entry.table.columns.keys() & {"army", "missions", "quality", "ranged"}
        or glossary.kind(str(entry.cells.get("type") or entry.cells.get("name")))
        for entry in layout.entries
    )


def _drop_summaries(sheet: Sheet, layout: Layout) -> None:
    """Beside a list of units by name, one of nothing but types and counts only sums it up."""
    summaries = [it for it in layout.entries if it.table.is_by_type_alone and not it.stamp]
    if summaries:
        dropped = set(summaries)
        layout.entries = [it for it in layout.entries if it not in dropped]
        where = address(sheet.name, summaries[0].number, min(summaries[0].table.columns.values()))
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
            cell=address(row.sheet, row.number, row.columns.get("army") or row.columns["name"]),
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
