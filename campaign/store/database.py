"""A campaign file as SQLite sees it: its header, connecting to it, and copying it."""

import os
import secrets
import sqlite3
import stat
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import sqlalchemy

from campaign.base.errors import Refusal
from campaign.base.files import draft_beside, flush_to_disk, real
from campaign.base.i18n import _

DEFAULT_NAME = "campaign.db"
APPLICATION_ID = 0x53574D42  # "SWMB": tells our files from other SQLite databases.
SCHEMA_VERSION = 3
PATIENCE_SECONDS = 30
OLDEST_SQLITE = (3, 27)  # Backups are made with VACUUM INTO, which came then.


class FileHeader(NamedTuple):
    ours: bool
    version: int


def file_header(path: Path) -> FileHeader | None:
    """None if the file is no database. Even opening someone else's with SQLite could alter it.

    Not for a file that this process has locked: closing any handle to it would drop the lock.
    """
    with path.open("rb") as file:
        start = file.read(100)
    if len(start) < 100 or not start.startswith(b"SQLite format 3\x00"):
        return None
    return FileHeader(int.from_bytes(start[68:72]) == APPLICATION_ID, int.from_bytes(start[60:64]))


class Connection(sqlite3.Connection):
    """A statement that SQLite refuses is run again, if `make_way` has removed the cause."""

    make_way: Callable[[], bool] = staticmethod(lambda: False)

    def cursor(self) -> sqlite3.Cursor:  # type: ignore[override]
        return super().cursor(_Cursor)

    def execute(self, sql: str, values: Any = (), /) -> sqlite3.Cursor:
        return self.cursor().execute(sql, values)

    def executemany(self, sql: str, rows: Iterable[Any], /) -> sqlite3.Cursor:
        return self.cursor().executemany(sql, rows)


class _Cursor(sqlite3.Cursor):
    connection: Connection

    def execute(self, sql: str, values: Any = (), /) -> Self:
        return self._insist(super().execute, sql, values)

    def executemany(self, sql: str, rows: Iterable[Any], /) -> Self:
        return self._insist(super().executemany, sql, list(rows))

    def _insist(self, run: Callable[[str, Any], Self], sql: str, values: Any) -> Self:
        while True:
            try:
                return run(sql, values)
            except sqlite3.DatabaseError:
                if not self.connection.make_way():
                    raise


Opener = Callable[[], Connection]


def opener(path: Path) -> Opener:
    """It never creates the file, and opens a write-protected one for reading."""
    # The rollback journal is kept, not WAL: a copy of the one file must be the whole campaign.
    return partial(_connect, f"{_uri(path)}?mode=rw")


def connect(path: Path) -> Connection:
    return opener(path)()


def _connect(uri: str) -> Connection:
    _check_sqlite()
    connection = sqlite3.connect(
        uri, uri=True, isolation_level=None, timeout=PATIENCE_SECONDS, factory=Connection
    )
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA temp_store = MEMORY")
    # On macOS, an ordinary sync leaves the data in the drive's cache. Other systems ignore this.
    connection.execute("PRAGMA fullfsync = ON")
    # Until it commits, a change of any size stays in memory, and the file can still be backed up.
    connection.execute("PRAGMA cache_spill = OFF")
    return connection


@cache
def _check_sqlite() -> None:
    """Before 3.38, SQLite could be built without its JSON functions."""
    with closing(sqlite3.connect(":memory:")) as trial, suppress(sqlite3.OperationalError):
        trial.execute("SELECT json('1')")
        if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
            return
    raise Refusal(
        _(
            "This program needs SQLite {needed} or later, with its JSON functions, and this "
            "Python has SQLite {found}. Install the program again with uv, which brings a Python "
            "of its own:\n  {command}",
            needed=".".join(map(str, OLDEST_SQLITE)),
            found=sqlite3.sqlite_version,
            command="uv tool install --reinstall --managed-python .",
        )
    )


# One engine serves every file, since it keeps the queries that it has compiled. It holds nothing
# open between transactions, so a file can be moved or synced at any time.
_opening: ContextVar[Opener] = ContextVar("opening")
_ENGINE = sqlalchemy.create_engine(
    "sqlite://", creator=lambda: _opening.get()(), poolclass=sqlalchemy.NullPool
)


def alchemy_connection(opens: Opener) -> sqlalchemy.Connection:
    token = _opening.set(opens)
    try:
        return _ENGINE.connect()
    finally:
        _opening.reset(token)


def driver_of(alchemy: sqlalchemy.Connection) -> Connection:
    connection = alchemy.connection.driver_connection
    assert isinstance(connection, Connection)
    return connection


def copy_in_memory(path: Path) -> Opener:
    """It needs no room on any disk, and lasts as long as its opener does."""
    copy = partial(_connect, f"file:{secrets.token_hex(8)}?mode=memory&cache=shared")
    keeper = copy()  # SQLite frees the copy when its last connection closes.
    weakref.finalize(copy, keeper.close)
    with closing(connect(path)) as connection:
        connection.backup(keeper)
    return copy


def pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def journal_of(path: Path) -> Path:
    """Where SQLite keeps what it needs to take back a write that was cut off."""
    return path.with_name(f"{path.name}-journal")


def copy_to(connection: sqlite3.Connection, target: Path) -> None:
    """Reads every row on the way, so damage is noticed instead of copied."""
    connection.execute("VACUUM INTO ?", (_uri(target),))


def save_copy(source: Path, target: Path, through: sqlite3.Connection | None = None) -> None:
    """Writes the whole copy or nothing, and never replaces a file.

    `through` is a connection that already holds an exclusive lock on `source`.
    """
    with drafting(target) as draft:
        with closing(connect(source)) as own:
            copy_to(through or own, draft)
        with draft.open("rb+") as file:
            flush_to_disk(file)
        copy_permissions(source, draft)
        publish(draft, target)


def copy_permissions(source: Path, copy: Path) -> None:
    """The copy is as private as its source, except that its owner may always write to it."""
    with suppress(OSError):  # A pen drive has no permissions to set.
        copy.chmod(source.stat().st_mode | stat.S_IWUSR)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """An empty file beside `path`, which is gone afterwards."""
    draft = draft_beside(path)
    draft.touch()
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        journal_of(draft).unlink(missing_ok=True)


def publish(draft: Path, path: Path) -> None:
    """Gives a draft its name, or raises FileExistsError, even if another process just took it."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # No hard links on this drive: claim the name, then fill it.
        path.touch(exist_ok=False)
        draft.replace(path)


def _uri(path: Path) -> str:
    uri = real(path).as_uri()
    # SQLite takes no host name, so a Windows share must be written as file:////server/share.
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
