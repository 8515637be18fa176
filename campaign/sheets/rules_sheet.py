"""The sheet of rule tables, which the drop-downs and the formulas refer to by name."""

from collections.abc import Sequence

from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook import Workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from campaign.i18n import _
from campaign.rules.power import ladder
from campaign.rules.ruleset import Rules
from campaign.sheets.stamps import RULES_SHEET
from campaign.sheets.styling import put, set_up_printing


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
