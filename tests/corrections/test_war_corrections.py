"""A correction also corrects the wounded, the prisoners and a siege, and undo tells of them."""

import pytest

from tests.support.cli import contents
from tests.support.remembered import remembered
from tests.support.sheets import by_name

LOST = "battle record Legion League --winner Legion --losses Guard=150"


@pytest.fixture(autouse=True)
@remembered
def _war(cli):
    cli("init War")
    for army, unit, size in (("Legion", "Spears", 3000), ("League", "Guard", 1000)):
        cli(f"army add {army}")
        cli(f"unit add {army} {unit} --type medium-infantry --soldiers {size}")
    cli("calendar set 1312-03-01")


def guard(cli):
    """In the ranks, wounded, and held prisoner."""
    assert cli.json("check")["ok"]
    unit = by_name(cli)["Guard"]
    held = sum(it["soldiers"] for it in cli.json("prisoners list") if it["unit"] == "Guard")
    return unit["soldiers"], unit["wounded"], held


def test_the_wounded_and_the_prisoners_follow_the_corrected_losses(cli):
    cli(LOST)
    assert guard(cli) == (850, 37, 22)
    cli("battle amend 1 --losses Guard=100")
    assert guard(cli) == (900, 25, 15)
    cli("battle amend 1 --fate surrendered")
    assert guard(cli) == (0, 0, 950)
    cli("battle amend 1 --fate retreated --losses Guard=150")
    assert guard(cli) == (850, 37, 22)
    cli("battle amend 1 --strike")
    assert guard(cli) == (1000, 0, 0)


def test_those_who_have_come_back_are_not_given_back_twice(cli):
    cli(LOST)
    cli("unit add League Watch --type medium-infantry --soldiers 10")
    cli("unit merge League Watch Guard")
    cli("unit edit League Watch --name Guard")
    cli("advance 14")
    cli("prisoners release Legion")
    assert guard(cli) == (919, 0, 0)
    cli("battle amend 1 --losses Guard=20")
    assert guard(cli) == (998, 0, 0)  # Of the 20, 5 were wounded and 3 were captured.
    cli("battle amend 1 --losses Guard=150")
    assert guard(cli) == (919, 0, 0)
    assert cli.json("battle amend 1 --strike")["today"]["unplaced"] == []
    assert guard(cli) == (1010, 0, 0)


def test_a_place_is_not_taken_by_an_assault_that_is_struck_out(cli):
    cli("hero add League Iara")
    cli("siege start Legion League --place Port --walls castle --food 60")
    before = cli.json("unit list"), cli.json("hero list"), cli.json("siege show")
    cli(f"{LOST} --fate surrendered")
    assert cli.json("siege show Port")["state"] == "taken"
    assert "goes on" in cli("battle amend 1 --strike")
    assert (cli.json("unit list"), cli.json("hero list")) == before[:2]
    assert cli.json("siege show")["state"] == before[2]["state"] == "open"
    assert cli.json("check")["ok"]


def test_records_and_missions_go_by_the_calendar(cli):
    cli("mission add League Second")
    cli("mission add League First --date 'February 10'")
    cli("advance 5")
    cli("mission add League Third --date 'the thaw'")

    def order():
        titles = [it["title"] for it in cli.json("mission list")]
        lines = cli.json("unit show Guard")["service"]
        numbers = [it["mission"] for it in lines if it["kind"] == "mission"]
        assert [["Second", "First", "Third"][it - 1] for it in numbers] == titles
        return titles

    assert order() == ["First", "Second", "Third"]
    cli("mission edit 3 --date 1312-01-05")
    assert order() == ["Third", "First", "Second"]
    cli("advance 5")
    cli("mission edit 1 --date 'a cold day'")
    shown = cli.json("mission show 1")
    assert (shown["date"], shown["day"]) == ("a cold day", {"year": 1312, "month": 3, "day": 1})
    assert cli.json("unit show Guard") == cli.json("unit show Guard --lang pt-BR")
    cli("mission edit 3 --date=")
    assert order() == ["First", "Second", "Third"]


def test_undo_tells_of_the_clock_the_purse_the_wounded_and_the_siege(cli):
    cli("treasury add League 500 Loot")
    assert "Purse of League: 500 → —" in cli("undo")
    cli(LOST)
    cli("siege start Legion League --place Port --walls castle --food 60")
    before = contents()
    cli("advance 14")
    shifts = {it["kind"]: (it["before"], it["after"]) for it in cli.json("undo")["war"]}
    assert (shifts["wounded"], shifts["food"]) == ((None, 37), (46, 60))
    assert "today" in shifts
    assert contents() == before
    assert "The siege of Port is off the record." in cli("undo")
