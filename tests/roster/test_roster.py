"""Armies, units and heroes: adding, showing, editing and removing."""

import pytest

from tests.support.sheets import by_name

pytestmark = pytest.mark.usefixtures("sample")


def test_a_unit_in_either_language_whatever_the_case_or_accents(cli):
    unit = cli.json("unit add AVELAR Lanças --type 'cavalaria media' --soldiers 1.000 --missions 3")
    assert (unit["type"], unit["quality"], unit["power"]) == (
        "medium-cavalry",
        "inexperienced",
        4800,
    )
    assert cli.json("unit edit avelar lancas --quality Veterano")["missions"] == 10


def test_everyday_portuguese_is_understood(cli):
    unit = cli.json("unit edit Avelar Guard --type 'Cavalaria Leve' --quality média")
    assert (unit["type"], unit["quality"]) == ("light-cavalry", "average")
    assert cli.json("hero edit Avelar Inês --rank heroica")["rank"] == "heroic"


def test_a_faction_is_not_said_not_to_exist(cli):
    cli("army edit Avelar --faction North")
    assert "is a faction, and this takes one army. Choose from Avelar" in cli.refused(
        "hero add north Bruno"
    )


def test_an_army_shows_each_sum_and_the_next_promotion(cli):
    shown = cli("army show Avelar")
    assert "300 × (3+2) × 120% = 1,800" in shown
    assert "3 missions; 1 more to reach Average" in shown


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("army add avelar", "already in use"),
        ("army add ' '", "cannot be empty"),
        ("army show Avelra", 'Did you mean "Avelar"'),
        ("unit show Avelar Gaurd", 'Did you mean "Guard"'),
        ("unit add Avelar X --type dragons --soldiers 1", "no troop type"),
        ("unit add Avelar X --type siege-engine --ranged archer --soldiers 1", "no ranged"),
        ("unit edit Avelar Guard --soldiers -401", "must be from 0"),
        ("unit edit Avelar Guard --soldiers 99999999999999999999999", "whole number from 0"),
        ("unit edit Avelar Guard --missions 3 --quality elite", "contradicts"),
        ("unit edit Avelar Guard --name knights", "already in use"),
        ("hero add Avelar X --fighting d7", "not a trait"),
        ("hero add Avelar X --extra --wounds 2", "from 0 to 1"),
        ("unit split Avelar Guard --soldiers 400 --name X", "from 1 to 399"),
        ("unit merge Avelar Guard Knights", "one type"),
        ("unit merge Avelar Guard Guard", "cannot join itself"),
        ("unit losses Avelar Guard --soldiers 401", "from 1 to 400"),
        ("unit move Avelar Guard --to Avelar", "already in"),
    ],
)
def test_bad_input_changes_nothing(cli, line, reason):
    assert reason in cli.refused(line)


def test_secrets_need_the_gms_word(cli):
    cli("unit edit Avelar Guard --secret Bribed")
    for line in ("unit list", "army show Avelar", "unit show Avelar Guard"):
        assert "Bribed" not in cli(line) + cli(f"{line} --json")
        assert "Bribed" in cli(f"{line} --gm")
    assert "Bribed" not in cli("log --json") + cli("undo --json")


def test_a_removed_name_is_free_again_and_the_old_battle_stands(cli):
    battle = cli.json("battle fight Avelar Horde")
    cli("army remove Horde")
    cli("army add Horde")
    assert cli.json("unit list Horde") == []
    assert cli.json("battle show 1") == battle


def test_heroes_take_command_heal_and_move(cli):
    assert "Inês" in cli("hero add Avelar Rui --commander --wounds 3")
    assert [it["commander"] for it in cli.json("hero list Avelar")] == [False, True]
    cli("hero heal Avelar Rui --wounds 1")
    cli("hero move Avelar Rui --to Horde")
    rui = by_name(cli, "hero")["Rui"]
    assert (rui["army"], rui["wounds"], rui["commander"]) == ("Horde", 2, False)
    cli("hero heal Horde")
    assert cli.json("hero show Horde Rui")["wounds"] == 0


def test_status_before_a_game(cli):
    cli("hero edit Horde Gorak --wounds 2")
    cli("battle start Avelar Horde")
    shown = cli("status")
    assert "Avelar Inês 4 2,500 10,000" in shown
    assert "Battle 1 is under way" in shown
    assert "Gorak (Horde): 2 wounds" in shown
    assert "Knights (Avelar): Inexperienced → Average" in shown
    assert "Guard (Avelar):" not in shown
