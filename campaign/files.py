"""Writing a file whole or not at all, and saying plainly why the system would not."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.paths import BAD_PATH, real, unusable

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE_HEADER = b"SQLite format 3\x00"


def check_output(path: Path) -> None:
    """Refuses a hopeless or dangerous destination before any slow work is done for it."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # The questions below would answer "no" to a loop of links.
        if path.is_dir():
            raise Refusal(_("{path} is a folder. Give the name of a file.", path=path))
        if not path.parent.is_dir():
            raise Refusal(
                _("There is no folder {path}. Create it, or choose another.", path=path.parent)
            )
        if path.exists() and not path.is_file():
            raise Refusal(_("{path} is not an ordinary file. Choose another name.", path=path))
        if is_database(path):
            raise Refusal(
                _(
                    "{path} is a campaign file or another database, and is never written over. "
                    "Choose another name.",
                    path=path,
                )
            )
    except OSError as error:
        raise cannot_write(path, error) from error


def is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def write_whole(path: Path, content: bytes) -> None:
    check_output(path)
    target = real(path)
    draft = draft_beside(target)
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        try:
            with draft.open("xb") as file:
                file.write(content)
                flush_to_disk(file)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def flush_to_disk(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own memory.
        import fcntl

        with suppress(OSError):  # Not every kind of drive can.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def draft_beside(path: Path) -> Path:
    """A fresh name in the same folder, from which a finished file is moved into place."""
    return path.with_name(f".campaign-{os.urandom(4).hex()}.tmp")


def cannot_write(path: Path, error: OSError) -> Refusal:
    if error.errno in BAD_PATH:
        return unusable(path, error)
    if error.errno in NO_ROOM:
        message = _("The disk has no room for {path}. Free some space and try again.", path=path)
    elif isinstance(error, PermissionError) or error.errno == errno.EROFS:
        message = _(
            "{path} cannot be written: it is read-only, or open in another program. "
            "Close it, or choose another place.",
            path=path,
        )
    else:
        message = _(
            "{path} cannot be written ({reason}). Choose another place.",
            path=path,
            reason=error.strerror or error,
        )
    return Refusal(message)


def cannot_read(path: Path, error: OSError) -> Refusal:
    if error.errno in BAD_PATH:
        return unusable(path, error)
    if isinstance(error, FileNotFoundError):
        return Refusal(_("There is no file {path}. Check its name and its folder.", path=path))
    if path.is_dir():
        return Refusal(_("{path} is a folder. Give the name of a file.", path=path))
    return Refusal(
        _(
            "{path} cannot be read ({reason}). Close any program that has it open, and check "
            "its permissions.",
            path=path,
            reason=error.strerror or error,
        )
    )
