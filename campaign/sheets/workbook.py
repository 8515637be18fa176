"""The living workbook: drop-downs, checked numbers, and formulas that follow the rules."""

import io

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook import Workbook
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from campaign.i18n import _
from campaign.records.roster import Roster
from campaign.records.sheets import FLAGS, LONG_TEXTS, Export, Kind, count_limits
from campaign.rules.forces import TRAITS
from campaign.rules.ruleset import Rules
from campaign.sheets import stamps
from campaign.sheets.cached_values import Result, with_results
from campaign.sheets.rules_sheet import add_rules_sheet
from campaign.sheets.styling import add_styles, put, set_up_printing
from campaign.sheets.tables import ExportTable, export_table

# Empty rows below the data that already have their formulas.
_SPARE_ROWS: dict[Kind, int] = {"unit": 200, "hero": 20, "army": 20}
_LAST_ROW = 1_048_576
_LISTS = {"type": "TypeNames", "ranged": "TrainingNames", "rank": "RankNames"}
_WIDTHS = {"army": 22, "name": 28, "faction": 22, "type": 22, "ranged": 21, "quality": 15}


def workbook_bytes(roster: Roster, export: Export, gm: bool) -> bytes:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.title, workbook.properties.creator = roster.campaign, "campaign"
    add_styles(workbook)
    kinds: tuple[Kind, ...] = ("unit", "hero", "army")
    tables = [export_table(roster, kind, export, gm) for kind in kinds]
    results = [_add_table(workbook, roster.rules, table, units=tables[0]) for table in tables]
    add_rules_sheet(workbook, roster.rules)
    manifest = workbook.create_sheet(stamps.MANIFEST)
    manifest.sheet_state = "veryHidden"
    uids = [it.uid for group in (roster.armies, roster.units, roster.heroes) for it in group]
    for line in stamps.manifest_lines(export, uids):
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
    rows = table.rows + [{}] * _SPARE_ROWS[table.kind]
    results: dict[str, Result] = {}
    for column, (field, header) in enumerate(table.headers.items(), 1):
        letter, style = letters[field], _style(rules, field, field in formulas)
        put(sheet, 1, column, header, "header")
        for number, row in enumerate(rows, 2):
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
    sheet.auto_filter.ref = f"A1:{letters['id']}{len(rows) + 1}"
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
            for field in ("soldiers", "power")
        }
    if table.kind == "hero":
        return {}
    at = {field: f"{letter}{{row}}" for field, letter in letters.items()}
    quality = f"LOOKUP(N({at['missions']}),Thresholds,Ladder)"
    training = f'IF({at["ranged"]}="",0,VLOOKUP({at["ranged"]},Trainings,2,0))'
    value = f"(VLOOKUP({at['type']},Types,2,0)+{training})"
    percent = f"(100+VLOOKUP({at['quality']},Qualities,3,0))"
    return {
        "quality": f'=IF({at["type"]}="","",IF({at["trained"]}="{_("No")}",Untrained,{quality}))',
        "power": f'=IF({at["type"]}="","",{at["soldiers"]}*{value}*{percent}/100)',
    }


def _style(rules: Rules, field: str, derived: bool) -> str:
    if derived:
        return {"soldiers": "derived count", "power": "derived amount"}.get(field, "derived")
    return "count" if field in count_limits(rules) else "prose" if field in LONG_TEXTS else "text"


def _validation(rules: Rules, table: ExportTable, field: str) -> DataValidation | None:
    if limits := count_limits(rules).get(field):
        lowest, highest = limits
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
    is_open = field in TRAITS or field == "army"
    if field in _LISTS:
        choices = _LISTS[field]
    elif field in FLAGS:
        choices = f'"{_("Yes")},{_("No")}"'
    elif field in TRAITS:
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
