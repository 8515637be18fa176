"""Remembering every changed row, and putting rows back.

Temporary triggers, generated from the schema, see what an ORM hook would miss: bulk statements and
cascades. A patch lists what reverses each change. Applying one is journalled like any other change,
so undo yields the patch for redo, and redo the patch for undo.

The journal is kept in memory and knows nothing of savepoints: a change goes on, or fails whole.
"""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any

from campaign.base.immutable import immutable
from campaign.store.codec import Garbled, decoding
from campaign.store.database import Connection

Values = dict[str, Any]
"""A row, by column."""
RowChange = tuple[str, str, int, Values]
"""An operation, a table, a row's id, and the values to write. An update has only the changed."""
Statement = tuple[str, tuple[Any, ...]]

_READERS: dict[str, Callable[[Any], Any]] = {"BOOLEAN": bool, "JSON": json.loads}

UNJOURNALLED = ("step", "step_subject")
_REVERSE_OF = {"INSERT": "delete", "UPDATE": "update", "DELETE": "insert"}
# The triggers that each kind of write needs. With OR REPLACE, any write may delete a row.
_EVENTS = {
    sqlite3.SQLITE_INSERT: ("INSERT", "DELETE"),
    sqlite3.SQLITE_UPDATE: ("UPDATE", "DELETE"),
    sqlite3.SQLITE_DELETE: ("DELETE",),
}
_CACHE_KILOBYTES = 64_000
_known: dict[str, Mapping[str, "TableShape"]] = {}


class Journal:
    """Records the changes made on a connection from now until it is closed.

    Making every table's triggers would take longer than most changes. So SQLite is told to refuse
    a write that lacks its own. They are then made, and the write is tried again.
    A new trigger may abort a query that is half read, so read all rows before writing in a loop.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.tables = journalled_tables(connection)
        # As the triggers give them: an operation, a table, a bit for each column that changed, and
        # the whole row as it was, its id first.
        self._reversals: list[tuple[Any, ...]] = []
        self.touched: set[str] = set()
        """The uids of whatever was changed, or is referred to by a changed row."""
        connection.create_function("remember", -1, lambda *row: self._reversals.append(row))
        connection.create_function(
            "touch", -1, lambda *uids: self.touched.update(filter(None, uids))
        )
        # Without this, a row deleted by INSERT OR REPLACE would fire no trigger.
        connection.execute("PRAGMA recursive_triggers = ON")
        # Changed pages stay in the cache, and in a small one would leave no room for those read.
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        self._unwatched = set(product(self.tables, _REVERSE_OF))
        self._wanted: set[tuple[str, str]] = set()
        connection.set_authorizer(self._authorize)
        connection.make_way = self._watch_wanted

    def _authorize(self, action: int, table: str | None, *_more: str | None) -> int:
        if action not in _EVENTS:
            return sqlite3.SQLITE_OK
        self._wanted |= self._unwatched & {(table, event) for event in _EVENTS[action]}
        return sqlite3.SQLITE_DENY if self._wanted else sqlite3.SQLITE_OK

    def watch_all(self) -> None:
        """Needed before a savepoint, since going back to it would drop any trigger made since."""
        self._wanted = set(self._unwatched)
        self._watch_wanted()

    def _watch_wanted(self) -> bool:
        wanted, self._wanted = self._wanted, set()
        for table, event in sorted(wanted):
            self._connection.execute(self.tables[table].triggers[event])
        self._unwatched -= wanted
        return bool(wanted)

    def __len__(self) -> int:
        return len(self._reversals)

    def close(self) -> None:
        """Needed only where the connection goes on to change the tables themselves."""
        self._unwatched.clear()
        query = "SELECT name FROM sqlite_temp_master WHERE type = 'trigger'"
        for (trigger,) in self._connection.execute(query).fetchall():
            self._connection.execute(f'DROP TRIGGER "{trigger}"')

    def forget(self) -> None:
        self._reversals.clear()
        self.touched.clear()

    def rows_added(self, since: int) -> Counter[str]:
        """How many to each table."""
        return Counter(it[1] for it in self._reversals[since:] if it[0] == "delete")

    def changes_in(self, table: str) -> Iterator[tuple[Values | None, Values | None]]:
        """Each row that differs, as it first was and as it now is; None where it is absent."""
        shape = self.tables[table]
        first: dict[int, Values | None] = {}
        for operation, name, _changed, *values in self._reversals:
            if name == table and values[0] not in first:
                first[values[0]] = None if operation == "delete" else _values(shape, values)
        for row_id, before in sorted(first.items()):
            row = self._connection.execute(shape.select, (row_id,)).fetchone()
            after = _values(shape, row) if row else None
            if before != after:
                yield before, after

    def updates_of(self, uids: set[str]) -> Iterator[tuple[Values, Values]]:
        """Each updated row that has one of these uids, as it was and as it is."""
        for table in self.tables if uids & self.touched else ():
            for before, after in self.changes_in(table):
                if before and after and before.get("uid") in uids:
                    yield before, after

    def patch(self, since: int = 0) -> bytes:
        changes = [self._change(*it) for it in self._reversals[since:]]
        return zlib.compress(json.dumps(changes, separators=(",", ":")).encode())

    def _change(self, operation: str, table: str, changed: int, *row: Any) -> RowChange:
        cells = enumerate(zip(self.tables[table].types, row[1:], strict=False))
        return operation, table, row[0], dict(it for place, it in cells if changed >> place & 1)

    def flip(self, patch: bytes) -> bytes:
        """Applies a patch, and gives the one that would reverse that."""
        since = len(self._reversals)
        self._connection.execute("PRAGMA defer_foreign_keys = ON")
        self.run(statements(self.tables, unpack(patch)))
        return self.patch(since)

    def run(self, reversals: Sequence[Statement]) -> None:
        for statement, values in reversed(reversals):
            if self._connection.execute(statement, values).rowcount != 1:
                raise Garbled  # Another program took the row away; half an undo is worse than none.


def unpack(patch: bytes) -> list[Any]:
    with decoding():
        return list(json.loads(zlib.decompress(patch)))


@immutable()
class TableShape:
    name: str
    types: Mapping[str, str]
    """The declared type of each column but `id`, in the order of the table."""
    owners: Mapping[str, str]
    """For each column that refers to a row with a uid, that row's table."""

    @cached_property
    def select(self) -> str:
        return f'SELECT id, {self._each()} FROM "{self.name}" WHERE id = ?'

    def statement(self, operation: str, columns: Collection[str]) -> str:
        """It takes the values of these columns, and last the row's id."""
        if not self.types.keys() >= set(columns):
            raise KeyError(columns)
        return _statement(operation, self.name, tuple(columns))

    @cached_property
    def triggers(self) -> dict[str, str]:
        return {event: self._trigger(event) for event in _REVERSE_OF}

    def _trigger(self, event: str) -> str:
        rows = {"INSERT": ["new"], "UPDATE": ["old", "new"], "DELETE": ["old"]}[event]
        saved = "new.id" if event == "INSERT" else "old.id, " + self._each('old."{0}"')
        differs = [f'(old."{it}" IS NOT new."{it}")' for it in self.types]
        changed = " | ".join(f"({it} << {place})" for place, it in enumerate(differs))
        uids = ", ".join(uid for row in rows for uid in self._uids(row))
        return (
            f'CREATE TEMP TRIGGER "journal_{event}_{self.name}" AFTER {event} '
            + f'ON main."{self.name}" '
            + (f"WHEN {' OR '.join(differs)} " if event == "UPDATE" else "")
            + f"BEGIN SELECT remember('{_REVERSE_OF[event]}', '{self.name}', "
            + f"{changed if event == 'UPDATE' else -1}, {saved}), "
            + f"touch({uids}); END"
        )

    def _uids(self, row: str) -> Iterator[str]:
        if "uid" in self.types:
            yield f"{row}.uid"
        for column, table in self.owners.items():
            yield f'(SELECT uid FROM "{table}" WHERE id = {row}."{column}")'

    def _each(self, form: str = '"{0}"') -> str:
        return ", ".join(map(form.format, self.types))


