"""OpenDocument spreadsheets.

calamine would expand every repeated cell, lose the merges and give an error as a blank. The pass
that would guard against all that is the whole of a reader, so it is the reader.
"""

import re
from contextlib import suppress
from datetime import date, timedelta
from zipfile import ZipFile

from campaign.base.immutable import immutable
from campaign.sheets.cells import (
    MAX_COLUMNS,
    Cells,
    Damaged,
    Fault,
    Merge,
    PasswordProtected,
    Sheet,
    Value,
    as_percent,
    check_bytes,
    check_columns,
    check_rows,
)
from campaign.sheets.formats.markup import Attributes, elements, walk

_CELLS = ("table:table-cell", "table:covered-table-cell")
_PARAGRAPHS = ("text:p", "text:h")
# A comment, or anything drawn over the cell, has paragraphs that are not the cell's.
_ASIDES = ("office:annotation", "draw:", "dr3d:")
_LINE_THROUGH = ("style:text-line-through-style", "style:text-line-through-type")
_MANIFEST = "META-INF/manifest.xml"
_BYTES_PER_CELL = 25


@immutable()
class _Style:
    hidden: bool = False
    struck: bool = False
    indent: int = 0


def is_one(archive: ZipFile) -> bool:
    return "mimetype" in archive.namelist() and b"spreadsheet" in archive.read("mimetype")


def read(archive: ZipFile) -> list[Sheet] | None:
    names = archive.namelist()
    manifest = elements(archive.open(_MANIFEST)) if _MANIFEST in names else []
    if any(name == "encryption-data" for name, _attributes in manifest):
        raise PasswordProtected
    if "content.xml" not in names:
        return None
    reader = _Reader()
    if "styles.xml" in names:
        with suppress(Damaged):
            walk(archive.open("styles.xml"), reader.styles.start)
    walk(archive.open("content.xml"), reader.start, reader.end, reader.text)
    return reader.sheets


class _Styles:
    def __init__(self) -> None:
        self._styles: dict[str, _Style] = {}
        self._name = ""

    def __getitem__(self, name: str | None) -> _Style:
        return self._styles.get(name or "", _Style())

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "style:style":
            self._name = attributes.get("style:name", "")
            self._styles[self._name] = self[attributes.get("style:parent-style-name")]
        elif not name.endswith("-properties"):
            self._name = ""
        elif self._name:
            style = self[self._name]
            line = next(filter(None, map(attributes.get, _LINE_THROUGH)), None)
            margin = re.match(r"[\d.]*", attributes.get("fo:margin-left", ""))
            self._styles[self._name] = _Style(
                hidden=style.hidden or attributes.get("table:display") == "false",
                struck=style.struck if line is None else line != "none",
                indent=round(100 * float(margin[0])) if margin and margin[0] else style.indent,
            )


