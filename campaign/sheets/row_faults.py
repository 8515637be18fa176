"""What can be wrong with the shape of a row, whatever its values are."""

import re
from collections.abc import Collection, Iterator

from campaign.i18n import _
from campaign.sheets.cells import Cells, Place, Sheet
from campaign.sheets.fallen import is_struck
from campaign.sheets.headers import SheetTable


def faults_of_entry(
    sheet: Sheet, table: SheetTable, header_row: int, number: int, merged: Collection[Place]
) -> Iterator[str]:
    """`merged` are the cells that only repeat the one above."""
    if sheet.widths:
        beyond = [
            at
            for at, it in sheet.rows[number].items()
            if at > sheet.widths[header_row] and str(it).strip()
        ]
        if beyond:
            yield _(
                "{cell}: the row has more cells than the header. Put quotation marks around any "
                "value that holds the separator.",
                cell=sheet.origin.cell(number, beyond[-1]),
            )
    count = (number, table.columns.get("soldiers", 0))
    if count in merged:
        yield _(
            "{cell}: one count is merged over several units. Give each its own.",
            cell=sheet.origin.cell(*count),
        )
    if count in sheet.struck and not is_struck(sheet, number, table):
        yield _(
            "{cell}: the count is struck through. Type the right one, or strike the unit's name "
            "too.",
            cell=sheet.origin.cell(*count),
        )


def run_together(sheet: Sheet, number: int, cells: Cells) -> str | None:
    """The problem with a row that is all in one cell, which would else pass for a note."""
    column, text = next(iter(cells.items()))
    pieces = [re.split(rf"{it}(?! )", str(text)) for it in ",;\t"] if len(cells) == 1 else []
    if not any(map(_are_values, pieces)):
        return None
    return _(
        "{cell}: the whole row is in one cell, with another separator than the headers have. Put "
        "each value in its own column.",
        cell=sheet.origin.cell(number, column),
    )


def _are_values(pieces: list[str]) -> bool:
    """Words and a count; but not the pieces of "Gold: 1,200,000"."""
    return len(pieces) > 2 and 0 < sum(map(str.isdecimal, pieces)) < len(pieces) - 1
