"""What an export leaves in a file so that it can be merged later. This is the workbook's format.

Each row's ID cell is a JSON list: the format, the kind, the uid, the export, the army's uid and
name, the row's name, and then its other values as exported, by name. Being in the row, it survives
sorting, copying and saving as CSV. A hidden sheet lists the uids, so that a row that was deleted is
told from a unit that was raised afterwards.
"""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.members.records import EVERY_FIELD
from campaign.sheets.cells import Sheet
from campaign.sheets.records import FIELDS, Export, Extent, Stamp, brief

FORMAT = 3
MANIFEST = "_campaign"
RULES_SHEET = N_("Rules")
UNTOUCHED = b"as exported by campaign"
"""The zip's comment, which no spreadsheet program keeps when it saves."""

_UIDS_PER_CELL = 1_000
_EXTENT = "_of"
# Format 1 lists the values by position, in this order.
_FORMAT_1 = {
    "army": ("faction", "notes", "secret"),
    "unit": ("type", "ranged", "soldiers", "missions", "trained", "notes", "secret"),
    "hero": (
        *("commander", "player", "wild_card", "rank", "battle", "spirit", "vigor", "fighting"),
        *("shooting", "arcane", "toughness", "bennies", "wounds", "notes", "secret"),
    ),
}


def new_export(campaign_uid: str, only_armies: Sequence[str] | None = None) -> Export:
    return Export("x" + secrets.token_hex(6), campaign_uid, tuple(only_armies or ()))


def write_stamp(stamp: Stamp) -> str:
    named = {field: brief(field, value) for field, value in stamp.values.items()}
    if stamp.extent:
        named[_EXTENT] = stamp.extent
    head = [FORMAT, stamp.kind, stamp.uid, _write_export(stamp.export)]
    parts = [*head, stamp.army_uid, stamp.army, stamp.name, named]
    # Where Excel splits a CSV at the wrong mark, the space keeps it from eating the next quote.
    return json.dumps(parts, ensure_ascii=False, separators=(", ", ":"))


def looks_like_stamp(cell: object) -> bool:
    """It begins as one does, though it may be damaged."""
    return isinstance(cell, str) and bool(re.match(r'"*\[\d+, ?"*unit', cell))


def read_stamp(cell: object) -> Stamp | None:
    """None for anything else, since a person's own sheet may have an ID column too."""
    if not isinstance(cell, str) or not cell.lstrip().startswith("["):
        return None
    try:
        version, kind, uid, export, army_uid, army, name, *values = json.loads(cell)
        _check_format(version)
        if not all(isinstance(it, str) for it in (uid, export, army_uid, army, name)):
            return None
        named = dict(zip(_FORMAT_1[kind], values, strict=False) if version == 1 else values[0])
        extent = _read_extent(*named.pop(_EXTENT)) if _EXTENT in named else None
        if kind not in FIELDS or not all(map(_is_plausible, named.items())):
            return None
        return Stamp(
            kind=kind,
            uid=uid,
            export=_read_export(export),
            army_uid=army_uid,
            army=army,
            name=name,
            values=named,
            extent=extent,
        )
    except (ValueError, TypeError, LookupError, RecursionError):
        return None


def manifest_lines(export: Export, uids: Sequence[str]) -> Iterator[str]:
    yield _write_export(export)
    for start in range(0, len(uids), _UIDS_PER_CELL):
        yield " ".join(uids[start : start + _UIDS_PER_CELL])


def read_manifest(sheet: Sheet) -> tuple[Export, frozenset[str]] | None:
    lines = [str(cells.get(1, "")) for _number, cells in sorted(sheet.rows.items())]
    try:
        return _read_export(lines[0]), frozenset(" ".join(lines[1:]).split())
    except (IndexError, ValueError):
        return None


def _write_export(export: Export) -> str:
    return f"{export.id}/{export.campaign}/{'+'.join(export.only_armies)}"


@lru_cache(maxsize=64)
def _read_export(text: str) -> Export:
    export_id, campaign, armies = text.split("/")
    return Export(export_id, campaign, tuple(filter(None, armies.split("+"))))


def _read_extent(rows: object, newest: object) -> Extent | None:
    return Extent(rows, newest) if isinstance(rows, int) and isinstance(newest, str) else None


def _is_plausible(item: tuple[str, Any]) -> bool:
    field, value = item
    if (known := EVERY_FIELD.get(field)) and known.holds == "count" and known.blank is not None:
        return isinstance(value, int) and value >= 0
    if known and known.holds == "choice":
        return value in (known.choices or ())
    return not isinstance(value, list | dict)


def _check_format(version: int) -> None:
    if version > FORMAT:
        raise Refusal(
            _("The file was exported by a newer release. Upgrade this program to read it.")
        )
