"""Finding the rows of a roster among titles, totals and notes, and the army that each is in."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.base.text import as_option, excerpt
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import MAX_COLUMNS, Cells, Fault, Sheet, Value, shown
from campaign.sheets.reading import cross_tables
from campaign.sheets.reading.columns import choose_columns
from campaign.sheets.reading.rows import (
    FallenRows,
    HeaderRow,
    Layout,
    Role,
    RowSorter,
    SheetTable,
    TypedRow,
    faults_of_entry,
    group_headings,
    header_row,
    rearranged,
    run_together,
    with_second_row,
)
from campaign.sheets.reading.weighing import Answers, Weighing
from campaign.sheets.records import HeadingDoubt, LineDoubt, Remark, Stamp
from campaign.sheets.stamps import read_stamp

# What the program fills in by itself: alone, these make no row.
_DERIVED = ("id", "power", "quality", "upkeep")
_DITTO = ('"', "〃", "idem", "-", "–", "—")

_DECORATION = " :-–—=*_#~>•"
_COUNT_IN_BRACKETS = re.compile(r"\s*\([^()]*\d[^()]*\)$")
# "Player: Ana", "(to be painted)", a motto in quotes, a whole sentence.
_REMARK = re.compile(r""".*:|[("“'«]|.*[.!?]$|.{80}""")


@immutable()
class Context:
    """What is known before a file is read. `armies` are the campaign's names, folded."""

    glossary: Glossary
    armies: Collection[str]
    answers: Answers
    sections: Collection[str]
    """The headings that the GM says name a part of an army, folded."""
    has_army: bool = False
    """The GM gave --army."""
    skipped: tuple[str, ...] = ()
    """How the lines begin that the GM says are no units, folded."""

    def names_a_part(self, text: str) -> bool:
        return fold(text) in self.sections or is_section(self.glossary, text)


def lay_out(sheet: Sheet, context: Context) -> Layout:
    if crossed := cross_tables.by_type(sheet, context.glossary):
        return _read_cross_table(crossed, context)
    layout = _Scan(sheet, context).run()
    if not layout.entries and not layout.stamps and len(sheet.rows) <= MAX_COLUMNS:
        if crossed := cross_tables.by_army(sheet, context.glossary):
            return _read_cross_table(crossed, context)
        turned = _Scan(sheet.transposed(), context).run()
        if turned.entries:
            turned.remarks.append(Remark("turned", sheet.name))
            return turned
    return layout


def _read_cross_table(sheet: Sheet, context: Context) -> Layout:
    layout = _Scan(sheet, context).run()
    layout.remarks.append(Remark("cross-table", sheet.name))
    return layout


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
    def __init__(self, sheet: Sheet, context: Context) -> None:
        self._sheet = sheet
        self._context = context
        self._merged = _fill_merges(sheet)
        self._rows = {
            number: cells
            for number, row in sorted(sheet.rows.items())
            if (
                cells := {at: it for at, it in row.items() if not isinstance(it, str) or it.strip()}
            )
        }
        self._numbers = list(self._rows)
        self._sorter = RowSorter(context.glossary)
        self._fallen = FallenRows(sheet)
        self._found = Layout()
        self._table: SheetTable | None = None
        self._header_rows = range(0)
        self._columns_told: set[int] = set()
        self._groups: Collection[int] = ()
        self._army: Value | None = None
        self._lines: list[Caption] = []

    def run(self) -> Layout:
        for number, cells in self._rows.items():
            if number in self._header_rows:
                continue
            may_be_headers = self._may_be_headers(cells)
            if may_be_headers and (headers := self._headers_in(cells)):
                if headers.neighbour:
                    return self._side_by_side(number, headers.neighbour)
                self._begin(headers, number)
            elif may_be_headers and self._table and (table := rearranged(self._table, cells)):
                self._use(table, range(number, number + 1))
            else:
                self._read(number, cells)
        if not self._found.has_table:
            return Layout()
        sheet, context = self._sheet, self._context
        for at, text in sheet.unclear.items():
            if fold(as_option(text)).startswith(context.skipped):
                self._found.remarks.append(self._remark("skipped-row", at, 1, text))
            else:
                self._found.doubts.append(LineDoubt(sheet.origin.cell(at, 1), text))
        self._found.remarks += (
            self._remark("skipped-column", at, 1, it) for at, it in sheet.unread.items()
        )
        armies = set(context.armies)
        if not context.has_army and (sheet.is_text or vocabulary.is_generic_sheet(sheet.name)):
            titles = (it.army for it in self._lines if it.above_headers)
            armies |= {fold(it) for it in titles if vocabulary.begins_as_an_army(it)}
        read_headings(
            self._found, self._lines, context.names_a_part, armies, sheet.titles_are_armies
        )
        self._found.remarks += (
            self._remark("skipped-row", at, 1, it) for at, it in sheet.asides.items()
        )
        return self._found

    def _may_be_headers(self, cells: Cells) -> bool:
        if table := self._table:
            # Spares most rows the search, and lets a unit be called "Type".
            count = cells.get(table.columns.get("soldiers", 0))
            is_count = isinstance(count, int | float) or str(count).lstrip()[:1].isdigit()
            if is_count or str(cells.get(table.columns.get("id", 0))).startswith("["):
                return False
        return len(cells) > 1

    def _headers_in(self, cells: Cells) -> HeaderRow | None:
        return header_row(cells, self._context.answers.named_in(cells, by_letter=not self._table))

    def _side_by_side(self, number: int, boundary: int) -> Layout:
        halves = [
            {
                row: {at: it for at, it in cells.items() if (at < boundary) == is_left}
                for row, cells in self._rows.items()
            }
            for is_left in (True, False)
        ]
        found, are_rosters = Layout(), all(header_row(it[number]) for it in halves)
        for rows in halves:
            sheet = replace(self._sheet, rows=rows, titles_are_armies=are_rosters)
            found.absorb(half := _Scan(sheet, self._context).run())
            if not half.has_table:
                first = min(rows[number].items())
                found.remarks.append(self._remark("skipped-table", number, *first))
        return found

    def _begin(self, headers: HeaderRow, number: int) -> None:
        rows, lower = range(number, number + 1), self._rows.get(number + 1)
        if lower and (joined := with_second_row(self._rows[number], lower)):
            headers, rows = self._headers_in(joined) or headers, range(number, number + 2)
        struck, name = self._sheet.struck, headers.rivals.get("name", [0])[0]
        body = (self._rows[it] for it in self._body(rows[-1]) if (it, name) not in struck)
        weighing = Weighing(self._sheet, number, headers, body, self._context.glossary)
        choose_columns(weighing, self._context.answers)
        table, found = weighing.table(), self._found
        found.doubts += weighing.doubts
        if not self._table or (table.columns, table.unread) != (
            self._table.columns,
            self._table.unread,
        ):
            found.remarks += weighing.remarks
            unread = table.unread.items() if table.kind != "army" else ()
            found.remarks += (self._remark("skipped-column", number, *it) for it in unread)
        self._columns_told = {*weighing.taken, *table.unread}
        self._use(table, rows)

    def _use(self, table: SheetTable, header_rows: range) -> None:
        self._table, self._header_rows, self._found.has_table = table, header_rows, True
        self._groups = group_headings(self._sheet, table, self._body(header_rows[-1]))
        self._sorter.begin(header_rows[-1])

    def _body(self, header_row_number: int) -> Iterator[int]:
        """The numbers of the rows below these headers, up to the next headers."""
        for place in range(bisect(self._numbers, header_row_number), len(self._numbers)):
            cells = self._rows[self._numbers[place]]
            if not any(map(_begins_as_a_number, cells.values())) and header_row(cells):
                return
            yield self._numbers[place]

    def _below(self, number: int) -> Iterator[Cells]:
        places = range(bisect(self._numbers, number), len(self._numbers))
        return (self._rows[self._numbers[place]] for place in places)

    def _read(self, number: int, cells: Cells) -> None:
        if not (table := self._table):
            self._aside(number, cells)
            return
        named = table.by_field(cells)
        if stamp := read_stamp(named.get("id")):
            self._found.stamps.append(stamp)
        typed = {name: it for name, it in named.items() if name not in _DERIVED}
        role = self._role(number, table, cells, typed, stamp)
        if role == "entry" and not stamp and self._is_left_out(table, typed):
            column = table.columns.get("type") or table.columns["name"]
            self._found.remarks.append(self._remark("skipped-word", number, column, cells[column]))
        elif role == "entry":
            self._check_shape(number, table, cells)
            self._enter(number, table, named, stamp)
        elif role == "total":
            self._found.remarks.append(self._remark("skipped-total", number, *min(cells.items())))
            self._sorter.begin_block()
        elif role == "group":
            self._army = typed.get("army", self._army)
            column = table.columns.get("name") or min(cells)
            self._found.remarks.append(self._remark("skipped-group", number, column, cells[column]))
        elif problem := run_together(self._sheet, number, cells):
            self._found.problems.append(problem)
        elif role == "remark":
            derived = set(map(table.columns.get, _DERIVED))
            self._aside(number, {at: it for at, it in cells.items() if at not in derived})
        elif role == "heading":
            self._heading(number, table, typed)

    def _role(
        self,
        number: int,
        table: SheetTable,
        cells: Cells,
        typed: dict[str, Value],
        stamp: Stamp | None,
    ) -> Role:
        if table.kind == "army":
            is_army = "army" in typed and (stamp or not vocabulary.is_total(str(typed["army"])))
            return "entry" if is_army else "blank"
        if not typed:
            return "blank" if table.unread.keys() & cells else "remark"
        if all((number, table.columns.get(it)) in self._merged for it in ("name", "soldiers")):
            return "remark"  # The lower half of a unit that takes two rows.
        if self._sheet.is_hero or (stamp and typed.keys() - {"army", "trained"}):
            return "entry"
        if number in self._groups and "type" in typed:
            return "group"
        role = self._sorter.role(table, number, typed, self._below(number))
        return "group" if role == "entry" and number in self._groups else role

    def _is_left_out(self, table: SheetTable, typed: dict[str, Value]) -> bool:
        """By the GM's word that its type is no troop: `--word Fleet=none`."""
        word = typed.get("type" if "type" in table.columns else "name")
        return table.kind == "unit" and self._context.glossary.means_nothing(str(word))

    def _heading(self, number: int, table: SheetTable, typed: dict[str, Value]) -> None:
        field = "army" if "army" in typed else "name"
        text = str(typed.get(field, ""))
        self._sorter.begin_block()
        self._aside(number, {table.columns.get(field, 1): typed.get(field, "")})
        # In an export, whose every row names its army, an unknown label is only a label.
        is_label = self._found.stamps and fold(text) not in self._context.armies
        is_label = is_label or fold(text) in self._context.sections
        if field == "army" and could_name_army(text) and not (is_label or self._heads_fallen(text)):
            self._army = vocabulary.labelled_army(text) or typed[field]

    def _enter(
        self, number: int, table: SheetTable, cells: dict[str, Value], stamp: Stamp | None
    ) -> None:
        army = cells.get("army", self._army)
        if not stamp and (str(army).strip() in _DITTO or str(army).lstrip().startswith("(")):
            army = self._army
        army = vocabulary.without_link(army) if isinstance(army, str) else army
        if army != self._army:
            self._army = army
            self._sorter.begin_block()
        self._sorter.count(number, cells)
        if "army" not in table.columns:
            army = stamp.army if stamp else None
        if stamp and table.kind == "unit" and "name" not in table.columns:
            cells["name"] = stamp.name
        row = TypedRow(self._sheet.origin, number, table, cells, army, stamp)
        row.fallen, row.hidden = self._fallen.why(row), number in self._sheet.hidden_rows
        self._found.entries.append(row)

    def _check_shape(self, number: int, table: SheetTable, cells: Cells) -> None:
        header = self._header_rows[0]
        self._found.problems += faults_of_entry(self._sheet, table, header, number, self._merged)
        for column in sorted(cells.keys() - self._columns_told):
            self._found.remarks.append(self._remark("no-header", number, column, cells[column]))
            self._columns_told.add(column)

    def _aside(self, number: int, cells: Cells) -> None:
        if not (filled := [it for it in sorted(cells.items()) if it[1] is not Fault.UNCOMPUTED]):
            return
        texts = [shown(value) for _column, value in filled]
        is_labelled = len(texts) == 2 and vocabulary.read_header(texts[0])
        text = f"{texts[0].rstrip(':')}: {texts[1]}" if is_labelled else texts[0]
        where = self._sheet.origin.cell(number, filled[0][0])
        if not isinstance(filled[0][1], str) or not (len(texts) == 1 or is_labelled):
            self._found.remarks.append(Remark("skipped-row", where, {"text": excerpt(text)}))
        elif self._heads_fallen(text):
            self._fallen.begin(text)
        else:
            if could_name_army(text) and not self._context.names_a_part(text):
                self._fallen.begin(None)
            self._lines.append(Caption(where, text, len(self._found.entries), not self._table))

    def _heads_fallen(self, text: str) -> bool:
        """Above the first unit, "The Fallen" is an army's name."""
        is_army = not self._found.entries or fold(text) in self._context.armies
        return not is_army and vocabulary.heads_the_fallen(text)

    def _remark(self, kind: str, number: int, column: int, value: Value) -> Remark:
        where = self._sheet.origin.cell(number, column)
        return Remark(kind, where, {"text": excerpt(shown(value))})


def _begins_as_a_number(value: Value) -> bool:
    return not isinstance(value, str) or value.lstrip()[:1].isdigit()


@immutable()
class Caption:
    """A title, a note, or the heading of an army."""

    where: str
    text: str
    place: int
    """How many entries come before it."""
    above_headers: bool

    @property
    def army(self) -> str:
        name = _bare(vocabulary.labelled_army(self.text) or self.text)
        start, dash, end = name.rpartition(" - ")
        return start if dash and vocabulary.is_listed(end, "sheets") else name


def could_name_army(text: str) -> bool:
    is_plain = bool(_bare(text)) and not _REMARK.match(_bare(text))
    return is_plain or bool(vocabulary.labelled_army(text))


def read_headings(
    layout: Layout,
    lines: Sequence[Caption],
    names_a_part: Callable[[str], bool],
    armies: Collection[str],
    titles_are_armies: bool,
) -> None:
    """Gives an army to the entries that no column gave one, and lists the other lines."""
    sure = {it for it in lines if fold(it.army) in armies or vocabulary.labelled_army(it.text)}
    likely = [it for it in lines if could_name_army(it.text) and not names_a_part(it.army)]
    nearest = _one_for_each_place(layout, likely) | _one_for_each_place(
        layout, [it for it in lines if it in sure]
    )
    sections = [it for it in lines if it not in sure and names_a_part(it.army)]
    unsure = [it for it in nearest.values() if it not in sure]
    for line, other in _among_sections(layout, unsure, sections):
        layout.doubts.append(HeadingDoubt(line.where, line.army, other.army))
        sure.add(line)  # Until the GM answers, so that it causes no other problem.
    headings = {it.place: it for it in _headings(layout, nearest, sure, titles_are_armies)}
    heading, used = None, set()
    for place, entry in enumerate(layout.entries):
        heading = headings.get(place, heading)
        if heading and entry.army is None:
            entry.army = heading.army
            used.add(heading)
    named = {entry.army for entry in layout.entries}
    for line in lines:
        if line in used:
            layout.remarks.append(Remark("army-heading", line.where, {"text": excerpt(line.army)}))
        elif line.text not in named:
            layout.remarks.append(Remark("skipped-row", line.where, {"text": excerpt(line.text)}))


def is_section(glossary: Glossary, text: str) -> bool:
    return bool(vocabulary.names_any_troops(text) or glossary.kind(text) or glossary.training(text))


def _among_sections(
    layout: Layout, lines: Sequence[Caption], sections: Sequence[Caption]
) -> Iterator[tuple[Caption, Caption]]:
    """Those that head units just as a section does, each with such a section."""
    peers = {
        place: line
        for place, line in _one_for_each_place(layout, sections).items()
        if layout.entries[place].table.kind == "unit"
    }
    for line in lines if peers else ():
        if line.place not in peers and not line.above_headers:
            yield line, next(iter(peers.values()))


def _one_for_each_place(layout: Layout, lines: Sequence[Caption]) -> dict[int, Caption]:
    """The last line before the units or, where every army has a subtitle, the one above that."""
    groups: dict[int, list[Caption]] = defaultdict(list)
    for line in lines:
        if line.place < len(layout.entries) and layout.entries[line.place].army is None:
            groups[line.place].append(line)
    depth = min(map(len, groups.values())) if len(groups) > 1 else 1
    return {place: group[-depth] for place, group in groups.items()}


def _headings(
    layout: Layout, nearest: dict[int, Caption], sure: Collection[Caption], titles_are_armies: bool
) -> Iterator[Caption]:
    for line in nearest.values():
        is_title = len(nearest) == 1 and line.above_headers and not titles_are_armies
        if line in sure or (0 in nearest and not is_title):
            yield line
        elif not is_title:
            # The units above have no heading, so this one may be a unit left half typed.
            layout.problems.append(
                _(
                    '{cell}: "{text}" stands alone in its row. If it is an army, write '
                    '"Army: {text}"; if it is a unit, give its type and soldiers.',
                    cell=line.where,
                    text=excerpt(line.text),
                )
            )


def _bare(text: str) -> str:
    return _COUNT_IN_BRACKETS.sub("", text.strip(_DECORATION)).strip(_DECORATION)
