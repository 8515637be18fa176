"""What to say when a campaign file cannot be used: the cause, and the way back."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError, MultipleResultsFound, NoResultFound

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.store import backups
from campaign.store.codec import Garbled
from campaign.store.database import DEFAULT_NAME

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_FSYNC)
_FORBIDDEN = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)


class Unusable(Refusal):
    """A file that is left as it is. `kind` is the cause as an id, and `cause` as a sentence."""

    def __init__(self, path: Path, kind: str, cause: str, way_out: str | None = None) -> None:
        self.kind = kind
        self.cause = cause
        super().__init__(f"{cause} {way_back(path) if way_out is None else way_out}")


def damaged(path: Path, reason: str) -> Unusable:
    cause = _("{path} is damaged: {reason}. It was left as it is.", path=path, reason=reason)
    return Unusable(path, "damaged", cause)


def malformed(path: Path) -> Unusable:
    return damaged(path, _("part of it is missing or overwritten"))


def foreign(path: Path) -> Unusable:
    cause = _("{path} is not a campaign file, but another program's database.", path=path)
    return Unusable(path, "foreign", cause, _("Point to one with -f FILE.") + _latest(path))


def too_new(path: Path) -> Unusable:
    cause = _("{path} was saved by a newer release.", path=path)
    return Unusable(path, "newer", cause, _("Upgrade this program to open it.") + _latest(path))


def way_back(path: Path) -> str:
    if backup := backups.latest(path):
        command = restore_command(path, backup)
        return _("To go back to the latest backup:\n  {command}", command=command)
    return _("It has no backup beside it. If you kept a copy: campaign restore FILE")


def restore_command(path: Path, backup: Path) -> str:
    usual = path.absolute() == Path(DEFAULT_NAME).absolute()
    return f'campaign restore "{_short(backup)}"' + ("" if usual else f' -f "{_short(path)}"')


def is_damage(error: BaseException) -> bool:
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, Garbled | NoResultFound | MultipleResultsFound)
    lacking = ("no such table", "no such column", "Could not decode", "unsupported file format")
    corrupt = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return _code(error) & 0xFF in corrupt or str(error).startswith(lacking)


def reason_for(error: sqlite3.Error | OSError) -> str:
    """Why a copy could not be written, in a few words."""
    if isinstance(error, OSError):
        return _("no permission") if isinstance(error, PermissionError) else str(error.strerror)
    return _("the disk is full or failing") if _code(error) in _NO_ROOM else str(error)


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turns whatever the database raises into a refusal."""
    try:
        yield
    except (Garbled, NoResultFound, MultipleResultsFound) as error:
        raise damaged(path, _("one of its records is missing or cannot be read")) from error
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise _refusal(path, cause or error) from error


def _refusal(path: Path, error: BaseException) -> Refusal:
    code = _code(error)
    if is_damage(error):
        return malformed(path)
    if code & 0xFF == sqlite3.SQLITE_BUSY:
        message = _(
            "{path} is in use by another command or program. Nothing was changed. "
            "Let that one finish, or close it, and try again.",
            path=path,
        )
    elif code in _NO_ROOM:
        message = _(
            "{path} could not be saved: the disk is full or failing. Nothing was changed. "
            "Free some space and try again.",
            path=path,
        )
    elif code == sqlite3.SQLITE_READONLY_ROLLBACK:
        message = _(
            "A change to {path} was cut off, and cannot be taken back while the file is read-only. "
            "Allow writing to it, or copy its whole folder to another place.",
            path=path,
        )
    elif code == sqlite3.SQLITE_READONLY_DBMOVED or (
        code & 0xFF in _FORBIDDEN and not os.path.lexists(path)
    ):
        message = _(
            "{path} is missing: it was moved, renamed or deleted while in use. All that was done "
            "before is saved in it. Put it back, or point to it with -f FILE.",
            path=path,
        )
    elif code & 0xFF in _FORBIDDEN:
        return read_only(path)
    else:
        message = _(
            "{path} could not be used ({reason}). Nothing was changed. "
            "Verify it with: campaign check",
            path=path,
            reason=error,
        )
    return Refusal(message)


def read_only(path: Path) -> Refusal:
    return Refusal(
        _(
            "{path} or its folder is read-only, so nothing was changed. Allow writing to both, "
            "or work on a copy: campaign backup FILE",
            path=path,
        )
    )


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", None) or 0


def _latest(path: Path) -> str:
    backup = backups.latest(path)
    if not backup:
        return ""
    return "\n" + _("The latest backup that this release can open is {path}", path=_short(backup))


def _short(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path
