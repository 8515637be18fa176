"""Spreadsheets as people make and edit them."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent
from xml.sax.saxutils import escape

import pytest
from openpyxl import Workbook, load_workbook

HEADER = ["Army", "Unit", "Type", "Ranged", "Soldiers", "Missions", "Quality"]
ROWS = [
    ["Avelar", "Lanças de São João", "Medium Cavalry", None, 1000, 3, "Inexperienced"],
    ["Avelar", "Milícia", "Irregular Infantry", "Slinger", 1200, 0, "Irregular"],
    ["Horde", "Caçadores", "Light Infantry", "Expert Archer", 100, 15, "Elite"],
]
UNITS = [
    ("Avelar", "Lanças de São João", "medium-cavalry", None, 1000, 3, "inexperienced"),
    ("Avelar", "Milícia", "irregular-infantry", "slinger", 1200, 0, "irregular"),
    ("Horde", "Caçadores", "light-infantry", "expert-archer", 100, 15, "elite"),
]

_SAVE_IN_EACH_FORMAT = """
Dim how(0) As New com.sun.star.beans.PropertyValue
how(0).Name = "Hidden" : how(0).Value = True
book = StarDesktop.loadComponentFromURL(folder & "roster.xlsx", "_blank", 0, how())
how(0).Name = "FilterName"
how(0).Value = "calc8" : book.storeToURL(folder & "saved.ods", how())
how(0).Value = "MS Excel 97" : book.storeToURL(folder & "saved.xls", how())
how(0).Value = "Calc MS Excel 2007 XML" : book.storeToURL(folder & "saved.xlsx", how())
"""

needs_libreoffice = pytest.mark.skipif(
    not shutil.which("soffice"), reason="LibreOffice (soffice) is not installed"
)


def units(cli):
    keys = ("army", "name", "type", "ranged", "soldiers", "missions", "quality")
    return [tuple(unit[key] for key in keys) for unit in cli.json("unit list")]


def by_name(cli, noun="unit"):
    return {it["name"]: it for it in cli.json(f"{noun} list --gm")}


def book(sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


def write(rows, name="roster.xlsx"):
    book(rows if isinstance(rows, dict) else {"Sheet1": rows}).save(name)
    return name


class Editor:
    """One sheet of an exported workbook, its cells found by the row's name and the header."""

    def __init__(self, sheet):
        self.sheet = sheet
        self.columns = {cell.value: cell.column for cell in sheet[1]}

    def row(self, name):
        column = 2 if "Faction" not in self.columns else 1
        rows = range(1, self.sheet.max_row + 2)
        rows = (it for it in rows if self.sheet.cell(it, column).value == name)
        return next(it for it in rows if not self.sheet.row_dimensions[it].hidden)

    def set(self, name, **values):
        self.fill(self.row(name), **values)

    def fill(self, row, **values):
        for header, value in values.items():
            self.sheet.cell(row, self.columns[header]).value = value

    def add(self, copy_of=None, **values):
        row = self.row(None)
        for cell in self.sheet[self.row(copy_of)] if copy_of else ():
            if cell.data_type != "f":
                self.sheet.cell(row, cell.column).value = cell.value
        self.fill(row, **values)

    def delete(self, name):
        self.sheet.delete_rows(self.row(name))

    def reverse(self, with_hidden):
        width = len(self.columns) - (not with_hidden)
        rows = list(self.sheet.iter_rows(min_row=2, max_row=self.row(None) - 1, max_col=width))
        rows = [it for it in rows if not self.sheet.row_dimensions[it[0].row].hidden]
        values = [[cell.value for cell in row] for row in rows]
        for row, new in zip(rows, reversed(values), strict=True):
            for cell, value in zip(row, new, strict=True):
                if cell.data_type != "f":
                    cell.value = value


@contextmanager
def editing(name="roster.xlsx", sheet="Units", save_as=None):
    workbook = load_workbook(name)
    yield Editor(workbook[sheet])
    workbook.save(save_as or name)


def _profile():
    """Making one takes LibreOffice longer than its work, so the tests of one process share it."""
    return Path.cwd().parent / "libreoffice"


def _soffice(*arguments):
    command = ["soffice", f"-env:UserInstallation={_profile().as_uri()}", "--headless", *arguments]
    subprocess.run(command, check=True, capture_output=True, timeout=180)


def save_in_libreoffice():
    """Opens roster.xlsx, and saves it as saved.ods, saved.xls and saved.xlsx."""
    run_in_libreoffice(_SAVE_IN_EACH_FORMAT)


def run_in_libreoffice(basic):
    """Runs the body of a macro, in which `folder` is the URL of the current folder."""
    if not _profile().exists():
        _soffice("--terminate_after_init")
    # An error would wait for a click, so it ends the program instead.
    start = f'Sub Main\nOn Error GoTo Done\nfolder = "{Path.cwd().as_uri()}/"'
    code = f"{start}\n{basic}\nDone:\nStarDesktop.terminate()\nEnd Sub"
    (_profile() / "user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{escape(code)}</script:module>'
    )
    _soffice("macro:///Standard.Module1.Main")


def text_file(text, name="roster.csv"):
    """Rows may also be divided by ` / `."""
    Path(name).write_text(dedent(text).replace(" / ", "\n"), encoding="utf-8")
    return name


def soldiers(cli):
    return {unit["name"]: unit["soldiers"] for unit in cli.json("unit list")}
