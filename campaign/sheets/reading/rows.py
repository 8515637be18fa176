"""Telling the kinds of row apart: headers, entries, totals, headings and the fallen."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.text import excerpt
from campaign.members.records import Kind
from campaign.rules.forces import TRAITS
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Place, Sheet, Value, shown
from campaign.sheets.records import FIELDS, Doubt, Origin, Remark, Stamp
from campaign.sheets.vocabulary import count_in

Recipe = Callable[[Cells], Value | None]
"""Makes a field's value from several cells of a row."""

READ: dict[Kind, set[str]] = {
    "army": {"army", "id", "purse", *FIELDS["army"]},
    "unit": {"army", "faction", "name", "quality", "power", "id", *FIELDS["unit"]},
    "hero": {"army", "name", "id", *FIELDS["hero"]},
}
# What a header means in a table that has no better column for it.
_STANDS_FOR: dict[Kind, dict[str, str]] = {
    "army": {},
    "unit": {"faction": "army", "battle": "missions", "engines": "soldiers"},
    "hero": {"faction": "army"},
}

Role = Literal["entry", "total", "heading", "group", "remark", "blank"]

_INDENTING = " \t\u00a0\u3000-–—•·>↳└├│─→"

_AFTER_A_NAME = re.compile(r"[(\[]([^()\[\]]+)[)\]] *$")

FALLEN = "fallen"
"""Stands in a row's cells as a field would, with the words that say that the unit is no more."""


@immutable()
class SheetTable:
    """Where each field of a table is read from."""

    kind: Kind
    columns: dict[str, int]
    recipes: dict[str, Recipe] = field(default_factory=dict)
    unread: dict[int, str] = field(default_factory=dict)
    """The other headers, by column."""
    doubted: frozenset[str] = frozenset()
    counts_soldiers: bool = False
    """Its header says "Soldiers" or the like, and not only "Quantity"."""

    @property
    def lists_units_by_name(self) -> bool:
        return self.kind == "unit" and "name" in self.columns

    @property
    def is_by_type_alone(self) -> bool:
        return self.kind == "unit" and not self.columns.keys() & {"name", "missions", "quality"}

    def by_field(self, cells: Cells) -> dict[str, Value]:
        named = {name: cells[at] for name, at in self.columns.items() if at in cells}
        for name, recipe in self.recipes.items():
            named.pop(name, None)
            if (value := recipe(cells)) is not None:
                named[name] = value
        return named


@dataclass(eq=False, slots=True)
class TypedRow:
    """A row that holds an army, a unit or a hero, its cells by field."""

    sheet: Origin
    number: int
    table: SheetTable
    cells: dict[str, Value]
    army: Value | None
    stamp: Stamp | None
    fallen: str | None = None
    """The words that say that it is no more; empty if it is struck through."""
    hidden: bool = False

    @property
    def label(self) -> tuple[str, str]:
        """The address and the text of the cell that names it."""
        field = next((it for it in ("name", "type", "army") if it in self.cells), "")
        where = self.sheet.cell(self.number, self.table.columns.get(field, 1))
        return where, excerpt(shown(self.cells.get(field, "")))


@dataclass
class Layout:
    entries: list[TypedRow] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    has_table: bool = False

    def absorb(self, other: "Layout") -> None:
        self.entries += other.entries
        self.stamps += other.stamps
        self.remarks += other.remarks
        self.problems += other.problems
        self.doubts += other.doubts
        self.has_table |= other.has_table


@immutable()
class HeaderRow:
    """What the headers say by themselves, before any cell below them is weighed."""

    kind: Kind
    texts: dict[int, str]
    rivals: dict[str, list[int]]
    """The columns that each field could be in, in the vocabulary's order."""
    neighbour: int | None
    """The column at which another table begins, beside this one."""


def count_headers(texts: Sequence[str]) -> int:
    return sum(vocabulary.read_header(text) is not None for text in texts)


