"""Reading and writing the roster by the thousand, where the ORM would take most of the time."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from campaign.records.sheets import FIELDS, FLAGS, Kind, Values
from campaign.store.file import driver
from campaign.store.transaction import Change, Reading
from campaign.text import fold

FullName = tuple[str, str, str]

sqlite3.register_adapter(list, json.dumps)
sqlite3.register_adapter(tuple, json.dumps)


def full_name(kind: Kind, army: str, name: str) -> FullName:
    """A key that is unique among those on the roster. `army` is a uid."""
    return kind, "" if kind == "army" else army, fold(name)


@dataclass(eq=False, slots=True)
class Known:
    """An army, unit or hero, living or gone. An army's `army` is its own uid."""

    kind: Kind
    id: int
    uid: str
    gone: str | None
    army: str
    name: str
    values: Values

    @property
    def full_name(self) -> FullName:
        return full_name(self.kind, self.army, self.name)

    @property
    def current(self) -> Values:
        return self.values | {"name": self.name, "army": self.army}


def everyone(tx: Reading) -> dict[str, Known]:
    """By uid: armies, then units, then heroes, each oldest first."""
    found = {}
    for kind, fields in FIELDS.items():
        army = "uid" if kind == "army" else "(SELECT uid FROM army WHERE army.id = army_id)"
        query = f"SELECT id, uid, gone, {army}, name, {', '.join(fields)} FROM {kind}"
        for row in driver(tx.session).execute(query + " ORDER BY id"):
            values = dict(zip(fields, row[5:], strict=True))
            values |= {flag: bool(values[flag]) for flag in FLAGS if flag in values}
            if "conditions" in values:
                values["conditions"] = json.loads(str(values["conditions"]))
            found[row[1]] = Known(kind, row[0], row[1], row[2], row[3], row[4], values)
    return found


def ever_had(tx: Reading, unit: Known, values: Values) -> bool:
    """Whether the unit's service record has it with all these values at once."""
    conditions = "".join(f" AND {column} IS ?" for column in values)
    query = f"SELECT 1 FROM service_entry WHERE unit_id = ?{conditions} LIMIT 1"
    return bool(driver(tx.session).execute(query, (unit.id, *values.values())).fetchall())


def next_id(tx: Change, table: str) -> int:
    query = f"SELECT coalesce(max(id), 0) + 1 FROM {table}"
    return int(driver(tx.session).execute(query).fetchone()[0])


def insert(tx: Change, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Every row has the same columns."""
    if rows:
        columns = list(rows[0])
        driver(tx.session).executemany(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            map(itemgetter(*columns), rows),
        )


def update(tx: Change, table: str, row_id: int, values: Mapping[str, Any]) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    query = f"UPDATE {table} SET {assignments} WHERE id = ?"
    driver(tx.session).execute(query, (*values.values(), row_id))
