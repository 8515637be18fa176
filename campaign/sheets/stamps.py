"""What an export leaves in a file so that it can be merged later. This is the workbook's format.

Each row's ID cell is a JSON list: the format, the kind, the uid, the export, then the row as it
was exported. Being in the row, it survives sorting, copying and saving as CSV. A hidden sheet lists
the uids, so that a row that was deleted is told from a unit that was raised afterwards.
"""

import json
import secrets
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from campaign.errors import Refusal
from campaign.i18n import N_, _
from campaign.records.sheets import FIELDS, Export, Stamp, brief
from campaign.sheets.cells import Sheet

FORMAT = 1
MANIFEST = "_campaign"
RULES_SHEET = N_("Rules")
UNTOUCHED = b"as exported by campaign"
"""The zip's comment, which no spreadsheet program keeps when it saves."""

_UIDS_PER_CELL = 1_000


def new_export(campaign_uid: str, only_army: str | None) -> Export:
    return Export("x" + secrets.token_hex(6), campaign_uid, only_army)


def write_stamp(stamp: Stamp) -> str:
    values = [brief(it, stamp.values[it]) for it in FIELDS[stamp.kind] if it in stamp.values]
    head = [FORMAT, stamp.kind, stamp.uid, _write_export(stamp.export)]
    parts = [*head, stamp.army_uid, stamp.army, stamp.name, *values]
    return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))


def read_stamp(cell: object) -> Stamp | None:
    """None for anything else, since a person's own sheet may have an ID column too."""
    if not isinstance(cell, str) or not cell.startswith("["):
        return None
    try:
        version, kind, uid, export, army_uid, army, name, *values = json.loads(cell)
        _check_format(version)
        if not all(isinstance(it, str) for it in (uid, export, army_uid, army, name)):
            return None
        named = dict(zip(FIELDS[kind], values, strict=False))
        if not all(map(_is_plausible, named.items())):
            return None
        return Stamp(
            kind=kind,
            uid=uid,
            export=_read_export(export),
            army_uid=army_uid,
            army=army,
            name=name,
            values=named,
        )
    except (ValueError, TypeError, KeyError, RecursionError):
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
    return f"{export.id}/{export.campaign}/{export.only_army or ''}"


@lru_cache(maxsize=64)
def _read_export(text: str) -> Export:
    export_id, campaign, only_army = text.split("/")
    return Export(export_id, campaign, only_army or None)


def _is_plausible(item: tuple[str, Any]) -> bool:
    field, value = item
    if field in ("soldiers", "missions", "wounds"):
        return isinstance(value, int) and value >= 0
    return not isinstance(value, list | dict)


def _check_format(version: int) -> None:
    if version > FORMAT:
        raise Refusal(
            _("The file was exported by a newer release. Upgrade this program to read it.")
        )
