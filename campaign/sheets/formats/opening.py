"""Telling what a file is, and saying plainly why one cannot be read."""

import io
import os
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from campaign.base.errors import Refusal
from campaign.base.files import name_of, read_up_to
from campaign.base.i18n import N_, _
from campaign.rules.terms import Glossary
from campaign.sheets.cells import (
    MAX_BYTES,
    Damaged,
    OtherFormat,
    PasswordProtected,
    Sheet,
    check_bytes,
    check_columns,
)
from campaign.sheets.formats import ods, text, xlsx

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    b"%PDF": N_("a PDF"),
    b"SQLite format": N_("a campaign file or another database"),
    b"\x89PNG": N_("a picture"),
    b"\xff\xd8\xff": N_("a picture"),
    b"\x1f\x8b": N_("a compressed archive"),
    b"Rar!": N_("a compressed archive"),
    b"{\\rtf": N_("a text document"),
}
# By the start of the name of one of their parts.
_OTHER_ZIPS = {
    "word/": N_("a text document"),
    "content.xml": N_("a text document"),
    "Index/": N_("a file of Apple Numbers"),
    "xl/workbook.bin": N_("a binary workbook (.xlsb)"),
    "": N_("a compressed archive"),
}


def read_content(path: Path) -> bytes:
    content = read_up_to(path, MAX_BYTES)
    return checked(path, content)


def checked(path: Path, content: bytes) -> bytes:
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
    return any((path.parent / lock).is_file() for lock in locks if len(os.fsencode(lock)) < 256)


def read_sheets(
    path: Path, content: bytes, glossary: Glossary, traits: Sequence[str] = ()
) -> list[Sheet]:
    """`traits` are as typed after --trait."""
    try:
        if content.startswith(_ZIP):
            sheets = _unpack(content)
        elif content.startswith(_OLE):
            from campaign.sheets.formats import xls

            sheets = xls.read(content)
        elif other := next(filter(content.startswith, _OTHER_FORMATS), None):
            raise OtherFormat(_(_OTHER_FORMATS[other]))
        else:
            sheets = text.read_text(name_of(path), content, glossary, traits)
    except OtherFormat as error:
        raise Refusal(
            _(
                "{path} is {what}, not a spreadsheet that can be read. Open it in its own program "
                "or in a spreadsheet program, and save the roster as .xlsx.",
                path=path,
                what=str(error),
            )
        ) from error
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
    check_columns(max((len(it) for sheet in sheets for it in sheet.rows.values()), default=0))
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
    if part := xlsx.workbook_part(archive):
        return xlsx.read(archive, content, part)
    names = archive.namelist()
    starts = (start for start in _OTHER_ZIPS if any(it.startswith(start) for it in names))
    raise OtherFormat(_(_OTHER_ZIPS[next(starts, "")]))
