from decimal import Decimal
from random import Random

import pytest

from campaign.base.errors import Refusal
from campaign.base.language import speaking
from campaign.rules.war.treasury import read_amount

BILL = 4800 + 3000 + 1080 + 400
"""Avelar's, under wages."""


@pytest.mark.parametrize(
    ("language", "typed", "amount"),
    [
        *((it, "1.200,50", "1200.5") for it in ("en", "pt-BR")),
        *((it, "1,200.50", "1200.5") for it in ("en", "pt-BR")),
        *((it, "1.200.000", "1200000") for it in ("en", "pt-BR")),
        ("en", "1,200", "1200"),
        ("pt-BR", "1.200", "1200"),
        ("en", "-0,5", "-0.5"),
        ("en", "1 200", "1200"),
    ],
)
def test_amounts_are_read_in_both_styles(language, typed, amount):
    with speaking(language):
        assert read_amount(typed, negative=True) == Decimal(amount)


@pytest.mark.parametrize(
    ("language", "typed", "cause"),
    [
        ("en", "1.200", "could be 1200 or 1.2"),
        ("pt-BR", "1,200", "pode ser 1200 ou 1,2"),
        ("en", "0.125", "two decimals"),
        ("en", "1,20,0", "not an amount"),
        ("en", "NaN", "not an amount"),
        ("en", "1" + "0" * 13, "at most"),
    ],
)
def test_a_doubtful_amount_is_refused(language, typed, cause):
    with speaking(language), pytest.raises(Refusal, match=cause):
        read_amount(typed)


def balance(cli, army="Avelar"):
    return cli.json(f"treasury show {army}")["balance"]


def test_a_balance_is_the_exact_sum_of_the_entries_that_stand(sample, cli):
    for amount in ("0.10", "0.20", "1,200.50", "-0.30", "999"):
        cli(f"treasury add Avelar {amount} Sundries")
    cli("treasury remove 5")
    found = cli.json("treasury show Avelar")
    assert found["balance"] == 1200.5
    assert [it["struck_out"] for it in found["entries"]] == [False] * 4 + [True]
    assert "no entry 5" in cli.refused("treasury remove 5")


def test_a_transfer_needs_two_purses_and_is_struck_out_of_both(sample, cli):
    cli("treasury add Avelar 100 Loot")
    assert "Horde has no purse" in cli.refused("treasury transfer Avelar Horde 30")
    assert "two different" in cli.refused("treasury transfer Avelar Avelar 30")
    cli("army edit Horde --income 0")
    cli("treasury transfer Avelar Horde 30 Tribute")
    assert (balance(cli), balance(cli, "Horde")) == (70, 30)
    cli("treasury remove 3")
    assert (balance(cli), balance(cli, "Horde")) == (100, 0)


def test_each_army_of_a_faction_gets_or_pays_the_amount(sample, cli):
    for line in ("army edit Avelar --faction League", "army add Crows --faction League"):
        cli(line)
    cli("treasury add League 100 Grant --each")
    cli("treasury add Horde 0 Opening")
    cli("treasury transfer League Horde 10 --each")
    assert [it["balance"] for it in cli.json("treasury show League")] == [90, 90]
    assert balance(cli, "Horde") == 20


def test_an_amount_for_a_faction_is_asked_about_and_a_split_is_exact(sample, cli):
    def balances():
        return [it["balance"] for it in cli.json("treasury show League")]

    cli("army edit Avelar --faction League")
    cli("treasury add League 0.01 Alone")
    for line in ("army add Crows --faction League", "army add Owls --faction League"):
        cli(line)
    cli("treasury add League 0 Opening")
    cli("treasury add Horde 5000 Loot")
    for line in (
        "transfer Horde League 5000",
        "transfer League Horde 5000",
        "add League -5000 Tax",
    ):
        asked = cli.refused(f"treasury {line}")
        assert "--each: 5,000 coins each, 15,000 coins in all\n  --split: 5,000 coins in" in asked
    cli("treasury transfer Horde League 5000 --split")
    assert (balances(), balance(cli, "Horde")) == ([1666.68, 1666.67, 1666.66], 0)
    cli("treasury add League -5000 Tax --split")
    assert balances() == [0.01, 0, 0]
    cli("treasury transfer Avelar League 10 --split")
    assert balances() == [-9.99, 5, 5]
    assert "--split" in cli.refused("army edit League --income 100")
    cli("army edit League --income 100 --split")
    cli("army edit League --income +10 --each")
    assert [it["income"] for it in cli.json("treasury show League")] == [43.34, 43.33, 43.33]


def test_every_thirtieth_day_the_income_comes_in_and_the_pay_goes_out(war, cli):
    for line in ("rules use wages", "treasury add Avelar 20000 Loot"):
        cli(line)
    cli("army edit Avelar --income 1000")
    found = cli.json("treasury show Avelar")
    assert found["items"][0] == {"unit": "Knights", "soldiers": 1000, "cost": 4.8, "amount": 4800}
    assert (found["bill"], found["runs_dry"]) == (BILL, {"year": 1312, "month": 5, "day": 30})
    assert cli.json("advance 29")["events"] == []
    assert f"Avelar 20,000 1,000 -{BILL:,} 11,720" in cli("advance 1")
    assert cli.json("advance --until-event")["today"] == found["runs_dry"]
    assert "in debt" in cli("status")
    assert balance(cli, "Horde") is None


