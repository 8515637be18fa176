"""The looks of an Excel cell that change its meaning: struck through, a percentage, indented."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from zipfile import ZipFile

from campaign.sheets.cells import Damaged, Sheet
from campaign.sheets.formats.markup import Attributes, elements, local, walk

_STRIKE = re.compile(rb'<(?:\w+:)?strike(?! val="(?:0|false)")')
_BUILT_IN_PERCENTAGES = ("9", "10")
_PARTS_OF_STYLES = ("fonts", "fills", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")


class Look(NamedTuple):
    struck: bool = False
    percent: bool = False
    indent: int = 0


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
