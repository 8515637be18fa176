"""Excel 97 workbooks, through xlrd, which tells an error from a blank where calamine does not."""

import io
from datetime import date
from functools import cache, partial
from itertools import pairwise
from typing import Any

import xlrd

from campaign.sheets.cells import (
    Damaged,
    Fault,
    Merge,
    PasswordProtected,
    Sheet,
    Value,
    as_percent,
    check_rows,
)
from campaign.sheets.formats.xlsx import Look, is_percentage

# A modern workbook with a password is stored inside a file of this old kind.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read(content: bytes) -> list[Sheet] | None:
    if _ENCRYPTED in content:
        raise PasswordProtected
    try:
        workbook = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # It raises whatever the broken part happens to cause.
        if "encrypted" in str(error):
            raise PasswordProtected from error
        if "Can't find workbook" in str(error):
            return None
        raise Damaged from error
    sheets = [_sheet(workbook, it) for it in workbook.sheets()]
    check_rows(sum(len(sheet.rows) for sheet in sheets))
    return sheets


def _sheet(workbook: xlrd.book.Book, source: xlrd.sheet.Sheet) -> Sheet:
    sheet = Sheet(
        source.name,
        merges=[Merge(left + 1, top + 1, end) for top, end, left, _right in source.merged_cells],
        hidden=bool(source.visibility),
        hidden_rows={at + 1 for at, it in source.rowinfo_map.items() if it.hidden},
        hidden_columns={at + 1 for at, it in source.colinfo_map.items() if it.hidden},
    )
    looks = cache(partial(_look, workbook))
    for row in range(1, source.nrows + 1):
        for column, cell in enumerate(source.row(row - 1), 1):
            if cell.value != "":
                look, value = looks(cell.xf_index), _value(cell)
                sheet.rows.setdefault(row, {})[column] = (
                    as_percent(value) if look.percent else value
                )
                runs = source.rich_text_runlist_map.get((row - 1, column - 1))
                if runs and (kept := _not_struck(workbook, str(value), look, runs)):
                    sheet.rows[row][column] = kept
                elif look.struck or runs:
                    sheet.struck.add((row, column))
                if look.indent:
                    sheet.indents[row, column] = look.indent
    return sheet


def _not_struck(
    workbook: xlrd.book.Book, text: str, look: Look, runs: list[tuple[int, int]]
) -> str:
    """`runs` give the place at which each font begins, within one cell."""
    fonts = dict(enumerate(workbook.font_list))
    starts = [(0, look.struck), *((at, it in fonts and fonts[it].struck_out) for at, it in runs)]
    pieces = pairwise([*starts, (len(text), False)])
    return "".join(text[start:end] for (start, struck), (end, _) in pieces if not struck).strip()


def _look(workbook: xlrd.book.Book, style_number: int | None) -> Look:
    try:
        style: Any = workbook.xf_list[style_number or 0]
        return Look(
            struck=bool(workbook.font_list[style.font_index].struck_out),
            percent=is_percentage(workbook.format_map[style.format_key].format_str or ""),
            indent=style.alignment.indent_level,
        )
    except LookupError:
        return Look()


def _value(cell: xlrd.sheet.Cell) -> Value:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Fault.ERROR
    if cell.ctype == xlrd.XL_CELL_DATE:
        days = min(max(int(cell.value), 0), 2_000_000)
        return date.fromordinal(date(1899, 12, 30).toordinal() + days)
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
