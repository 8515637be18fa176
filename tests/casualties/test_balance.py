"""Every soldier and every coin is in one place, whatever is done and however it is corrected."""

import json
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path
from random import Random

import pytest

SIEGE = "siege start Red Blue --place Keep --walls castle --food 60", "siege surrender Keep"
VICTORY = "battle record Red Blue --winner Red"
SURRENDER = f"{VICTORY} --fate surrendered"
RELEASE = "prisoners release Red"
ARMIES = ("Red", "Blue", "Green")


def begin(cli):
    cli("init Balance")
    cli("calendar set 1312-03-20")
    for army in ARMIES:
        cli(f"army add {army}")
        cli(f"unit add {army} {army}s --type medium-infantry --soldiers 1000")


def places(cli):
    """For each family of units, by its first one: in the ranks, wounded and held."""
    found = {f"{army}s": [0, 0, 0] for army in ARMIES}
    for it in cli.json("unit list"):
        found[family(it["name"])][0] += it["soldiers"]
        found[family(it["name"])][1] += it["wounded"]
    for it in cli.json("prisoners list"):
        found[family(it["unit"])][2] += it["soldiers"]
    return found


def family(unit):
    return unit.removesuffix("II")


def alive(cli):
    return {name: sum(counts) for name, counts in places(cli).items()}


@pytest.mark.parametrize(
    ("lines", "blues"),
    [
        (
            [
                "battle record Red Blue --winner nobody --losses Blues=100",
                "advance 15",
                *SIEGE,
                "battle amend 1 --losses Blues=600",
                RELEASE,
                "advance 1",
            ],
            [700, 0, 0],
        ),
        ([VICTORY, SURRENDER, "battle amend 1 --fate surrendered", RELEASE], [1000, 0, 0]),
        ([VICTORY, SURRENDER, RELEASE, "battle amend 1 --fate surrendered"], [1000, 0, 0]),
        (
            [
                "mission add Blue Patrol --losses 10",
                f"{VICTORY} --fate destroyed --losses Blues=990",
                "mission edit 1 --losses 900",
                RELEASE,
            ],
            [50, 0, 0],
        ),
        (["mission add Blue Patrol --losses 500", *SIEGE, "mission remove 1"], [0, 0, 1000]),
        (
            [f"{SURRENDER} --losses Blues=100", RELEASE, "battle amend 1 --losses Blues=800"],
            [600, 0, 0],
        ),
        ([VICTORY, *SIEGE, "battle amend 1 --losses Blues=100"], [0, 0, 940]),
        (
            [SURRENDER, "prisoners remove Red --soldiers 300", "battle amend 1 --losses Blues=200"],
            [0, 0, 600],
        ),
    ],
)
def test_a_correction_makes_no_soldiers_and_loses_none(cli, lines, blues):
    begin(cli)
    for line in lines:
        cli(line)
    assert places(cli)["Blues"] == blues
    cli("check")


@pytest.mark.parametrize("first", ["--losses Blues=100", "--fate routed --losses Blues=100", ""])
def test_the_army_that_took_the_captor_in_holds_whom_a_correction_adds(cli, held, first):
    begin(cli)
    for line in (f"{VICTORY} {first}", "army merge Green Red"):
        cli(line)
    cli("battle amend 1 --fate surrendered --losses Blues=200")
    assert held() == {("Green", "Blues"): 900}


def test_a_passing_foe_holds_those_who_surrender_to_it(cli, held):
    begin(cli)
    cli("treasury add Blue 500 Savings")
    cli('battle record "Pirates: 3000 light infantry" Blue --winner Pirates --fate surrendered')
    assert (places(cli)["Blues"], held()) == ([0, 0, 1000], {("Pirates", "Blues"): 1000})
    assert "Pirates" in cli("status")
    assert cli.json("prisoners list Pirates") == cli.json("prisoners list Blue")
    assert "Name the army that holds them: Pirates" in cli.refused("prisoners remove Blue")
    cli("advance 20")
    cli("prisoners release pirates --soldiers 400 --ransom 120")
    assert (places(cli)["Blues"], purses(cli)) == ([400, 0, 600], {"Blue": 38000})
    cli("battle amend 1 --fate retreated")
    assert places(cli)["Blues"] == [1000, 0, 0]
    cli("check")


def test_a_released_file_that_is_out_of_balance_stays_as_it_is_and_says_so(cli):
    fixtures = Path(__file__).parents[1] / "fixtures"
    shutil.copyfile(fixtures / "released-2/campaigns/unbalanced/campaign.db", "campaign.db")
    told = " ".join(cli.run("status").err.split())
    assert "records: Blues1, Blues2, Blues3, Blues4 and Blues5. They stay" in told
    assert '"away_change": 1000' in json.dumps(cli.json("unit show Blues2"))
    units = cli.json("unit list")
    assert [it["soldiers"] for it in units if it["name"] in ("Blues1", "Blues2")] == [1200, 2000]
    undone = 0
    while cli.run("undo").status == 0:
        undone += 1
        cli("check")
    for _step in range(undone):
        cli("redo")
    assert (undone > 50, cli.json("unit list")) == (True, units)
    cli("check")


