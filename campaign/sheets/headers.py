"""Telling a row of headers from any other, and what table it begins."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from campaign.records.sheets import FIELDS, Kind
from campaign.rules.forces import TRAITS
from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells

_READ: dict[Kind, set[str]] = {
    "army": {"army", "id", *FIELDS["army"]},
    "unit": {"army", "faction", "name", "quality", "power", "id", *FIELDS["unit"]},
    "hero": {"army", "name", "id", *FIELDS["hero"]},
}
# What a header means in a table that has no better column for it.
_STANDS_FOR: dict[Kind, dict[str, str]] = {
    "army": {},
    "unit": {"faction": "army", "battle": "missions"},
    "hero": {"faction": "army"},
}


@dataclass(frozen=True)
class Table:
    kind: Kind
    columns: dict[str, int]
    unread: dict[int, str]
    """The other headers, by column."""
    repeated: tuple[int, ...]
    """Columns that have the very header of another."""
    neighbour: int | None
    """The column at which another table begins, beside this one."""

    @property
    def lists_units_by_name(self) -> bool:
        return self.kind == "unit" and "name" in self.columns

    @property
    def is_by_type_alone(self) -> bool:
        return self.kind == "unit" and not self.columns.keys() & {"name", "missions", "quality"}


def count_headers(texts: Sequence[str]) -> int:
    return sum(vocabulary.header(text) is not None for text in texts)


def table_begun_by(cells: Cells) -> Table | None:
    candidates: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for column, value in cells.items():
        if isinstance(value, str) and (header := vocabulary.header(value)):
            candidates[header.field].append((header.rank, column))
    ranked = {field: sorted(found) for field, found in candidates.items()}
    columns = {field: found[0][1] for field, found in ranked.items()}
    names = ranked.get("name", [])
    if len(names) > 1 and names[0][0] != names[1][0]:
        # Beside "Name", a "Troop" column holds the type; or, if there is one, the count.
        columns.setdefault("soldiers" if "type" in columns else "type", names[1][1])
    if not (kind := _kind(set(columns))):
        return None
    if "hero" in columns and kind == "hero":
        columns["name"] = columns["hero"]
    for header_field, field in _STANDS_FOR[kind].items():
        if header_field in columns and field not in columns:
            columns[field] = columns.pop(header_field)
    columns = {field: column for field, column in columns.items() if field in _READ[kind]}
    return Table(
        kind=kind,
        columns=columns,
        unread={at: str(it) for at, it in cells.items() if at not in columns.values()},
        repeated=tuple(
            found[1][1]
            for field, found in ranked.items()
            if field in columns and len(found) > 1 and found[0][0] == found[1][0]
        ),
        neighbour=_neighbour(cells),
    )


def rearranged(table: Table, cells: Cells) -> Table | None:
    """The table from a row on that heads some of its columns again, perhaps in another order."""
    headed = {
        header.field: column
        for column, text in cells.items()
        if (header := vocabulary.header(str(text))) and header.field in table.columns
    }
    kept = {field: at for field, at in table.columns.items() if at not in headed.values()}
    return replace(table, columns=kept | headed) if len(headed) > 1 else None


def with_second_row(upper: Cells, lower: Cells) -> Cells | None:
    """Both as one row of headers, if the lower is such: "Start" and "Now" under "Soldiers"."""
    table = table_begun_by(upper)
    are_words = all(isinstance(it, str) and not any(map(str.isdigit, it)) for it in lower.values())
    if not table or not are_words or min(lower) < min(upper):
        return None
    naming = {min(upper), *(table.columns.get(it, 0) for it in ("army", "name", "type"))}
    if any(lower[at] != upper[at] for at in naming & lower.keys()):
        return None
    joined = dict(upper)
    for column, text in lower.items():
        above = str(upper[max(at for at in upper if at <= column)])
        readings = (f"{above} {text}", str(upper.get(column, "")), str(text))
        joined[column] = next(filter(vocabulary.header, readings), readings[0])
    return joined


def with_columns_guessed(table: Table, rows: Sequence[Cells], glossary: Glossary) -> Table:
    """Whatever its header, a column of nothing but trainings, or qualities, is that."""
    columns, unread = dict(table.columns), dict(table.unread)
    used = {*columns.values(), *unread}
    units = [row for row in rows if columns.get("soldiers", 0) in row and len(row) > 2]
    for column in range(min(used), max(used) + 2) if table.kind == "unit" else ():
        texts = {str(row[column]) for row in units if column in row} - {unread.get(column)}
        fields = {_field_of(glossary, it) for it in texts if not vocabulary.is_nothing(it)}
        field = fields.pop() if len(fields) == 1 else None
        if field and field not in columns and column not in columns.values():
            columns[field] = column
            unread.pop(column, None)
    return replace(table, columns=columns, unread=unread)


def _field_of(glossary: Glossary, text: str) -> str | None:
    if (meaning := glossary.training(text)) and meaning.ranged:
        return "ranged"
    return "quality" if glossary.quality(text) else None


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
    return {header.field for text in texts if (header := vocabulary.header(str(text)))}


def _kind(fields: set[str]) -> Kind | None:
    if not fields & {"type", "soldiers"}:
        traits = fields & {*TRAITS, "rank", "wounds", "toughness", "bennies", "wild_card"}
        if ("hero" in fields and (traits or "commander" in fields)) or (
            "name" in fields and len(traits) > 1
        ):
            return "hero"
    if "name" in fields and fields & {"type", "soldiers", "missions", "quality", "ranged"}:
        return "unit"
    if {"type", "soldiers"} <= fields or {"army", "name", "notes"} <= fields:
        return "unit"
    return "army" if {"army", "faction"} <= fields else None
