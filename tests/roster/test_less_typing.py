"""Factions in place of armies, short names, and raising armies in a line."""

import pytest

from tests.support.cli import contents
from tests.support.remembered import remembered

pytestmark = pytest.mark.usefixtures("sample")


@pytest.fixture
@remembered
def league(sample, cli):
    cli("army add 'Red Legion' --faction League --troops '300 light infantry'")
    cli("army edit Avelar --faction League")
    cli("hero add 'Red Legion' Iara --wounds 2 --fatigue 1")
    cli("hero edit Avelar Inês --wounds 1")


@pytest.mark.usefixtures("league")
def test_a_faction_stands_for_its_armies(cli):
    shown = cli.json("army show league")
    assert [it["name"] for it in shown["armies"]] == ["Avelar", "Red Legion"]
    assert shown["power"] == 10_900
    assert "League, in all: 2,800 soldiers, power 10,900." in cli("army show league")
    assert {it["army"] for it in cli.json("unit list League")} == {"Avelar", "Red Legion"}
    assert cli.json("unit train League Militia")["trained"]
    healed = cli.json("hero heal League")
    assert [(it["name"], it["wounds"], it["fatigue"]) for it in healed] == [
        ("Inês", 0, 0),
        ("Iara", 0, 0),
    ]


@pytest.mark.usefixtures("league")
def test_a_faction_is_renamed_and_coloured_as_one(cli):
    assert cli.json("army edit League --name Union --colour verde")["colour"] == "#2b6a35"
    assert [it["faction"] for it in cli.json("army list")] == ["Union", None, "Union"]
    assert "goes over" not in cli("recap")
    cli("check")
    assert "already in use" in cli.refused("army edit Union --name Horde")
    assert "only a name" in cli.refused("army edit Union --notes 'For all'")
    cli("undo")
    assert cli.json("army show Avelar")["faction"] == "League"
    cli("army edit League --income 250 --each")
    assert cli.json("treasury show 'Red Legion'")["income"] == 250


@pytest.mark.usefixtures("league")
def test_a_short_name_will_do_and_is_echoed(cli):
    result = cli.run("unit edit legion light --soldiers 310")
    assert result.status == 0
    assert '"legion": Red Legion' in result.err
    assert '"light": Light Infantry' in result.err
    assert cli.json("unit edit bow --soldiers 10")["name"] == "Bowmen"
    assert cli.json("hero heal iara --fatigue 1")[0]["wounds"] == 2
    assert cli.json("unit show kni")["name"] == "Knights"


def test_a_name_that_fits_twice_is_refused_with_both(cli):
    cli("unit add Horde Guard --type light-infantry --soldiers 5")
    cli("unit add Horde 'Wolf Riders' --type light-cavalry --soldiers 5")
    assert '"Avelar" or "Horde"' in cli.refused("unit train Guard")
    assert '"Wolves" or "Wolf Riders"' in cli.refused("unit train wol")
    assert 'no unit "Dragons"' in cli.refused("unit train Dragons")


def test_a_whole_name_goes_before_a_short_one(cli):
    cli("army add 'Horde of Ash'")
    cli("hero add Avelar Horde --wounds 1")
    assert cli.json("army show Horde")["name"] == "Horde"
    assert cli.json("hero heal Horde") == []


@pytest.mark.parametrize(
    "line",
    ["army remove Hor", "unit remove Mili", "hero remove Horde Gor", "army merge Avelar Hor"],
)
def test_a_removal_needs_the_whole_name(cli, line):
    assert "needs the whole name" in cli.refused(line)


def test_the_army_may_be_left_out_of_a_merge(cli):
    cli("unit split Bowmen --soldiers 50 --name Scouts")
    assert cli.json("unit merge Bowmen Scouts")["soldiers"] == 300


def test_an_army_is_raised_in_a_line(cli):
    army = cli.json("army add Liga --troops '1500 infantaria pesada experiente, 200 cav. leve'")
    assert [(it["type"], it["soldiers"], it["quality"]) for it in army["units"]] == [
        ("heavy-infantry", 1500, "experienced"),
        ("light-cavalry", 200, "average"),
    ]
    cli.refused("army add Other --troops '20 light cavalry, some dragons'")


def test_a_copy_is_alike_but_has_no_secret_wound_or_player(cli):
    cli("hero add Horde Lia --played-by Ana")
    cli("hero edit Gorak --wounds 2")
    cli("unit edit Wolves --secret Cursed")
    assert cli.json("army copy Horde Second")["power"] == 7000
    copy = cli.json("army show Second --gm")
    assert [(it["name"], it["wounds"]) for it in copy["heroes"]] == [("Gorak", 0)]
    assert {it["secret"] for it in copy["units"]} == {""}
    assert [cli.json("unit copy Knights")["name"] for _ in "12"] == ["Knights (2)", "Knights (3)"]
    assert cli.json("unit copy Avelar Knights --to Horde")["power"] == 4800
    cli("check")


def test_an_army_takes_in_another_in_one_step(cli):
    cli("unit add Horde Guard --type light-infantry --soldiers 100")
    before = contents()
    army = cli.json("army merge Avelar Horde")
    assert "Guard (Horde)" in [it["name"] for it in army["units"]]
    assert (army["soldiers"], army["commander"], len(army["heroes"])) == (4225, "Inês", 2)
    assert [it["name"] for it in cli.json("army list")] == ["Avelar"]
    cli("check")
    cli("undo")
    assert contents() == before
