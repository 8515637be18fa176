"""Telling the units that a sheet still lists, but that are no more."""

import re

from campaign.sheets import vocabulary
from campaign.sheets.cells import Sheet, Value, shown
from campaign.sheets.headers import SheetTable
from campaign.sheets.other_columns import FALLEN
from campaign.sheets.typed_rows import TypedRow

_AFTER_A_NAME = re.compile(r"[(\[]([^()\[\]]+)[)\]] *$")


def is_struck(sheet: Sheet, number: int, table: SheetTable) -> bool:
    """A row is struck through where the cell that names it is."""
    return (number, table.columns.get("name") or table.columns.get("type")) in sheet.struck


def living_name(row: TypedRow) -> str:
    """The name in a fallen row, without what says that it is fallen."""
    name = shown(row.cells.get("name") or row.cells.get("type", "")).strip(" †")
    remark = _AFTER_A_NAME.search(name[-60:])
    return name.removesuffix(remark[0]) if remark and vocabulary.says_fallen(remark[1]) else name


class FallenRows:
    """Follows the rows of one sheet, which it must be shown in order."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._heading: str | None = None
        self._armies: set[Value | None] = set()

    def begin(self, heading: str | None) -> None:
        """What follows is under this heading for the fallen, or with None under another."""
        self._heading = heading

    def why(self, row: TypedRow) -> str | None:
        """The words that say that it is no more; empty if it is struck through."""
        if row.army not in self._armies and self._armies:
            self._heading = None  # The next army begins, and has its own fallen.
        self._armies.add(row.army)
        status = row.cells.pop(FALLEN, None)
        if row.table.kind == "army":
            return None
        if is_struck(self._sheet, row.number, row.table):
            return ""
        if row.stamp or row.table.kind != "unit":
            return str(status) if status else None
        name = str(row.cells.get("name", "")).strip()
        if len(name) > 4 and name.startswith("~~") and name.endswith("~~"):
            row.cells["name"] = name.strip("~")
            return ""
        if "†" in (name[:1], name[-1:]):
            return "†"
        remark = _AFTER_A_NAME.search(name[-60:])
        if remark and vocabulary.says_fallen(remark[1]):
            return remark[1]
        if vocabulary.is_listed(notes := str(row.cells.get("notes", "")), "fallen", "words"):
            return notes
        return str(status) if status else self._heading
