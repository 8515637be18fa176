"""Excel 97 workbooks, through xlrd, which tells an error from a blank where calamine does not."""

import io
from datetime import date

import xlrd

from campaign.sheets.cells import (
    Cells,
    Damaged,
    Fault,
    Merge,
    PasswordProtected,
    Sheet,
    Value,
    check_rows,
)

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
    sheets = [
        Sheet(
            sheet.name,
            rows={at + 1: cells for at in range(sheet.nrows) if (cells := _cells(sheet.row(at)))},
            merges=[Merge(left + 1, top + 1, end) for top, end, left, _right in sheet.merged_cells],
            hidden=bool(sheet.visibility),
        )
        for sheet in workbook.sheets()
    ]
    check_rows(sum(len(sheet.rows) for sheet in sheets))
    return sheets


def _cells(row: list[xlrd.sheet.Cell]) -> Cells:
    return {column: _value(cell) for column, cell in enumerate(row, 1) if cell.value != ""}


def _value(cell: xlrd.sheet.Cell) -> Value:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Fault.ERROR
    if cell.ctype == xlrd.XL_CELL_DATE:
        days = min(max(int(cell.value), 0), 2_000_000)
        return date.fromordinal(date(1899, 12, 30).toordinal() + days)
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
