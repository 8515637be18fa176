"""An old sheet comes back."""

import shutil
from pathlib import Path

import pytest

from tests.support.cli import contents
from tests.support.processes import Terminal
from tests.support.remembered import remembered
from tests.support.sheets import HEADER, by_name, editing, units, write
from tests.support.systems import posix_only


@pytest.fixture(autouse=True)
@remembered
def _exported(cli, sample):
    cli("export roster.xlsx")


def edit(name, save_as=None, **values):
    with editing(save_as=save_as) as sheet:
        sheet.set(name, **values)


def figures(cli, name):
    unit = by_name(cli)[name]
    return unit["soldiers"], unit["missions"]


def test_only_what_a_person_changed_is_applied(cli):
    edit("Guard", Notes="At the gate")
    cli("battle fight Avelar Horde --seed 7")
    after_battle = units(cli)
    assert "Guard (Avelar): Notes — → At the gate" in cli("import roster.xlsx")
    assert units(cli) == after_battle
    assert by_name(cli)["Guard"]["notes"] == "At the gate"


def test_an_unedited_file_is_no_step_of_undo(cli):
    before = Path("campaign.db").read_bytes()
    assert "changes nothing" in cli("import roster.xlsx")
    assert Path("campaign.db").read_bytes() == before


def test_a_second_import_changes_nothing_whatever_happened_in_between(cli):
    shutil.copy("roster.xlsx", "untouched.xlsx")
    edit("Guard", "first.xlsx", Soldiers=500)
    edit("Guard", "second.xlsx", Soldiers=600)
    cli("import first.xlsx")
    cli("import second.xlsx")
    cli("unit losses Avelar Guard --soldiers 50")
    with editing("second.xlsx", save_as="resaved.xlsx") as sheet:
        sheet.sheet.column_dimensions["A"].width = 50
    before = contents()
    for name in ("first", "second", "resaved", "untouched"):
        cli(f"import {name}.xlsx")
    assert contents() == before


def test_a_person_may_take_an_edit_back(cli):
    edit("Guard", Soldiers=500)
    cli("import roster.xlsx")
    edit("Guard", Soldiers=400)
    assert "goes back to an earlier value" in cli.refused("import roster.xlsx")
    cli("import roster.xlsx --accept")
    assert figures(cli, "Guard") == (400, 12)


def test_another_players_copy_does_not_undo_the_first(cli):
    edit("Guard", "ana.xlsx", Soldiers=500)
    edit("Wolves", "rui.xlsx", Soldiers=700)
    cli("import ana.xlsx")
    assert "another copy of the file made it 500" in cli.refused("import rui.xlsx")
    cli("import rui.xlsx --prefer ambos")
    assert (figures(cli, "Guard")[0], figures(cli, "Wolves")[0]) == (500, 700)


@pytest.mark.parametrize(
    ("prefer", "soldiers"), [("sheet", 1200), ("campaign", 900), ("both", 1100)]
)
def test_a_conflict_is_shown_and_settled_as_asked(cli, prefer, soldiers):
    edit("Knights", Soldiers=1200)
    cli("unit losses Avelar Knights --soldiers 100")
    error = cli.refused("import roster.xlsx")
    assert (
        "Units!E2: Knights, Soldiers: was 1,000; the sheet has 1,200; the campaign has 900" in error
    )
    assert "--prefer" in error
    cli(f"import roster.xlsx --prefer {prefer}")
    assert figures(cli, "Knights") == (soldiers, 3)
    cli("import roster.xlsx --again")
    assert figures(cli, "Knights") == (soldiers, 3)


def test_both_settles_only_what_adds_up(cli):
    edit("Knights", Type="Heavy Cavalry", Missions=5)
    cli("unit edit Avelar Knights --type light-cavalry --missions 4")
    error = cli.refused("import roster.xlsx --prefer both")
    assert "Knights, Type" in error
    assert "Knights, Missions" not in error
    cli("import roster.xlsx --prefer both --prefer sheet")
    assert units(cli)[0] == ("Avelar", "Knights", "heavy-cavalry", None, 1000, 6, "experienced")


def test_a_dry_run_previews_the_conflicts_and_the_rest(cli):
    edit("Knights", Soldiers=1200, Missions=4)
    cli("unit losses Avelar Knights --soldiers 100")
    before = contents()
    result = cli.run("import roster.xlsx --dry-run")
    assert result.status == 1
    assert "the campaign has 900" in result.err
    assert "promotion from Inexperienced to Average" in result.out
    assert contents() == before