def header_row(cells: Cells, answered: Mapping[str, int] | None = None) -> HeaderRow | None:
    """`answered` are the fields whose column the GM has named, if this row has those headers."""
    ranked: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for column, value in cells.items():
        if isinstance(value, str) and (header := vocabulary.read_header(value)):
            ranked[header.field].append((header.rank, column))
    rivals = {name: [column for _rank, column in sorted(it)] for name, it in ranked.items()}
    fields = _fields(cells.values()) | set(answered or ())
    if len({rank for rank, _column in ranked["name"]}) > 1:
        # Beside "Name", a "Troop" column holds the type; or, if there is one, the count.
        fields.add("soldiers" if "type" in fields else "type")
    if not (kind := _kind(fields)):
        return None
    if "hero" in rivals and kind == "hero":
        rivals["name"] = rivals["hero"]
    for header_field, name in _STANDS_FOR[kind].items():
        if header_field in rivals and name not in rivals:
            rivals[name] = rivals.pop(header_field)
    return HeaderRow(
        kind=kind,
        texts={column: shown(text) for column, text in cells.items()},
        rivals={name: it for name, it in rivals.items() if name in READ[kind]},
        neighbour=_neighbour(cells),
    )


def rearranged(table: SheetTable, cells: Cells) -> SheetTable | None:
    """The table from a row on that heads some of its columns again, perhaps in another order."""
    headed = {
        header.field: column
        for column, text in cells.items()
        if (header := vocabulary.read_header(str(text))) and header.field in table.columns
    }
    if len(headed) < 2:
        return None
    kept = {name: at for name, at in table.columns.items() if at not in headed.values()}
    columns = kept | headed
    recipes = {
        it: table.recipes[it] for it in table.recipes if columns.get(it) == table.columns[it]
    }
    return replace(table, columns=columns, recipes=recipes)


def with_second_row(upper: Cells, lower: Cells) -> Cells | None:
    """Both as one row of headers, if the lower is such: "Start" and "Now" under "Soldiers"."""
    table = header_row(upper)
    are_words = all(isinstance(it, str) and not any(map(str.isdigit, it)) for it in lower.values())
    if not table or not are_words or min(lower) < min(upper):
        return None
    naming = {min(upper), *(table.rivals.get(it, [0])[0] for it in ("army", "name", "type"))}
    if any(lower[at] != upper[at] for at in naming & lower.keys()):
        return None
    joined = dict(upper)
    for column, text in lower.items():
        above = str(upper[max(at for at in upper if at <= column)])
        readings = (f"{above} {text}", str(upper.get(column, "")), str(text))
        joined[column] = next(filter(vocabulary.read_header, readings), readings[0])
    return joined


def _neighbour(cells: Cells) -> int | None:
    """A blank column may run through a table. Past one, a legend or a repeat begins another."""
    starts = [column for column in sorted(cells) if column - 1 not in cells]
    for start, end in zip(starts[1:], [*starts[2:], max(cells) + 1], strict=False):
        before = {at: it for at, it in cells.items() if at < start}
        beyond = [str(it) for at, it in cells.items() if start <= at < end]
        if _kind(_fields(before.values())) and (
            _fields(before.values()) & _fields(beyond) or any(map(vocabulary.is_legend, beyond))
        ):
            return start
    return None


def _fields(texts: Iterable[object]) -> set[str]:
    headers = (vocabulary.read_header(text) for text in texts if isinstance(text, str))
    return {it.field for it in headers if it}


def _kind(fields: set[str]) -> Kind | None:
    if not fields & {"type", "soldiers"}:
        traits = fields & {*TRAITS, "rank", "wounds", "toughness", "bennies", "wild_card"}
        if ("hero" in fields and (traits or "commander" in fields)) or (
            "name" in fields and len(traits) > 1
        ):
            return "hero"
    if "name" in fields and fields & {"type", "soldiers", "missions", "quality", "ranged"}:
        return "unit"
    if (
        {"type", "soldiers"} <= fields
        or {"type", "engines"} <= fields
        or {"army", "name", "notes"} <= fields
    ):
        return "unit"
    return "army" if {"army", "faction"} <= fields else None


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
        if has_type and typed.keys() >= {"name", "soldiers", "missions"}:
            return "entry"  # Most rows are, and a complete unit is never a total.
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
        """Of a row with a word such as "Total" in it."""
        army, name, kind = (str(typed.get(it, "")) for it in ("army", "name", "type"))
        is_bare = vocabulary.is_bare_total(name or army, (army if name else "", self._army, kind))
        if table.kind == "hero":
            return is_bare
        if has_type:
            return is_bare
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
