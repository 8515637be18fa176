"""Telling a row of headers from any other, and what table it begins."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from campaign.records.sheets import FIELDS, TRAITS, Kind
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells

_READ: dict[Kind, set[str]] = {
    "army": {"army", "id", *FIELDS["army"]},
    "unit": {"army", "faction", "name", "quality", "power", "id", *FIELDS["unit"]},
    "hero": {"army", "name", "id", *FIELDS["hero"]},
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


def count_headers(texts: Sequence[str]) -> int:
    return sum(vocabulary.header(text) is not None for text in texts)


def table_begun_by(cells: Cells) -> Table | None:
    candidates: dict[str, list[tuple[int, int]]] = defaultdict(list)
    neighbour = after_gap = None
    for column, value in sorted(cells.items()):
        if candidates and column - 1 not in cells:
            after_gap = column
        if isinstance(value, str) and (header := vocabulary.header(value)):
            earlier = candidates[header.field]
            if after_gap and any(at < after_gap and rank == header.rank for rank, at in earlier):
                neighbour = neighbour or after_gap
            earlier.append((header.rank, column))
    ranked = {field: sorted(found) for field, found in candidates.items()}
    columns = {field: found[0][1] for field, found in ranked.items()}
    if len(ranked.get("name", ())) > 1:
        # Beside "Name", a "Troop" column holds the type; or, if there is one, the count.
        second = ranked["name"][1][1]
        if second != columns["name"] and ranked["name"][0][0] != ranked["name"][1][0]:
            columns.setdefault("soldiers" if "type" in columns else "type", second)
    if not (kind := _kind(set(columns))):
        return None
    if "hero" in columns and kind == "hero":
        columns["name"] = columns["hero"]
    if "army" not in columns and "faction" in columns:
        columns["army"] = columns.pop("faction")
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
        neighbour=neighbour,
    )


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
