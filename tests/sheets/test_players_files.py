"""The GM stays in charge of what players send."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.support.cli import contents
from tests.support.processes import converse
from tests.support.remembered import remembered
from tests.support.sheets import by_name, editing, soldiers, text_file, write


@pytest.fixture(autouse=True)
@remembered
def _exported(cli, sample):
    cli("export roster.xlsx")


def test_the_preview_shows_the_effect_on_power(cli):
    with editing() as sheet:
        sheet.set("Wolves", Type="Heavy Cavalry")
    told = cli("import roster.xlsx --dry-run")
    assert "Light Cavalry → Heavy Cavalry; Power 3,000 → 6,000 (+3,000)" in told
    assert "Horde: Power 7,000 → 10,000 (+3,000)" in told
    assert cli.json("import roster.xlsx")["changed"][0]["power"] == {"before": 3000, "after": 6000}


def test_doubtful_edits_stand_out(cli):
    with editing() as sheet:
        sheet.set("Knights", Soldiers=2)
        sheet.set("Guard", Soldiers=100)
        for army in ("Avelra", "Horde II", "Elves"):
            sheet.add(Army=army, Unit="New", Type="Light Infantry", Soldiers=5, Missions=0)
    warnings = cli.run("import roster.xlsx --accept").err.splitlines()
    assert len(warnings) == 2
    assert "Knights falls from 1,000 to 2" in warnings[1]
    assert '"Avelra" is a new army, and its name is very like "Avelar"' in warnings[0]


def test_a_new_army_that_is_the_short_name_of_an_old_one_stands_out(cli):
    cli("army edit Horde --name 'Horde of Ash'")
    result = cli.run(["import", text_file("*Horde* / - 5 heavy cavalry veteran", "list.txt")])
    assert 'very like "Horde of Ash"' in result.err


def test_a_review_accepts_or_declines_each_change_for_good(cli):
    with editing() as sheet:
        sheet.set("Wolves", Type="Heavy Cavalry", Notes="Hungry")
        sheet.add(Army="Horde", Unit="Giants", Type="Heavy Infantry", Soldiers=900)
        sheet.add(Army="Elves", Unit="Bows", Type="Light Infantry", Soldiers=5)
        sheet.delete("Guard")
    assert "needs a terminal" in cli.refused("import roster.xlsx --review")
    answers = [("Accept?", it) for it in ("n", "maybe", "n", "y", "n", "n")]
    seen = converse(["import", "roster.xlsx", "--review", "--remove-missing"], *answers)
    assert "Giants (Horde): new unit: 900, Heavy Infantry; Power 0 → 2,250" in seen
    found = by_name(cli)
    assert (found["Wolves"]["type"], found["Wolves"]["notes"]) == ("light-cavalry", "Hungry")
    assert found.keys() & {"Guard", "Giants", "Bows"} == {"Guard"}
    with editing() as sheet:
        sheet.set("Wolves", Soldiers=700)
    assert "Giants, which you declined" in cli("import roster.xlsx")
    assert by_name(cli).keys() == found.keys()
    assert by_name(cli)["Wolves"]["type"] == "light-cavalry"
    cli("import roster.xlsx --revive")
    assert soldiers(cli)["Giants"] == 900


def test_several_files_are_one_step_or_none(cli):
    before = contents()
    for name, unit in (("ana", "Guard"), ("rui", "Wolves")):
        cli(["export", f"{name}.xlsx", "--army", by_name(cli)[unit]["army"]])
        with editing(f"{name}.xlsx") as sheet:
            sheet.set(unit, Soldiers=555)
    with editing("rui.xlsx", save_as="bad.xlsx") as sheet:
        sheet.set("Wolves", Soldiers="many")
    assert "bad.xlsx, Units!E2" in cli.refused("import ana.xlsx bad.xlsx")
    files = cli.json("import ana.xlsx rui.xlsx --accept")["files"]
    assert [it["changed"][0]["name"] for it in files] == ["Guard", "Wolves"]
    assert "ana.xlsx and rui.xlsx" in cli("undo")
    assert contents() == before


def test_an_army_kept_in_two_files_loses_only_what_both_lack(cli):
    files = [
        text_file(f"Army,Unit,Notes / Avelar,{it},", f"{it}.csv") for it in ("Guard", "Knights")
    ]
    cli(["import", *files, "--remove-missing"])
    assert [it["name"] for it in cli.json("unit list Avelar")] == ["Knights", "Guard"]


def test_a_csv_never_removes_a_unit_that_came_since(cli):
    cli("export roster.csv --army Horde")
    cli("unit add Horde Pikes --type medium-infantry --soldiers 5")
    assert cli.json("import roster.csv --remove-missing")["removed"] == []
    lines = Path("roster.csv").read_text("utf-8").splitlines()
    Path("short.csv").write_text("\n".join(lines[:-1]), "utf-8")
    assert len(removed := cli.json("import short.csv --remove-missing --dry-run")["removed"]) == 1
    assert removed[0]["name"] in lines[-1]
    cli("unit move Avelar Guard --to Horde")
    assert cli.json("import roster.csv --remove-missing")["removed"] == []


def saved_with(separator, text):
    """As by a program that expects this separator, and so splits the rows wrongly."""
    rows = list(csv.reader(text.splitlines(), delimiter=separator))
    with Path("saved.csv").open("w", newline="", encoding="utf-8") as file:
        width = max(map(len, rows))
        csv.writer(file, delimiter=separator).writerows(
            it + [""] * (width - len(it)) for it in rows
        )
    return ["import", "saved.csv"]


@pytest.mark.parametrize(("language", "own", "other"), [("en", ",", ";"), ("pt-BR", ";", ",")])
def test_a_csv_saved_with_the_other_separator_is_read(cli, language, own, other):
    cli(f"export roster.csv --lang {language}")
    text = Path("roster.csv").read_text("utf-8-sig")
    cli(saved_with(other, text.replace(f"{own}400{own}12", f"{own}450{own}12")))
    assert soldiers(cli)["Guard"] == 450


def test_a_csv_whose_id_cells_were_cut_to_pieces_is_refused(cli):
    cli("export roster.csv --lang pt-BR")
    text = Path("roster.csv").read_text("utf-8-sig").replace(", ", ",")
    assert "wrong separator" in cli.refused(saved_with(",", text))


@pytest.mark.parametrize("name", ["1-7", "7 Set", "Mar 3", "3 de março", "1 PM", "R$ 5"])
def test_a_name_that_looks_like_a_date_is_guarded_in_a_csv(cli, name):
    cli(["unit", "edit", "Avelar", "Guard", "--name", name, "--notes", "7ª Legião"])
    cli("export roster.csv")
    row = list(csv.reader(Path("roster.csv").read_text("utf-8-sig").splitlines()))[2]
    assert (row[1], row[8]) == (f"'{name}", "7ª Legião")
    assert "changes nothing" in cli("import roster.csv")


def test_our_csv_saved_as_a_workbook_renames_nobody(cli):
    cli("army edit Avelar --name=+1")
    cli(["unit", "edit", "Guard", "--name", "007", "--notes", "- a long list of things " * 4])
    cli(["unit", "edit", "Knights", "--name", "'1-7"])
    cli("export roster.csv")
    write(list(csv.reader(Path("roster.csv").read_text("utf-8-sig").splitlines())), "saved.xlsx")
    assert "changes nothing" in cli("import saved.xlsx")


def test_the_id_cell_names_its_values_and_a_players_has_no_secret(cli):
    with editing() as sheet:
        stamp = json.loads(sheet.sheet.cell(3, sheet.columns["ID (do not edit)"]).value)
    assert (stamp[0], stamp[-1]["soldiers"], "secret" in stamp[-1]) == (3, 400, False)


def test_a_conflict_over_a_secret_shows_both_texts_only_when_it_asks(cli):
    cli("export gm.xlsx --gm")
    with editing("gm.xlsx") as sheet:
        sheet.set("Guard", Secret="Bribed")
    cli("unit edit Avelar Guard --secret Loyal")
    assert "Bribed" not in cli.refused("import gm.xlsx")
    seen = converse(["import", "gm.xlsx"], ("Type its number", "1"))
    assert "The sheet's: Bribed 2. The campaign's: Loyal" in seen
    assert by_name(cli)["Guard"]["secret"] == "Bribed"


def test_upkeep_and_the_purse_are_shown_and_no_edit_changes_them(cli):
    cli("rules use wages")
    cli("treasury add Avelar 1200.50 Taxes")
    cli("treasury add Horde 7777 Loot")
    cli("export ana.xlsx --army Avelar")
    armies = load_workbook("ana.xlsx", data_only=True)["Armies"]
    assert [it.value for it in armies[1][4:6] + armies[2][4:6]] == ["Upkeep", "Purse", 9280, 1200.5]
    assert cli.run("import ana.xlsx").err == ""
    shutil.copy("ana.xlsx", "again.xlsx")
    cli("export again.xlsx --army Avelar")
    with editing("ana.xlsx", "Armies") as sheet:
        sheet.set("Avelar", Purse=99_999, Upkeep=1)
    with editing("ana.xlsx") as sheet:
        sheet.set("Guard", Upkeep=0)
    before = contents()
    assert "the purse was typed over" in cli.run("import ana.xlsx").err
    assert contents() == before
    cli("export all.xlsx")
    assert "Purse" not in [it.value for it in load_workbook("all.xlsx")["Armies"][1]]


def test_fatigue_a_state_and_a_player_survive_the_workbook(cli):
    cli("hero edit Avelar Inês --fatigue 1 --played-by Ana")
    cli("export roster.xlsx --lang pt-BR")
    cli("init Other -f other.db")
    cli("import roster.xlsx -f other.db")
    hero = next(it for it in cli.json("hero list -f other.db") if it["name"] == "Inês")
    assert (hero["fatigue"], hero["played_by"], hero["state"]) == (1, "Ana", "active")
    cli("export roster.xlsx")
    with editing(sheet="Heroes") as sheet:
        sheet.set("Inês", State="cativa", Fatigue=2)
    cli("import roster.xlsx")
    hero = next(it for it in cli.json("hero list") if it["name"] == "Inês")
    assert (hero["fatigue"], hero["state"]) == (2, "captive")
    assert cli.json("check")["ok"]


def test_a_factions_workbook_changes_its_own_armies_alone(cli):
    cli("army edit Avelar --faction League")
    cli("army add Elves --faction League")
    assert cli.json("export league.xlsx --army League")["armies"] == 2
    with editing("league.xlsx") as sheet:
        sheet.set("Guard", Army="Elves")
    cli("import league.xlsx --accept")
    with editing("league.xlsx") as sheet:
        sheet.set("Knights", Army="Horde")
    assert "Avelar and Elves alone" in cli.refused("import league.xlsx")
