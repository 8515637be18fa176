"""Rows that only sum up the indented rows below them, as a brigade does its companies."""

from collections.abc import Iterable
from dataclasses import dataclass

from campaign.sheets.cells import Sheet
from campaign.sheets.headers import SheetTable
from campaign.sheets.numbers import count_in

_INDENTING = " \t\u00a0\u3000-–—•·>↳└├│─→"


@dataclass
class _Parent:
    number: int
    indent: int
    soldiers: int | None
    below: int = 0


def group_headings(sheet: Sheet, table: SheetTable, numbers: Iterable[int]) -> set[int]:
    """The numbers of those among the table's rows."""
    column = table.columns.get("name") or table.columns.get("type")
    if table.kind != "unit" or not column:
        return set()
    indents = {
        number: len(text) - len(text.lstrip(_INDENTING)) + sheet.indents.get((number, column), 0)
        for number in numbers
        if isinstance(text := sheet.rows[number].get(column), str)
    }
    if len(set(indents.values())) < 2:
        return set()
    rows: list[_Parent] = []
    open_rows: list[_Parent] = []
    for number, indent in indents.items():
        row = _Parent(number, indent, count_in(table.by_field(sheet.rows[number]).get("soldiers")))
        while open_rows and open_rows[-1].indent >= indent:
            open_rows.pop()
        if open_rows:
            open_rows[-1].below += row.soldiers or 0
        open_rows.append(row)
        rows.append(row)
    return {row.number for row in rows if row.below and row.below == row.soldiers}
