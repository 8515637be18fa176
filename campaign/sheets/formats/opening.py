"""Telling what a file is, and saying plainly why one cannot be read."""

import io
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from campaign.errors import Refusal
from campaign.files import cannot_read
from campaign.i18n import _
from campaign.sheets.cells import MAX_BYTES, Damaged, PasswordProtected, Sheet, check_bytes
from campaign.sheets.formats import delimited, ods, xlsx

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = (b"%PDF", b"SQLite format", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"{\\rtf")


def read_content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise cannot_read(path, error) from error
    check_bytes(len(content))
    if path.name.startswith("~$") and not content.startswith(_ZIP):
        raise Refusal(
            _(
                "{path} is only the lock that Excel keeps beside an open file. Import the file "
                "itself, whose name has no ~$.",
                path=path,
            )
        )
    if not content:
        raise Refusal(_("{path} is empty. Save the roster in it, and try again.", path=path))
    return content


def is_open_elsewhere(path: Path) -> bool:
    """By the lock that Excel or LibreOffice leaves beside it. Office may shorten the name."""
    name = path.name
    locks = (f"~${name}", f"~${name[1:]}", f"~${name[2:]}", f".~lock.{name}#")
    return any((path.parent / lock).is_file() for lock in locks if len(lock.encode()) < 256)


def read_sheets(
    path: Path, content: bytes, count_headers: Callable[[Sequence[str]], int]
) -> list[Sheet]:
    try:
        if content.startswith(_ZIP):
            sheets = _unpack(content)
        elif content.startswith(_OLE):
            from campaign.sheets.formats import xls

            sheets = xls.read(content)
        elif content.startswith(_OTHER_FORMATS):
            sheets = None
        else:
            sheets = delimited.read(path.name, content, count_headers)
    except PasswordProtected as error:
        raise Refusal(
            _(
                "{path} is protected by a password. Open it in a spreadsheet program, save a copy "
                "without the password, and import that.",
                path=path,
            )
        ) from error
    except Damaged as error:
        raise Refusal(
            _(
                "{path} is damaged or incomplete. Download it again, or open it in a spreadsheet "
                "program and save it as .xlsx.",
                path=path,
            )
        ) from error
    if sheets is None:
        raise Refusal(
            _(
                "{path} is not a spreadsheet that can be read. Save the roster as .xlsx, .ods, "
                ".xls or .csv.",
                path=path,
            )
        )
    return sheets


def _unpack(content: bytes) -> list[Sheet] | None:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_bytes(sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise PasswordProtected
        if archive.testzip():  # Also holds each part to the size that it declares.
            raise Damaged
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise Damaged from error
    if ods.is_one(archive):
        return ods.read(archive)
    return xlsx.read(archive, content) if xlsx.workbook_part(archive) else None
