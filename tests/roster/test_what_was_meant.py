"""Signed numbers, mended counts, former names, and what a removal would cost."""

import re
from pathlib import Path

import pytest

from tests.support.processes import converse
from tests.support.sheets import by_name

pytestmark = pytest.mark.usefixtures("sample")


@pytest.mark.parametrize(
    ("line", "key", "value", "shown"),
    [
        ("unit edit Guard --soldiers +300", "soldiers", 700, "Soldiers: 400 → 700"),
        ("unit edit Guard --soldiers −300", "soldiers", 100, "Soldiers: 400 → 100"),
        ("unit edit Guard --soldiers 300", "soldiers", 300, "Soldiers: 400 → 300"),
        ("unit edit Guard --missions +1", "missions", 13, "Missions: 12 → 13"),
        ("hero edit Gorak --bennies -1", "bennies", 2, "Bennies: 3 → 2"),
        ("hero edit Gorak --toughness +2", "toughness", 7, "Toughness: 5 → 7"),
    ],
)
def test_a_signed_number_is_a_change(cli, line, key, value, shown):
    assert shown in cli(f"{line} --dry-run")
    assert cli.json(line)[key] == value


def test_wounds_and_fatigue_add_up(cli):
    cli("hero edit Gorak --wounds 2 --fatigue 2")
    hero = cli.json("hero edit Gorak --wounds +1 --fatigue -1")
    assert (hero["wounds"], hero["fatigue"]) == (3, 1)


def test_a_change_keeps_to_the_limits(cli):
    assert "400 into -100" in cli.refused("unit edit Guard --soldiers -500")
    assert "0 into -5" in cli.refused("army edit Horde --income -5")


def test_each_army_of_a_faction_changes_its_own_income(cli):
    cli("army edit Avelar --faction All --income 1000")
    cli("army edit Horde --faction All --income 200")
    assert re.search(r"Avelar: 1,000 \w+ → 2,500", cli("army edit Avelar --income +1500"))
    assert re.search(r"→ 2,399.50 .* → 99.50", cli("army edit All --income -100.50 --each"))


@pytest.mark.parametrize(
    ("deed", "edit"),
    [
        ("mission add Avelar Patrol", "mission edit 1"),
        ("battle record Avelar Horde --winner Avelar", "battle amend 1"),
    ],
)
def test_a_signed_loss_changes_the_one_on_record(cli, deed, edit):
    cli(f"{deed} --losses Guard=40")
    cli(f"{edit} --losses Guard=+10")
    assert by_name(cli, "unit")["Guard"]["soldiers"] == 350
    cli(f"{edit} --losses Avelar=-20 --losses Guard=-20")
    assert cli.json("army show Avelar")["soldiers"] == 2470


@pytest.mark.parametrize(
    ("lines", "full"),
    [
        (["10000", "1000"], 1000),
        (["10000", "unit edit Knights --notes Oops", "900"], 900),
        (["100"], 100),
        (["+9000", "1900"], 1900),
        (["unit reinforce Knights --soldiers 9000", "1900"], 1900),
        (["-300"], 1000),
        (["mission add Avelar Patrol", "700"], 1000),
        (["unit losses Knights --soldiers 300", "650"], 1000),
        (["unit losses Knights --soldiers 300", "7000", "700"], 1000),
        (["1200", "mission add Avelar Patrol", "1000"], 1200),
    ],
)
def test_full_strength_forgets_only_a_count_that_was_mended(cli, lines, full):
    for line in lines:
        cli(line if " " in line else f"unit edit Knights --soldiers {line}")
    cli("army reinforce Avelar")
    assert by_name(cli, "unit")["Knights"]["soldiers"] == full


@pytest.mark.parametrize(("counts", "full"), [((10000, 1000), 1000), ((1000, 700), 1000)])
def test_a_fall_in_a_sheet_is_a_loss_unless_it_drops_a_digit(cli, counts, full):
    for count in counts:
        Path("a.csv").write_text(
            f"Army,Unit,Type,Soldiers,Missions\nHorde,Pikes,light infantry,{count},3\n"
        )
        cli("import a.csv")
    assert cli.json("unit reinforce Pikes --to-full")["soldiers"] == full


@pytest.fixture
def namesakes(cli):
    cli("unit edit Wolves --name 'Bowmen of Gorak'")
    cli("hero edit Gorak --name 'Inês the False'")
    cli("army edit Horde --name 'Avelar in Exile' --faction 'League of Ash'")


