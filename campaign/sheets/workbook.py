"""The living workbook: drop-downs, checked numbers, and formulas that follow the rules.

Each formula's result is stored too, since previews in mail and on phones do not calculate.
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.fonts import DEFAULT_FONT
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook import Workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.members.records import EVERY_FIELD, ArmyRecord, HeroRecord, Kind, Roster, UnitRecord
from campaign.members.show import field_label, field_value
from campaign.rules.power import ladder
from campaign.rules.ruleset import Rules, Trait
from campaign.sheets import stamps
from campaign.sheets.records import FIELDS, LONG_TEXTS, Export, Extent, Stamp, Values
from campaign.sheets.stamps import RULES_SHEET, write_stamp

# Empty rows below the data that already have their formulas.
_SPARE_ROWS: dict[Kind, int] = {"unit": 200, "hero": 20, "army": 20}
_LAST_ROW = 1_048_576
_LISTS = {"types": "TypeNames", "ranged": "TrainingNames", "ranks": "RankNames"}
_SHADED = PatternFill("solid", fgColor="F3EDE2")
_STYLES: dict[str, dict[str, object]] = {
    "header": {
        "font": Font(name=DEFAULT_FONT.name, size=11, bold=True, color="FFFFFF"),
        "fill": PatternFill("solid", fgColor="5B1F1A"),
    },
    "text": {"number_format": "@"},
    "prose": {"number_format": "@"},
    "count": {"number_format": "#,##0"},
    "value": {},
    "derived": {"fill": _SHADED},
    "derived count": {"fill": _SHADED, "number_format": "#,##0"},
    "derived amount": {"fill": _SHADED, "number_format": "#,##0.00"},
}
_DERIVED_STYLES = {"soldiers": "derived count", "quality": "derived"}
_WIDTHS = {"army": 22, "name": 28, "faction": 22, "type": 22, "ranged": 21, "quality": 15}

Shown = str | int | Decimal | None

# Any other field follows these, in the order of the table of fields.
_FIRST_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "unit": (
        *("army", "name", "type", "ranged", "soldiers", "missions", "quality", "power"),
        *("notes", "trained", "upkeep"),
    ),
    "hero": ("army", "name"),
    "army": ("army", "faction", "soldiers", "power", "upkeep", "purse"),
}

# A spreadsheet program reads _x0041_ as the letter A.
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

Result = str | int | Decimal

_FORMULA_CELL = re.compile(r'<c r="([A-Z]+\d+)"([^>]*)>(<f>[^<]*</f>)<v ?/?>(?:</v>)?</c>')


@immutable()
class ExportContents:
    """All that goes into one file. `purses` are by the army's uid."""

    roster: Roster
    purses: Mapping[str, Decimal]
    export: Export
    gm: bool


def workbook_bytes(contents: ExportContents) -> bytes:
    roster, workbook = contents.roster, Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.title, workbook.properties.creator = roster.campaign, "campaign"
    for style in _STYLES:
        workbook.add_named_style(NamedStyle(style, **_look(style)))
    kinds: tuple[Kind, ...] = ("unit", "hero", "army")
    tables = [export_table(contents, kind) for kind in kinds]
    results = [_add_table(workbook, roster.rules, table, units=tables[0]) for table in tables]
    add_rules_sheet(workbook, roster.rules, with_costs="upkeep" in tables[0].headers)
    manifest = workbook.create_sheet(stamps.MANIFEST)
    manifest.sheet_state = "veryHidden"
    uids = [it.uid for group in (roster.armies, roster.units, roster.heroes) for it in group]
    for line in stamps.manifest_lines(contents.export, uids):
        manifest.append([line])
    saved = io.BytesIO()
    workbook.save(saved)
    return with_results(saved.getvalue(), results, stamps.UNTOUCHED)


@immutable()
class ExportTable:
    kind: Kind
    title: str
    headers: dict[str, str]
    """By field, in the order of the columns."""
    rows: list[dict[str, Shown]]