@pytest.mark.parametrize(("purse", "knights"), [(BILL, 1000), (BILL // 2, 950), (-(10**6), 900)])
def test_under_wages_a_debt_costs_a_tenth_of_the_unpaid_share(war, cli, ranks, purse, knights):
    for line in ("rules use wages", f"treasury add Avelar {purse} Loot", "advance 30"):
        cli(line)
    assert ranks("Avelar")["Knights"] == (knights, 0)


def test_by_default_nobody_deserts(war, cli, ranks):
    for line in ("rules set types.medium-cavalry.cost 1", "treasury add Avelar 0 Alms"):
        cli(line)
    cli("advance 30")
    assert (balance(cli), ranks("Avelar")["Knights"]) == (-800, (1000, 0))


def test_only_the_soldiers_in_the_ranks_are_paid(war, cli):
    for line in ("rules use wages", "treasury add Horde 10000 Loot", "advance 20"):
        cli(line)
    cli('battle record Avelar Horde --winner Avelar --losses "Shields=150" --no-mission')
    cli("advance 10")
    assert balance(cli, "Horde") == 10000 - 3000 - 850 * 4


def test_recruits_cost_three_pay_days(sample, cli):
    cli("rules use wages")
    recruit = "unit add Avelar Lances --type medium-cavalry --soldiers 1000 --missions 3 --pay"
    assert "no purse" in cli.refused(recruit)
    cli("treasury add Avelar 20000 Loot")
    cli(recruit)
    assert balance(cli) == 20000 - 3 * 4800


def balances(cli):
    return {it["army"]: it["balance"] for it in cli.json("treasury show")}


@pytest.mark.parametrize("merger", ["Avelar Horde", "Horde Avelar"])
def test_striking_out_a_payment_between_merged_armies_leaves_the_total(cli, war, merger):
    for army in ("Avelar", "Horde"):
        cli(f"treasury add {army} 1000 Taxes")
    payment = cli.json("treasury transfer Avelar Horde 100")["entries"][0]["id"]
    cli(f"army merge {merger}")
    cli(f"treasury remove {payment}")
    assert balances(cli) == {merger.split()[0]: 2000}
    assert cli.json("check")["ok"]


def test_a_struck_entry_of_a_merged_army_reaches_whoever_has_its_purse_now(cli, war):
    cli("treasury add Horde 1000 Taxes")
    cli("treasury add Horde 500 Mistake")
    cli("army merge Avelar Horde")
    cli("army add Elves")
    cli("army merge Elves Avelar")
    assert "Purse of Elves: 1,500 - 500 = 1,000" in cli("treasury remove 2")
    assert balances(cli) == {"Elves": 1000}
    assert "came with a merged army" in cli.refused("treasury remove 3")


def test_a_long_advance_sums_up_desertion(cli, war):
    cli("rules use wages")
    cli("treasury add Avelar 1 Taxes")
    before = cli.json("army show Avelar")["soldiers"]
    told = cli("advance 3650")
    lost = before - cli.json("army show Avelar")["soldiers"]
    assert f"Lost to desertion, for want of pay: Avelar {lost:,}" in told
    assert told.count("desertion") == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["battle record Avelar Horde --winner nobody --losses Guard=200 --losses Wolves=90"],
        ["advance 20", "battle record Avelar Horde --winner nobody --losses Guard=200"],
        [
            "battle record Avelar Horde --winner nobody --losses Guard=200",
            "siege start Avelar Horde --place Keep --walls castle --food 99",
        ],
    ],
    ids=["back in time", "back too late", "in a siege"],
)
def test_the_forecast_is_what_is_paid(cli, war, lines):
    cli("rules use wages")
    for line in ("treasury add Avelar 90000 Taxes", "treasury add Horde 90000 Loot", *lines):
        cli(line)
    forecast = {it["army"]: it["bill"] for it in cli.json("treasury show")}
    events = cli.json("advance --to '31 March'")["events"]
    assert {it["army"]: it["amount"] for it in events if it["kind"] == "pay"} == forecast


@pytest.mark.parametrize("seed", range(4))
def test_the_purses_hold_all_that_came_in_through_any_mergers_and_corrections(cli, war, seed):
    rng, living, came_in = Random(seed), ["Avelar", "Horde", "Elves", "Orcs"], {}
    for army in living[2:]:
        cli(f"army add {army}")
    for army in living:
        (entry,) = cli.json(f"treasury add {army} 1000 Taxes")["entries"]
        came_in[entry["id"]] = 1000
    for _step in range(14):
        one, other = rng.sample(living, 2)
        if (choice := rng.random()) < 0.2 and living[2:]:
            cli(f"army merge {one} {other}")
            living.remove(other)
        elif choice < 0.6:
            paid = cli.json(f"treasury transfer {one} {other} {rng.randint(1, 900)}")["entries"]
            came_in[rng.choice(paid)["id"]] = 0
        elif came_in:
            del came_in[number := rng.choice(list(came_in))]
            cli(f"treasury remove {number}")
        assert sum(balances(cli).values()) == sum(came_in.values())
