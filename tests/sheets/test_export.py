"""The workbook that we write."""

import csv
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from campaign.app.campaigns import create_campaign, open_campaign
from campaign.base.errors import Refusal
from campaign.base.language import LANGUAGES, speaking
from campaign.members.queries import get_roster
from campaign.roster.armies import add_army
from campaign.roster.heroes import add_hero
from campaign.roster.units import add_unit
from campaign.rules.house.bundled import default_rules
from campaign.sheets.export import write_roster
from campaign.sheets.merging.actions import import_roster
from campaign.sheets.reader import read_roster
from campaign.sheets.records import ImportOptions
from campaign.sheets.stamps import new_export
from tests.support.sheets import (
    by_name,
    editing,
    needs_libreoffice,
    run_in_libreoffice,
    save_in_libreoffice,
    units,
)

FIXTURES = Path(__file__).parents[1] / "fixtures"
AWKWARD = ["=1+1", "+2 Lanças", "@rei", "007", "-", "'", "'=x", "#N/A", "_x0041_", "Total", "Type"]
AWKWARD += ['="a"', "1.000", "TRUE", "Army: X", '"', 'a" ,b', "none", "idem", "a\tb\n  c"]

texts = st.sampled_from(AWKWARD) | st.text(max_size=70)
traits = st.sampled_from(["d4", "d8+2", "d12-1"])
unit_fields = st.builds(
    dict,
    type=st.sampled_from(list(default_rules().types)),
    ranged=st.sampled_from([None, *default_rules().ranged]),
    soldiers=st.integers(0, 10_000_000),
    missions=st.integers(0, 20),
    trained=st.booleans(),
    notes=texts,
    secret=texts,
)
hero_fields = st.builds(
    dict,
    **dict.fromkeys(("commander", "player", "wild_card"), st.booleans()),
    rank=st.sampled_from(list(default_rules().ranks)),
    vigor=traits,
    shooting=st.none() | traits,
    toughness=st.sampled_from([None, "9"]),
    wounds=st.integers(0, 1),
    notes=texts,
)
armies = st.tuples(
    texts,
    st.builds(dict, faction=texts, notes=texts, secret=texts),
    st.lists(st.tuples(texts, unit_fields), max_size=4),
    st.lists(st.tuples(texts, hero_fields), max_size=2),
)


def new_campaign(path):
    create_campaign(path, "War")
    return open_campaign(path)


def allowed(action, *arguments):
    try:
        return action(*arguments)
    except Refusal:
        return None


@settings(max_examples=40)
@given(st.lists(armies, max_size=3), st.sampled_from(LANGUAGES))
def test_any_roster_survives_a_round_trip(drawn, language):
    with tempfile.TemporaryDirectory() as folder, speaking(language):
        source = new_campaign(Path(folder, "source.db"))
        for name, fields, troops, heroes in drawn:
            allowed(add_army, source, name, fields)
            for member in troops:
                allowed(add_unit, source, name, *member)
            for member in heroes:
                allowed(add_hero, source, name, *member)
        roster = get_roster(source)
        for kind in ("xlsx", "csv"):
            path, copy = Path(folder, f"roster.{kind}"), new_campaign(Path(folder, f"{kind}.db"))
            write_roster(roster, new_export(roster.campaign_uid, None), path, gm=True)
            sheet = read_roster(path, roster.rules)
            assert import_roster(copy, sheet, ImportOptions()).remarks == []
            assert get_roster(copy).units == roster.units
            assert kind == "csv" or get_roster(copy).armies == roster.armies
            again = import_roster(source, sheet, ImportOptions())
            assert (again.added, again.edits) == (0, [])


@pytest.mark.parametrize(
    ("language", "headers"),
    [
        ("en", "Army Unit Type Ranged Soldiers Missions Quality Power Notes"),
        ("pt-BR", "Exército Unidade Tipo Tiro Soldados Missões Qualidade Poder Observações"),
    ],
)
def test_the_workbook_is_alive_and_shows_its_values_without_calculating(
    cli, sample, language, headers
):
    before = Path("campaign.db").read_bytes()
    cli(f"export roster.xlsx --lang {language}")
    assert Path("campaign.db").read_bytes() == before
    sheet = load_workbook("roster.xlsx").active
    assert [cell.value for cell in sheet[1][:9]] == headers.split()
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("A2", "$1:$1")
    assert sheet.auto_filter.ref
    assert {sheet[cell].data_type for cell in ("G2", "H2", "H100")} == {"f"}
    checked = sheet.data_validations.dataValidation
    kinds = {str(it.sqref)[0]: it.type for it in checked if it.showErrorMessage}
    assert kinds == {"C": "list", "D": "list", "E": "whole", "F": "whole", "J": "list"}
    cached = load_workbook("roster.xlsx", data_only=True)
    assert [it.value for it in cached.active["H"][1:7]] == [4800, 3000, 1800, 400, 3000, 4000]
    assert [it.value for it in cached.worksheets[2]["D"][1:3]] == [10_000, 7_000]