def _add_table(
    workbook: Workbook, rules: Rules, table: ExportTable, units: ExportTable
) -> dict[str, Result]:
    """Gives the result of each formula, by its cell."""
    sheet: Worksheet = workbook.create_sheet(table.title)
    formulas, letters = _formulas(table, units), _letters(table)
    rows = dict(enumerate(table.rows, 2))
    end = len(rows) + 1
    # A sort takes in every row that touches the table, and would put the spare rows' empty results
    # first. One empty row, hidden, keeps them out.
    has_gap = bool(formulas and rows)
    sheet.row_dimensions[end + 1].hidden = has_gap
    rows |= {end + has_gap + at: {} for at in range(1, _SPARE_ROWS[table.kind] + 1)}
    results: dict[str, Result] = {}
    for column, (field, header) in enumerate(table.headers.items(), 1):
        letter, style = letters[field], _style(field, field in formulas or field == "purse")
        put(sheet, 1, column, header, "header")
        for number, row in rows.items():
            value = row.get(field)
            if field in formulas:
                put(sheet, number, column, None, style).value = formulas[field].format(row=number)
                results[f"{letter}{number}"] = "" if value is None else value
            elif value is not None:
                put(sheet, number, column, value, style)
        width = 40 if field in LONG_TEXTS else _WIDTHS.get(field, max(len(header) + 5, 12))
        whole = sheet.column_dimensions[letter]
        whole.width, whole.hidden = width, field == "id"
        # An empty cell looks as its column does, however far down it is typed in.
        for part, look in _look(style).items() if field not in formulas else ():
            setattr(whole, part, look)
        if field not in formulas and (validation := _validation(rules, table, field)):
            validation.add(f"{letter}2:{letter}{_LAST_ROW}")
            sheet.add_data_validation(validation)
    sheet.freeze_panes = "A2"
    if table.rows:
        sheet.auto_filter.ref = f"A1:{letters['id']}{end}"
    set_up_printing(sheet)
    sheet.page_setup.orientation, sheet.print_title_rows = "landscape", "1:1"
    sheet.print_area = f"A1:{get_column_letter(len(letters) - 1)}{len(table.rows) + 11}"
    return results


def _letters(table: ExportTable) -> dict[str, str]:
    return {field: get_column_letter(at) for at, field in enumerate(table.headers, 1)}


def _formulas(table: ExportTable, units: ExportTable) -> dict[str, str]:
    """By field, with `{row}` for the row's number."""
    letters = _letters(units)
    if table.kind == "army":
        last = len(units.rows) + 10 * _SPARE_ROWS["unit"]
        whole = {
            field: f"{quote_sheetname(units.title)}!${it}$2:${it}${last}"
            for field, it in letters.items()
        }
        # Not SUMIF, which would take a name such as ">1" or "*" for a pattern.
        return {
            field: f'=IF(A{{row}}="","",SUMPRODUCT(--({whole["army"]}=A{{row}}),{whole[field]}))'
            for field in table.headers.keys() & {"soldiers", "power", "upkeep"}
        }
    if table.kind == "hero":
        return {}
    at = {field: f"{letter}{{row}}" for field, letter in letters.items()}
    quality = f"LOOKUP(N({at['missions']}),Thresholds,Ladder)"
    training = f'IF({at["ranged"]}="",0,VLOOKUP({at["ranged"]},Trainings,2,0))'
    value = f"(VLOOKUP({at['type']},Types,2,0)+{training})"
    percent = f"(100+VLOOKUP({at['quality']},Qualities,3,0))"
    cost = f"VLOOKUP({at['type']},Types,4,0)"
    upkeep = f'IF(ISNUMBER({cost}),{at["soldiers"]}*{cost}*{percent}/100,"")'
    return {
        "quality": f'=IF({at["type"]}="","",IF({at["trained"]}="{_("No")}",Untrained,{quality}))',
        "power": f'=IF({at["type"]}="","",{at["soldiers"]}*{value}*{percent}/100)',
        "upkeep": f'=IF({at["type"]}="","",{upkeep})',
    }


def _style(field: str, derived: bool) -> str:
    if derived:
        return _DERIVED_STYLES.get(field, "derived amount")
    return {"count": "count", "text": "prose"}.get(_holds(field), "text")


def _holds(field: str) -> str:
    return EVERY_FIELD[field].holds if field in EVERY_FIELD else ""


