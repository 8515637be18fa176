"""Finding, creating and opening a campaign file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel, create_engine

import campaign.store.tables  # noqa: F401  Completes the metadata.
from campaign.errors import Refusal
from campaign.files import cannot_write, draft_beside
from campaign.i18n import _

DEFAULT_NAME = "campaign.db"
APPLICATION_ID = 0x53574D42  # "SWMB": tells our files from other SQLite databases.
SCHEMA_VERSION = 1
_PATIENCE_SECONDS = 30


class Campaign:
    """A campaign file. With `dry_run`, every change is rolled back instead of saved."""

    def __init__(self, path: Path, dry_run: bool = False) -> None:
        self.path = path
        self.dry_run = dry_run
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    @contextmanager
    def session(self, *, writing: bool) -> Iterator[Session]:
        """One transaction, rolled back unless committed. A writer waits its turn at the start."""
        try:
            with Session(self._engine, expire_on_commit=False) as session:
                driver(session).execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield session
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise Refusal(
                _(
                    "The campaign file {path} could not be used ({reason}). Nothing was changed.",
                    path=self.path,
                    reason=cause,
                )
            ) from error

    def _connect(self) -> sqlite3.Connection:
        # The rollback journal is kept, not WAL: a copy of the one file must be the whole campaign.
        connection = sqlite3.connect(
            f"{self.path.resolve().as_uri()}?mode=rw",
            uri=True,
            isolation_level=None,
            timeout=_PATIENCE_SECONDS,
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection


def driver(session: Session) -> sqlite3.Connection:
    connection = session.connection().connection.driver_connection
    assert isinstance(connection, sqlite3.Connection)
    return connection


def locate(given: Path | None) -> Path:
    """The file given, else the nearest campaign.db in this folder or above it."""
    if given:
        if not os.path.isfile(given):  # noqa: PTH113  Unlike Path's, never raises.
            raise Refusal(
                _(
                    "There is no campaign file at {path}. Check the name, or start a campaign "
                    "with: campaign init",
                    path=given,
                )
            )
        return given
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / DEFAULT_NAME).is_file():
            return folder / DEFAULT_NAME
    raise Refusal(
        _(
            "There is no campaign in this folder or above it. Point to one with -f FILE, "
            "or start one with: campaign init"
        )
    )


def open_campaign(path: Path, dry_run: bool = False) -> Campaign:
    opened = Campaign(path, dry_run)
    with opened.session(writing=False) as session:
        (application,) = driver(session).execute("PRAGMA application_id").fetchone()
        (version,) = driver(session).execute("PRAGMA user_version").fetchone()
    if application != APPLICATION_ID:
        raise Refusal(_("{path} is not a campaign file. Point to one with -f FILE.", path=path))
    if version > SCHEMA_VERSION:
        raise Refusal(
            _("{path} was saved by a newer release. Upgrade this program to open it.", path=path)
        )
    return opened


def check_unused(path: Path) -> None:
    if os.path.lexists(path):
        raise Refusal(
            _(
                "{path} already exists, and is never written over. Use another folder, "
                "or another name with -f FILE.",
                path=path,
            )
        )


@contextmanager
def creating(path: Path, dry_run: bool = False) -> Iterator[Session]:
    """A session on a new, empty campaign, which appears at `path` only once it is whole."""
    check_unused(path)
    draft = draft_beside(path)
    try:
        draft.touch()
        try:
            with Campaign(draft).session(writing=True) as session:
                SQLModel.metadata.create_all(session.connection())
                driver(session).execute(f"PRAGMA application_id = {APPLICATION_ID}")
                driver(session).execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
                yield session
                session.commit()
            if not dry_run:
                check_unused(path)
                draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error
