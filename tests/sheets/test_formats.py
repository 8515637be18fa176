"""Every kind of file gives the same roster, or a refusal that says what to do."""

import csv
import io
import random
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlwt

from tests.support.sheets import HEADER, ROWS, UNITS, book, units, write

pytestmark = pytest.mark.usefixtures("empty")


def delimited(separator=",", ending="\r\n", rows=(HEADER, *ROWS)):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue()


def repack(name, part, change):
    with zipfile.ZipFile(name) as archive:
        parts = {it: archive.read(it) for it in archive.namelist()}
    changed = change(parts.get(part))
    assert changed != parts.get(part)
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, content in (parts | {part: changed}).items():
            archive.writestr(key, content)


def write_ods(rows, manifest="<m/>"):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value and value.startswith("<"):
            return value
        return f"<table:table-cell><text:p>{value or ''}</text:p></table:table-cell>"

    body = "".join(
        row
        if isinstance(row, str)
        else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    with zipfile.ZipFile("roster.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", manifest)
        archive.writestr("content.xml", f'<table:table table:name="Sheet1">{body}</table:table>')
    return "roster.ods"


def write_xls(rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Plan1")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            if value == "#N/A":
                sheet.row(number).set_cell_error(column, 0x2A)
            else:
                style = xlwt.easyxf(num_format_str="D/M/YY" if isinstance(value, date) else "0")
                sheet.write(number, column, value, style)
    workbook.save("roster.xls")
    return "roster.xls"


def with_missions(value):
    return [HEADER, [*ROWS[0][:5], value, ROWS[0][6]], *ROWS[1:]]


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"],
)
def test_any_encoding(cli, encoding):
    Path("roster.csv").write_bytes(delimited().encode(encoding))
    cli("import roster.csv")
    assert units(cli) == UNITS


@pytest.mark.parametrize(("encoding", "answer"), [("mac_roman", "mac"), ("cp850", "dos")])
def test_the_accents_of_mac_and_dos_are_shown_and_asked(cli, encoding, answer):
    Path("roster.csv").write_bytes(delimited().encode(encoding))
    shown = cli.refused("import roster.csv").split(f"--encoding {answer}: ")[1].split("--")[0]
    assert "Exército" in shown or "Lanças" in shown
    cli(f"import roster.csv --encoding {answer}")
    assert units(cli) == UNITS


def test_a_windows_file_with_one_accent_is_not_misread(cli):
    Path("roster.csv").write_bytes(
        "Army,Unit,Type,Soldiers\nA,Lanças,heavy infantry,9".encode("cp1252")
    )
    if cli.run("import roster.csv").status:
        cli("import roster.csv --encoding windows")
    assert [it[1] for it in units(cli)] == ["Lanças"]


def test_an_encoding_that_is_given_does_not_spoil_unicode(cli):
    Path("roster.csv").write_bytes(delimited().encode())
    cli("import roster.csv --encoding dos")
    assert units(cli) == UNITS


@pytest.mark.parametrize(
    "content",
    [
        delimited(";", "\n").encode(),
        delimited("\t", "\r").encode(),
        delimited("|", "\r\r\n").encode(),
        ("sep=;\n" + delimited(";")).encode(),
        ("The war, so far, in brief\n\n" + delimited(";")).encode(),
        delimited().replace(",", " , ").encode(),
        delimited().encode() + b"\x1a",
        delimited().replace("1000", '"1,000"').replace("1200", '="1200"').encode(),
    ],
)
def test_any_delimited_text(cli, content):
    Path("roster.txt").write_bytes(content)
    cli("import roster.txt")
    assert units(cli) == UNITS


@pytest.mark.parametrize("writer", [write, write_ods, write_xls])
def test_a_file_is_told_by_its_content(cli, writer):
    Path(writer([HEADER, *ROWS])).rename("roster.csv")
    cli("import roster.csv")
    assert units(cli) == UNITS


@pytest.mark.parametrize(
    ("writer", "value", "reason"),
    [
        (write, "#N/A", "shows an error"),
        (write, "=1+2", "no stored value"),
        (write, date(2026, 5, 3), "a date"),
        (write, 1.234, "1.234 is a fraction"),
        (write, True, "whole number"),
        (write_xls, "#N/A", "shows an error"),
        (write_xls, date(2026, 5, 3), "a date"),
        (write_ods, '<table:table-cell calcext:value-type="error"/>', "shows an error"),
        (write_ods, '<table:table-cell table:formula="of:=1+2"/>', "no stored value"),
    ],
)
def test_a_cell_with_no_count_is_never_a_blank(cli, writer, value, reason):
    error = cli.refused(["import", writer(with_missions(value))])
    assert "!F2: " in error
    assert reason in error


def test_a_formula_is_read_by_its_stored_value_unless_that_is_a_placeholder(cli):
    write(with_missions("=1+2"))
    repack("roster.xlsx", "xl/worksheets/sheet1.xml", lambda it: it.replace(b"<v />", b"<v>0</v>"))
    assert "no stored value" in cli.refused("import roster.xlsx")
    stored = (b"</f><v>0<", b"</f><v>3<")
    repack("roster.xlsx", "xl/worksheets/sheet1.xml", lambda it: it.replace(*stored))
    cli("import roster.xlsx")
    assert units(cli) == UNITS


def test_scientific_notation_is_asked_about(cli):
    Path("roster.csv").write_bytes(delimited().replace("1200", "1.20E+03").encode())
    assert "rounded. Check roster.csv!E3" in cli.refused("import roster.csv")
    cli("import roster.csv --accept")
    assert units(cli) == UNITS


def test_scientific_notation_with_every_digit_is_exact(cli):
    Path("roster.csv").write_bytes(delimited().replace("1200", "1.200E+03").encode())
    cli("import roster.csv")
    assert units(cli) == UNITS


def test_a_stray_value_in_the_last_row_is_ordinary(cli):
    workbook = book({"Sheet1": [HEADER, *ROWS]})
    workbook.active["Z1048576"] = "x"
    workbook.save("roster.xlsx")
    assert "Sheet1!Z1048576" in cli("import roster.xlsx")
    assert units(cli) == UNITS


def test_an_ods_keeps_its_addresses_and_leaves_out_comments(cli):
    gap = '<table:table-row table:number-rows-repeated="1000000"/>'
    commented = (
        "<table:table-cell><office:annotation><text:p>Ask Ana</text:p></office:annotation>"
        "<text:p>Milícia</text:p></table:table-cell>"
    )
    rows = [HEADER, ROWS[0], ["Avelar", commented, *ROWS[1][2:]], ROWS[2], gap, [None, "x"]]
    assert "Sheet1!B1000005" in cli(["import", write_ods(rows)])
    assert units(cli) == UNITS


def test_broken_styles_do_not_matter(cli):
    write([HEADER, *ROWS])
    repack("roster.xlsx", "xl/styles.xml", lambda it: it.replace(b"<patternFill />", b""))
    cli("import roster.xlsx")
    assert units(cli) == UNITS


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "not a spreadsheet"),
        (bytes(range(256)), "not a spreadsheet"),
        (b"\x00\x01\x02\xff\xfe" * 50, "No roster was found"),  # It is valid UTF-16.
        (b"<html><table></table></html>", "not a spreadsheet"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"Dear diary", "No roster was found"),
        (b'Unit,Type\n"Guard,Siege Engine\nMore,Siege Engine\n', "row 2: a quotation mark"),
        (b"Army,Unit,Type,Soldiers\nA,Guard,Siege Engine,1,000\n", "roster!E2: the row has more"),
    ],
)
def test_what_cannot_be_read_is_refused(cli, content, reason):
    Path("roster").write_bytes(content)
    assert reason in cli.refused("import roster")