class _Reader:
    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.styles = _Styles()
        self._row = self._column = 1
        self._rows_with_data = self._size = self._aside_depth = 0
        self._cells: Cells = {}
        self._column_styles: list[str | None] = []
        self._row_attributes: Attributes = {}
        self._cell: Attributes = {}
        self._pieces: list[tuple[str, bool]] = []
        """The cell's text, each piece with whether it is struck through."""
        self._struck: list[bool] = []
        """For each paragraph or span that is open."""

    def start(self, name: str, attributes: Attributes) -> None:
        if self._aside_depth or name.startswith(_ASIDES):
            self._aside_depth += 1
        elif name in _CELLS:
            self._cell, self._pieces = attributes, []
        elif name in _PARAGRAPHS:
            self._pieces.append(("\n", False))
            self._struck = [self._cell_style().struck]
        elif name == "text:span" and self._struck:
            self._struck.append(self.styles[attributes.get("text:style-name")].struck)
        elif name == "table:table-row":
            self._cells, self._column, self._row_attributes = {}, 1, attributes
        elif name == "text:s":
            self._grow(spaces := int(attributes.get("text:c", 1)))
            self.text(" " * spaces)
        elif name in ("text:tab", "text:line-break"):
            self.text("\t" if name == "text:tab" else "\n")
        elif name == "table:table":
            hidden = self.styles[attributes.get("table:style-name")].hidden
            self.sheets.append(Sheet(attributes.get("table:name", ""), hidden=hidden))
            self._row, self._column_styles = 1, []
        elif name == "table:table-column":
            self._add_columns(attributes)
        else:
            self.styles.start(name, attributes)

    def text(self, text: str) -> None:
        if self._struck and not self._aside_depth:
            self._pieces.append((text, self._struck[-1]))

    def end(self, name: str) -> None:
        if self._aside_depth:
            self._aside_depth -= 1
        elif name in (*_PARAGRAPHS, "text:span") and self._struck:
            self._struck.pop()
        elif name in _CELLS:
            self._end_cell()
        elif name == "table:table-row":
            self._end_row()

    def _add_columns(self, attributes: Attributes) -> None:
        first = len(self._column_styles) + 1
        count = min(
            int(attributes.get("table:number-columns-repeated", 1)), MAX_COLUMNS - first + 1
        )
        self._column_styles += [attributes.get("table:default-cell-style-name")] * count
        if _is_hidden(attributes):
            self.sheets[-1].hidden_columns.update(range(first, first + count))

    def _cell_style(self) -> _Style:
        own = self._cell.get("table:style-name")
        of_row = self._row_attributes.get("table:default-cell-style-name")
        of_column = self._column_styles[self._column - 1 : self._column] or [None]
        return self.styles[own or of_row or of_column[0]]

    def _end_cell(self) -> None:
        sheet, place = self.sheets[-1], (self._row, self._column)
        repeats = int(self._cell.get("table:number-columns-repeated", 1))
        whole = "".join(text for text, _struck in self._pieces)[1:]
        kept = "".join(text for text, struck in self._pieces if not struck)[1:]
        if whole.strip() and not kept.strip():
            sheet.struck.add(place)
        if (value := _value(self._cell, kept if kept.strip() else whole)) != "":
            self._grow(repeats * _BYTES_PER_CELL)
            check_columns(len(self._cells) + repeats)
            self._cells |= dict.fromkeys(range(self._column, self._column + repeats), value)
            if indent := self._cell_style().indent:
                sheet.indents[place] = indent
        if (height := int(self._cell.get("table:number-rows-spanned", 1))) > 1:
            sheet.merges.append(Merge(self._column, self._row, self._row + height - 1))
        self._column += repeats

    def _end_row(self) -> None:
        repeats = int(self._row_attributes.get("table:number-rows-repeated", 1))
        if self._cells:
            self._rows_with_data += repeats
            check_rows(self._rows_with_data)
            self._grow(len(self._cells) * (repeats - 1) * _BYTES_PER_CELL)
            for number in range(self._row, self._row + repeats):
                self.sheets[-1].rows[number] = self._cells.copy()
                if _is_hidden(self._row_attributes):
                    self.sheets[-1].hidden_rows.add(number)
        self._row += repeats

    def _grow(self, size: int) -> None:
        """Repeats are a second packing, so they too count towards the limit."""
        self._size += size
        check_bytes(self._size)


def _is_hidden(attributes: Attributes) -> bool:
    return attributes.get("table:visibility", "visible") != "visible"


def _value(cell: Attributes, shown: str) -> Value:
    kind, is_formula = cell.get("office:value-type"), "table:formula" in cell
    if cell.get("calcext:value-type") == "error":
        return Fault.ERROR
    if kind in ("float", "percentage", "currency") and "office:value" in cell:
        number = float(cell["office:value"])
        return as_percent(number) if kind == "percentage" else number
    if kind == "boolean":
        return cell.get("office:boolean-value") == "true"
    if kind == "date":
        return _date(cell["office:date-value"])
    if kind == "time":
        return timedelta()  # No column takes one, so which time it is does not matter.
    if is_formula and not kind and not shown:
        return Fault.UNCOMPUTED
    return cell.get("office:string-value") or shown


def _date(stored: str) -> Value:
    """Python has no year before 1 or after 9999, so such a date stays text."""
    try:
        return date.fromisoformat(stored.partition("T")[0])
    except ValueError:
        return stored.partition("T")[0]
