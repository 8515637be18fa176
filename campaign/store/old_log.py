"""Carrying the log of a format 1 file into today's format.

The campaign is undone to its start and then redone, a step at a time. Each step gains the records
that format 1 did not keep, as if today's release had made it. So undo and redo go on as before.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any

from sqlmodel import Session

from campaign.store import backfill, log
from campaign.store.codec import Garbled, decoding
from campaign.store.file import driver
from campaign.store.journal import Journal, RowChange, pack, unpack
from campaign.store.transaction import Change

Columns = Mapping[str, Mapping[str, Any]]
"""For each table, its columns but `id`, in order, each with its default."""


def columns_in(connection: sqlite3.Connection) -> Columns:
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    query = "SELECT name, coalesce(dflt_value, 'NULL') FROM pragma_table_info(?) WHERE name != 'id'"
    return {
        table: {
            column: connection.execute(f"SELECT {default}").fetchone()[0]
            for column, default in connection.execute(query, (table,)).fetchall()
        }
        for (table,) in tables
    }


def carry_over(session: Session, former: Columns) -> None:
    """`former` are the columns from before the migration, by which old patches are laid out."""
    _OldLog(session, former).carry_over()


class _OldLog:
    def __init__(self, session: Session, former: Columns) -> None:
        self._session = session
        self._connection = driver(session)
        self._former, self._present = former, columns_in(self._connection)
        self._journal = Journal(self._connection)
        self._redos: dict[int, list[RowChange]] = {}
        self._entries_added = 0

    def carry_over(self) -> None:
        last = log.last_standing(self._connection)
        start = self._rewind(last)
        backfill.what_is_there(Change(self._session, start))
        if start == last:
            backfill.differences(Change(self._session, last))
        query = "SELECT id, action, patch FROM step WHERE id > ? ORDER BY id"
        for number, action, patch in self._connection.execute(query, (start,)).fetchall():
            self._journal.take()
            if number in self._redos:
                self._journal.apply(self._renumbered(self._redos.pop(number)))
            elif patch is not None and not self._apply_old(patch):
                log.drop_from(self._connection, number)
                break
            self._complete(Change(self._session, number), action, is_last=number == last)
            if patch is not None:
                self._keep(number, pack(self._journal.take()))
        query = "SELECT id, patch FROM step WHERE id > ? ORDER BY id DESC"
        for number, patch in self._connection.execute(query, (last,)).fetchall():
            self._keep(number, self._journal.flip(patch))

    def _rewind(self, last: int) -> int:
        """Undoes as far as the patches can be read, and gives the step at which that ends."""
        query = "SELECT id, patch FROM step WHERE id <= ? AND patch IS NOT NULL ORDER BY id DESC"
        for number, patch in self._connection.execute(query, (last,)).fetchall():
            if not self._apply_old(patch):
                self._keep(number, None)
                return int(number)
            self._redos[number] = self._journal.take()
        return 0

    def _apply_old(self, patch: bytes) -> bool:
        """Applies a patch whole. One that another program has spoilt changes nothing."""
        self._connection.execute("SAVEPOINT old_patch")
        try:
            with decoding():
                changes = self._renumbered(map(self._widened, unpack(patch)))
            self._journal.apply(changes)
        except (Garbled, LookupError, sqlite3.IntegrityError):
            self._connection.execute("ROLLBACK TO old_patch")
            return False
        finally:
            self._connection.execute("RELEASE old_patch")
        return True

    def _widened(self, change: RowChange) -> RowChange:
        """With today's columns."""
        operation, table, row_id, *values = change
        if values:
            known = {**self._present[table], **dict(zip(self._former[table], values, strict=True))}
            values = [known[column] for column in self._present[table]]
        return [operation, table, row_id, *values]

    def _renumbered(self, changes: Iterable[RowChange]) -> list[RowChange]:
        """Makes room for the service entries that were added on the way."""
        return [
            [*it[:2], it[2] + self._entries_added, *it[3:]] if it[1] == "service_entry" else it
            for it in changes
        ]

    def _complete(self, tx: Change, action: str, is_last: bool) -> None:
        self._session.expunge_all()
        backfill.step(tx, action, self._journal)
        if is_last or action in backfill.CORRECTING:
            units = None if is_last else backfill.units_in(self._journal)
            self._entries_added += backfill.differences(tx, units)
        self._session.flush()

    def _keep(self, number: int, patch: bytes | None) -> None:
        self._connection.execute("UPDATE step SET patch = ? WHERE id = ?", (patch, number))
