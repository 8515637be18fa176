"""Recruits and losses outside a battle."""

import pytest

from tests.support.sheets import by_name

pytestmark = pytest.mark.usefixtures("sample")


def soldiers(cli):
    return {name: unit["soldiers"] for name, unit in by_name(cli, "unit").items()}


def test_a_hard_winter_rounds_down_in_each_unit(cli):
    lost = cli.json("army losses Horde 5% --reason Winter")["units"]
    assert [it["soldiers"] for it in lost] == [594, 950]
    assert cli.json("unit losses Guard --soldiers 2,5% --date Midwinter")["soldiers"] == 390
    assert "Midwinter" in cli("unit show Guard")


def test_a_number_is_spread_by_size_over_a_faction(cli):
    for army in ("Avelar", "Horde"):
        cli(f"army edit {army} --faction All")
    assert sum(it["soldiers"] for it in cli.json("army losses All 825")["units"]) == 3300
    assert soldiers(cli)["Knights"] == 800


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("0%", "no share"), ("101%", "no share"), ("x%", "no share"), ("0.01%", "less than one")],
)
def test_a_bad_share_is_refused(cli, typed, cause):
    assert cause in cli.refused(f"army losses Horde {typed}")


def test_full_strength_is_the_greatest_since_the_last_split(cli):
    cli("unit split Knights --soldiers 400 --name Lancers")
    cli("army losses Avelar 10%")
    assert cli.json("unit reinforce Knights --to-full")["soldiers"] == 600
    assert "nothing changed" in cli("unit reinforce Knights --to-full")
    assert len(cli.json("army reinforce Avelar --keep-missions")["units"]) == 4
    assert (soldiers(cli)["Lancers"], by_name(cli, "unit")["Guard"]["missions"]) == (400, 12)
    assert "nothing changed" in cli("army reinforce Avelar")
    assert cli.run("unit reinforce Knights").status == 2
    cli("check")


def test_full_strength_counts_those_who_are_away(cli):
    cli("calendar set 1312-03-01")
    cli("battle record Horde Avelar --winner Horde --losses Knights=150")
    assert cli.json("unit edit Knights --notes Bloodied")["wounded"] == 37
    assert cli.json("unit show Knights")["wounded"] == 37
    assert cli.json("unit reinforce Knights --to-full")["soldiers"] == 850 + 91


def test_newcomers_cost_three_pay_days(cli):
    raising = "unit add Avelar Lancers --type medium-cavalry --soldiers 1000 --missions 3 --pay"
    assert "no purse" in cli.refused(raising)
    assert "1,200.50" in cli("army edit Avelar --income 1.200,50")
    assert "no cost" in cli.refused(raising)
    cli("rules use wages")
    assert cli.json(raising)["paid"] == 3 * 4800
    assert cli.json("unit reinforce Guard --soldiers 100 --pay")["paid"] == 3 * 250
    assert cli.json("treasury show Avelar")["balance"] == -15_150


def test_a_purse_and_prisoners_pass_to_the_army_that_takes_them_in(cli):
    cli("calendar set 1312-03-01")
    cli("army add League")
    cli("treasury add Horde 500 Loot")
    cli("battle record Horde Avelar --winner Horde --losses Knights=150")
    cli("army merge League Horde")
    assert cli.json("treasury show League")["balance"] == 500
    assert [(it["held_by"], it["soldiers"]) for it in cli.json("prisoners list")] == [
        ("League", 22)
    ]
    cli("check")
