"""Finding the rows of a roster among titles, totals and notes, and the army that each is in."""

from bisect import bisect
from collections.abc import Collection
from dataclasses import replace

from campaign.counts import parse_whole
from campaign.i18n import _
from campaign.records.sheets import Remark, Stamp, address
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Fault, Sheet, Value
from campaign.sheets.entries import Entry, Layout
from campaign.sheets.headers import Table, table_begun_by
from campaign.sheets.headings import Line, read_headings
from campaign.sheets.stamps import read_stamp
from campaign.text import excerpt

# What the program fills in by itself: alone, these make no row.
_DERIVED = ("id", "power", "quality")


def lay_out(sheet: Sheet, glossary: vocabulary.Glossary, armies: Collection[str]) -> Layout:
    """`armies` are the folded names that the campaign knows."""
    return _Scan(sheet, glossary, armies).run()


def _fill_merges(sheet: Sheet) -> set[tuple[int, int]]:
    """Repeats a merged value in each row that has data; gives the rows and columns filled."""
    filled, numbers = set(), sorted(sheet.rows)
    for column, first, last in sheet.merges:
        if column in sheet.rows.get(first, ()):
            for number in numbers[bisect(numbers, first) : bisect(numbers, last)]:
                sheet.rows[number].setdefault(column, sheet.rows[first][column])
                filled.add((number, column))
    return filled


