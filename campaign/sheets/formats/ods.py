"""OpenDocument spreadsheets.

calamine would expand every repeated cell, lose the merges and give an error as a blank. The pass
that would guard against all that is the whole of a reader, so it is the reader.
"""

from datetime import datetime, timedelta
from zipfile import ZipFile

from campaign.sheets.cells import (
    Cells,
    Fault,
    Merge,
    PasswordProtected,
    Sheet,
    Value,
    check_bytes,
    check_rows,
)
from campaign.sheets.formats.markup import Attributes, elements, walk

_CELLS = ("table:table-cell", "table:covered-table-cell")
# A comment, or a text box anchored to the cell, has paragraphs that are not the cell's.
_ASIDES = ("office:annotation", "draw:frame", "draw:custom-shape")
_MANIFEST = "META-INF/manifest.xml"
_BYTES_PER_CELL = 25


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
    walk(archive.open("content.xml"), reader.start, reader.end, reader.text)
    return reader.sheets


class _Reader:
    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self._style = ""
        self._hidden_styles: set[str] = set()
        self._row = self._column = self._row_repeats = 1
        self._rows_with_data = self._size = self._aside_depth = 0
        self._cells: Cells = {}
        self._cell: Attributes = {}
        self._paragraphs: list[list[str]] = []
        self._in_paragraph = False

    def start(self, name: str, attributes: Attributes) -> None:
        if self._aside_depth or name in _ASIDES:
            self._aside_depth += 1
        elif name in _CELLS:
            self._cell, self._paragraphs = attributes, []
        elif name == "text:p":
            self._paragraphs.append([])
            self._in_paragraph = True
        elif name == "table:table-row":
            self._cells, self._column = {}, 1
            self._row_repeats = int(attributes.get("table:number-rows-repeated", 1))
        elif name == "text:s":
            self._grow(spaces := int(attributes.get("text:c", 1)))
            self.text(" " * spaces)
        elif name in ("text:tab", "text:line-break"):
            self.text("\t" if name == "text:tab" else "\n")
        elif name == "table:table":
            hidden = attributes.get("table:style-name") in self._hidden_styles
            self.sheets.append(Sheet(attributes.get("table:name", ""), hidden=hidden))
            self._row = 1
        elif name == "style:style":
            self._style = attributes.get("style:name", "")
        elif name == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def text(self, text: str) -> None:
        if self._in_paragraph and not self._aside_depth:
            self._paragraphs[-1].append(text)

    def end(self, name: str) -> None:
        if self._aside_depth:
            self._aside_depth -= 1
        elif name == "text:p":
            self._in_paragraph = False
        elif name in _CELLS:
            self._end_cell()
        elif name == "table:table-row":
            if self._cells:
                self._rows_with_data += self._row_repeats
                check_rows(self._rows_with_data)
                self._grow(len(self._cells) * (self._row_repeats - 1) * _BYTES_PER_CELL)
                for number in range(self._row, self._row + self._row_repeats):
                    self.sheets[-1].rows[number] = self._cells.copy()
            self._row += self._row_repeats

    def _end_cell(self) -> None:
        repeats = int(self._cell.get("table:number-columns-repeated", 1))
        if (value := _value(self._cell, "\n".join(map("".join, self._paragraphs)))) != "":
            self._grow(repeats * _BYTES_PER_CELL)
            self._cells |= dict.fromkeys(range(self._column, self._column + repeats), value)
        if (height := int(self._cell.get("table:number-rows-spanned", 1))) > 1:
            self.sheets[-1].merges.append(Merge(self._column, self._row, self._row + height - 1))
        self._column += repeats

    def _grow(self, size: int) -> None:
        """Repeats are a second packing, so they too count towards the limit."""
        self._size += size
        check_bytes(self._size)


def _value(cell: Attributes, shown: str) -> Value:
    kind, is_formula = cell.get("office:value-type"), "table:formula" in cell
    if cell.get("calcext:value-type") == "error":
        return Fault.ERROR
    if kind in ("float", "percentage", "currency") and "office:value" in cell:
        return float(cell["office:value"])
    if kind == "boolean":
        return cell.get("office:boolean-value") == "true"
    if kind == "date":
        return datetime.fromisoformat(cell["office:date-value"])
    if kind == "time":
        return timedelta()  # No column takes one, so which time it is does not matter.
    if is_formula and not kind and not shown:
        return Fault.UNCOMPUTED
    return cell.get("office:string-value") or shown
