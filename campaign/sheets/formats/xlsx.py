"""Excel workbooks.

calamine is several times faster than openpyxl and minds no odd styles, but it fills the whole
rectangle up to the farthest cell, and gives an error or an uncomputed formula as a blank. So each
sheet is surveyed first: for those cells, and for whether openpyxl must read it instead.
"""

import io
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from campaign.sheets.cells import Cells, Damaged, Fault, Merge, Sheet, check_rows
from campaign.sheets.formats.markup import Attributes, elements, local, walk

_LARGEST_RECTANGLE = 1_500_000
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_RANGE = re.compile(r"([A-Z]+)(\d+):[A-Z]+(\d+)")

Place = tuple[int, int]


def workbook_part(archive: ZipFile) -> str | None:
    return next((it for it in archive.namelist() if it.lower() == "xl/workbook.xml"), None)


def read(archive: ZipFile, content: bytes) -> list[Sheet]:
    workbook = elements(archive.open(str(workbook_part(archive))))
    surveys: list[_Survey] = []
    for sheet, part in _worksheets(archive, workbook):
        surveys.append(_Survey(sheet, rows_before=sum(it.rows_with_data for it in surveys)))
        walk(archive.open(part), surveys[-1].start)
    for survey in surveys:
        survey.sheet.rows = _values(content, survey)
    # Programs that cannot calculate store 0 for every formula, and ask for a recalculation.
    asks = any(it.get("fullCalcOnLoad") in ("1", "true") for _name, it in workbook)
    only_zeros = asks and not any(any(survey.results()) for survey in surveys)
    for survey in surveys:
        survey.mark_faults(only_zeros)
    return [survey.sheet for survey in surveys]


class _Survey:
    def __init__(self, sheet: Sheet, rows_before: int) -> None:
        self.sheet = sheet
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
            self._column = _column_number(letters) if letters else self._column + 1
            self._type, self._in_formula = attributes.get("t", ""), False
        elif name in ("v", "is"):
            self._value()
        elif name == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0
        elif name == "f" and self._column:
            self._in_formula = True
            self._formulas[self._row, self._column] = False
        elif name == "mergeCell" and (found := _RANGE.fullmatch(attributes.get("ref", ""))):
            self.sheet.merges.append(Merge(_column_number(found[1]), int(found[2]), int(found[3])))
        elif name == "extLst":  # Its formulas belong to no cell.
            self._column = 0

    def _value(self) -> None:
        if self._row > self.height:
            self.height = self._row
        if self._column > self.width:
            self.width = self._column
        if self._type == "e":
            self._errors.append((self._row, self._column))
        if self._in_formula:
            self._formulas[self._row, self._column] = self._type in ("str", "s", "inlineStr")
        elif self._row != self._counted_row:
            self._counted_row = self._row
            self.rows_with_data += 1
            check_rows(self._rows_before + self.rows_with_data)

    def results(self) -> Iterator[object]:
        return (self.sheet.rows.get(row, {}).get(column) for row, column in self._formulas)

    def mark_faults(self, only_zeros: bool) -> None:
        rows = self.sheet.rows
        for (row, column), may_be_blank in self._formulas.items():
            if not may_be_blank and (only_zeros or column not in rows.get(row, ())):
                rows.setdefault(row, {})[column] = Fault.UNCOMPUTED
        for row, column in self._errors:
            rows.setdefault(row, {})[column] = Fault.ERROR


def _worksheets(
    archive: ZipFile, workbook: Iterable[tuple[str, Attributes]]
) -> Iterator[tuple[Sheet, str]]:
    parts = {name.lower(): name for name in archive.namelist()}
    try:
        links = elements(archive.open(parts["xl/_rels/workbook.xml.rels"]))
        targets = {it["Id"]: it for name, it in links if name == "Relationship"}
        for name, sheet in workbook:
            if name == "sheet" and (link := targets[sheet["id"]])["Type"].endswith("/worksheet"):
                part = posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/")
                hidden = sheet.get("state", "visible") != "visible"
                yield Sheet(sheet["name"], hidden=hidden), parts[part.lower()]
    except KeyError as error:
        raise Damaged from error


def _values(content: bytes, survey: _Survey) -> dict[int, Cells]:
    if survey.height > _LAST_ROW or survey.width > _LAST_COLUMN:
        raise Damaged
    if survey.height * survey.width <= _LARGEST_RECTANGLE:
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheet = workbook.get_sheet_by_name(survey.sheet.name)
            return _sparse(sheet.to_python(skip_empty_area=False))
        except CalamineError:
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
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
