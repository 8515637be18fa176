"""How the workbook's cells look, and how text is kept as text in them."""

import re
from typing import Any

from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.fonts import DEFAULT_FONT
from openpyxl.workbook import Workbook
from openpyxl.worksheet.worksheet import Worksheet

_INK = "5B1F1A"
# A spreadsheet program reads _x0041_ as the letter A.
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def add_styles(workbook: Workbook) -> None:
    def add(name: str, wrap: bool = False, **look: Any) -> None:
        look = {"font": DEFAULT_FONT, "border": Border(bottom=Side("hair", "999999"))} | look
        alignment = Alignment(vertical="top", wrap_text=wrap)
        if "#" in look.get("number_format", ""):  # Keeps a number off the text beside it.
            alignment = Alignment(vertical="top", horizontal="right", indent=1)
        workbook.add_named_style(NamedStyle(name, alignment=alignment, **look))

    shaded = PatternFill("solid", fgColor="F3EDE2")
    white = Font(name=DEFAULT_FONT.name, size=11, bold=True, color="FFFFFF")
    add("header", font=white, fill=PatternFill("solid", fgColor=_INK))
    add("text", number_format="@")
    add("prose", wrap=True, number_format="@")
    add("count", number_format="#,##0")
    add("value")
    add("derived", fill=shaded)
    add("derived count", fill=shaded, number_format="#,##0")
    add("derived amount", fill=shaded, number_format="#,##0.00")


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