class _Scan:
    def __init__(self, sheet: Sheet, glossary: vocabulary.Glossary, armies: Collection[str]):
        self._sheet = sheet
        self._merged = _fill_merges(sheet)
        self._glossary = glossary
        self._armies = armies
        self._found = Layout()
        self._table: Table | None = None
        self._header_row = 0
        self._army: Value | None = None
        self._lines: list[Line] = []
        self._block_soldiers = self._all_soldiers = 0

    def run(self) -> Layout:
        for number, row in sorted(self._sheet.rows.items()):
            cells = {at: it for at, it in row.items() if not isinstance(it, str) or it.strip()}
            if cells and (table := self._header_in(cells)):
                if table.neighbour:
                    return self._side_by_side(table.neighbour)
                self._begin(table, number)
            elif cells:
                self._read(number, cells)
        if not self._found.has_table:
            return Layout()
        read_headings(self._found, self._lines, self._glossary, self._armies)
        return self._found

    def _header_in(self, cells: Cells) -> Table | None:
        if table := self._table:
            # Spares most rows the search, and lets a unit be called "Type".
            count = cells.get(table.columns.get("soldiers", 0))
            is_count = isinstance(count, int | float) or str(count)[0].isdigit()
            if is_count or str(cells.get(table.columns.get("id", 0))).startswith("["):
                return None
        return table_begun_by(cells) if len(cells) > 1 else None

    def _side_by_side(self, boundary: int) -> Layout:
        found = Layout()
        for is_left in (True, False):
            rows = {
                number: {at: it for at, it in cells.items() if (at < boundary) == is_left}
                for number, cells in self._sheet.rows.items()
            }
            half = _Scan(replace(self._sheet, rows=rows), self._glossary, self._armies).run()
            found.absorb(half)
            if not half.has_table:
                top = min(number for number, cells in rows.items() if cells)
                column, value = min(rows[top].items())
                found.remarks.append(self._remark("skipped-table", top, column, value))
        return found

    def _begin(self, table: Table, number: int) -> None:
        found = self._found
        if not self._table or table.unread != self._table.unread:
            unread = {} if table.kind == "army" else table.unread
            found.remarks += (self._remark("skipped-column", number, *it) for it in unread.items())
        for column in table.repeated:
            found.problems.append(
                _(
                    '{cell}: there is a second column "{header}". Rename or delete one of them.',
                    cell=address(self._sheet.name, number, column),
                    header=excerpt(table.unread.get(column, "")),
                )
            )
        self._table, self._header_row, self._block_soldiers = table, number, 0
        found.has_table = True

    def _read(self, number: int, cells: Cells) -> None:
        if not (table := self._table):
            self._aside(number, cells)
            return
        named = {name: cells[at] for name, at in table.columns.items() if at in cells}
        if stamp := read_stamp(named.get("id")):
            self._found.stamps.append(stamp)
        typed = {name: it for name, it in named.items() if name not in _DERIVED}
        if table.kind == "army":
            if "army" in typed and (stamp or not vocabulary.is_total(str(typed["army"]))):
                self._enter(number, table, named, stamp)
        elif not typed:
            derived = table.columns.values()
            others = {at: it for at, it in cells.items() if at not in derived}
            self._aside(number, {} if table.unread.keys() & others else others)
        elif not stamp and self._is_total(typed):
            self._found.remarks.append(self._remark("skipped-total", number, *min(cells.items())))
            self._block_soldiers = 0
        elif typed.keys() == {"army"}:
            self._army, self._block_soldiers = typed["army"], 0
            self._aside(number, cells)
        elif len(typed) == 1 and not (stamp and "name" in typed):
            self._aside(number, {table.columns[name]: it for name, it in typed.items()})
        elif not all(isinstance(it, str) and vocabulary.is_dash(it) for it in typed.values()):
            self._check_shape(number, table, cells)
            self._enter(number, table, named, stamp)

    def _enter(
        self, number: int, table: Table, cells: dict[str, Value], stamp: Stamp | None
    ) -> None:
        army = cells.get("army", self._army)
        if army in ('"', "〃", "idem") and not stamp:
            army = self._army
        if army != self._army:
            self._army, self._block_soldiers = army, 0
        soldiers = _count(cells.get("soldiers")) or 0
        self._block_soldiers += soldiers
        self._all_soldiers += soldiers
        own_army = army if "army" in table.columns else None
        self._found.entries.append(Entry(self._sheet.name, number, table, cells, own_army, stamp))

    def _is_total(self, typed: dict[str, Value]) -> bool:
        """Says so, or holds the sum of the rows above; and has no type of its own."""
        if "type" in typed and self._glossary.kind(str(typed["type"])):
            return False
        if any(vocabulary.is_total(str(typed.get(it, ""))) for it in ("army", "name", "type")):
            return True
        assert self._table
        lacks = ("type" if "type" in self._table.columns else "name") not in typed
        sums = (self._block_soldiers or None, self._all_soldiers or None)
        return lacks and (_count(typed.get("soldiers")) or 0) in sums

    def _check_shape(self, number: int, table: Table, cells: Cells) -> None:
        sheet, problems = self._sheet, self._found.problems
        if sheet.widths and max(cells) > sheet.widths[self._header_row]:
            problems.append(
                _(
                    "{cell}: the row has more cells than the header. Put quotation marks around "
                    "any value that holds the separator.",
                    cell=address(sheet.name, number, max(cells)),
                )
            )
        column = table.columns.get("soldiers", 0)
        if (number, column) in self._merged:
            problems.append(
                _(
                    "{cell}: one count is merged over several units. Give each its own.",
                    cell=address(sheet.name, number, column),
                )
            )

    def _aside(self, number: int, cells: Cells) -> None:
        if shown := [it for it in sorted(cells.items()) if it[1] is not Fault.UNCOMPUTED]:
            texts = [_shown(value) for _column, value in shown]
            is_labelled = len(texts) == 2 and vocabulary.header(texts[0])
            text = f"{texts[0].rstrip(':')}: {texts[1]}" if is_labelled else texts[0]
            where = address(self._sheet.name, number, shown[0][0])
            if isinstance(shown[0][1], str) and (len(texts) == 1 or is_labelled):
                self._lines.append(Line(where, text, len(self._found.entries), not self._table))
            else:
                self._found.remarks.append(Remark("skipped-row", where, {"text": excerpt(text)}))

    def _remark(self, kind: str, number: int, column: int, value: Value) -> Remark:
        where = address(self._sheet.name, number, column)
        return Remark(kind, where, {"text": excerpt(_shown(value))})


def _count(value: Value | None) -> int | None:
    if isinstance(value, str):
        return parse_whole(value)
    return int(value) if isinstance(value, int | float) and abs(value) < 1e15 else None


def _shown(value: Value) -> str:
    if isinstance(value, Fault):
        return "#"
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
