"""What is done automatically around a change: a quick check for damage, and the backups."""

import sqlite3
from pathlib import Path

from campaign.errors import Refusal, warn
from campaign.i18n import _
from campaign.records.safety import BackupKind
from campaign.store import backups, database, faults

# A larger file takes too long to look over at every command; its backups read all of it instead.
_QUICK_TO_CHECK_BYTES = 4_000_000


class Safeguards:
    """Its methods are called with the write lock held, so no two commands prune at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._checked = False
        self._warned = False

    def before_writing(self, connection: sqlite3.Connection) -> None:
        if self._checked:
            return
        size = database.pragma(connection, "page_count") * database.pragma(connection, "page_size")
        if size <= _QUICK_TO_CHECK_BYTES:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchall()[0]
            if verdict != "ok":
                raise faults.malformed(self._path)
        self._checked = True

    def before_saving(self, connection: sqlite3.Connection, redos_lost: int) -> None:
        """A backup that fails does not cost the GM the change, unless the change loses history."""
        owner = backups.owner_of(connection)
        # A single step is the slip that the GM has just seen taken back. More may be whole games.
        if redos_lost > 1:
            kept = insist_on_backup(self._path, "undone", owner)
            warn(
                _(
                    "{count} undone steps can no longer be redone, and are kept in a backup. To "
                    "have them again in place of this change:\n  {command}",
                    count=redos_lost,
                    command=faults.restore_command(self._path, kept),
                )
            )
        if kind := backups.due(self._path, owner):
            try:
                backups.take(self._path, kind, owner)
            except (sqlite3.Error, OSError) as error:
                if faults.is_damage(error):
                    raise
                self._warn_once(error)

    def _warn_once(self, error: sqlite3.Error | OSError) -> None:
        if not self._warned:
            warn(
                _(
                    "The automatic backup could not be written in {folder} ({reason}). The next "
                    "change will try again. Meanwhile, save a copy elsewhere: campaign backup FILE",
                    folder=backups.folder_of(self._path),
                    reason=faults.reason_for(error),
                )
            )
        self._warned = True


def insist_on_backup(
    path: Path, kind: BackupKind, owner: str, through: sqlite3.Connection | None = None
) -> Path:
    """Takes a backup, or refuses the command if that fails."""
    try:
        return backups.take(path, kind, owner, through)
    except (sqlite3.Error, OSError) as error:
        if faults.is_damage(error):
            raise
        raise Refusal(
            _(
                "A backup is needed, and could not be written in {folder} ({reason}). Nothing was "
                "changed. Make room there, or allow writing to it, and try again.",
                folder=backups.folder_of(path),
                reason=faults.reason_for(error),
            )
        ) from error