def statements(tables: Mapping[str, TableShape], reversals: Sequence[RowChange]) -> list[Statement]:
    try:
        with decoding():
            return [
                (tables[table].statement(operation, values), (*values.values(), row_id))
                for operation, table, row_id, values in reversals
            ]
    except (KeyError, AttributeError) as error:
        raise Garbled from error


def _values(table: TableShape, row: Sequence[Any]) -> Values:
    values = dict(zip(["id", *table.types], row, strict=True))
    for column, declared in table.types.items():
        if declared in _READERS and values[column] is not None:
            values[column] = _READERS[declared](values[column])
    return values


@cache
def _statement(operation: str, table: str, columns: tuple[str, ...]) -> str:
    names = [f'"{it}"' for it in columns]
    return {
        "delete": f'DELETE FROM "{table}" WHERE id = ?',
        "update": f'UPDATE "{table}" SET {", ".join(f"{it} = ?" for it in names)} WHERE id = ?',
        "insert": f'INSERT INTO "{table}" ({", ".join([*names, "id"])}) '
        f"VALUES ({'?, ' * len(names)}?)",
    }[operation]


def journalled_tables(connection: sqlite3.Connection) -> Mapping[str, TableShape]:
    """By name. Worked out once for each schema."""
    query = "SELECT group_concat(sql) FROM sqlite_master WHERE type = 'table'"
    (schema,) = connection.execute(query).fetchone()
    if schema not in _known:
        _known[schema] = _read_shapes(connection)
    return _known[schema]


def _read_shapes(connection: sqlite3.Connection) -> dict[str, TableShape]:
    names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    types = {
        name: dict(connection.execute("SELECT name, type FROM pragma_table_info(?)", (name,)))
        for (name,) in names
        if name not in UNJOURNALLED
    }
    shapes = {}
    for name, columns in types.items():
        # A table that another program added is passed over, unless it looks like ours.
        if columns.pop("id", None) and columns and "".join([name, *columns]).isidentifier():
            keys = connection.execute(
                'SELECT "from", "table" FROM pragma_foreign_key_list(?)', (name,)
            )
            owners = {column: table for column, table in keys if "uid" in types.get(table, ())}
            shapes[name] = TableShape(name, columns, owners)
    return shapes