def test_other_files_are_refused(cli):
    assert "no file" in cli.refused("import absent.xlsx")
    assert "is a folder" in cli.refused("import .")
    assert "not a spreadsheet" in cli.refused("import campaign.db")
    assert "password" in cli.refused(["import", write_ods([], "<m:encryption-data/>")])
    Path("~$roster.xlsx").write_bytes(b"\x03Ana")
    assert "only the lock" in cli.refused(["import", "~$roster.xlsx"])


def test_the_limits(cli):
    rows = "".join(f"A,Unit {it},Siege Engine,1\n" for it in range(50_001))
    Path("long.csv").write_text("Army,Unit,Type,Soldiers\n" + rows)
    assert "more than 50,000 rows" in cli.refused("import long.csv")
    repack(write([HEADER, *ROWS]), "xl/media/map.bmp", lambda _it: bytes(51 * 2**20))
    assert "more than 50 MB" in cli.refused("import roster.xlsx")
    repeated = '<table:table-row table:number-rows-repeated="999999"><table:table-cell>'
    repeated += "<text:p>x</text:p></table:table-cell></table:table-row>"
    assert "more than 50,000 rows" in cli.refused(["import", write_ods([HEADER, repeated])])


@pytest.mark.parametrize("writer", [write, write_ods, write_xls])
def test_a_damaged_file_never_crashes(cli, writer):
    whole, rng = Path(writer([HEADER, *ROWS])).read_bytes(), random.Random(1)
    for _try in range(25):
        at = rng.randrange(len(whole))
        Path("hurt").write_bytes(whole[:at] + rng.randbytes(4) + whole[at + 4 :])
        assert cli.run("import hurt --dry-run").status in (0, 1)


def test_an_ods_with_drawings_headings_and_far_dates(cli):
    arrow = "<draw:line><text:p>look</text:p></draw:line>"
    name = f"<table:table-cell>{arrow}<text:h>Milícia</text:h></table:table-cell>"
    dated = '<table:table-cell office:value-type="date" office:date-value="{}-03-15"/>'
    rows = [[*HEADER, "Raised"], [*ROWS[0], dated.format("-0044")], ["Avelar", name, *ROWS[1][2:]]]
    cli(["import", write_ods([*rows, [*ROWS[2], dated.format("40000")]])])
    assert units(cli) == UNITS


@pytest.mark.parametrize("hours", [1e9, 1e13, 1e300, -1e300])
def test_a_huge_duration_is_only_a_cell(cli, hours):
    workbook = book({"Sheet1": [[*HEADER, "March"], [*ROWS[0], hours], *ROWS[1:]]})
    workbook.active["H2"].number_format = "[h]:mm"
    workbook.save("roster.xlsx")
    cli("import roster.xlsx")
    assert units(cli) == UNITS


def test_a_workbook_whose_parts_lie_elsewhere(cli):
    with zipfile.ZipFile(write([HEADER, *ROWS])) as old, zipfile.ZipFile("odd.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name.replace("xl/", "book/"), old.read(name).replace(b"xl/", b"book/"))
    cli("import odd.xlsx")
    assert units(cli) == UNITS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html><body><table><tr><td>Unit", "is a web page"),
        (b'<?xml version="1.0"?><Workbook>', "is an XML file"),
        (b"%PDF-1.7", "is a PDF"),
        (b"x," * 2_000_000, "more than 1,000 columns"),
        (b"Unit,Type\n" + b"x," * 1001, "more than 1,000 columns"),
        (b"Army,Unit,Type,Soldiers\nA;Guard;Siege Engine;4", "whole row is in one cell"),
        (b"x" * 200_000, "far too long"),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_true_cause(cli, content, cause):
    Path("roster.xls").write_bytes(content)
    assert cause in cli.refused("import roster.xls")
