"""Markdown: its tables, and text without its marks."""

import io
import re
from collections.abc import Iterator

from campaign.sheets.cells import Sheet, check_cells, check_columns, check_rows

_RULE = re.compile(r"^(?=[^\r\n]*\|)(?=[ \t]*\|[ :]*-|[^\r\n]*--)[-:| \t]+\r?$", re.MULTILINE)
_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)]]|!?\[([^\[\]]*)]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`|==)(?=\S)([^*_`]{1,300})(?<=\S)\1(?!\w)")
_STRUCK = re.compile(r"(~~?)(?=[^\s~])([^~]{1,300})(?<=\S)\1|<(?:s|del)>([^<]*)</(?:s|del)>")
_ESCAPED = re.compile(r"\\([\\`*_{}\[\]()#+\-.!|~<>])")
# The bar in a link such as [[page|name]] divides no cells.
_CELL = re.compile(r"(?:\[\[[^\[\]]*]]|\\.|[^|])*\|")
_TITLE = re.compile(r"#{1,6} |(\*{1,3}|_{1,3})[^*_]+\1:?$")
_LONGEST_TABLE_LINE = 50_000


def has_table(text: str) -> bool:
    return "|" in text and bool(_RULE.search(text[:1_000_000]))


def read_markdown(name: str, text: str) -> Sheet:
    sheet = Sheet(name, is_text=True, titles_are_armies=True)
    lines, cells = dict(numbered_lines(text)), 0
    has_titles = any(map(is_title, lines.values()))
    for number, line in lines.items():
        check_columns(line.count("|") - 1)
        if _RULE.match(line) or not line.strip("-=*_ "):
            continue
        if "|" in line and not is_title(line) and len(line) <= _LONGEST_TABLE_LINE:
            _add_row(sheet, number, line)
            check_cells(cells := cells + line.count("|"))
        elif is_title(line) or not has_titles:
            sheet.rows[number] = {1: without_marks(line)[0].lstrip("# ")}
        else:
            sheet.asides[number] = line
    return sheet


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, without the spaces around them."""
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    for count, (number, line) in enumerate((it for it in lines if it[1]), 1):
        check_rows(count)
        yield number, line


def is_title(line: str) -> bool:
    """A heading, or a line that is all in bold."""
    return bool(_TITLE.match(line))


def without_marks(text: str) -> tuple[str, bool]:
    """The words without their marks, and whether all of them are struck through.

    A part that is struck through, as in `~~400~~ 310`, is left out.
    """
    text = _LINK.sub(lambda it: it[1] or it[2] or "", re.sub(r"<br ?/?>", "\n", text))
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    kept = _STRUCK.sub("", text)
    is_struck = kept != text and not kept.strip()
    if is_struck:
        kept = _STRUCK.sub(lambda it: it[2] or it[3], text)
    return _ESCAPED.sub(r"\1", kept).strip(), is_struck


def _add_row(sheet: Sheet, number: int, line: str) -> None:
    cells = {}
    for column, marked in enumerate(_CELL.findall(line.removeprefix("|") + " |"), 1):
        text, is_struck = without_marks(marked[:-1].replace("&nbsp;", "\u00a0").strip(" "))
        if text:
            cells[column] = text
            sheet.indents[number, column] = marked.count("&nbsp;")
        if is_struck:
            sheet.struck.add((number, column))
    if cells:
        sheet.rows[number] = dict(cells)
