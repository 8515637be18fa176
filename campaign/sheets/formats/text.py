"""Text files: telling which kind one is, and reading delimited text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from campaign.base.errors import Refusal
from campaign.base.files import decode_text
from campaign.base.i18n import _
from campaign.rules.terms import Glossary
from campaign.sheets.cells import OtherFormat, Sheet, check_cells, check_columns, check_rows
from campaign.sheets.characters.exports import read_exports
from campaign.sheets.characters.sheet import as_sheet
from campaign.sheets.characters.stat_blocks import TextLine, is_stat_block, read_stat_blocks
from campaign.sheets.formats.lists import read_list
from campaign.sheets.formats.markdown import has_table, numbered_lines, read_markdown, without_marks
from campaign.sheets.reading import cross_tables
from campaign.sheets.reading.rows import count_headers
from campaign.sheets.stamps import looks_like_stamp, read_stamp

_JSON = re.compile(r"\s*(\{|\[\s*\{|(\[\s*){3})")
_LONGEST_STAT_LINE = 2_000
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|table|body|meta)\b|^MIME-Version:", re.IGNORECASE)

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MONTH = (
    r"jan(?:uary|eiro)?|feb(?:ruary)?|fev(?:ereiro)?|mar(?:ch|ço)?|a[pb]r(?:il)?|may|maio?|"
    r"jun(?:e|ho)?|jul(?:y|ho)?|aug(?:ust)?|ago(?:sto)?|sept?(?:ember)?|set(?:embro)?|"
    r"oct(?:ober)?|out(?:ubro)?|nov(?:ember|embro)?|dec(?:ember)?|dez(?:embro)?"
)
# What would be run as a formula, or turned into a number, a date, a time or a truth value.
_ACTIVE = re.compile(
    r"[=+\-@]|[\d.,/:%()$ ]+(e[+-]?\d+)?$|(true|false|verdadeiro|falso)$"
    rf"|(?=.{{0,40}}$)(?=.*\d)(?:[-\d.,/:%()$€£ ]|r\$|de|[ap]m?|{_MONTH})+$",
    re.IGNORECASE,
)
_FORCED_TEXT = re.compile(r'="([^"]*)"')
_LINES_TO_TRY = 300
# More than a spreadsheet's empty columns and the commas of its notes can come to.
_MOST_SEPARATORS = 100_000


def read_text(
    name: str, content: bytes, glossary: Glossary, traits: Sequence[str]
) -> list[Sheet] | None:
    text = decode_text(content)
    if text is None:
        return None
    if _JSON.match(text):
        return [as_sheet(name, it, traits) for it in read_exports(name, text)]
    if is_stat_block(text) and not has_headers(text, fewest=3):
        marked = ((at, it[:_LONGEST_STAT_LINE].lstrip("> ")) for at, it in numbered_lines(text))
        lines = (
            TextLine(at, without_marks(it)[0].lstrip("# "), it.startswith(("#", "**")))
            for at, it in marked
        )
        return [as_sheet(name, it, traits) for it in read_stat_blocks(name, lines, glossary)]
    if has_table(text):
        return [read_markdown(name, text)]
    if (start := text[:4000].lstrip()).startswith(("<", "MIME-Version:")):
        raise OtherFormat(_("a web page") if _WEB_PAGE.search(start) else _("an XML file"))
    if (
        not has_headers(text)
        and not _heads_types(text, glossary)
        and (sheet := read_list(name, text, glossary))
    ):
        return [sheet]
    return [_read_delimited(name, text)]


def guarded(text: str) -> str:
    return f"'{text}" if _ACTIVE.match(text.lstrip("'")) else text


def has_headers(text: str, fewest: int = 2) -> bool:
    return any(_best_row(text, it)[0] >= fewest for it in _SEPARATORS)


def _heads_types(text: str, glossary: Glossary) -> bool:
    """Whether it begins as a table with a column for each troop type, or for each army, does."""
    with suppress(Refusal):
        start = _read_delimited("", "".join(islice(io.StringIO(text[:20_000], newline=""), 30)))
        return bool(cross_tables.by_type(start, glossary) or cross_tables.by_army(start, glossary))
    return False


def _read_delimited(name: str, text: str) -> Sheet:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda it: _best_row(text, it))
    for long_line in re.finditer(rf"(?<![^\r\n])[^\r\n]{{{_MOST_SEPARATORS},}}", text):
        if (count := long_line[0].count(separator)) >= _MOST_SEPARATORS:
            check_columns(count)
    if (unwrapped := _unwrapped(text, separator)) is None:
        return _parse(name, text, separator)
    with suppress(Refusal):
        sheet = _parse(name, unwrapped, separator)
        cells = (it for row in sheet.rows.values() for it in row.values())
        if all(read_stamp(it) for it in cells if looks_like_stamp(it)):
            return sheet
    raise Refusal(
        _(
            "{name} was opened with the wrong separator and saved again, which ran its columns "
            "together. Make the edits in a new export; an .xlsx opens rightly everywhere.",
            name=name,
        )
    )


def _parse(name: str, text: str, separator: str) -> Sheet:
    sheet = Sheet(name, is_text=True)
    sheet.widths = {}
    number = cells = 0
    try:
        for number, fields in enumerate(_records(text, separator), 1):
            if filled := len(fields) - fields.count(""):
                check_columns(filled)
                check_cells(cells := cells + filled)
                sheet.rows[number] = {at: _typed(it) for at, it in enumerate(fields, 1) if it}
                sheet.widths[number] = len(fields)
                check_rows(len(sheet.rows))
    except csv.Error as error:
        if "field limit" in str(error):
            message = _(
                "{name}, row {row}: a cell is far too long, or its quotation mark is not closed. "
                "Mend it, or save the file again from a spreadsheet program."
            )
        else:
            message = _(
                "{name}, row {row}: a quotation mark is not closed, or has text after it. Mend "
                "it, or save the file again from a spreadsheet program."
            )
        raise Refusal(message.format(name=name, row=number + 1)) from error
    return sheet


def _records(text: str, separator: str) -> Iterator[list[str]]:
    """Spaces may line up the columns, also around quotes. Other spaces may indent a row."""
    edge = re.escape(separator)
    text = re.sub(rf'(?<!")" +(?={edge}|\r|$)', '"', text, flags=re.MULTILINE)
    is_padded = bool(re.search(rf'(?:{edge}|^) +"(?!")', text, flags=re.MULTILINE))
    lines = io.StringIO(text.replace("\r\r\n", "\r\n"), newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)


def _best_row(text: str, separator: str) -> tuple[int, int]:
    """The most headers in one of the first rows; then, for a tie, the fields of the middle row."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        lines = io.StringIO(text[:200_000], newline="")
        rows.extend(islice(csv.reader(lines, delimiter=separator), _LINES_TO_TRY))
    widths = sorted(map(len, rows)) or [0]
    return max(map(count_headers, rows), default=0), widths[len(widths) // 2]


def _unwrapped(text: str, separator: str) -> str | None:
    """The text as it was before a program split it at another separator, if one did.

    Such a program has the headers in one cell. It saves them with empty cells after them, or puts
    quotation marks around whole rows.
    """
    for other in ",;".replace(separator, ""):
        with suppress(csv.Error):
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=other, strict=True)
            first = list(islice(reader, _LINES_TO_TRY))
            headers = next(
                (it for it in first if it and count_headers(it[0].split(separator)) > 1), None
            )
            if not headers or any(headers[1:]):
                continue
            whole = rf'^"(?:[^"{re.escape(separator)}\r\n]*{re.escape(separator)}){{3}}'
            if len(headers) > 1 or re.search(whole, text, flags=re.MULTILINE):
                return "\n".join(other.join(it).rstrip(other) for it in (*first, *reader))
    return None


def _typed(field: str) -> str:
    bare = field.lstrip(" ")
    if bare[:1] == "'" and _ACTIVE.match(bare.lstrip("'")):
        return bare[1:]
    forced = _FORCED_TEXT.fullmatch(bare) if bare[:1] == "=" else None
    return forced[1] if forced else field
