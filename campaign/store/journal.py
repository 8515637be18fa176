"""Remembering every changed row, and putting rows back.

Temporary triggers, generated from the schema, see what an ORM hook would miss: bulk statements and
cascades. A patch lists what reverses each change. Applying one is journalled like any other change,
so undo yields the patch for redo, and redo the patch for undo.

The journal is kept in memory and knows nothing of savepoints: a change goes on, or fails whole.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import JSON, Boolean, Table
from sqlmodel import SQLModel

import campaign.store.tables  # noqa: F401  Completes the metadata.
from campaign.store.codec import Garbled, decoding

Values = dict[str, Any]
"""A row, by column."""
RowChange = Sequence[Any]
"""An operation, a table, a row's id, and then its values in the order of `columns_of`."""

_UNJOURNALLED = {"step", "step_subject"}
_REVERSE_OF = {"INSERT": "delete", "UPDATE": "update", "DELETE": "insert"}


class Journal:
    """Records the changes made on a connection from now until it is closed.

    It is quicker to set up for `only` a few tables. A write to any other then fails.
    """

    def __init__(self, connection: sqlite3.Connection, only: tuple[str, ...] = ()) -> None:
        self._connection = connection
        self._reversals: list[RowChange] = []
        self.touched: set[str] = set()
        """The uids of whatever was changed, or is referred to by a changed row."""
        connection.create_function("remember", -1, lambda *row: self._reversals.append(row))
        connection.create_function(
            "touch", -1, lambda *uids: self.touched.update(filter(None, uids))
        )
        # Without this, a row deleted by INSERT OR REPLACE would fire no trigger.
        connection.execute("PRAGMA recursive_triggers = ON")
        for trigger in _triggers(only):
            connection.execute(trigger)
        if only:
            connection.set_authorizer(partial(_authorize, {*only, *_UNJOURNALLED}))

    def __bool__(self) -> bool:
        return bool(self._reversals)

    def take(self) -> list[RowChange]:
        """Gives the changes so far, as an unpacked patch, and forgets them."""
        taken, self._reversals[:] = self._reversals.copy(), []
        self.touched.clear()
        return taken

    def first_added(self, table: str) -> int | None:
        """The lowest id among the rows that were added to a table."""
        added = (it[2] for it in self._reversals if it[0] == "delete" and it[1] == table)
        return min(added, default=None)

    def changes_in(self, table: str) -> Iterator[tuple[Values | None, Values | None]]:
        """Each row that differs, as it first was and as it now is; None where it is absent."""
        first: dict[int, Values | None] = {}
        for operation, name, *values in self._reversals:
            if name == table and values[0] not in first:
                first[values[0]] = None if operation == "delete" else _values(table, values)
        query = f'SELECT id, {_quoted(columns_of(table))} FROM "{table}" WHERE id = ?'
        for row_id, before in sorted(first.items()):
            row = self._connection.execute(query, (row_id,)).fetchone()
            after = _values(table, row) if row else None
            if before != after:
                yield before, after

    def updates_of(self, uids: set[str]) -> Iterator[tuple[Values, Values]]:
        """Each updated row that has one of these uids, as it was and as it is."""
        for table in journalled_tables() if uids & self.touched else ():
            for before, after in self.changes_in(table.name):
                if before and after and before.get("uid") in uids:
                    yield before, after

    def patch(self, since: int = 0) -> bytes:
        return pack(self._reversals[since:])

    def flip(self, patch: bytes) -> bytes:
        """Applies a patch, and gives the one that would reverse that."""
        since = len(self._reversals)
        self._connection.execute("PRAGMA defer_foreign_keys = ON")
        self.apply(unpack(patch))
        return self.patch(since)

    def apply(self, reversals: Sequence[RowChange]) -> None:
        for statement, values in reversed(statements(reversals)):
            if self._connection.execute(statement, values).rowcount != 1:
                raise Garbled  # Another program took the row away; half an undo is worse than none.


def pack(reversals: Sequence[RowChange]) -> bytes:
    return zlib.compress(json.dumps(reversals, separators=(",", ":")).encode())


def unpack(patch: bytes) -> list[RowChange]:
    with decoding():
        return list(json.loads(zlib.decompress(patch)))


def statements(reversals: Sequence[RowChange]) -> list[tuple[str, tuple[Any, ...]]]:
    with decoding():
        return [
            (_statement(operation, table), (*values, row_id))
            for operation, table, row_id, *values in reversals
        ]


def journalled_tables() -> list[Table]:
    return [table for name, table in SQLModel.metadata.tables.items() if name not in _UNJOURNALLED]


@cache
def columns_of(table: str) -> list[str]:
    return [it.name for it in SQLModel.metadata.tables[table].columns if it.name != "id"]


@cache
def _columns_of_type(table: str, kind: type) -> list[str]:
    return [it.name for it in SQLModel.metadata.tables[table].c if isinstance(it.type, kind)]


def _values(table: str, row: Sequence[Any]) -> Values:
    values = dict(zip(["id", *columns_of(table)], row, strict=True))
    for kind, read in ((Boolean, bool), (JSON, json.loads)):
        given = (it for it in _columns_of_type(table, kind) if values[it] is not None)
        values |= {column: read(values[column]) for column in given}
    return values


def _quoted(names: list[str], form: str = '"{0}"', separator: str = ", ") -> str:
    return separator.join(map(form.format, names))


@cache
def _statement(operation: str, table: str) -> str:
    columns = columns_of(table)
    if operation == "delete":
        return f'DELETE FROM "{table}" WHERE id = ?'
    if operation == "update":
        assignments = _quoted(columns, '"{0}" = ?')
        return f'UPDATE "{table}" SET {assignments} WHERE id = ?'
    return f'INSERT INTO "{table}" ({_quoted(columns)}, id) VALUES ({"?, " * len(columns)}?)'


@cache
def _triggers(only: tuple[str, ...]) -> list[str]:
    tables = (table for table in journalled_tables() if not only or table.name in only)
    return [_trigger(table, event) for table in tables for event in _REVERSE_OF]


def _authorize(writable: set[str], action: int, table: str | None, *_more: str | None) -> int:
    is_write = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
    return sqlite3.SQLITE_DENY if is_write and table not in writable else sqlite3.SQLITE_OK


def _trigger(table: Table, event: str) -> str:
    rows = {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}[event]
    columns = columns_of(table.name)
    saved = "new.id" if event == "INSERT" else _quoted(["id", *columns], 'old."{0}"')
    differs = _quoted(columns, 'old."{0}" IS NOT new."{0}"', " OR ")
    uids = ", ".join(uid for row in rows for uid in _uids(table, row))
    return (
        f'CREATE TEMP TRIGGER "journal_{event}_{table.name}" AFTER {event} ON main."{table.name}" '
        + (f"WHEN {differs} " if event == "UPDATE" else "")
        + f"BEGIN SELECT remember('{_REVERSE_OF[event]}', '{table.name}', {saved}), "
        + f"touch({uids}); END"
    )


def _uids(table: Table, row: str) -> Iterator[str]:
    if "uid" in table.columns:
        yield f"{row}.uid"
    for key in table.foreign_keys:
        if "uid" in key.column.table.columns:
            yield f'(SELECT uid FROM "{key.column.table.name}" WHERE id = {row}.{key.parent.name})'