def test_text_is_never_a_formula(cli, sample):
    cli("unit edit Avelar Guard --name =1+1 --notes @rei")
    cli("export roster.xlsx")
    cli("export roster.csv")
    cell = load_workbook("roster.xlsx").active["B3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    row = list(csv.reader(Path("roster.csv").read_text("utf-8-sig").splitlines()))[2]
    assert (row[1], row[8]) == ("'=1+1", "'@rei")


def test_one_army_leaves_no_trace_of_another_and_secrets_stay_home(cli, sample):
    def everything(options):
        cli(f"export roster.xlsx --overwrite {options}")
        with zipfile.ZipFile("roster.xlsx") as archive:
            return b"".join(map(archive.read, archive.namelist())).decode()

    cli("unit edit Avelar Guard --secret Traitors")
    text = everything("--army Avelar")
    for trace in ("Horde", "Wolves", "Gorak", by_name(cli)["Wolves"]["uid"], "Traitors"):
        assert trace not in text
    assert "Traitors" in everything("--gm")


def test_a_blank_workbook_needs_no_campaign(cli):
    cli("export roster.xlsx --blank")
    with editing() as sheet:
        sheet.add(Army="Avelar", Unit="Pikes", Type="Medium Infantry", Soldiers=5, Missions=4)
    cli("init")
    cli("import roster.xlsx")
    assert units(cli) == [("Avelar", "Pikes", "medium-infantry", None, 5, 4, "average")]


def test_an_export_replaces_only_a_file_with_nothing_to_lose(cli, sample):
    cli("export roster.xlsx")
    cli("battle fight Avelar Horde")
    cli("export roster.xlsx")
    with editing() as sheet:
        sheet.set("Guard", Notes="Mine")
    assert "--overwrite" in cli.refused("export roster.xlsx")
    cli("import roster.xlsx")
    cli("export roster.xlsx")
    with editing() as sheet:
        sheet.sheet["M1"] = "My own column"
    assert "--overwrite" in cli.refused("export roster.xlsx")
    Path("other.csv").write_text("My shopping")
    assert "--overwrite" in cli.refused("export other.csv")
    cli("export other.csv --overwrite")


def test_a_hopeless_destination_is_refused(cli, sample):
    cli("export roster.xlsx")
    Path("~$roster.xlsx").touch()
    assert "open in another program" in cli.refused("export roster.xlsx")
    assert "never written over" in cli.refused("export campaign.db --overwrite")
    assert "no folder" in cli.refused("export absent/roster.xlsx")
    assert ".xlsx or .csv" in cli.refused("export roster.pdf")


def test_a_workbook_of_format_1_imports_whole_and_merges(cli):
    cli("init")
    cli(["import", FIXTURES / "workbook-format-1.xlsx"])
    assert [army["power"] for army in cli.json("army list")] == [10_000, 7_000]
    assert len(cli.json("hero list")) == 6
    assert by_name(cli)["Guard"]["secret"] == "Traitors"
    cli("unit losses Avelar Guard --soldiers 50")
    with editing(FIXTURES / "workbook-format-1.xlsx", save_as="roster.xlsx") as sheet:
        sheet.set("Guard", Unit="Wardens")
    cli("import roster.xlsx")
    assert by_name(cli)["Wardens"]["soldiers"] == 350


@needs_libreoffice
def test_libreoffice_recalculates_as_the_engine_does_and_its_files_merge(cli, sample):
    cli("rules set types.heavy-infantry.value 5.5")
    cli("rules set types.medium-cavalry.cost 1.5")
    cli("unit edit Horde Wolves --name =1+1 --notes 007")
    cli("export roster.xlsx")
    with editing() as sheet:
        sheet.set("Knights", Soldiers=1200, Missions=6, Ranged="Archer")
        sheet.set("Militia", Trained="Yes")
        sheet.add(Army="Horde", Unit="Mob", Type="Irregular Infantry", Soldiers=333, Trained="No")
    cli("unit losses Avelar Guard --soldiers 50")
    save_in_libreoffice()
    results = []
    for saved in ("saved.ods", "saved.xls", "saved.xlsx"):
        cli(["import", saved])
        results.append([{**it, "uid": None} for it in cli.json("unit list")])
        cli("undo")
    assert results[0] == results[1] == results[2]
    assert [it["soldiers"] for it in results[0]] == [1200, 350, 300, 800, 625, 1000, 333]
    cli("undo")
    cli(["import", saved])
    workbook = load_workbook(saved, data_only=True)
    assert [it.value for it in workbook["Units"]["H"][1:] if it.value] == [
        it["power"] for it in cli.json("unit list")
    ]
    assert [it.value or None for it in workbook["Units"]["K"][:3]] == ["Upkeep", 2160, None]
    assert workbook["Armies"]["E2"].value == 2160
    assert [it.value for it in workbook["Armies"]["D"][1:3]] == [
        it["power"] for it in cli.json("army list")
    ]


@needs_libreoffice
def test_a_workbook_that_libreoffice_saves_as_xls_without_recalculating(cli, sample):
    cli("export roster.xlsx")
    save_in_libreoffice()
    assert "changes nothing" in cli("import saved.xls")


def test_a_name_typed_in_an_empty_row_stays_text(cli, sample):
    cli("export roster.xlsx")
    columns = load_workbook("roster.xlsx")["Units"].column_dimensions
    assert [columns[it].number_format for it in "ABE"] == ["@", "@", "#,##0"]


SORT_EACH_COLUMN = """
Dim how(0) As New com.sun.star.beans.PropertyValue
Dim sorting(1) As New com.sun.star.beans.PropertyValue
Dim keys(0) As New com.sun.star.table.TableSortField
how(0).Name = "Hidden" : how(0).Value = True
book = StarDesktop.loadComponentFromURL(folder & "roster.xlsx", "_blank", 0, how())
how(0).Name = "FilterName" : how(0).Value = "Calc MS Excel 2007 XML"
sheet = book.Sheets(0)
For column = 0 To 9
  For down = 0 To 1
    way = IIf(down = 1, "Descending", "Ascending")
    area = sheet.createCursorByRange(sheet.getCellByPosition(column, 1))
    area.collapseToCurrentRegion()
    keys(0).Field = column : keys(0).IsAscending = (way = "Ascending")
    sorting(0).Name = "SortFields" : sorting(0).Value = keys()
    sorting(1).Name = "ContainsHeader" : sorting(1).Value = True
    area.sort(sorting())
    book.storeToURL(folder & column & way & ".xlsx", how())
  Next
Next
"""


@needs_libreoffice
def test_sorting_any_column_keeps_the_units_at_the_top(cli, sample):
    cli("export roster.xlsx")
    run_in_libreoffice(SORT_EACH_COLUMN)
    powers = {unit["name"]: unit["power"] for unit in cli.json("unit list")}
    for name in (f"{at}{way}.xlsx" for at in range(10) for way in ("Ascending", "Descending")):
        sheet = load_workbook(name, data_only=True, read_only=True)["Units"]
        rows = list(sheet.iter_rows(min_row=2, max_row=7, values_only=True))
        assert {row[1]: row[7] for row in rows} == powers, name
        if name == "7Descending.xlsx":
            assert [row[7] for row in rows] == sorted(powers.values(), reverse=True)
    assert "changes nothing" in cli("import 7Descending.xlsx")


def test_a_players_workbook_has_none_of_the_gms_own_terms_that_they_lack(cli, sample):
    for setting in (
        "types.Wyvern.value 20",
        "types.Mammoth.value 15",
        "ranged.Hellfire.value 3",
        "ranks.Demigod.bonus 6",
    ):
        cli(f"rules set {setting}")
    Path("top.toml").write_text(
        '[qualities.deathless]\nname = "Deathless"\nmissions = 90\npercent = 200'
    )
    cli("rules load top.toml")
    cli("unit add Horde Sky --type Wyvern --ranged Hellfire --soldiers 5 --missions 99")
    cli("hero edit Gorak --rank Demigod")
    cli("unit add Avelar Tusks --type Mammoth --soldiers 5")
    terms = ["Mammoth", "Wyvern", "Hellfire", "Demigod", "Deathless"]

    def listed(options):
        cli(f"export a.xlsx {options}")
        with zipfile.ZipFile("a.xlsx") as parts:
            text = b"".join(map(parts.read, parts.namelist())).decode().lower()
        return [it for it in terms if it.lower() in text]

    assert listed("--army Avelar") == listed("--army Avelar --blank") == ["Mammoth"]
    assert listed("--army Horde") == terms[1:]
    assert listed("--blank") == []
    assert listed("") == listed("--army Avelar --gm") == listed("--blank --gm") == terms


def test_a_plain_export_says_that_it_holds_the_enemy(cli, sample):
    assert "the enemy included" in cli("export a.xlsx")
    assert "the enemy included" in cli("export a.csv")
    assert "enemy" not in cli("export b.xlsx --army Avelar") + cli("export c.xlsx --blank")