@posix_only
def test_at_a_terminal_each_conflict_is_asked(cli):
    edit("Knights", Soldiers=1200, Notes="Theirs")
    cli("unit edit Avelar Knights --soldiers 900 --notes Ours")
    terminal = Terminal(["import", "roster.xlsx"])
    for seen, answer in (("Both changes: 1,100", "9"), ("number", "3"), ("campaign's: Ours", "2")):
        terminal.expect_exact(seen)
        if seen != "number":
            terminal.expect_exact("number")
        terminal.sendline(answer)
    assert terminal.wait() == 0
    assert (figures(cli, "Knights"), by_name(cli)["Knights"]["notes"]) == ((1100, 3), "Ours")


def test_added_soldiers_are_pointed_out_or_made_recruits(cli):
    edit("Guard", Soldiers=800)
    assert "400 soldiers. With --recruits" in cli("import roster.xlsx --dry-run")
    assert "demotion from Veteran to Experienced" in cli("import roster.xlsx --recruits")
    assert figures(cli, "Guard") == (800, 6)


@pytest.mark.parametrize("with_hidden", [True, False])
def test_sorting_renaming_and_copying(cli, with_hidden):
    before = by_name(cli)
    with editing() as sheet:
        sheet.set("Guard", Unit="Iron Guard")
        sheet.set("Wolves", Soldiers=700)
        sheet.add(copy_of="Bowmen", Unit="Scouts")
        sheet.reverse(with_hidden)
    cli("import roster.xlsx")
    after = by_name(cli)
    assert after.pop("Scouts")["uid"] != before["Bowmen"]["uid"]
    before["Iron Guard"] = before.pop("Guard")
    assert {name: it["uid"] for name, it in after.items()} == {
        name: it["uid"] for name, it in before.items()
    }
    assert figures(cli, "Wolves") == (700, 9)
    edit("Scouts", Soldiers=40)
    cli("import roster.xlsx")
    assert (figures(cli, "Scouts"), figures(cli, "Bowmen")) == ((40, 7), (300, 7))
    assert cli.json("check")["ok"]


def test_two_units_swap_names(cli):
    with editing() as sheet:
        sheet.fill(2, Unit="Guard")
        sheet.fill(3, Unit="Knights")
    cli("import roster.xlsx")
    assert (figures(cli, "Guard"), figures(cli, "Knights")) == ((1000, 3), (400, 12))


def test_a_row_typed_over_is_a_new_unit(cli):
    edit("Guard", Unit="Rams", Type="Siege Engine", Soldiers=3, Missions=0)
    assert "Not in the file" in cli("import roster.xlsx")
    assert (figures(cli, "Guard"), figures(cli, "Rams")) == ((400, 12), (3, 0))


def test_renames_and_moves_in_the_campaign_stand(cli):
    cli("unit move Avelar Guard --to Horde --name Turncoats")
    cli("army edit Avelar --name Realm")
    with editing() as sheet:
        sheet.set("Guard", Soldiers=450)
        sheet.add(Army="Avelar", Unit="Pikes", Type="Medium Infantry", Soldiers=5, Missions=0)
    cli("import roster.xlsx")
    found = by_name(cli)
    assert (found["Turncoats"]["army"], found["Turncoats"]["soldiers"]) == ("Horde", 450)
    assert found["Pikes"]["army"] == "Realm"


def test_a_sheet_moves_a_unit_and_renames_an_army(cli):
    edit("Guard", Army="Horde")
    with editing(sheet="Armies") as sheet:
        sheet.set("Horde", Army="Swarm", Faction="East")
    cli("import roster.xlsx")
    assert [(it["name"], it["faction"], it["unit_count"]) for it in cli.json("army list")] == [
        ("Avelar", None, 3),
        ("Swarm", "East", 3),
    ]


@pytest.mark.parametrize(
    "leaving", ["unit remove Horde Wolves", "army remove Horde", "undo --to 7"]
)
def test_the_gone_come_back_only_when_asked(cli, leaving):
    edit("Wolves", Soldiers=700)
    cli(leaving)
    assert "Wolves has left the campaign" in cli.run("import roster.xlsx").err
    assert "Wolves" not in by_name(cli)
    cli("import roster.xlsx --revive")
    assert figures(cli, "Wolves") == (700, 9)
    assert cli.json("check")["ok"]


