"""Bringing a file of an older format up to date: one format at a time, all in one transaction.

`PRAGMA user_version` is the one record of a file's format; alembic keeps no table of its own here.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from campaign.base.errors import Refusal, long_wait, warn
from campaign.base.i18n import _
from campaign.base.language import listed
from campaign.store import backups, database, faults, old_log
from campaign.store.file import insist_on_backup
from campaign.store.journal import journalled_tables

REVISIONS = Path(__file__).with_name("migrations")
_NEWEST = database.SCHEMA_VERSION

Audit = Callable[[Connection, old_log.OldStep], set[int]]
"""Runs on each step once it is in today's format. Gives the ids of the units out of balance."""


def upgrade(path: Path, copy: database.Opener | None, audit: Audit) -> Path | None:
    """Gives the backup that it took. With a `copy`, upgrades that and leaves `path` as it is."""
    opens = copy or database.opener(path)
    with faults.explaining(path), database.alchemy_connection(opens) as alchemy:
        connection = database.driver_of(alchemy)
        # Rebuilding a table drops the old one, which foreign keys would forbid or cascade.
        connection.execute("PRAGMA foreign_keys = OFF")
        alchemy.exec_driver_sql("BEGIN IMMEDIATE")
        found, target = database.pragma(connection, "user_version"), database.SCHEMA_VERSION
        if found >= target:  # Another command got here first.
            return None
        owner = backups.owner_of(connection)
        connection.execute(f"PRAGMA user_version = {target}")
        unbalanced = _migrate(path, alchemy, found, target, audit)
        # Nothing has reached the file yet, so this is a copy of it as it was.
        backup = None if copy else insist_on_backup(path, "before-upgrade", owner)
        try:
            alchemy.commit()
        except Exception:
            # The file is still as it was. Each try would otherwise leave one more copy for good.
            if backup:
                with suppress(OSError):
                    backup.unlink()
            raise
        if unbalanced:
            warn(
                _(
                    "An earlier correction left these units different from their records: {units}. "
                    "They stay as they are, and each one's record now shows the difference. "
                    "See it: campaign unit show",
                    units=listed(unbalanced),
                )
            )
        return backup


def change_tables(connection: Connection, version: int) -> ModuleType:
    """Runs the revision that makes this format's tables, and gives its module."""
    scripts = ScriptDirectory(REVISIONS, version_locations=[REVISIONS])
    revision = scripts.get_revision(str(version)).module
    with Operations.context(MigrationContext.configure(connection)):
        revision.upgrade()
    return revision


def _migrate(path: Path, alchemy: Connection, found: int, target: int, audit: Audit) -> list[str]:
    """Gives the names of the units that were out of balance."""
    unbalanced: set[int] = set()
    orphans = _orphans(alchemy)
    try:
        with long_wait(_progress(0)) as show:
            for version in range(found + 1, target + 1):

                def report(share: float, formats_done: int = version - found - 1) -> None:
                    show(_progress((formats_done + share) / (target - found)))

                unbalanced |= _one_format(alchemy, version, audit, report)
    except Exception as error:
        cause = getattr(error, "orig", error)
        if faults.is_damage(cause):
            raise
        raise _failed(path, str(cause)) from error
    if _orphans(alchemy) > orphans:
        raise _failed(path, _("records would lose what they refer to"))
    living = database.driver_of(alchemy).execute(
        "SELECT id, name FROM unit WHERE gone IS NULL ORDER BY id"
    )
    return [name for unit_id, name in living if unit_id in unbalanced]


def _one_format(
    alchemy: Connection, version: int, audit: Audit, report: Callable[[float], None]
) -> set[int]:
    connection = database.driver_of(alchemy)
    former = journalled_tables(connection)
    revision = change_tables(alchemy, version)
    unbalanced: set[int] = set()

    def fill(step: old_log.OldStep) -> None:
        getattr(revision, "fill", lambda _step: None)(step)
        if version == _NEWEST:
            unbalanced.update(audit(alchemy, step))

    old_log.carry_over(connection, former, fill, report)
    return unbalanced


def _progress(share: float) -> str:
    return _("Upgrading the campaign file: {percent}%", percent=int(100 * share))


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
