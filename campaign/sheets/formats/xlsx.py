"""Excel workbooks.

calamine is several times faster than openpyxl and minds no odd styles, but it fills the whole
rectangle up to the farthest cell, and gives an error or an uncomputed formula as a blank. So each
sheet is surveyed first: for those cells, and for whether openpyxl must read it instead.
"""

import io
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from campaign.sheets.cells import (
    Cells,
    Damaged,
    Fault,
    Merge,
    Place,
    Sheet,
    as_percent,
    check_columns,
    check_rows,
)
from campaign.sheets.formats.markup import Attributes, elements, local, walk

_LARGEST_RECTANGLE = 1_500_000
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_RANGE = re.compile(r"([A-Z]+)(\d+):[A-Z]+(\d+)")
_USUAL_PLACE = "xl/workbook.xml"
_ON = ("1", "true")

_STRIKE = re.compile(rb'<(?:\w+:)?strike(?! val="(?:0|false)")')
_BUILT_IN_PERCENTAGES = ("9", "10")
_PARTS_OF_STYLES = ("fonts", "fills", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")


class _Link(NamedTuple):
    kind: str
    part: str | None


def workbook_part(archive: ZipFile) -> str | None:
    """Excel keeps it in xl/, but the format lets the package's links name any place."""
    usual = next((it for it in archive.namelist() if it.lower() == _USUAL_PLACE), None)
    linked = usual or _linked(_links(archive, ""), "officeDocument")
    if not linked or usual:
        return usual
    return linked if re.search(rb"<(\w+:)?workbook\b", archive.read(linked)[:4000]) else None


def read(archive: ZipFile, content: bytes, workbook_at: str) -> list[Sheet]:
    workbook, links = elements(archive.open(workbook_at)), _links(archive, workbook_at)
    looks = read_looks(archive, _linked(links, "styles"))
    struck_words = StruckWords(archive, _linked(links, "sharedStrings"))
    surveys: list[_Survey] = []
    for sheet, part in _worksheets(workbook, links):
        surveys.append(_Survey(sheet, part, looks, sum(it.rows_with_data for it in surveys)))
        walk(archive.open(part), surveys[-1].start)
    for survey in surveys:
        survey.sheet.rows = _values(content, survey)
        survey.apply_looks()
        struck_words.leave_out(survey.sheet, survey.part)
    # Programs that cannot calculate store 0 for every formula, and ask for a recalculation.
    asks = any(it.get("fullCalcOnLoad") in _ON for _name, it in workbook)
    only_zeros = asks and not any(any(survey.results()) for survey in surveys)
    for survey in surveys:
        survey.mark_faults(only_zeros)
    return [survey.sheet for survey in surveys]


class Look(NamedTuple):
    struck: bool = False
    percent: bool = False
    indent: int = 0


class _Survey:
    def __init__(
        self, sheet: Sheet, part: str, looks: Mapping[str, Look], rows_before: int
    ) -> None:
        self.sheet = sheet
        self.part = part
        self._looks = looks
        self._looked: dict[Place, Look] = {}
        self._style = ""
        self._cells_in_row = 0
        self.rows_with_data = 0
        self.height = self.width = 0
        self._rows_before = rows_before
        self._row = self._column = self._counted_row = 0
        self._type = ""
        self._in_formula = False
        self._errors: list[Place] = []
        self._formulas: dict[Place, bool] = {}
        """Whether each may rightly be blank: it stores a text, which can be empty."""

    def start(self, name: str, attributes: Attributes) -> None:
        name = local(name) if ":" in name else name
        if name == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = column_number(letters) if letters else self._column + 1
            self._type, self._in_formula = attributes.get("t", ""), False
            self._style = attributes.get("s", "")
        elif name in ("v", "is"):
            self._value()
        elif name == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0
            self._cells_in_row = 0
            if attributes.get("hidden") in _ON:
                self.sheet.hidden_rows.add(self._row)
        elif name == "col" and attributes.get("hidden") in _ON:
            first, last = (min(int(attributes.get(it, 1)), _LAST_COLUMN) for it in ("min", "max"))
            self.sheet.hidden_columns.update(range(first, last + 1))
        elif name == "f" and self._column:
            self._in_formula = True
            self._formulas[self._row, self._column] = False
        elif name == "mergeCell" and (found := _RANGE.fullmatch(attributes.get("ref", ""))):
            self.sheet.merges.append(Merge(column_number(found[1]), int(found[2]), int(found[3])))
        elif name == "extLst":  # Its formulas belong to no cell.
            self._column = 0

    def _value(self) -> None:
        if self._row > self.height:
            self.height = self._row
        if self._column > self.width:
            self.width = self._column
        self._cells_in_row += 1
        check_columns(self._cells_in_row)
        if self._style in self._looks:
            self._looked[self._row, self._column] = self._looks[self._style]
        if self._type == "e":
            self._errors.append((self._row, self._column))
        if self._in_formula:
            self._formulas[self._row, self._column] = self._type in ("str", "s", "inlineStr")
        elif self._row != self._counted_row:
            self._counted_row = self._row
            self.rows_with_data += 1
            check_rows(self._rows_before + self.rows_with_data)

    def apply_looks(self) -> None:
        sheet = self.sheet
        for (row, column), look in self._looked.items():
            if look.struck:
                sheet.struck.add((row, column))
            if look.percent and column in sheet.rows.get(row, ()):
                sheet.rows[row][column] = as_percent(sheet.rows[row][column])
            sheet.indents[row, column] = look.indent

    def results(self) -> Iterator[object]:
        return (self.sheet.rows.get(row, {}).get(column) for row, column in self._formulas)

    def mark_faults(self, only_zeros: bool) -> None:
        rows = self.sheet.rows
        for (row, column), may_be_blank in self._formulas.items():
            if not may_be_blank and (only_zeros or column not in rows.get(row, ())):
                rows.setdefault(row, {})[column] = Fault.UNCOMPUTED
        for row, column in self._errors:
            rows.setdefault(row, {})[column] = Fault.ERROR


def _links(archive: ZipFile, source: str) -> dict[str, _Link]:
    """Where one part of the package points, by the link's id."""
    parts = {name.lower(): name for name in archive.namelist()}
    folder, name = posixpath.split(source)
    listing = parts.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
    return {
        it.get("Id", ""): _Link(it.get("Type", "").rpartition("/")[2], parts.get(path.lower()))
        for tag, it in (elements(archive.open(listing)) if listing else ())
        if tag == "Relationship"
        for path in [posixpath.normpath(posixpath.join("/", folder, it.get("Target", "")))[1:]]
    }


def _linked(links: Mapping[str, _Link], kind: str) -> str | None:
    return next((it.part for it in links.values() if it.kind == kind), None)


def _worksheets(
    workbook: Iterable[tuple[str, Attributes]], links: Mapping[str, _Link]
) -> Iterator[tuple[Sheet, str]]:
    for sheet in (it for name, it in workbook if name == "sheet"):
        link = links.get(sheet.get("id", ""))
        if not link or (link.kind == "worksheet" and not (link.part and "name" in sheet)):
            raise Damaged
        if link.kind == "worksheet" and link.part:
            yield Sheet(sheet["name"], hidden=sheet.get("state", "visible") != "visible"), link.part


def _values(content: bytes, survey: _Survey) -> dict[int, Cells]:
    if survey.height > _LAST_ROW or survey.width > _LAST_COLUMN:
        raise Damaged
    if survey.height * survey.width <= _LARGEST_RECTANGLE:
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheet = workbook.get_sheet_by_name(survey.sheet.name)
            return _sparse(sheet.to_python(skip_empty_area=False))
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # A duration of many years makes it panic, which is no Exception.
            pass
    return _through_openpyxl(content, survey.sheet.name)


def _through_openpyxl(content: bytes, name: str) -> dict[int, Cells]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    try:
        with warnings.catch_warnings(action="ignore"):
            sheet: Any = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name]
            sheet.reset_dimensions()  # What a file says of its own size is often wrong.
            rows = _sparse(sheet.iter_rows(values_only=True))
    except Exception as error:  # It raises whatever the broken part happens to cause.
        raise Damaged from error
    return {
        number: {at: unescape(it) if isinstance(it, str) else it for at, it in cells.items()}
        for number, cells in rows.items()
    }


