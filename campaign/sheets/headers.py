"""Telling a row of headers from any other, and what table it begins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from campaign.records.sheets import FIELDS, Kind
from campaign.rules.forces import TRAITS
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Value, shown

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


@dataclass(frozen=True)
class HeaderRow:
    """What the headers say by themselves, before any cell below them is weighed."""

    kind: Kind
    texts: dict[int, str]
    rivals: dict[str, list[int]]
    """The columns that each field could be in, in the vocabulary's order."""
    neighbour: int | None
    """The column at which another table begins, beside this one."""


@dataclass(frozen=True)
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


def count_headers(texts: Sequence[str]) -> int:
    return sum(vocabulary.header(text) is not None for text in texts)


def header_row(cells: Cells, answered: Mapping[str, int] | None = None) -> HeaderRow | None:
    """`answered` are the fields whose column the GM has named, if this row has those headers."""
    ranked: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for column, value in cells.items():
        if isinstance(value, str) and (header := vocabulary.header(value)):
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
        if (header := vocabulary.header(str(text))) and header.field in table.columns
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
        joined[column] = next(filter(vocabulary.header, readings), readings[0])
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
    headers = (vocabulary.header(text) for text in texts if isinstance(text, str))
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
