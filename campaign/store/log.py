"""Writing and reading the log of steps.

Plain SQL, since a backup's last step is read from here whatever the backup's format.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

from campaign.base.immutable import immutable
from campaign.store.codec import Garbled, decoding
from campaign.store.journal import Journal

STEP_COLUMNS = "id, at, action, details, undone"
# An army has no service record, so the step that renames it, whatever its action, keeps the name.
_FORMER_NAMES = "former_army_names"

ANSWERS = {"battle.roll", "battle.benny", "battle.order", "battle.back"}


def last_standing(connection: sqlite3.Connection) -> int:
    """The number of the latest step that is not undone."""
    return connection.execute("SELECT max(id) FROM step WHERE undone = 0").fetchone()[0] or 0


def append_step(
    connection: sqlite3.Connection,
    number: int,
    action: str,
    details: dict[str, Any],
    journal: Journal | None = None,
) -> int:
    """Drops what could have been redone, and says how many steps that was.

    With no journal, undo stops at the new step.
    """
    if renamed := _renamed_armies(journal) if journal else None:
        details = details | {_FORMER_NAMES: renamed}
    dropped = drop_from(connection, number)
    connection.execute(
        "INSERT INTO step (id, at, action, details, undone, patch) VALUES (?, ?, ?, ?, 0, ?)",
        (
            number,
            datetime.now(UTC).isoformat(timespec="seconds"),
            action,
            _storable(json.dumps(details, ensure_ascii=False)),
            journal.patch() if journal else None,
        ),
    )
    if journal:
        # A unit's service record tells which steps touched it, and units are most of the subjects.
        _note_subjects(connection, number, journal, ":uid NOT IN (SELECT uid FROM unit)")
    return dropped


def flip_step(connection: sqlite3.Connection, journal: Journal, number: int, patch: bytes) -> None:
    """Undoes a step that stands, or redoes one that is undone."""
    query = "UPDATE step SET undone = NOT undone, patch = ? WHERE id = ?"
    journal.touched.clear()
    connection.execute(query, (journal.flip(patch), number))
    _note_subjects(connection, number, journal)  # An undone step is in no service record.


def _note_subjects(
    connection: sqlite3.Connection, number: int, journal: Journal, condition: str = "1"
) -> None:
    connection.executemany(
        f"INSERT OR IGNORE INTO step_subject SELECT :step, :uid WHERE {condition}",
        ({"step": number, "uid": uid} for uid in sorted(journal.touched)),
    )


def drop_from(connection: sqlite3.Connection, number: int) -> int:
    """Drops a step and all after it, and says how many that was."""
    connection.execute("DELETE FROM step_subject WHERE step_id >= ?", (number,))
    return connection.execute("DELETE FROM step WHERE id >= ?", (number,)).rowcount


@immutable(kw_only=True)
class StepRecord:
    number: int
    at: datetime
    action: str
    details: dict[str, Any]
    undone: bool

    @property
    def run(self) -> object:
        """A key shared by the steps that the log shows as one line: a battle's rolls and orders."""
        is_answer = self.action in ANSWERS
        return (self.details.get("number"), self.undone) if is_answer else self.number


def newest_first(
    connection: sqlite3.Connection, about: Collection[str] | None = None
) -> Iterator[StepRecord]:
    """Read only as far as is asked for. `about` keeps the steps that touched one of these uids."""
    query = f"SELECT {STEP_COLUMNS} FROM step"
    if about is not None:
        query += """ WHERE id IN (
            SELECT step_id FROM step_subject WHERE uid IN (SELECT value FROM json_each(:uids))
            UNION SELECT step FROM service_entry JOIN unit ON unit.id = unit_id
            WHERE uid IN (SELECT value FROM json_each(:uids))
        )"""
    uids = {"uids": json.dumps(list(about or ()))}
    return map(step_record, connection.execute(f"{query} ORDER BY id DESC", uids))


def latest_steps(connection: sqlite3.Connection, count: int) -> list[StepRecord]:
    """Oldest first, without what is undone, or the answers that fill an evening at the table."""
    query = (
        f"SELECT {STEP_COLUMNS} FROM step WHERE undone = 0 "
        f"AND action NOT IN ({', '.join('?' * len(ANSWERS))}) ORDER BY id DESC LIMIT ?"
    )
    return [step_record(row) for row in connection.execute(query, (*ANSWERS, count))][::-1]


def step_record(row: tuple[Any, ...]) -> StepRecord:
    number, at, action, details, undone = row
    with decoding():
        moment, values = datetime.fromisoformat(at), json.loads(details)
    if not isinstance(values, dict):
        raise Garbled
    return StepRecord(number=number, at=moment, action=action, details=values, undone=bool(undone))


def former_army_names(connection: sqlite3.Connection) -> Iterator[tuple[str, str]]:
    """Pairs of a uid and a name."""
    query = f"SELECT {STEP_COLUMNS} FROM step WHERE instr(details, ?)"
    for row in connection.execute(query, (_FORMER_NAMES,)).fetchall():
        yield from step_record(row).details.get(_FORMER_NAMES, {}).items()


def _renamed_armies(journal: Journal) -> dict[str, str]:
    changes = journal.changes_in("army")
    return {
        was["uid"]: was["name"]
        for was, now in changes
        if was and now and was["name"] != now["name"]
    }


def _storable(text: str) -> str:
    # A file's name need not be valid Unicode.
    return text.encode(errors="replace").decode()
