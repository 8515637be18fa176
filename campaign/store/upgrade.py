"""Bringing a file of an older format up to date, in one transaction.

`PRAGMA user_version` is the one record of a file's format; alembic keeps no table of its own here.
"""

import sqlite3
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlmodel import Session

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.store import backups, database, faults, log, old_log
from campaign.store.file import driver
from campaign.store.safeguards import insist_on_backup

REVISIONS = Path(__file__).with_name("migrations")
# The log of this format is carried over. After any other, undo stops at the upgrade.
_CARRIED_FORMAT = 1


def upgrade(path: Path, copy: Path | None = None) -> Path | None:
    """Gives the backup that it took. With a `copy`, upgrades that and leaves `path` as it is."""
    with faults.explaining(path), database.engine(copy or path).connect() as alchemy:
        connection = alchemy.connection.driver_connection
        assert isinstance(connection, sqlite3.Connection)
        # Rebuilding a table drops the old one, which foreign keys would forbid or cascade.
        connection.execute("PRAGMA foreign_keys = OFF")
        alchemy.exec_driver_sql("BEGIN IMMEDIATE")
        found, target = database.pragma(connection, "user_version"), database.SCHEMA_VERSION
        if found >= target:  # Another command got here first.
            return None
        owner = backups.owner_of(connection)
        connection.execute(f"PRAGMA user_version = {target}")
        _migrate(path, alchemy, found, target)
        # Nothing has reached the file yet, so this is a copy of it as it was.
        backup = None if copy else insist_on_backup(path, "before-upgrade", owner)
        if found != _CARRIED_FORMAT:
            details = {"version": target, "backup": backup and backup.name}
            log.append_step(connection, log.last_standing(connection) + 1, "migration", details)
        alchemy.commit()
        return backup


def run_revisions(connection: Connection, found: int, target: int) -> None:
    scripts = ScriptDirectory(REVISIONS, version_locations=[REVISIONS])
    newest_first = scripts.iterate_revisions(str(target), str(found) if found else "base")
    with Operations.context(MigrationContext.configure(connection)):
        for script in reversed(list(newest_first)):
            script.module.upgrade()


def _migrate(path: Path, connection: Connection, found: int, target: int) -> None:
    orphans, session = _orphans(connection), Session(connection)
    try:
        former = old_log.columns_in(driver(session))
        run_revisions(connection, found, target)
        if found == _CARRIED_FORMAT:
            old_log.carry_over(session, former)
    except Exception as error:
        cause = getattr(error, "orig", error)
        if faults.is_damage(cause):
            raise
        raise _failed(path, str(cause)) from error
    if _orphans(connection) > orphans:
        raise _failed(path, _("records would lose what they refer to"))


def _orphans(connection: Connection) -> int:
    return len(connection.exec_driver_sql("PRAGMA foreign_key_check").all())


def _failed(path: Path, reason: str) -> Refusal:
    return Refusal(
        _(
            "{path} could not be upgraded ({reason}). It was left as it is, and the release that "
            "saved it still opens it. Please report this.",
            path=path,
            reason=reason,
        )
    )
