"""Who may see what. What is withheld is absent from the file."""

import pytest

REPORTS = ["battle", "army Avelar", "army Horde", "chronicle", "table Avelar Horde -d ambush=+1"]


def enemy_facts(cli, war):
    horde = cli.json("army show Horde")
    figures = [7000, 1625, 625, horde["power"], horde["soldiers"], war["defender"]["soldiers_lost"]]
    names = ["Wolves", "Shields", "ambush", "Mangy", "Arcane d10", "Elves", "Starbows", "Moonhunt"]
    return [*names, *(f"{it:,}" for it in figures if it > 99)]


@pytest.mark.parametrize("line", REPORTS)
def test_a_player_sees_the_enemy_only_across_the_field(cli, war, report, line):
    facts = enemy_facts(cli, war)
    in_full = report(f"{line} --gm", "report.html")
    assert any(fact in in_full for fact in facts) or line == "army Avelar"
    for text in (report(f"{line} --for Avelar"), report(line, "report.html")):
        assert [fact for fact in [*facts, "Bribed"] if fact in text] == []
        assert "Light Cavalry several hundred" in text or line == "army Avelar"


@pytest.mark.parametrize("line", REPORTS)
def test_secrets_need_the_gms_word(war, report, line):
    secret = "Mangy" if line == "army Horde" else "Bribed"
    assert secret not in report(f"{line} --all", "report.html")
    assert secret in report(f"{line} --gm", "report.html")


def test_the_command_says_which_view_it_wrote(cli, war):
    assert "every side in full" in cli("report battle -o a.html --all")
    assert "what the players know" in cli("report battle -o a.html")
    assert "Avelar and its allies in full" in cli("report battle -o a.html --for avelar")
    assert "do not hand it out" in cli("report battle -o a.html --gm")


def test_an_army_not_yet_met_is_unknown_until_it_is_an_ally(cli, war, report):
    assert "has not met Elves" in cli.refused("report army Elves --for Avelar -o a.html")
    assert "had no part" in cli.refused("report battle 1 --for Elves -o a.html")
    cli("battle record Avelar Horde --attacker-ally Elves --winner Avelar")
    assert "Starbows" in report("army Elves --for Avelar", "a.html")
    assert "Starbows" not in report("chronicle --for Horde", "a.html")
    assert "Old Ford" not in report("army Avelar --for Elves", "a.html")


def test_a_players_chronicle_hints_at_no_other_battle_and_buries_the_dead(cli, war, report):
    cli("battle record Horde Elves --winner Horde")
    cli("battle record Avelar Elves --winner Avelar --losses Starbows=77")
    text = report("chronicle --for Avelar", "a.html")
    assert "Battle 2" in text
    assert "Battle 3" not in text
    assert "Light Infantry no one" in text


def test_a_faction_sees_all_its_armies(cli, war, report):
    for army in ("Avelar", "Elves"):
        cli(f"army edit {army} --faction North")
    assert "Moonhunt" in report("chronicle --for North", "a.html")
    assert "Knights" in report("battle --for Elves", "a.html")