def _sparse(rows: Iterable[Sequence[Any]]) -> dict[int, Cells]:
    return {
        number: cells
        for number, row in enumerate(rows, 1)
        if row and (cells := {at: it for at, it in enumerate(row, 1) if it not in ("", None)})
    }


@cache
def column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def is_percentage(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|\\.', "", number_format)


def read_looks(archive: ZipFile, part: str | None) -> dict[str, Look]:
    """By the number of the style, of those that have any. Broken styles have none."""
    percentages, section = set(_BUILT_IN_PERCENTAGES), ""
    fonts: list[bool] = []
    looks: list[Look] = []
    with suppress(Damaged, ValueError, IndexError):
        for name, it in elements(archive.open(part)) if part else ():
            section = name if name in _PARTS_OF_STYLES else section
            if name == "numFmt" and not section and is_percentage(it.get("formatCode", "")):
                percentages.add(it.get("numFmtId", ""))
            elif (section, name) == ("fonts", "font"):
                fonts.append(False)
            elif (section, name) == ("fonts", "strike"):
                fonts[-1] = _is_on(it)
            elif (section, name) == ("cellXfs", "xf"):
                font = int(it.get("fontId", 0))
                looks.append(Look(any(fonts[font : font + 1]), it.get("numFmtId") in percentages))
            elif (section, name) == ("cellXfs", "alignment") and it.get("horizontal") != "right":
                looks[-1] = looks[-1]._replace(indent=int(it.get("indent", 0)))
    return {str(number): look for number, look in enumerate(looks) if any(look)}


class StruckWords:
    """Cells in which only some of the letters are struck through, as in an amended count."""

    def __init__(self, archive: ZipFile, shared_strings: str | None) -> None:
        self._archive = archive
        self._shared: dict[str, str] = {}
        if shared_strings and _STRIKE.search(archive.read(shared_strings)):
            runs = _Runs()
            walk(archive.open(shared_strings), runs.start, runs.end, runs.text)
            self._shared = {str(at): kept for at, kept in enumerate(runs.items) if kept is not None}

    def leave_out(self, sheet: Sheet, part: str) -> None:
        if not self._shared and not _STRIKE.search(self._archive.read(part)):
            return
        runs = _Runs(self._shared)
        walk(self._archive.open(part), runs.start, runs.end, runs.text)
        for reference, kept in runs.cells.items():
            letters = reference.rstrip("0123456789")
            row, column = int(reference[len(letters) :] or 0), column_number(letters)
            if kept.strip() and column in sheet.rows.get(row, ()):
                sheet.rows[row][column] = kept.strip()
                sheet.struck.discard((row, column))
            else:
                sheet.struck.add((row, column))


class _Runs:
    """Collects what is not struck through, of each text that has something that is."""

    def __init__(self, shared: dict[str, str] | None = None) -> None:
        self.items: list[str | None] = []
        self.cells: dict[str, str] = {}
        self._shared = shared or {}
        self._cell: Attributes = {}
        self._kept = ""
        self._in_text = self._is_struck = self._has_struck = False

    def start(self, name: str, attributes: Attributes) -> None:
        name = local(name)
        self._in_text = name in ("t", "v")
        if name in ("si", "c"):
            self._cell, self._kept, self._has_struck = attributes, "", False
        if name in ("si", "c", "r", "strike"):
            self._is_struck = name == "strike" and _is_on(attributes)
            self._has_struck |= self._is_struck

    def text(self, text: str) -> None:
        if self._in_text and not self._is_struck:
            self._kept += text

    def end(self, name: str) -> None:
        self._in_text, own = False, self._kept if self._has_struck else None
        if local(name) == "si":
            self.items.append(own)
        elif local(name) == "c" and "r" in self._cell:
            kept = self._shared.get(self._kept) if self._cell.get("t") == "s" else own
            if kept is not None:
                self.cells[self._cell["r"]] = kept


def _is_on(attributes: Attributes) -> bool:
    return attributes.get("val", "1") not in ("0", "false")
