"""The SQL of the journal, made from the file's own schema, so that no model need be imported."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

UNJOURNALLED = ("step", "step_subject")
_REVERSE_OF = {"INSERT": "delete", "UPDATE": "update", "DELETE": "insert"}
_known: dict[str, Mapping[str, "TableShape"]] = {}


@dataclass(frozen=True)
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
    def triggers(self) -> list[str]:
        return [self._trigger(event) for event in _REVERSE_OF]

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
