"""Putting a backup in the campaign's place. What was there is kept, whatever its state."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from campaign import paths
from campaign.errors import Refusal
from campaign.files import cannot_write
from campaign.i18n import _
from campaign.records.safety import Contents, Problem, Restoration
from campaign.store import backups, database, faults, inspection, log
from campaign.store.codec import Garbled
from campaign.store.file import Campaign, format_of
from campaign.store.journal import Journal
from campaign.store.safeguards import insist_on_backup
from campaign.store.transaction import reading

# Without its tables or its rules, a campaign cannot be used at all.
_FATAL = {"integrity", "schema", "rules"}


def restore(path: Path, source: Path, dry_run: bool = False) -> Restoration:
    real = paths.real(path)
    if real.is_dir():
        raise Refusal(_("{path} is a folder. Give the name of a file.", path=path))
    try:
        if real.exists() and source.exists() and real.samefile(source):
            raise Refusal(
                _("{path} is the campaign itself. See its backups: campaign restore", path=source)
            )
        with database.drafting(real) as draft:
            contents, problems = _stage(source, draft, path)
            with _holding(path) as current:
                is_damaged = not current and real.exists()
                former = _replace(real, current, draft, source) if current and not dry_run else None
            if not dry_run and not current:
                former = _replace_lost(real, draft, source)
    except OSError as error:
        raise cannot_write(path, error) from error
    return Restoration(
        file=path,
        source=source,
        contents=contents,
        problems=tuple(problems),
        former=former,
        former_damaged=is_damaged,
    )


def contents_of(path: Path) -> Contents:
    format_of(path)
    with faults.explaining(path), closing(database.connect(path)) as connection:
        named = connection.execute("SELECT name FROM campaign").fetchall()
        last = next((step for step in log.newest_first(connection) if not step.undone), None)
        if not named or not last:
            raise Garbled
        return Contents(name=named[0][0], last_step=last)


def _stage(source: Path, draft: Path, path: Path) -> tuple[Contents, list[Problem]]:
    """Makes the draft a verified copy of the backup, in today's format."""
    try:
        contents = contents_of(source)
        with faults.explaining(source), closing(database.connect(source)) as connection:
            if any(inspection.damage(connection)):
                raise faults.malformed(source)
            is_older = database.pragma(connection, "user_version") < database.SCHEMA_VERSION
            with faults.explaining(path):
                database.copy_to(connection, draft)
        if is_older:
            from campaign.store.upgrade import upgrade

            upgrade(source, database.engine(draft))
        if backups.kind_of(source) == "undone":
            with faults.explaining(source):
                _redo_all(draft)
            contents = contents_of(draft)
        with reading(Campaign(source, copy=database.engine(draft))) as tx:
            problems = inspection.problems(tx)
        if any(problem.kind in _FATAL for problem in problems):
            raise faults.malformed(source)
    except faults.Unusable as error:
        way_out = _("Nothing was restored. See the other backups: campaign restore")
        raise Refusal(f"{error.cause} {way_out}") from error
    return contents, problems


def _redo_all(draft: Path) -> None:
    """The steps that this backup was taken to keep. A restore would otherwise end their redo."""
    with closing(database.connect(draft)) as connection:
        connection.execute("BEGIN")
        journal = Journal(connection)
        undone = connection.execute("SELECT id, patch FROM step WHERE undone ORDER BY id")
        for number, patch in undone.fetchall():
            log.flip_step(connection, journal, number, patch)
        connection.commit()


@contextmanager
def _holding(path: Path) -> Iterator[sqlite3.Connection | None]:
    """The campaign with every other command locked out; None if it is missing or damaged."""
    if path.exists() and not os.access(path, os.W_OK):
        raise faults.read_only(path)
    if not _opens(path):
        yield None
        return
    with faults.explaining(path), closing(database.connect(path)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        # Neither copy may run inside a transaction; this keeps the lock from one to the next.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("COMMIT")
        try:
            is_sound = not any(inspection.damage(connection))
        except sqlite3.Error as error:
            if not faults.is_damage(error):
                raise
            is_sound = False
        yield connection if is_sound else None


def _opens(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        format_of(path)
    except faults.Unusable as error:
        if error.kind == "foreign":
            raise
        return error.kind == "newer"
    return True


def _replace(path: Path, current: sqlite3.Connection, draft: Path, source: Path) -> Path:
    """Through SQLite, as one transaction: a command that is waiting goes on with the new pages."""
    former = insist_on_backup(path, "before-restore", backups.owner_of(current), current)
    _note_restore(draft, source, former)
    with closing(database.connect(draft)) as staged:
        staged.backup(current)
    return former


def _replace_lost(path: Path, draft: Path, source: Path) -> Path | None:
    """A damaged file is moved aside byte for byte, since it may hold what no backup does."""
    with faults.explaining(path):
        _note_restore(draft, source, None)
    kept, was_there = backups.free_name(path, "damaged"), path.exists()
    # Its journal goes with it, or SQLite would play that back onto the restored file.
    for remains, target in ((path, kept), (database.journal_of(path), database.journal_of(kept))):
        if remains.exists():
            kept.parent.mkdir(exist_ok=True)
            shutil.move(remains, target)
    database.copy_permissions(source, draft)
    database.publish(draft, path)
    return kept if was_there else None


def _note_restore(draft: Path, source: Path, former: Path | None) -> None:
    with closing(database.connect(draft)) as connection:
        connection.execute("BEGIN")
        details = {"file": paths.name_of(source), "backup": former and former.name}
        log.append_step(connection, log.last_standing(connection) + 1, "restore", details)
        connection.commit()
