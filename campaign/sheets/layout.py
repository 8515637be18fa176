"""Finding the rows of a roster among titles, totals and notes, and the army that each is in."""

from bisect import bisect
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from campaign.i18n import _
from campaign.records.sheets import Remark, Stamp, address
from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Fault, Sheet, Value
from campaign.sheets.entries import Entry, Layout
from campaign.sheets.headers import (
    Table,
    rearranged,
    table_begun_by,
    with_columns_guessed,
    with_second_row,
)
from campaign.sheets.headings import Line, could_name_army, read_headings
from campaign.sheets.rows import RowSorter
from campaign.sheets.stamps import read_stamp
from campaign.text import excerpt, fold

# What the program fills in by itself: alone, these make no row.
_DERIVED = ("id", "power", "quality")
_DITTO = ('"', "〃", "idem", "-", "–", "—")
_ROWS_TO_GUESS_FROM = 50


def lay_out(sheet: Sheet, glossary: Glossary, armies: Collection[str]) -> Layout:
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
    def __init__(self, sheet: Sheet, glossary: Glossary, armies: Collection[str]):
        self._sheet = sheet
        self._merged = _fill_merges(sheet)
        self._rows = {
            number: cells
            for number, row in sorted(sheet.rows.items())
            if (
                cells := {at: it for at, it in row.items() if not isinstance(it, str) or it.strip()}
            )
        }
        self._numbers = list(self._rows)
        self._glossary = glossary
        self._armies = armies
        self._sorter = RowSorter(glossary)
        self._found = Layout()
        self._table: Table | None = None
        self._header_rows = range(0)
        self._columns_told: set[int] = set()
        self._army: Value | None = None
        self._lines: list[Line] = []

    def run(self, titles_are_armies: bool = False) -> Layout:
        for number, cells in self._rows.items():
            if number in self._header_rows:
                continue
            if not (table := self._header_in(cells)):
                self._read(number, cells)
            elif table.neighbour:
                return self._side_by_side(number, table.neighbour)
            else:
                self._begin(table, number)
        if not self._found.has_table:
            return Layout()
        read_headings(self._found, self._lines, self._glossary, self._armies, titles_are_armies)
        return self._found

    def _header_in(self, cells: Cells) -> Table | None:
        if table := self._table:
            # Spares most rows the search, and lets a unit be called "Type".
            count = cells.get(table.columns.get("soldiers", 0))
            is_count = isinstance(count, int | float) or str(count)[0].isdigit()
            if is_count or str(cells.get(table.columns.get("id", 0))).startswith("["):
                return None
        if len(cells) < 2:
            return None
        return table_begun_by(cells) or (self._table and rearranged(self._table, cells))

    def _side_by_side(self, header_row: int, boundary: int) -> Layout:
        halves = [
            {
                number: {at: it for at, it in cells.items() if (at < boundary) == is_left}
                for number, cells in self._rows.items()
            }
            for is_left in (True, False)
        ]
        found, are_rosters = Layout(), all(table_begun_by(it[header_row]) for it in halves)
        for rows in halves:
            scan = _Scan(replace(self._sheet, rows=rows), self._glossary, self._armies)
            found.absorb(half := scan.run(titles_are_armies=are_rosters))
            if not half.has_table:
                first = min(rows[header_row].items())
                found.remarks.append(self._remark("skipped-table", header_row, *first))
        return found

    def _begin(self, table: Table, number: int) -> None:
        self._header_rows = range(number, number + 1)
        lower = self._rows.get(number + 1)
        if lower and (joined := with_second_row(self._rows[number], lower)):
            table, self._header_rows = table_begun_by(joined) or table, range(number, number + 2)
        sample = list(islice(self._below(self._header_rows[-1]), _ROWS_TO_GUESS_FROM))
        table, found = with_columns_guessed(table, sample, self._glossary), self._found
        if table.kind != "army" and (not self._table or table.unread != self._table.unread):
            unread = table.unread.items()
            found.remarks += (self._remark("skipped-column", number, *it) for it in unread)
        for column in table.repeated:
            found.problems.append(
                _(
                    '{cell}: there is a second column "{header}". Rename or delete one of them.',
                    cell=address(self._sheet.name, number, column),
                    header=excerpt(table.unread.get(column, "")),
                )
            )
        self._table, found.has_table = table, True
        self._columns_told = {*table.columns.values(), *table.unread}
        self._sorter.begin(self._header_rows[-1])

    def _below(self, number: int) -> Iterator[Cells]:
        places = range(bisect(self._numbers, number), len(self._numbers))
        return (self._rows[self._numbers[place]] for place in places)

    def _read(self, number: int, cells: Cells) -> None:
        if not (table := self._table):
            self._aside(number, cells)
            return
        named = {name: cells[at] for name, at in table.columns.items() if at in cells}
        if stamp := read_stamp(named.get("id")):
            self._found.stamps.append(stamp)
        typed = {name: it for name, it in named.items() if name not in _DERIVED}
        visible = {at: it for at, it in cells.items() if at not in map(table.columns.get, _DERIVED)}
        if table.kind == "army":
            is_army = "army" in typed and (stamp or not vocabulary.is_total(str(typed["army"])))
            role = "entry" if is_army else "blank"
        elif not typed:
            role = "blank" if table.unread.keys() & visible else "remark"
        elif all((number, table.columns.get(it)) in self._merged for it in ("name", "soldiers")):
            role = "remark"  # The lower half of a unit that takes two rows.
        elif stamp and typed.keys() - {"army", "trained"}:
            role = "entry"
        else:
            role = self._sorter.role(table, number, typed, self._below(number))
        if role == "entry":
            self._check_shape(number, table, cells)
            self._enter(number, table, named, stamp)
        elif role == "total":
            self._found.remarks.append(self._remark("skipped-total", number, *min(cells.items())))
            self._sorter.begin_block()
        elif role == "heading":
            self._heading(number, table, typed)
        elif role == "remark":
            self._aside(number, visible)

    def _heading(self, number: int, table: Table, typed: dict[str, Value]) -> None:
        field = "army" if "army" in typed else "name"
        text = str(typed.get(field, ""))
        self._sorter.begin_block()
        self._aside(number, {table.columns.get(field, 1): typed.get(field, "")})
        # In an export, whose every row names its army, an unknown label is only a label.
        is_label = self._found.stamps and fold(text) not in self._armies
        if field == "army" and could_name_army(text) and not is_label:
            self._army = vocabulary.labelled_army(text) or typed[field]

    def _enter(
        self, number: int, table: Table, cells: dict[str, Value], stamp: Stamp | None
    ) -> None:
        army = cells.get("army", self._army)
        if not stamp and (army in _DITTO or str(army).startswith("(")):
            army = self._army
        if army != self._army:
            self._army = army
            self._sorter.begin_block()
        self._sorter.count(number, cells)
        if "army" not in table.columns:
            army = stamp.army if stamp else None
        if stamp and table.kind == "unit" and "name" not in table.columns:
            cells["name"] = stamp.name
        self._found.entries.append(Entry(self._sheet.name, number, table, cells, army, stamp))

    def _check_shape(self, number: int, table: Table, cells: Cells) -> None:
        sheet, problems = self._sheet, self._found.problems
        if sheet.widths and max(cells) > sheet.widths[self._header_rows[0]]:
            problems.append(
                _(
                    "{cell}: the row has more cells than the header. Put quotation marks around "
                    "any value that holds the separator.",
                    cell=address(sheet.name, number, max(cells)),
                )
            )
        for column in sorted(cells.keys() - self._columns_told):
            self._found.remarks.append(self._remark("no-header", number, column, cells[column]))
            self._columns_told.add(column)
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


def _shown(value: Value) -> str:
    if isinstance(value, Fault):
        return "#"
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
