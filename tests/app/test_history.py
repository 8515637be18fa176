from pathlib import Path

import pytest

from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("sample")


def test_undo_and_redo_restore_everything_and_say_what(cli):
    before = contents()
    cli("battle fight Avelar Horde --seed 7")
    after = contents()
    undone = cli("undo")
    assert "Undone: Battle 1" in undone
    assert "Missions 4 → 3" in undone
    assert contents() == before
    assert "Redone: Battle 1" in cli("redo")
    assert contents() == after
    assert "nothing to redo" in cli.refused("redo")


def test_to_a_step_and_back(cli):
    before = contents()
    cli("undo --to 3")
    assert cli.json("unit list") == []
    assert "(undone)" in cli("log")
    cli("redo --to 11")
    assert contents() == before
    assert "no step 99" in cli.refused("undo --to 99")
    cli("undo --to 1")
    assert "nothing to undo" in cli.refused("undo")


@pytest.mark.parametrize("steps", [2, 10])
def test_a_change_ends_redo_and_several_undone_steps_are_kept_in_a_backup(cli, steps):
    before = contents()
    cli(f"undo --to {11 - steps}")
    told = cli.run("army add Elves").err
    assert f"{steps} undone steps" in told
    assert "nothing to redo" in cli.refused("redo")
    (backup,) = Path("campaign.db.backups").glob("*_undone_*")
    assert f'campaign restore "{backup}"' in told
    cli(["restore", backup])
    assert contents() == before


def test_one_undone_step_needs_no_backup(cli):
    cli("undo")
    assert not cli.run("army add Elves").err


def test_the_log_is_in_the_current_language_and_follows_old_names(cli):
    cli("unit edit Avelar Guard --name Wardens")
    cli("mission add Horde Raid")
    cli("army edit Avelar --name Realm")
    cli("unit remove Realm Wardens")
    actions = [step["action"] for step in cli.json("log --army Avelar --unit Guard")]
    assert actions == ["unit.add", "unit.edit", "unit.remove"]
    assert "Raid" not in cli("log --army Realm")
    assert "Missão" in cli("log --lang pt-BR --army Horde")


def test_the_log_of_a_unit_lists_a_step_whether_it_stands_or_is_undone(cli):
    cli("unit losses Guard --soldiers 5")
    for line, undone in (("status", False), ("undo", True), ("redo", False)):
        cli(line)
        steps = cli.json("log --army Avelar --unit Guard")
        assert [(it["action"], it["undone"]) for it in steps[1:]] == [("unit.losses", undone)]


def test_the_log_gives_each_count_its_noun(sample, cli):
    cli("unit losses Avelar Guard --soldiers 1")
    cli("unit reinforce Avelar Guard --soldiers 20")
    told = cli("log --lang pt-BR")
    assert "Guard (Avelar) perde 1 soldado." in told
    assert "Guard (Avelar) recebe um reforço de 20 soldados." in told