def test_a_former_name_goes_before_part_of_another(cli, namesakes):
    cli("unit edit Bowmen --name Shields")
    cli("hero edit Inês --name Queen")
    cli("army edit Avelar --name Realm --faction League")
    cli("army edit League --name Union")
    cli("army edit Union --name Pact")
    hit = cli.json("unit losses Bowmen --soldiers 10")
    assert (hit["army"], hit["soldiers"]) == ("Realm", 290)
    assert cli.json("hero edit Inês --wounds 1")["name"] == "Queen"
    assert [it["name"] for it in cli.json("hero heal Inês")] == ["Queen"]
    assert cli.json("army edit Avelar --notes Ours")["name"] == "Realm"
    assert cli.json("army show League")["faction"] == "Pact"
    assert cli.json("unit losses Horde Bowmen --soldiers 10")["name"] == "Bowmen of Gorak"
    assert 'Did you mean "Shields"' in cli.refused("unit remove Bowmen")


def test_a_former_name_goes_first_in_a_battle_too(cli, namesakes):
    cli("unit edit Bowmen --name Archers")
    cli("battle record Avelar Horde --winner Avelar --losses Bowmen=10")
    assert by_name(cli, "unit")["Archers"]["soldiers"] == 290


@pytest.mark.parametrize(
    ("leaving", "line"),
    [
        ("unit remove Bowmen", "unit losses Bowmen --soldiers 10"),
        ("hero remove Inês", "hero edit Inês --wounds 1"),
        ("army remove Avelar", "army losses Avelar 10"),
    ],
)
def test_the_name_of_one_who_left_is_not_short_for_another(cli, namesakes, leaving, line):
    cli(leaving)
    assert "There is no" in cli.refused(line)


@pytest.fixture
def bloodied(cli):
    cli("calendar set 1312-03-01")
    cli("battle record Horde Avelar --winner Horde --losses Knights=150")


def test_removing_a_unit_with_soldiers_away_is_asked(cli, bloodied):
    question = " ".join(cli.refused("unit remove Knights").split())
    assert all(it in question for it in ("37 wounded", "22 captured", "--accept"))
    cli("unit remove Guard")
    assert "Unit removed" in converse(["unit", "remove", "Knights"], ("(y)es", "y"))
    cli("undo")
    cli("unit remove Knights --accept")


def test_removing_an_army_names_all_that_goes_with_it(cli, bloodied):
    cli("treasury add Horde 500 Loot")
    cli("siege start Horde Avelar --place Keep --walls castle --food 60")
    question = " ".join(cli.refused("army remove Horde").split())
    assert all(it in question for it in ("22 prisoners", "balance of 500", "Keep would be lifted"))
    cli("army remove Horde --accept")
    assert by_name(cli, "unit")["Knights"]["soldiers"] == 872


@pytest.mark.parametrize("line", ["army merge Avelar Horde", "army edit Horde --faction North"])
def test_lifting_a_siege_by_the_way_is_asked(cli, bloodied, line):
    cli("army edit Avelar --faction North")
    cli("siege start Horde Avelar --place Keep --walls castle --food 60")
    cli("army edit Horde --faction South")
    assert "would be lifted" in cli.refused(line)
    cli(f"{line} --accept")
    assert cli.json("siege list")[0]["state"] == "lifted"


def test_a_merged_army_brings_its_notes_and_its_secret(cli):
    cli("army edit Avelar --notes Proud")
    cli("army edit Horde --notes Wild --secret Bribed")
    cli("army merge Avelar Horde")
    army = cli.json("army show Avelar --gm")
    assert (army["notes"], army["secret"]) == ("Proud\n\nWild", "Bribed")


def shields(cli, line):
    cli(f"report {line} -o a.html")
    found = re.findall(r'<svg class="shield.*?</svg>', Path("a.html").read_text("utf-8"), re.S)
    assert found
    return found


@pytest.mark.parametrize("reader", ["--all", "--for Avelar"])
def test_a_new_name_keeps_the_colour_and_the_shield(cli, reader):
    cli("battle record Avelar Horde --winner Avelar")
    before = shields(cli, f"battle {reader}")
    for old, new in (("Horde", "Red Host"), ("Red Host", "Swarm")):
        cli(f"army edit '{old}' --name '{new}'")
        assert shields(cli, f"battle 1 {reader}") == before
    cli("battle record Avelar Swarm --winner Avelar")
    assert shields(cli, f"battle 2 {reader}") == before


def test_a_faction_keeps_its_shield_too(cli):
    for army in ("Avelar", "Horde"):
        cli(f"army edit {army} --faction League")
    before = shields(cli, "army League --all")
    cli("army edit League --name 'Green Pact'")
    assert shields(cli, "army 'Green Pact' --all") == before
