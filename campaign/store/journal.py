"""Remembering every changed row, and putting rows back.

Temporary triggers, generated from the schema, see what an ORM hook would miss: bulk statements and
cascades. A patch lists what reverses each change. Applying one is journalled like any other change,
so undo yields the patch for redo, and redo the patch for undo.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlalchemy import Table
from sqlmodel import SQLModel

import campaign.store.tables  # noqa: F401  Completes the metadata.

_UNJOURNALLED = {"step", "step_subject"}
_REVERSE_OF = {"INSERT": "delete", "UPDATE": "update", "DELETE": "insert"}


class Journal:
    """Records the changes made on a connection from now until it is closed."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._reversals: list[tuple[Any, ...]] = []
        self.touched: set[str] = set()
        """The uids of whatever was changed, or is referred to by a changed row."""
        connection.create_function("remember", -1, lambda *row: self._reversals.append(row))
        connection.create_function(
            "touch", -1, lambda *uids: self.touched.update(filter(None, uids))
        )
        for trigger in _triggers():
            connection.execute(trigger)

    def __bool__(self) -> bool:
        return bool(self._reversals)

    def updates_of(self, uids: set[str]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Each updated row that has one of these uids, as it was and as it is."""
        if not uids & self.touched:
            return
        for operation, name, row_id, *values in self._reversals:
            table = SQLModel.metadata.tables[name]
            names = [column.name for column in table.columns if column.name != "id"]
            before = dict(zip(names, values, strict=True)) if operation == "update" else {}
            if before.get("uid") in uids:
                query = f'SELECT {", ".join(_columns(table))} FROM "{name}" WHERE id = ?'
                now = self._connection.execute(query, (row_id,)).fetchone()
                yield before, dict(zip(names, now, strict=True))

    def patch(self) -> bytes:
        return zlib.compress(json.dumps(self._reversals, separators=(",", ":")).encode())

    def flip(self, patch: bytes) -> bytes:
        """Applies a patch, and gives the one that would reverse that."""
        self._reversals.clear()
        self._connection.execute("PRAGMA defer_foreign_keys = ON")
        for operation, table, row_id, *values in reversed(json.loads(zlib.decompress(patch))):
            self._connection.execute(_statement(operation, table), (*values, row_id))
        return self.patch()


def journalled_tables() -> list[Table]:
    return [table for name, table in SQLModel.metadata.tables.items() if name not in _UNJOURNALLED]


def _columns(table: Table) -> list[str]:
    return [f'"{column.name}"' for column in table.columns if column.name != "id"]


@cache
def _statement(operation: str, name: str) -> str:
    columns = _columns(SQLModel.metadata.tables[name])
    if operation == "delete":
        return f'DELETE FROM "{name}" WHERE id = ?'
    if operation == "update":
        return f'UPDATE "{name}" SET {", ".join(f"{it} = ?" for it in columns)} WHERE id = ?'
    return f'INSERT INTO "{name}" ({", ".join(columns)}, id) VALUES ({"?, " * len(columns)}?)'


@cache
def _triggers() -> list[str]:
    return [_trigger(table, event) for table in journalled_tables() for event in _REVERSE_OF]


def _trigger(table: Table, event: str) -> str:
    rows = {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}[event]
    columns = _columns(table)
    saved = ["new.id"] if event == "INSERT" else [f"old.{it}" for it in ["id", *columns]]
    differs = " OR ".join(f"old.{it} IS NOT new.{it}" for it in columns)
    uids = ", ".join(uid for row in rows for uid in _uids(table, row))
    return (
        f'CREATE TEMP TRIGGER "journal_{event}_{table.name}" AFTER {event} ON main."{table.name}" '
        + (f"WHEN {differs} " if event == "UPDATE" else "")
        + f"BEGIN SELECT remember('{_REVERSE_OF[event]}', '{table.name}', {', '.join(saved)}), "
        + f"touch({uids}); END"
    )


def _uids(table: Table, row: str) -> Iterator[str]:
    if "uid" in table.columns:
        yield f"{row}.uid"
    for key in table.foreign_keys:
        if "uid" in key.column.table.columns:
            yield f'(SELECT uid FROM "{key.column.table.name}" WHERE id = {row}.{key.parent.name})'
