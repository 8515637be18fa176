"""What a row under a table's headers is: one of its entries, a total, a heading or a remark."""

from collections.abc import Iterable
from typing import Literal

from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Value
from campaign.sheets.headers import SheetTable
from campaign.sheets.numbers import count_in

Role = Literal["entry", "total", "heading", "group", "remark", "blank"]


class RowSorter:
    """Sorts the rows of one sheet, which it must be shown in order."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._last_entry = 0
        self._block_soldiers = self._all_soldiers = 0
        self._is_past_the_table = False
        self._army = ""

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
        self._army = str(cells.get("army", self._army))

    def role(
        self, table: SheetTable, number: int, typed: dict[str, Value], below: Iterable[Cells]
    ) -> Role:
        """`typed` are its cells by field, of which there is at least one."""
        if all(isinstance(it, str) and vocabulary.is_dash(it) for it in typed.values()):
            return "blank"
        has_type = bool("type" in typed and self._glossary.kind(str(typed["type"])))
        labels = [str(typed[it]) for it in ("army", "name", "type") if it in typed]
        if any(map(vocabulary.is_total, labels)) and self._is_total(table, typed, has_type):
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

    def _is_total(self, table: SheetTable, typed: dict[str, Value], has_type: bool) -> bool:
        """Of a row with a word such as "Total" in it. A complete unit is never a total."""
        army, name, kind = (str(typed.get(it, "")) for it in ("army", "name", "type"))
        is_bare = vocabulary.is_bare_total(name or army, (army if name else "", self._army, kind))
        if table.kind == "hero":
            return is_bare
        if has_type:
            return is_bare and not (name and typed.keys() >= {"soldiers", "missions"})
        lacks_type = "type" in table.columns and (not kind or vocabulary.is_nothing(kind))
        adds_up = _count(typed.get("soldiers")) in (self._block_soldiers, self._all_soldiers)
        return is_bare or lacks_type or adds_up or vocabulary.is_total(kind)


def _sum_of(table: SheetTable, rows: Iterable[Cells]) -> int:
    """The soldiers of the units that follow, up to the next row that has no type."""
    total = 0
    for row in rows:
        if table.columns.get("type") not in row:
            break
        total += _count(table.by_field(row).get("soldiers"))
    return total


def _count(value: Value | None) -> int:
    return count_in(value) or 0
