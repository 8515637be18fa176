"""Delimited text, and the apostrophe that keeps a spreadsheet program from acting on a cell."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from campaign.decoding import decode
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.sheets.cells import Sheet, check_rows

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
# What would be run as a formula, or turned into a number, a date or a truth value.
_ACTIVE = re.compile(r"[=+\-@]|[\d.,/:%()$ ]+([eE][+-]?\d+)?$|(?i:true|false|verdadeiro|falso)$")
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_LINES_TO_TRY = 300


def guarded(text: str) -> str:
    return f"'{text}" if _ACTIVE.match(text.lstrip("'")) else text


def read(
    name: str, content: bytes, count_headers: Callable[[Sequence[str]], int]
) -> list[Sheet] | None:
    text = decode(content)
    if text is None or text.lstrip()[:1] in ("<", "{"):
        return None
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda it: _headers_found(text, it, count_headers))
    sheet = Sheet(name)
    sheet.widths = {}
    number = 0
    try:
        for number, fields in enumerate(_records(text, separator), 1):
            if any(fields):
                sheet.rows[number] = {at: _typed(it) for at, it in enumerate(fields, 1) if it}
                sheet.widths[number] = len(fields)
                check_rows(len(sheet.rows))
    except csv.Error as error:
        raise Refusal(
            _(
                "{name}, row {row}: a quotation mark is not closed, or has text after it. Mend "
                "it, or save the file again from a spreadsheet program.",
                name=name,
                row=str(number + 1),
            )
        ) from error
    return [sheet]


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # Spaces may line up the columns, also after a closing quote.
    text = re.sub(rf'(?<!")" +(?={re.escape(separator)}|\r|$)', '"', text, flags=re.MULTILINE)
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _headers_found(text: str, separator: str, count: Callable[[Sequence[str]], int]) -> int:
    most = 0
    with suppress(csv.Error):
        lines = io.StringIO(text[:200_000], newline="")
        for fields in islice(csv.reader(lines, delimiter=separator), _LINES_TO_TRY):
            most = max(most, count(fields))
    return most


def _typed(field: str) -> str:
    if field[0] == "'" and _ACTIVE.match(field.lstrip("'")):
        return field[1:]
    forced = _FORCED_TEXT.fullmatch(field) if field[0] == "=" else None
    return forced[1] if forced else field