def _validation(rules: Rules, table: ExportTable, field: str) -> DataValidation | None:
    if (holds := _holds(field)) == "count":
        lowest, highest = EVERY_FIELD[field].limits(rules)
        return DataValidation(
            type="whole",
            operator="between",
            formula1=str(lowest),
            formula2=str(highest),
            allow_blank=True,
            showErrorMessage=True,
            error=_(
                "Give a whole number from {lowest} to {highest}.", lowest=lowest, highest=highest
            ),
        )
    # A new army, or a trait with a bonus, may be typed beside those on offer.
    is_open = holds == "trait" or field == "army"
    if holds == "term" and EVERY_FIELD[field].terms in _LISTS:
        choices = _LISTS[EVERY_FIELD[field].terms]
    elif holds == "choice":
        choices = f'"{",".join(map(_, (EVERY_FIELD[field].choices or {}).values()))}"'
    elif holds == "flag":
        choices = f'"{_("Yes")},{_("No")}"'
    elif holds == "trait":
        choices = '"d4,d6,d8,d10,d12"'
    elif field == "army" and table.kind != "army":
        choices = f"{quote_sheetname(_('Armies'))}!$A$2:$A$500"
    else:
        return None
    return DataValidation(
        type="list",
        formula1=choices,
        allow_blank=True,
        showErrorMessage=not is_open,
        error=_("Choose one from the list."),
    )


def export_table(contents: ExportContents, kind: Kind) -> ExportTable:
    rules, own = contents.roster.rules, {"unit": _("Unit"), "hero": _("Hero"), "army": _("Army")}
    is_shown = {
        "secret": contents.gm,
        "upkeep": any(rules.cost_of(it) is not None for it in rules.types),
        "purse": bool(contents.purses),
    }
    columns = dict.fromkeys((*_FIRST_COLUMNS[kind], *FIELDS[kind], "id"))
    fields = [field for field in columns if is_shown.get(field, True)]
    return ExportTable(
        kind=kind,
        title={"unit": _("Units"), "hero": _("Heroes"), "army": _("Armies")}[kind],
        headers={it: own[kind] if it == "name" else field_label(it) for it in fields},
        rows=list(_rows(contents, kind, fields)),
    )


def _rows(contents: ExportContents, kind: Kind, fields: list[str]) -> Iterator[Values]:
    held = [it for it in fields if it not in ("army", "purse", "id")]
    for army in contents.roster.armies:
        members = army.units if kind == "unit" else army.heroes
        for record in (army,) if kind == "army" else members:
            values = {it: _stored(record, it) for it in held}
            stamped = {it: values[it] for it in FIELDS[kind] if it in values}
            if kind == "unit":  # The rules may give another by the time the file is back.
                stamped["quality"] = values["quality"]
            if kind == "army" and army.uid in contents.purses:
                values["purse"] = contents.purses[army.uid]
                stamped["purse"] = f"{values['purse']:.2f}"
            stamp = Stamp(
                kind=kind,
                uid=record.uid,
                export=contents.export,
                army_uid=army.uid,
                army=army.name,
                name=record.name,
                values=stamped,
                extent=None if kind == "army" else Extent(len(members), members[-1].uid),
            )
            shown = {it: field_value(contents.roster.rules, it, values[it]) for it in values}
            yield shown | {"army": army.name, "id": write_stamp(stamp)}


def _stored(record: ArmyRecord | UnitRecord | HeroRecord, field: str) -> object:
    value = getattr(record, field)
    if isinstance(record, HeroRecord) and field == "toughness" and not record.toughness_given:
        return None
    return str(value) if isinstance(value, Trait) else value


