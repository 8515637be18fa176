"""The living workbook: drop-downs, checked numbers, and formulas that follow the rules."""

import io

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook import Workbook
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from campaign.i18n import _
from campaign.records.fields import EVERY_FIELD
from campaign.records.sheets import LONG_TEXTS, Kind
from campaign.rules.ruleset import Rules
from campaign.sheets import stamps
from campaign.sheets.cached_values import Result, with_results
from campaign.sheets.rules_sheet import add_rules_sheet
from campaign.sheets.styling import add_styles, put, set_up_printing
from campaign.sheets.tables import Contents, ExportTable, export_table

# Empty rows below the data that already have their formulas.
_SPARE_ROWS: dict[Kind, int] = {"unit": 200, "hero": 20, "army": 20}
_LAST_ROW = 1_048_576
_LISTS = {"types": "TypeNames", "ranged": "TrainingNames", "ranks": "RankNames"}
_DERIVED_STYLES = {"soldiers": "derived count", "quality": "derived"}
_WIDTHS = {"army": 22, "name": 28, "faction": 22, "type": 22, "ranged": 21, "quality": 15}


def workbook_bytes(contents: Contents) -> bytes:
    roster, workbook = contents.roster, Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.title, workbook.properties.creator = roster.campaign, "campaign"
    add_styles(workbook)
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
            else:
                put(sheet, number, column, value, style)
        width = 40 if field in LONG_TEXTS else _WIDTHS.get(field, max(len(header) + 5, 12))
        sheet.column_dimensions[letter].width = width
        sheet.column_dimensions[letter].hidden = field == "id"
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