@pytest.mark.parametrize("column", ["Army", "Unit", "Type", "Missions", "ID (do not edit)"])
def test_an_absent_column_changes_nothing_and_raises_nobody(cli, column):
    with editing() as sheet:
        sheet.sheet.delete_cols(sheet.columns[column])
    cli("unit remove Avelar Guard")
    before = units(cli)
    cli("import roster.xlsx")
    assert units(cli) == before


def test_nothing_is_removed_unasked_and_never_a_newer_unit(cli):
    cli("unit add Avelar Pikes --type medium-infantry --soldiers 5")
    with editing() as sheet:
        sheet.delete("Guard")
    assert [it["name"] for it in cli.json("import roster.xlsx")["missing"]] == ["Guard"]
    cli("import roster.xlsx --remove-missing")
    assert {"Guard", "Pikes"} & by_name(cli).keys() == {"Pikes"}


def test_a_one_army_export_changes_only_that_army(cli):
    cli("export roster.xlsx --army Avelar")
    with editing() as sheet:
        sheet.set("Guard", Army="Horde")
        sheet.add(Army="Horde", Unit="Spies", Type="Light Infantry", Soldiers=5)
    error = cli.refused("import roster.xlsx")
    assert "Units!A3: This file was exported for Avelar alone" in error
    assert "Units!A7" in error


def test_training_by_either_cell(cli):
    with editing() as sheet:
        sheet.set("Militia", Trained="Yes")
        sheet.set("Guard", Quality="Irregular")
    cli("import roster.xlsx")
    assert [by_name(cli)[it]["quality"] for it in ("Militia", "Guard")] == ["novice", "irregular"]


def test_a_new_commander_relieves_the_old_but_two_are_refused(cli):
    with editing(sheet="Heroes") as sheet:
        sheet.add(Army="Avelar", Hero="Rui", Commander="Yes")
        sheet.add(Army="Avelar", Hero="Ana", Commander="Yes")
    assert "one commander" in cli.refused("import roster.xlsx")
    with editing(sheet="Heroes") as sheet:
        sheet.delete("Ana")
    assert "relieves Inês" in cli("import roster.xlsx")
    assert cli.json("army list")[0]["commander"] == "Rui"


def test_a_name_taken_since_is_refused(cli):
    edit("Guard", Unit="Pikes")
    cli("unit add Avelar Pikes --type medium-infantry --soldiers 5")
    assert 'Units!B3: The name "Pikes" is already in use' in cli.refused("import roster.xlsx")


def test_an_exported_csv_merges_too(cli):
    cli("export roster.csv")
    path = Path("roster.csv")
    path.write_bytes(path.read_bytes().replace(b",,400,12,Veteran", b",,400,15,Veteran"))
    cli("unit losses Avelar Guard --soldiers 50")
    assert cli.run("import roster.csv").err == ""
    assert figures(cli, "Guard") == (350, 15)


def test_a_hand_kept_sheet_conflicts_once_and_then_has_a_baseline(cli):
    def keep(soldiers, quality="Veteran"):
        rows = [["Army", "Unit", "Soldiers", "Quality"], ["avelar", "GUARD", soldiers, quality]]
        return ["import", write(rows, "own.xlsx")]

    assert "no earlier value is known" in cli.refused(keep(450))
    cli([*keep(450), "--prefer", "sheet"])
    cli("mission add Avelar Patrol")
    cli("unit edit Avelar Guard --name Wardens")
    cli(keep(470))
    assert figures(cli, "Wardens") == (470, 13)
    assert "Missions" in cli.refused(keep(470, "Elite"))


def test_an_import_is_one_step_of_undo(cli):
    before = contents()
    edit("Guard", Soldiers=500)
    cli("import roster.xlsx")
    cli("undo")
    assert contents() == before
    cli("import roster.xlsx")
    assert figures(cli, "Guard") == (500, 12)


def test_an_open_battle_keeps_its_units(cli):
    cli("battle start Avelar Horde")
    edit("Guard", Soldiers=500)
    assert "open battle" in cli.refused("import roster.xlsx")
    cli(["import", write([HEADER, ["Elves", "Bows", "Light Infantry", None, 5, 0]], "new.xlsx")])
