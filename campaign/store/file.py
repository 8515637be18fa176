"""Finding and creating a campaign file, and the checks and backups around each change."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlmodel import Session

from campaign.base.errors import Refusal, warn
from campaign.base.files import cannot_read, cannot_write, typed_path
from campaign.base.i18n import _
from campaign.store import backups, database, faults
from campaign.store.backups import BackupKind
from campaign.store.database import DEFAULT_NAME

# A larger file takes too long to look over at every command; its backups read all of it instead.
_QUICK_TO_CHECK_BYTES = 4_000_000


@contextmanager
def session_on(opens: database.Opener) -> Iterator[Session]:
    with database.alchemy_connection(opens) as it, Session(it, expire_on_commit=False) as session:
        yield session


def driver(session: Session) -> database.Connection:
    return database.driver_of(session.connection())


def locate(given: Path | None) -> Path:
    """The file given, else the nearest campaign.db in this folder or above it."""
    # Unlike Path's, os.path's questions never raise.
    if found := next(filter(os.path.isfile, _places(given)), None):
        return found
    lost = locate_even_if_lost(given)
    if backups.latest(lost):
        raise faults.Unusable(lost, "missing", _("There is no campaign file at {path}.", path=lost))
    if given:
        raise Refusal(
            _(
                "There is no campaign file at {path}. Check the name, or start a campaign "
                "with: campaign init",
                path=given,
            )
        )
    raise Refusal(
        _(
            "There is no campaign in this folder or above it. Point to one with -f FILE, "
            "or start one with: campaign init"
        )
    )


def locate_even_if_lost(given: Path | None) -> Path:
    """As `locate`, but never finds nothing: a deleted file is found by its folder of backups."""
    places = _places(given)
    typed_path(str(places[0]))  # Refuses a loop of links, even where no name was typed.
    return next((it for it in places if os.path.isfile(it) or backups.backups_of(it)), places[0])  # noqa: PTH113


def _places(given: Path | None) -> list[Path]:
    if given:
        return [given]
    here = Path.cwd()
    return [folder / DEFAULT_NAME for folder in (here, *here.parents)]


def format_of(path: Path) -> int:
    """The file's format. Refuses a file that is no campaign, is plainly damaged, or is too new."""
    try:
        header, size = database.file_header(path), path.stat().st_size
    except OSError as error:
        raise cannot_read(path, error) from error
    if not size:
        raise faults.damaged(path, _("it is empty"))
    if not header:
        cause = _("{path} is not a campaign file, or is damaged. It was left as it is.", path=path)
        raise faults.Unusable(path, "damaged", cause)
    if not header.ours:
        raise faults.foreign(path)
    # The header may be of a write that was cut off; SQLite takes that back before it answers.
    with faults.explaining(path), closing(database.connect(path)) as connection:
        connection.execute("BEGIN")
        version = database.pragma(connection, "user_version")
        size, page = path.stat().st_size, database.pragma(connection, "page_size")
        # SQLite itself notices when whole pages are missing, and counting them reads the schema.
        cut_short = size % page and size < page * database.pragma(connection, "page_count")
    if version > database.SCHEMA_VERSION:
        raise faults.too_new(path)
    if cut_short or version < 1:
        raise faults.malformed(path)
    return version


def check_unused(path: Path) -> None:
    # SQLite would play a journal left by another file back onto the new one.
    for taken in (path, database.journal_of(path.absolute())) if path.name else (path,):
        if os.path.lexists(taken):
            raise already_exists(taken)


def already_exists(path: Path) -> Refusal:
    return Refusal(
        _(
            "{path} already exists, and is never written over. Use another folder, "
            "or another name with -f FILE.",
            path=path,
        )
    )


@contextmanager
def creating(path: Path, dry_run: bool = False) -> Iterator[Session]:
    """A session on a new, empty campaign, which appears at `path` only once it is whole."""
    from campaign.store.tables.every import schema

    check_unused(path)
    try:
        with database.drafting(path) as draft:
            with faults.explaining(path), session_on(database.opener(draft)) as session:
                for statement in ("BEGIN", *schema()):
                    driver(session).execute(statement)
                driver(session).execute(f"PRAGMA application_id = {database.APPLICATION_ID}")
                driver(session).execute(f"PRAGMA user_version = {database.SCHEMA_VERSION}")
                yield session
                session.commit()
            if not dry_run:
                database.publish(draft, path)
    except FileExistsError as error:
        raise already_exists(path) from error
    except OSError as error:
        raise cannot_write(path, error) from error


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
        if kind := backups.kind_due(self._path, owner):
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
