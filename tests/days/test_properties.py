"""What holds for any war: days can be played in any pieces, and nothing is made from nothing."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from campaign.app.campaigns import open_campaign
from campaign.days.actions import advance
from campaign.store.codec import as_json
from tests.support.cli import contents

ARMIES = ("Avelar", "Horde", "Crows")
UNITS = ("Knights", "Guard", "Wolves", "Shields")


def prepare(cli, rng):
    cli("rules use wages")
    cli('army add Crows --troops "700 light infantry, 12 siege engines"')
    for army in ARMIES:
        cli(f"treasury add {army} {rng.randrange(30_000)}.{rng.randrange(10, 99)} Loot")
    cli(f"army edit Horde --income {rng.randrange(8000)}")
    cli(f"battle fight Avelar Horde --seed {rng.randrange(100)}")
    cli(f"hero edit Avelar Inês --wounds {rng.randint(1, 4)} --fatigue 1")
    cli(f"hero edit Horde Gorak --wounds {rng.randint(1, 3)}")
    cli(f"siege start Crows Horde --place Keep --walls castle --food {rng.randrange(120)}")


def without_steps(path):
    """Every row, apart from how the days were cut into steps."""
    tables = contents(path)
    tables["clock"] = tables["clock"][-1][2:]
    with closing(sqlite3.connect(path)) as connection:
        connection.create_function("as_json", 1, as_json)
        for name in ("service_entry", "hero_entry", "ledger_entry", "mission"):
            tables[name] = [row[2:] for row in tables[name]]
        tables["war_entry"] = connection.execute(
            "SELECT day, json_remove(as_json(happening), '$.step') FROM war_entry ORDER BY id"
        ).fetchall()
    return tables


@pytest.mark.parametrize("seed", range(4))
def test_days_advanced_in_any_pieces_give_one_result(war, cli, seed):
    rng = Random(seed)
    prepare(cli, rng)
    in_pieces = open_campaign(shutil.copyfile(war.path, war.path.with_name("pieces.db")))
    dice = seed or None
    whole = advance(war, 130, seed=dice)
    left, told = whole.days, []
    while left:
        days = min(rng.choice([1, 1, 6, 29]), left)
        piece = advance(in_pieces, days, until_event=rng.random() < 0.3, seed=dice)
        left -= piece.days
        told += piece.news.happenings
    assert [(it.kind, it.day, it.units, it.check) for it in told] == [
        (it.kind, it.day, it.units, it.check) for it in whole.news.happenings
    ]
    assert without_steps("pieces.db") == without_steps("campaign.db")


def any_command(rng):
    one, other = rng.sample(ARMIES, 2)
    fate = rng.choice(["retreated", "routed", "surrendered"])
    losses = f"--losses {one}={rng.randrange(150)} --losses {other}={rng.randrange(300)}"
    return rng.choice(
        [
            f"advance {rng.randint(1, 40)}",
            f"advance {rng.randint(1, 9)}",
            f"battle record {one} {other} --winner {one} --fate {fate} {losses}",
            f"prisoners release {one} --ransom {rng.randrange(900)}.33",
            f"prisoners release {one} --soldiers {rng.randint(1, 30)} --ransom 10",
            f"prisoners remove {one} --soldiers {rng.randint(1, 30)}",
            f"treasury transfer {one} {other} {rng.randrange(1, 900)}.07",
            f"siege start {one} {other} --place {other} --walls palisade --food 9",
            f"unit split {rng.choice(UNITS)} --soldiers 50 --name Rest",
            f"unit merge {rng.choice(ARMIES[:2])} Rest {rng.choice(UNITS)}",
            f"unit move {rng.choice(UNITS)} --to {one}",
        ]
    )


def totals(cli):
    units = cli.json("unit list")
    soldiers = sum(it["soldiers"] + it["wounded"] for it in units)
    soldiers += sum(it["soldiers"] for it in cli.json("prisoners list"))
    return Counter(
        soldiers=soldiers, cents=sum(round(100 * it["balance"]) for it in cli.json("treasury show"))
    )


@pytest.mark.parametrize("seed", range(4))
def test_money_and_soldiers_are_conserved(war, cli, seed):
    """All that comes or goes is told: the dead, the sick, deserters, income and pay."""
    rng = Random(seed)
    prepare(cli, rng)
    expected, done = totals(cli), 0
    while done < 16:
        status, out, error = cli.run(f"{any_command(rng)} --json")
        if status:  # As when nobody is held.
            assert (status, "Traceback" in error) == (1, False), error
            continue
        done += 1
        result = json.loads(out)
        for it in result.get("events", []) + result.get("toll", []):
            if it["kind"] in ("dead", "removed", "sickness", "hunger", "desertion"):
                expected["soldiers"] -= it["soldiers"]
            elif it["kind"] == "pay":
                expected["cents"] += round(100 * (it["income"] - it["amount"]))
    assert totals(cli) == expected
    cli("check")
