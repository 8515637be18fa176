"""Carrying the log through one revision, so that undo and redo go on as before.

The campaign is undone to its start and then redone, a step at a time. After each step, the revision
fills in what the new format keeps. What it writes becomes part of that step's patch, as if the new
release had made the step. So every state that undo can reach is a whole state of the new format.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from typing import Any

from campaign.base.immutable import immutable
from campaign.store import log
from campaign.store.codec import Garbled, decoding
from campaign.store.database import Connection
from campaign.store.journal import Journal, RowChange, TableShape, Values, statements, unpack

Shapes = Mapping[str, TableShape]


@immutable()
class OldStep:
    """What a revision's `fill` is given: the campaign as one step of its old log left it."""

    connection: sqlite3.Connection
    number: int
    action: str | None
    """None for the earliest state that undo can reach. All of it is still to be filled."""
    is_present: bool
    """Whether this is the campaign as the GM left it. Any later step is undone."""
    changes_in: Callable[[str], Iterator[tuple[Values | None, Values | None]]]
    """The rows of a table that the step changed, each as it was and as it is."""


Fill = Callable[[OldStep], None]


def carry_over(
    connection: Connection, former: Shapes, fill: Fill, progress: Callable[[float], None]
) -> None:
    """The tables are already those of the new format. The old patches follow the `former` ones."""
    with closing(Journal(connection)) as journal:
        journal.watch_all()
        _OldLog(connection, journal, former, progress).carry_over(fill)


class _OldLog:
    def __init__(
        self,
        connection: sqlite3.Connection,
        journal: Journal,
        former: Shapes,
        progress: Callable[[float], None],
    ) -> None:
        self._connection = connection
        self._journal = journal
        self._former = former
        self._progress = progress
        self._present = log.last_standing(connection)
        self._redos: dict[int, bytes] = {}
        # The rows that `fill` adds to a table move the ids of those that later steps add. So it
        # may add only to a new table, or to one whose rows are never edited or referred to.
        self._rows_added: Counter[str] = Counter()

    def carry_over(self, fill: Fill) -> None:
        start = self._rewind()
        self._fill(fill, start, None)
        query = "SELECT id, action FROM step WHERE id > ? ORDER BY id"
        steps = self._connection.execute(query, (start,)).fetchall()
        for done, (number, action) in enumerate(steps):
            self._progress((1 + done / len(steps)) / 2)
            self._journal.forget()
            patch = self._patch(number)
            if number in self._redos:
                self._apply(self._redos.pop(number))
            elif patch is not None and not self._try(patch):
                log.drop_from(self._connection, number)
                break
            self._fill(fill, number, action)
            if patch is not None:
                self._keep(number, self._journal.patch())
        query = "SELECT id, patch FROM step WHERE id > ? ORDER BY id DESC"
        for number, patch in self._connection.execute(query, (self._present,)).fetchall():
            self._keep(number, self._journal.flip(patch))

    def _rewind(self) -> int:
        """Undoes as far as the patches can be read, and gives the step at which that ends."""
        for number in range(self._present, 0, -1):
            self._progress((1 - number / self._present) / 2)
            if (patch := self._patch(number)) is None:
                continue
            if not self._try(patch):
                self._keep(number, None)
                return number
            self._redos[number] = self._journal.patch()
            self._journal.forget()
        return 0

    def _fill(self, fill: Fill, number: int, action: str | None) -> None:
        before = len(self._journal)
        is_present = number == self._present
        fill(OldStep(self._connection, number, action, is_present, self._journal.changes_in))
        self._rows_added += self._journal.rows_added(since=before)

    def _try(self, patch: bytes) -> bool:
        """Applies an old patch whole. One that another program has spoilt changes nothing."""
        self._connection.execute("SAVEPOINT old_patch")
        try:
            self._apply(patch)
        except (Garbled, LookupError, sqlite3.IntegrityError):
            self._connection.execute("ROLLBACK TO old_patch")
            return False
        finally:
            self._connection.execute("RELEASE old_patch")
        return True

    def _apply(self, patch: bytes) -> None:
        with decoding():
            changes = [it for change in unpack(patch) for it in self._fitted(*change)]
        self._journal.run(statements(self._journal.tables, changes))

    def _fitted(self, operation: str, table: str, row_id: int, *cells: Any) -> Iterator[RowChange]:
        """An old change, without the columns that the revision has dropped.

        No new column is added to it. So undoing it never blanks a value that the revision filled
        in.
        """
        if cells and not isinstance(
            cells[0], dict
        ):  # Formats 1 and 2 kept whole rows, by position.
            cells = (dict(zip(self._former[table].types, cells, strict=True)),)
        if table in self._former and table not in self._journal.tables:
            return
        columns = self._journal.tables[table].types
        values = {key: it for row in cells for key, it in row.items() if key in columns}
        if values or operation != "update":
            yield operation, table, row_id + self._rows_added[table], values

    def _patch(self, number: int) -> bytes | None:
        found = self._connection.execute("SELECT patch FROM step WHERE id = ?", (number,))
        return next((patch for (patch,) in found), None)

    def _keep(self, number: int, patch: bytes | None) -> None:
        self._connection.execute("UPDATE step SET patch = ? WHERE id = ?", (patch, number))
