"""Totals, headings of groups and fallen units: rows that look like a unit, and are none."""

import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Font

from tests.support.remembered import remembered
from tests.support.sheets import (
    book,
    needs_libreoffice,
    save_in_libreoffice,
    soldiers,
    text_file,
    units,
    write,
)

pytestmark = pytest.mark.usefixtures("empty")

HEAD = ["Army", "Unit", "Type", "Soldiers", "Missions"]
GUARD = ["North", "Guard", "Heavy Infantry", 400, 5]
LANCERS = ["North", "Lancers", "Light Cavalry", 200, 7]


@pytest.mark.parametrize("name", ["Total Eclipse Riders", "Soma Rangers", "Sum", "Total"])
def test_a_complete_unit_is_never_a_total(cli, name):
    totals = [[None, "Total North", "Heavy Infantry", 400], [None, "Grand total", "2 units", 9]]
    cli(["import", write([HEAD, GUARD, ["North", name, *GUARD[2:]], *totals])])
    assert soldiers(cli) == {"Guard": 400, name: 400}


@pytest.mark.parametrize(
    "sheets",
    [
        [[*HEAD, "Status"], [*GUARD, "Active"], [*LANCERS, "Disbanded in May"]],
        [[*HEAD, "Situação"], GUARD, [*LANCERS, "destruída"]],
        [[*HEAD, "Destroyed?"], [*GUARD, "no"], [*LANCERS, "yes"]],
        [[*HEAD, "Ativa?"], [*GUARD, "sim"], [*LANCERS, "não"]],
        [HEAD, GUARD, ["Units lost at the ford"], [None, *LANCERS[1:]]],
        [HEAD, GUARD, ["North", "~~Lancers~~", *LANCERS[2:]]],
        [HEAD, GUARD, [], ["Destroyed units"], [None, *LANCERS[1:]]],
        [HEAD, GUARD, [None, "Unidades perdidas"], HEAD, LANCERS],
        [HEAD, GUARD, ["North", "Lancers (destroyed)", *LANCERS[2:]]],
        {"North": [HEAD, GUARD], "Fallen": [HEAD, LANCERS]},
    ],
)
def test_the_fallen_stay_out_and_are_named(cli, sheets):
    assert "takes them in) " in (told := cli(["import", write(sheets)]))
    assert "Lancers" in told
    assert soldiers(cli) == {"Guard": 400}
    cli("import roster.xlsx --include-fallen")
    assert [(it[0], it[4]) for it in units(cli)] == [("North", 400), ("North", 200)]


def test_the_next_army_is_not_among_the_fallen_and_the_dead_may_be_an_army(cli):
    rows = [["The Fallen"], [None, *GUARD[1:]], ["Destroyed"], [None, *LANCERS[1:]]]
    cli(["import", write([HEAD, *rows, ["South", "Fallen Knights", *GUARD[2:]]])])
    assert [it[:2] for it in units(cli)] == [("The Fallen", "Guard"), ("South", "Fallen Knights")]


def formatted():
    """Of its rows, Guard, Scouts and the two companies are units."""
    rows = [HEAD, GUARD, LANCERS, ["North", "Scouts", "Light Cavalry", 50, 1]]
    rows += [
        ["North", name, "Light Infantry", n, 1] for name, n in (("Host", 9), ("A", 4), ("B", 5))
    ]
    workbook = book({"Sheet1": rows})
    sheet = workbook.active
    sheet["B3"].font = Font(strike=True)
    sheet["D2"] = CellRichText(TextBlock(InlineFont(strike=True), "400"), " 310")
    sheet.row_dimensions[4].hidden = True
    for cell in ("B6", "B7"):
        sheet[cell].alignment = Alignment(horizontal="left", indent=1)
    workbook.save("roster.xlsx")
    return workbook


def test_formatting_that_has_a_meaning(cli):
    workbook = formatted()
    result = cli.run("import roster.xlsx")
    assert soldiers(cli) == {"Guard": 310, "Scouts": 50, "A": 4, "B": 5}
    assert "Sheet1!B4: Scouts is hidden" in result.err
    assert "Lancers (struck through)" in result.out
    workbook.active["D4"].font = Font(strike=True)
    workbook.active["D2"] = 1
    workbook.active["D2"].number_format = "0.0%"
    workbook.save("roster.xlsx")
    error = cli.refused("import roster.xlsx")
    assert 'D2: Soldiers: "100%"' in error
    assert "D4: the count is struck through" in error


@pytest.fixture
@remembered
def saved_by_libreoffice():
    formatted()
    save_in_libreoffice()


@needs_libreoffice
@pytest.mark.parametrize("extension", ["ods", "xls", "xlsx"])
def test_formatting_as_libreoffice_saves_it(cli, saved_by_libreoffice, extension):
    assert "is hidden" in cli.run(f"import saved.{extension}").err
    assert soldiers(cli) == {"Guard": 310, "Scouts": 50, "A": 4, "B": 5}


def test_a_percentage_in_an_old_workbook(cli):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("North")
    for column, (header, value) in enumerate(zip(HEAD, [*GUARD[:3], 1, 5], strict=True)):
        sheet.write(0, column, header)
        sheet.write(1, column, value, xlwt.easyxf(num_format_str="0%" if value == 1 else "0"))
    workbook.save("roster.xls")
    assert '"100%"' in cli.refused("import roster.xls")


def test_a_row_that_sums_the_indented_rows_is_their_heading(cli):
    text = """\
        Army,Unit,Type,Soldiers
        North,First Brigade,,600
        ,  Foot,Heavy Infantry,400
        ,    Left,Heavy Infantry,150
        ,    Right,Heavy Infantry,250
        ,  Horse,Light Cavalry,200
        ,Keep,Heavy Infantry,90
        ,  Watch,Light Infantry,10"""
    assert '"Foot", which sums up' in cli(["import", text_file(text)])
    assert soldiers(cli) == {"Left": 150, "Right": 250, "Horse": 200, "Keep": 90, "Watch": 10}
