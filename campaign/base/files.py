"""Paths as people type them, and writing a file whole or not at all."""

import errno
import glob
import os
import re
import sys
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.questions import Answer, choose
from campaign.base.text import excerpt

BAD_PATH = (errno.ELOOP, errno.ENAMETOOLONG)

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.I)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_SEPARATORS = re.compile(r"[/\\]")
_LONGEST_SAFE_NAME = 50  # Characters, of up to four bytes each. A name may have 255 bytes.

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE_HEADER = b"SQLite format 3\x00"
ENCODINGS = {"windows": "cp1252", "mac": "mac-roman", "dos": "cp850"}
"""What Excel's CSV, CSV (Macintosh) and CSV (MS-DOS) write, by the names of --encoding."""
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
encoding_given: ContextVar[str | None] = ContextVar("encoding_given", default=None)


def decode_text(content: bytes) -> str | None:
    """The text, in whichever encoding it was saved; None if it is no text at all."""
    import chardet

    allowed = (*_UNICODE, *ENCODINGS.values())
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=allowed, compat_names=False
    )["encoding"]
    if found in ENCODINGS.values() and (given := encoding_given.get()):
        found = given
    elif found in (ENCODINGS["mac"], ENCODINGS["dos"]):  # With few accents, this is often wrong.
        line = next(it for it in content.splitlines() if not it.isascii())
        readings = (
            Answer(codec, excerpt(line.decode(codec, "replace")), f"--encoding {name}")
            for name, codec in ENCODINGS.items()
        )
        found = choose(
            _("The accents can be read in more than one way. Which is right?"), *readings
        )
    return found and content.decode(found, "replace")


def typed_path(text: str) -> Path:
    """The path that was meant. Refuses one that could never lead to a file."""
    text = _with_home(text)
    # Windows reads the end of "my copies\" as a quote that belongs to the name.
    if text.endswith('"') and text.count('"') == 1 and not os.path.lexists(text):
        text = text[:-1]
    path = Path(text)
    if sys.platform == "win32":
        check_for_windows(text.removeprefix(path.drive))
    try:
        path.stat()
    except ValueError:
        raise Refusal(
            _("{path} cannot be the name of a file. Choose another.", path=path)
        ) from None
    except OSError as error:
        if error.errno in BAD_PATH:
            raise unusable(path, error) from error
    return path


def files_matching(pattern: str) -> list[str]:
    """Fills in * and ?, which Windows' shells and our own leave to the program."""
    if not re.search("[*?]", pattern) or os.path.lexists(pattern):
        return [pattern]
    found = glob.glob(_with_home(pattern).replace("[", "[[]"))  # noqa: PTH207  It may be absolute.
    # While a workbook is open, Excel keeps a hidden ~$ file beside it.
    if names := sorted(it for it in found if not Path(it).name.startswith("~$")):
        return names
    raise Refusal(_("No file fits {pattern}. Check the name and the folder.", pattern=pattern))


def _with_home(text: str) -> str:
    if text == "~" or text.startswith(("~/", "~\\")):  # Windows' shells leave this to us.
        return os.path.expanduser("~") + os.sep + text[2:]  # noqa: PTH111  Path's may raise.
    return text


def check_for_windows(path: str) -> None:
    """`path` comes without its drive."""
    if '" ' in path:
        raise Refusal(
            _(
                "The \\ before the closing quote joined the rest of the line to {path}. "
                "Type it again without that \\.",
                path=path.partition('"')[0],
            )
        )
    for name in _SEPARATORS.split(path):
        if device := _DEVICE.fullmatch(name):
            raise Refusal(
                _(
                    'Windows keeps the name "{name}" for a device. Choose another name.',
                    name=device[1],
                )
            )
        if sign := _FORBIDDEN.search(name):
            raise Refusal(
                _(
                    "Windows allows no {sign} in the name of a file: {name}. Choose another name.",
                    sign=sign[0],
                    name=name,
                )
            )


def unusable(path: Path, error: OSError) -> Refusal:
    if error.errno == errno.ELOOP:
        message = _(
            "{path} leads to a loop of links. Remove the link, or choose another name.", path=path
        )
    elif error.errno == errno.ENAMETOOLONG:
        message = _("{path} is too long for this system. Choose a shorter name.", path=path)
    else:
        message = _(
            "{path} cannot be used ({reason}). Check it, and try again.",
            path=path,
            reason=error.strerror or error,
        )
    return Refusal(message)


def real(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises on a loop of links."""
    return Path(os.path.realpath(path))


def name_of(path: Path) -> str:
    """A file's name as text that can be stored, even if an old system wrote it in Latin-1."""
    return readable(path.name)


def readable(text: str) -> str:
    """Python keeps each byte of a name that is not UTF-8 as a surrogate. This reads it instead."""
    return re.sub(
        "[\udc80-\udcff]+",
        lambda found: found[0].encode(errors="surrogateescape").decode("cp1252", "replace"),
        text,
    )


def safe_name(text: str) -> str:
    """Anyone's text as the name of a file on any system, before its suffix."""
    name = " ".join(_FORBIDDEN.sub(" ", text).split())[:_LONGEST_SAFE_NAME].strip(". ")
    return f"_{name}" if not name or _DEVICE.fullmatch(name) else name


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


def read_up_to(path: Path, limit: int) -> bytes:
    """With one byte more if the file is larger, so that it is refused without reading it all."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise cannot_read(path, error) from error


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
