"""A player's sheet is a request."""

import csv
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.support.cli import contents
from tests.support.processes import converse
from tests.support.sheets import by_name, editing, soldiers, text_file, units

ELITES = {"Army": "Avelar", "Unit": "Elites", "Type": "Heavy Cavalry", "Soldiers": 200}
ELITES["Missions"] = 15


@pytest.fixture(autouse=True)
def _exported(cli, sample):
    cli("hero add Avelar Rui --state dead")
    cli("hero add Avelar Lia --wounds 1")
    cli("export roster.xlsx --army Avelar")


def edit(name, sheet="Units", **values):
    with editing(sheet=sheet) as editor:
        editor.set(name, **values)


def add_elites():
    with editing() as sheet:
        sheet.add(**ELITES)


@pytest.mark.parametrize(
    ("sheet", "name", "values", "told"),
    [
        ("Units", "Guard", {"Soldiers": 600}, "Soldiers 400 → 600"),
        ("Units", "Guard", {"Missions": 13}, "Missions 12 → 13"),
        ("Units", "Guard", {"Type": "Heavy Cavalry", "Soldiers": 0}, "→ Heavy Cavalry"),
        ("Units", "Guard", {"Ranged": "Archer"}, "→ Archer"),
        ("Units", "Militia", {"Trained": "Yes"}, "Trained No → Yes"),
        ("Heroes", "Rui", {"State": "Active"}, "Dead → Active"),
        ("Heroes", "Lia", {"Wounds": 0}, "Wounds 1 → 0"),
        ("Heroes", "Inês", {"Battle": "d12"}, "d8 → d12"),
        ("Armies", "Avelar", {"Faction": "Ash"}, "Faction — → Ash"),
    ],
)
def test_a_gain_waits_for_the_gm(cli, sheet, name, values, told):
    edit(name, sheet, **values)
    error = cli.refused("import roster.xlsx")
    assert told in error
    assert "--accept" in error
    assert told in cli("import roster.xlsx --accept")


def test_losses_names_and_notes_need_no_question(cli):
    assert "changes nothing" in cli("import roster.xlsx")
    edit("Guard", Unit="Wardens", Soldiers=300, Notes="Tired")
    edit("Knights", Missions=2, Type="Light Cavalry")
    edit("Lia", "Heroes", Wounds=2, Hero="Lia the Red")
    assert "3 changed" in cli("import roster.xlsx")


@pytest.mark.parametrize("options", ["", "--gm", "--army Avelar --gm"])
def test_the_gms_own_export_is_no_request(cli, options):
    cli("army edit Avelar --player")
    cli(f"export roster.xlsx {options}")
    add_elites()
    cli("import roster.xlsx")
    assert soldiers(cli)["Elites"] == 200


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("form", ["whole", "no hidden sheet", "csv"])
def test_no_way_of_saving_makes_it_the_gms(cli, ids, form):
    add_elites()
    workbook, name = load_workbook("roster.xlsx"), "roster.xlsx"
    for sheet in workbook.worksheets[:3] if not ids else ():
        sheet.delete_cols(sheet.max_column)
    if form == "no hidden sheet":
        del workbook["_campaign"]
    workbook.save(name)
    if form == "csv":
        rows = workbook["Units"].iter_rows()
        with Path(name := "roster.csv").open("w", newline="", encoding="utf-8") as file:
            typed = ([it.value if it.data_type != "f" else "" for it in row] for row in rows)
            csv.writer(file).writerows(typed)
    assert "Elites (Avelar): new unit: 200" in cli.refused(f"import {name} --prefer sheet")


def test_a_sheet_typed_anew_for_the_players_army_is_a_request_too(cli):
    cli("army edit Avelar --player")
    own = "Army,Unit,Type,Soldiers,Missions / Avelar,Elites,Heavy Cavalry,200,15"
    assert "Elites (Avelar): new unit" in cli.refused(["import", text_file(own)])
    enemy = "".join(
        f" / Horde,{it[1]},{it[2]},{it[4]},{it[5]}" for it in units(cli) if it[0] == "Horde"
    )
    cli(["import", text_file(own + enemy)])
    assert soldiers(cli)["Elites"] == 200


def test_recruits_answers_for_added_soldiers_alone(cli):
    edit("Guard", Soldiers=800)
    assert "--recruits" in cli.refused("import roster.xlsx")
    assert "Missions 12 → 6" in cli("import roster.xlsx --recruits --dry-run")
    add_elites()
    error = cli.refused("import roster.xlsx --recruits")
    assert ("Elites" in error, "Guard" in error) == (True, False)


@pytest.mark.parametrize("recruits", [True, False])
def test_pay_charges_what_the_commands_would(cli, recruits):
    edit("Guard", Soldiers=800)
    add_elites()
    line = "import roster.xlsx --accept --pay" + " --recruits" * recruits
    assert "has no purse" in cli.refused(line)
    cli("rules use wages")
    cli("treasury add Avelar 900000 Taxes")
    like = "unit add Avelar New --pay --dry-run --type"
    price = cli.json(f"{like} heavy-cavalry --soldiers 200 --missions 15")["paid"]
    price += cli.json(f"{like} heavy-infantry --soldiers 400 --missions {12 * (not recruits)}")[
        "paid"
    ]
    assert cli.json(line)["paid"] == price > 0


def test_decline_imports_the_rest_and_a_preview_shows_all(cli):
    edit("Guard", Soldiers=800, Notes="Ready")
    before = contents()
    preview = cli.run("import roster.xlsx --dry-run")
    assert (preview.status, "Ready" in preview.out, contents()) == (1, True, before)
    assert "Declined Guard" in cli("import roster.xlsx --decline")
    assert (soldiers(cli)["Guard"], by_name(cli)["Guard"]["notes"]) == (400, "Ready")


@pytest.mark.parametrize(
    ("answers", "guard", "elites"),
    [
        (["1"], (800, 12), True),
        (["2"], (800, 6), True),
        (["3"], (400, 12), False),
        (["4", "r", "n"], (800, 6), False),
        (["4", "a"], (800, 12), True),
    ],
)
def test_at_a_terminal_one_answer_covers_the_file(cli, answers, guard, elites):
    edit("Guard", Soldiers=800)
    add_elites()
    first, *others = answers
    converse(["import", "roster.xlsx"], ("its number", first), *(("Accept?", it) for it in others))
    found = by_name(cli)
    assert (found["Guard"]["soldiers"], found["Guard"]["missions"]) == guard
    assert ("Elites" in found) == elites


def test_played_by_makes_a_players_hero(cli):
    edit("Lia", "Heroes", **{"Played by": "Ana"})
    cli("import roster.xlsx --accept")
    text = "Army,Hero,Spirit,Player,Played by / Horde,Bia,d8,,Bea / Horde,Ugo,d6,no,Leo"
    cli(["import", text_file(text), "--accept"])
    assert {it["name"] for it in cli.json("hero list") if it["player"]} == {"Lia", "Bia"}
