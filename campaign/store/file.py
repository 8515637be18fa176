"""Finding, creating and opening a campaign file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Engine
from sqlmodel import Session

from campaign.errors import Refusal
from campaign.files import cannot_read, cannot_write
from campaign.i18n import _
from campaign.paths import typed_path
from campaign.store import backups, database, faults
from campaign.store.database import DEFAULT_NAME as DEFAULT_NAME
from campaign.store.safeguards import Safeguards


class Campaign:
    """A campaign file. With `dry_run`, every change is rolled back instead of saved.

    If the engine of a `copy` is given, that is read instead, but messages still name `path`.
    """

    def __init__(self, path: Path, dry_run: bool = False, copy: Engine | None = None) -> None:
        self.path = path
        self.dry_run = dry_run
        self._safeguards = Safeguards(path)
        self._engine = copy or database.engine(path)

    @contextmanager
    def session(self, *, writing: bool) -> Iterator[Session]:
        """One transaction, rolled back unless saved. A writer waits its turn at the start."""
        with faults.explaining(self.path), Session(self._engine, expire_on_commit=False) as session:
            connection = driver(session)
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            # Asked every time, since a newer release may upgrade the file during table play.
            if database.pragma(connection, "user_version") > database.SCHEMA_VERSION:
                raise faults.too_new(self.path)
            if writing:
                self._safeguards.before_writing(connection)
            yield session

    def save(self, session: Session, redos_lost: int = 0) -> None:
        """Commits, after any backup that is due."""
        session.flush()
        if not self.dry_run:
            self._safeguards.before_saving(driver(session), redos_lost)
            session.commit()


def driver(session: Session) -> sqlite3.Connection:
    connection = session.connection().connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return connection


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
    return next((it for it in places if os.path.isfile(it) or backups.listed(it)), places[0])  # noqa: PTH113


def _places(given: Path | None) -> list[Path]:
    if given:
        return [given]
    here = Path.cwd()
    return [folder / DEFAULT_NAME for folder in (here, *here.parents)]


def format_of(path: Path) -> int:
    """The file's format. Refuses a file that is no campaign, is plainly damaged, or is too new."""
    try:
        header, size = database.read_header(path), path.stat().st_size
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
        pages = database.pragma(connection, "page_count")
        cut_short = path.stat().st_size < pages * database.pragma(connection, "page_size")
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
    from campaign.store.tables.every import METADATA

    check_unused(path)
    try:
        with database.drafting(path) as draft:
            engine = database.engine(draft)
            with faults.explaining(path), Session(engine, expire_on_commit=False) as session:
                driver(session).execute("BEGIN")
                METADATA.create_all(session.connection())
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
