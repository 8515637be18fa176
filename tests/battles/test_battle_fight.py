import shutil

import pytest

from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("sample")


def names(members):
    return [member["name"] for member in members]


def test_a_battle_is_applied_to_the_roster_as_it_was_told(cli):
    before = {unit["name"]: unit for unit in cli.json("unit list")}
    battle = cli.json("battle fight avelar HORDE -d terrain-minor --seed 7")
    assert (battle["state"], battle["awaiting"], battle["seed"]) == ("finished", None, 7)
    sides = battle["attacker"], battle["defender"]
    assert [(it["power"], it["tokens_start"]) for it in sides] == [(10_000, 10), (7000, 7)]
    after = cli.json("unit list")
    lost = sum(before[unit["name"]]["soldiers"] - unit["soldiers"] for unit in after)
    assert lost == sum(side["soldiers_lost"] for side in sides) > 0
    assert all(unit["missions"] == before[unit["name"]]["missions"] + 1 for unit in after)
    assert battle["promotions"] == [
        {"army": "Avelar", "unit": "Knights", "from": "inexperienced", "to": "average"},
        {"army": "Avelar", "unit": "Militia", "from": "irregular", "to": "inexperienced"},
        {"army": "Horde", "unit": "Wolves", "from": "experienced", "to": "veteran"},
        {"army": "Horde", "unit": "Shields", "from": "average", "to": "experienced"},
    ]


def test_a_drawn_seed_is_shown_and_repeats_the_battle_in_any_language(cli):
    shutil.copyfile("campaign.db", "twin.db")
    battle = cli.json("battle fight Avelar Horde")
    assert f"Seed {battle['seed']}" in cli("battle show")
    again = f"-f twin.db --lang pt-BR battle fight Avelar Horde --seed {battle['seed']}"
    assert cli.json(again) == battle == cli.json("battle show 1")


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["power 10,000, 10 tokens", "wild die", "+3 tokens ahead", "promotion from"]),
        ("pt-BR", ["poder 10.000, 10 marcadores", "selvagem: ", "Rodada 1", "Veterano"]),
    ],
)
def test_the_battle_is_told_within_80_plain_columns(cli, party, language, phrases):
    told = cli.run(f"--lang {language} battle fight Avelar Horde --with Lia --seed 7").out
    assert max(map(len, told.splitlines())) <= 80
    assert "\x1b" not in told
    assert [it for it in phrases if it not in " ".join(told.split())] == []


def test_a_dry_run_and_an_undo_leave_no_trace(cli):
    before = contents()
    preview = cli.json("battle fight Avelar Horde --seed 1 --dry-run")
    assert contents() == before
    assert cli.json("battle fight Avelar Horde --seed 1") == preview
    cli("undo")
    assert contents() == before


def test_an_old_battle_reads_the_same_whatever_becomes_of_the_armies(cli):
    cli("battle fight Avelar Horde --seed 7")
    told = cli("battle show 1")
    cli("unit edit Avelar Knights --name Lancers --type heavy-cavalry")
    cli("army remove Horde")
    assert cli("battle show 1") == told


def test_a_players_hero_fights_only_when_named(cli, party):
    battle = cli.json("battle fight Avelar Horde --with lia --without urza --without Militia")
    assert names(battle["attacker"]["heroes"] + battle["defender"]["heroes"]) == ["Lia", "Brute"]
    assert battle["attacker"]["power"] == 9600
    assert cli.json("unit show Avelar Militia")["missions"] == 0


def test_wounds_are_kept_and_the_incapacitated_stay_home(cli, party):
    battle = cli.json("battle fight Avelar Horde --seed 3")
    wounds = {it["name"]: it["wounds"] for it in battle["defender"]["outcome"]["heroes"]}
    assert wounds["Brute"] == 1
    assert {it["name"]: it["wounds"] for it in cli.json("hero list Horde")} == wounds | {"Gorak": 0}
    assert "Brute" not in names(cli.json("battle fight Avelar Horde")["defender"]["heroes"])


def test_a_faction_of_five_armies_is_one_side_under_a_chosen_commander(cli):
    for player in "ABCDE":
        cli(f"army add {player} --faction Liga")
        cli(f"unit add {player} Guard --type medium-infantry --soldiers 350 --missions 4")
        cli(f"hero add {player} 'Lord {player}' --commander")
    side = cli.json("battle fight liga Horde --commander 'lord c' --without B/Guard")["attacker"]
    assert (side["name"], side["armies"], side["power"]) == ("Liga", list("ABCDE"), 5600)
    assert side["commander"]["name"] == "Lord C"
    assert names(side["heroes"]) == ["Lord A", "Lord B", "Lord D", "Lord E"]
    assert "Say which" in cli.refused("battle fight Liga Horde --without Guard")


def test_a_passing_foe_joins_no_roster_and_is_led_by_a_stand_in(cli):
    told = cli("battle fight 'Bandits: 300 light infantry' Avelar --attacker-ally Horde")
    assert "Bandits + Horde" in told
    assert "a stand-in leads" in cli("battle fight 'Bandits: 300 light infantry' Avelar")
    assert names(cli.json("army list")) == ["Avelar", "Horde"]


def test_no_mission_promotes_nobody(cli):
    assert cli.json("battle fight Avelar Horde --no-mission")["promotions"] == []


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("fight Avelar Hrode", 'Did you mean "Horde"'),
        ("fight Avelar avelar", "against itself"),
        ("fight Avelar Horde --defender-ally Avelar", "against itself"),
        ("fight Avelar Horde --without Wolves --without Shields", "no troops"),
        ("fight Avelar Horde --without Nobody", "Nobody"),
        ("fight Avelar Horde -d terrain-minor -d terrain-major", "Keep one"),
        ("fight Avelar Horde -a artilery-light", 'Did you mean "artillery-light"'),
        ("fight Avelar Horde --commander Inês --without Inês", "both chosen and left out"),
        ("fight Avelar Horde --seed -1", "from 0 to"),
        ("fight Avelar Horde --seed seven", "from 0 to"),
        ("show", "No battle has been fought"),
        ("show 0", "from 1 to"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(cli, line, reason):
    assert reason in cli.refused(f"battle {line}")