def purses(cli):
    return {it["army"]: round(100 * it["balance"]) for it in cli.json("treasury show")}


def any_result(rng):
    fate = rng.choice(["retreated", "routed", "surrendered", "surrendered"])
    return f"--fate {fate} --losses Blues={rng.choice([0, 40, 130, 700])}"


def any_step(rng):
    """A command, and the cents that it moves between purses."""
    one, other = rng.sample(ARMIES, 2)
    victor, cents = rng.choice(["Red", "Green"]), rng.randrange(1, 90_000)
    return rng.choice(
        [
            *2 * [(f"battle record {victor} Blue --winner {victor} {any_result(rng)}", {})],
            *3 * [(f"battle amend {rng.randint(1, 2)} {any_result(rng)}", {})],
            (f"battle amend {rng.randint(1, 3)} --strike", {}),
            (f"mission add Blue Patrol --losses {rng.choice([10, 400])}", {}),
            (f"mission edit 1 --losses {rng.choice([0, 300, 900])}", {}),
            ("mission remove 1", {}),
            *((line, {}) for line in SIEGE),
            (f"advance {rng.choice([3, 15, 31])}", {}),
            (f"unit split {one}s --soldiers 150 --name {one}sII", {}),
            (f"unit merge {one} {one}s {one}sII", {}),
            (f"prisoners remove {victor} --soldiers 20", {}),
            (f"prisoners release {victor} --soldiers 15", {}),
            *2 * [(f"{RELEASE} --ransom {cents / 100}", {"Blue": -cents, "Red": cents})],
            (f"treasury transfer {one} {other} {cents / 100}", {one: -cents, other: cents}),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_soldiers_and_money_balance_after_every_step(cli, seed):
    """All that comes or goes is told. No correction leaves more alive than the deeds spared."""
    rng = Random(seed)
    begin(cli)
    cli("rules use wages")
    for army in ARMIES:
        cli(f"treasury add {army} 90000 Savings")
    soldiers, cents, done = Counter(alive(cli)), Counter(purses(cli)), 0
    while done < 18:
        line, moved = any_step(rng)
        status, out, error = cli.run(f"{line} --json")
        if status:  # As when nobody is held.
            assert (status, "Traceback" in error) == (1, False), error
            continue
        done, told = done + 1, json.loads(out)
        cents.update(moved)
        if line.startswith(("battle amend", "mission edit", "mission remove")):
            soldiers["Blues"] = alive(cli)["Blues"]
            assert soldiers["Blues"] <= 1000, line
        elif line.startswith("mission add"):
            soldiers["Blues"] -= int(line.split()[-1])
        else:
            for it in told.get("events", []) + told.get("toll", []):
                if it["kind"] in ("dead", "removed", "sickness", "hunger", "desertion"):
                    soldiers[f"{it['army']}s"] -= it["soldiers"]
                elif it["kind"] == "pay":
                    cents[it["army"]] += round(100 * (it["income"] - it["amount"]))
        assert (alive(cli), purses(cli)) == (soldiers, cents), line
        cli("check")


def live_on(cli, first, sequel):
    """Plays what follows a battle. Nobody is lost or released who is not there."""
    begin(cli)
    cli(f"{VICTORY} {first}")
    released = []
    for line, most in sequel:
        ranks, _wounded, held = places(cli)["Blues"]
        count = min(most, held if "release" in line else ranks)
        is_done = cli.run(line.format(count)).status == 0
        released.append((line, count * is_done if "release" in line else most))
    return released


@pytest.mark.parametrize("seed", range(8))
def test_correcting_a_battle_gives_what_entering_it_rightly_would_have(cli, seed):
    rng = Random(seed)
    wrong = f"--fate {rng.choice(['retreated', 'routed'])} --losses Blues={rng.choice([0, 130])}"
    right = any_result(rng)
    steps = [
        [(f"{VICTORY} --fate {fate} --losses Blues={{}}", rng.choice([30, 500]))]
        for fate in ("routed", "surrendered")
    ]
    steps += [[("mission add Blue Patrol --losses {}", 200)], [(line, 0) for line in SIEGE]]
    sequel = [it for step in rng.sample(steps, 3) for it in step]
    sequel = live_on(cli, wrong, [*sequel, (f"{RELEASE} --soldiers {{}}", rng.choice([9, 900]))])
    cli(f"battle amend 1 {right}")
    corrected, sieges = places(cli), len(cli.json("siege list"))
    Path("rightly").mkdir()
    with chdir("rightly"):
        live_on(cli, right, sequel)
        assert {name: sum(it) for name, it in corrected.items()} == alive(cli)
        # An empty garrison cannot be besieged, so one history may lack the other's siege.
        if sieges == len(cli.json("siege list")):
            assert corrected == places(cli)
