"""Format 2: reading and writing rows with no model, and what format 1 stored as JSON."""

import json
import sqlite3
import zlib
from base64 import b64decode
from typing import Any

Row = dict[str, Any]
SIDES = ("attacker", "defender")
UNREADABLE = (ValueError, TypeError, KeyError, zlib.error)
"""What a spoilt battle raises. The upgrade goes on without it, and `check` names it."""


def rows(connection: sqlite3.Connection, query: str, *values: object) -> list[Row]:
    cursor = connection.execute(query, values)
    columns = [it[0] for it in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


def insert(connection: sqlite3.Connection, table: str, **row: object) -> None:
    columns, marks = ", ".join(row), ", ".join("?" * len(row))
    connection.execute(f"INSERT INTO {table} ({columns}) VALUES ({marks})", tuple(row.values()))


def document(text: str) -> Any:
    """A long one is compressed."""
    is_packed = text[:5] == "zlib:"
    return json.loads(zlib.decompress(b64decode(text[5:])) if is_packed else text)


def rules_in_use(connection: sqlite3.Connection) -> Any:
    query = "SELECT document FROM rule_set WHERE id = (SELECT rule_set_id FROM campaign)"
    return document(connection.execute(query).fetchone()[0])