def add_rules_sheet(workbook: Workbook, rules: Rules, with_costs: bool) -> None:
    sheet = workbook.create_sheet(_(RULES_SHEET))
    types = [
        # A dash, since a formula reads an empty cell as a cost of nothing.
        (it.name, it.value, str(it.gear or ""), "—" if cost is None else cost)
        for key, it in rules.types.items()
        for cost in [rules.cost_of(key)]
    ]
    width = 4 if with_costs else 3
    untrained = [(it.name, None, it.percent) for it in rules.qualities.values() if it.untrained]
    trained = [
        (rules.qualities[key].name, missions, rules.qualities[key].percent)
        for missions, key in ladder(rules)
    ]
    tables: list[tuple[Sequence[str], Sequence[Sequence[object]], dict[str, str]]] = [
        (
            (_("Type"), _("Value"), _("Gear"), _("Upkeep"))[:width],
            [row[:width] for row in types],
            {"TypeNames": "first", "Types": "whole"},
        ),
        (
            (_("Ranged"), _("Value")),
            [(it.name, it.value) for it in rules.ranged.values()],
            {"TrainingNames": "first", "Trainings": "whole"},
        ),
        (
            (_("Quality"), _("Missions"), _("Power") + " ±%"),
            untrained + trained,
            {"Qualities": "whole"},
        ),
        (
            (_("Rank"), _("Bonus")),
            [(it.name, it.bonus) for it in rules.ranks.values()],
            {"RankNames": "first"},
        ),
    ]
    top = 1
    for headers, rows, names in tables:
        for column, header in enumerate(headers, 1):
            put(sheet, top, column, header, "header")
        for number, (name, *values) in enumerate(rows, top + 1):
            for column, value in enumerate([str(name), *values], 1):
                put(sheet, number, column, value, "value")
        bottom = top + max(len(rows), 1)
        for name, extent in names.items():
            _define(sheet, name, top + 1, bottom, 1, 1 if extent == "first" else len(headers))
        if "Qualities" in names:
            _define(sheet, "Untrained", top + 1, top + 1, 1, 1)
            _define(sheet, "Ladder", top + 2, bottom, 1, 1)
            _define(sheet, "Thresholds", top + 2, bottom, 2, 2)
        top = bottom + 2
    put(sheet, top, 1, _("These tables are a copy. Changing them here changes no rule."), "Normal")
    for letter, width in zip("ABCD", (28, 11, 44, 14), strict=True):
        sheet.column_dimensions[letter].width = width
    set_up_printing(sheet)


def _define(sheet: Worksheet, name: str, top: int, bottom: int, left: int, right: int) -> None:
    cells = f"${get_column_letter(left)}${top}:${get_column_letter(right)}${bottom}"
    assert sheet.parent
    sheet.parent.defined_names[name] = DefinedName(
        name, attr_text=f"{quote_sheetname(sheet.title)}!{cells}"
    )


def _look(style: str) -> dict[str, Any]:
    own = _STYLES[style]
    alignment = Alignment(vertical="top", wrap_text=style == "prose")
    if "#" in str(own.get("number_format")):  # Keeps a number off the text beside it.
        alignment = Alignment(vertical="top", horizontal="right", indent=1)
    border = Border(bottom=Side("hair", "999999"))
    return {"font": DEFAULT_FONT, "border": border, "alignment": alignment} | own


def put(sheet: Worksheet, row: int, column: int, value: Any, style: str) -> Cell:
    is_text = isinstance(value, str)
    cell = sheet.cell(
        row, column, _LOOKS_ESCAPED.sub("_x005F_", value) or None if is_text else value
    )
    assert isinstance(cell, Cell)
    cell.style = style
    if is_text and value:
        cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
    return cell


def set_up_printing(sheet: Worksheet) -> None:
    sheet.page_setup.paperSize = 9  # A4
    sheet.page_setup.fitToHeight = 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True  # type: ignore[union-attr]
    sheet.oddFooter.center.text = "&A · &P/&N"  # type: ignore[union-attr]


def with_results(content: bytes, results: Sequence[Mapping[str, Result]], comment: bytes) -> bytes:
    """`results` has, for each sheet in order, the value of each formula by its cell."""
    by_part = {f"xl/worksheets/sheet{at}.xml": cells for at, cells in enumerate(results, 1)}
    patched = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(patched, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, _patch(part, by_part[name]) if by_part.get(name) else part)
        target.comment = comment
    return patched.getvalue()


def _patch(part: bytes, results: Mapping[str, Result]) -> bytes:
    def cell(found: re.Match[str]) -> str:
        place, style, formula = found.groups()
        result = results[place]
        if isinstance(result, str):
            return f'<c r="{place}"{style} t="str">{formula}<v>{escape(result)}</v></c>'
        return f'<c r="{place}"{style}>{formula}<v>{Decimal(result).normalize():f}</v></c>'

    text, count = _FORMULA_CELL.subn(cell, part.decode())
    if count != len(results):
        raise RuntimeError("openpyxl wrote its formulas in a form that is not expected")
    return text.encode()
