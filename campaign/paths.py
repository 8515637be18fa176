"""Paths as people type them, and names that every system accepts."""

import errno
import glob
import os
import re
import sys
from pathlib import Path

from campaign.errors import Refusal
from campaign.i18n import _

BAD_PATH = (errno.ELOOP, errno.ENAMETOOLONG)

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.I)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_SEPARATORS = re.compile(r"[/\\]")
_LONGEST_SAFE_NAME = 50  # Characters, of up to four bytes each. A name may have 255 bytes.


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
