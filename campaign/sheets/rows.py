"""What a row under a table's headers is: one of its entries, a total, a heading or a remark."""

from collections.abc import Iterable
from typing import Literal

from campaign.counts import parse_whole
from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Value
from campaign.sheets.headers import Table

Role = Literal["entry", "total", "heading", "remark", "blank"]


class RowSorter:
    """Sorts the rows of one sheet, which it must be shown in order."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._last_entry = 0
        self._block_soldiers = self._all_soldiers = 0
        self._is_past_the_table = False

    def begin(self, header_row: int) -> None:
        self._last_entry, self._is_past_the_table = header_row, False
        self.begin_block()

    def begin_block(self) -> None:
        self._block_soldiers = 0

    def count(self, number: int, cells: dict[str, Value]) -> None:
        soldiers = _count(cells.get("soldiers"))
        self._block_soldiers += soldiers
        self._all_soldiers += soldiers
        self._last_entry, self._is_past_the_table = number, False

    def role(
        self, table: Table, number: int, typed: dict[str, Value], below: Iterable[Cells]
    ) -> Role:
        """`typed` are its cells by field, of which there is at least one."""
        if all(isinstance(it, str) and vocabulary.is_dash(it) for it in typed.values()):
            return "blank"
        has_type = bool("type" in typed and self._glossary.kind(str(typed["type"])))
        labels = [str(typed[it]) for it in ("army", "name", "type") if it in typed]
        if any(vocabulary.is_total(it, at_either_end=not has_type) for it in labels):
            return "total"
        if has_type and len(typed) > 1:
            return "entry"
        soldiers = _count(typed.get("soldiers"))
        if ("type" if "type" in table.columns else "name") not in typed:
            if soldiers and soldiers in (self._block_soldiers, self._all_soldiers):
                return "total"
            is_bare = typed.keys() - {"notes"} in ({"army"}, {"name"}) and table.kind == "unit"
            if len(labels) == 1 and (soldiers == _sum_of(table, below) > 0 or is_bare):
                return "heading"
        if len(typed) == 1 or any(it.endswith(":") for it in labels):
            return "heading" if typed.keys() == {"army"} else "remark"
        # What follows a gap and has neither a type nor a count is a note, or another table.
        is_apart = number > self._last_entry + 1 and {"type", "soldiers"} <= table.columns.keys()
        self._is_past_the_table |= is_apart and not soldiers
        return "remark" if self._is_past_the_table else "entry"


def _sum_of(table: Table, rows: Iterable[Cells]) -> int:
    """The soldiers of the units that follow, up to the next row that has no type."""
    total = 0
    for row in rows:
        if table.columns.get("type") not in row:
            break
        total += _count(row.get(table.columns.get("soldiers", 0)))
    return total


def _count(value: Value | None) -> int:
    if isinstance(value, str):
        return parse_whole(value) or 0
    return int(value) if isinstance(value, int | float) and abs(value) < 1e15 else 0
