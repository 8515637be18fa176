import re
from pathlib import Path

import pytest

from campaign.roster.heroes import add_hero
from tests.support.party import add_party

pytestmark = pytest.mark.usefixtures("sample")

PASSING = ["odds", "Blue: 1000 medium infantry", "Red: 700 medium infantry"]


def test_the_chances_and_nothing_changes(cli):
    before = Path("campaign.db").read_bytes()
    odds = cli.json(PASSING)
    chances = [odds[key] for key in ("attacker", "defender", "draw")]
    assert chances == pytest.approx([0.687710, 0.311103, 0.001187], abs=5e-7)
    assert odds["exact"] is True
    assert "Blue wins ██████████████░░░░░░ 68.8%" in cli(PASSING)
    assert "68,8%" in cli([*PASSING, "--lang", "pt-BR"])
    assert Path("campaign.db").read_bytes() == before


def test_the_players_heroes_count_unless_left_out(cli, sample):
    alone = cli.json("odds Avelar Horde")
    add_party(sample)
    heroes = cli.json("odds Avelar Horde")["sides"]["attacker"]["heroes"]
    assert [hero["name"] for hero in heroes] == ["Lia", "Bento"]
    without = "--without Lia --without Bento --without Urza --without Brute"
    assert cli.json(f"odds Avelar Horde {without}") == alone


def test_a_large_party_is_simulated_and_says_so(cli, sample):
    for place in range(6):
        add_hero(sample, "Avelar", f"Hero {place}", {})
    odds = cli.json("odds Avelar Horde")
    assert odds["exact"] is False
    assert 0 < odds["margin"] <= 0.01
    assert "Simulated" in cli("odds Avelar Horde")


def test_more_or_fewer_troops(cli):
    odds = cli.json("odds Avelar Horde --soldiers Shields=+750 --soldiers Militia=0")
    assert odds["tokens"] == {"attacker": 10, "defender": 10}
    assert odds["sides"]["attacker"]["power"] == 9600
    assert "whole number from 0" in cli.refused("odds Avelar Horde --soldiers Guard=-401")
    assert "Guard=600" in cli.refused("odds Avelar Horde --soldiers many")


def test_token_by_token(cli):
    odds = cli.json([*PASSING, "--by-token"])
    rows = {tuple(it["tokens"].values()): it["attacker"] for it in odds["by_token"]}
    assert len(rows) == 19
    assert (rows[10, 7], rows[10, 10]) == (odds["attacker"], pytest.approx(0.484944, abs=5e-7))


@pytest.mark.parametrize("troops", ["Shields", "'medium infantry'"])
def test_how_many_is_the_fewest_that_reach_the_chance(cli, troops):
    needed = cli.json(f"odds Avelar Horde --how-many {troops}")["needed"]
    assert (needed["side"], needed["reached"]) == ("defender", True)
    enough, short = (
        cli.json(f"odds Avelar Horde --soldiers Shields=+{needed['soldiers'] - less}")["defender"]
        for less in (0, 1)
    )
    assert short < 0.5 <= enough == needed["defender"]


def test_how_many_says_when_none_are_needed_or_none_will_do(cli):
    assert "needs no more" in cli("odds Avelar Horde --how-many Guard")
    hopeless = "odds Avelar Horde -a mud=-20 --how-many Guard --chance 90"
    assert "No number of such troops" in cli(hopeless)


def test_an_open_battle_from_here(cli):
    assert "No battle is open" in cli.refused("odds")
    fresh = cli.json("odds Avelar Horde")
    cli("battle start Avelar Horde")
    assert cli.json("odds") == fresh
    assert cli.json("odds -d fortified") == cli.json("odds Avelar Horde -d fortified")
    assert cli.json("odds --how-many Shields")["needed"]["reached"]
    assert "sides are set" in cli.refused("odds --soldiers Guard=1")
    cli("battle roll 13")
    assert cli.json("odds")["attacker"] > fresh["attacker"]
    for dice in (2, 2):
        cli(f"battle roll {dice}")
    assert cli.json("odds --by-token")["attacker"] == 1
    cli("battle auto")
    assert cli.json("odds")["sides"]["defender"]["soldiers_lost"] > 0


def test_a_preset_for_one_question(cli):
    odds = cli.json([*PASSING, "--rules", "swade"])
    assert (odds["attacker"], odds["exact"]) == (pytest.approx(0.741858, abs=5e-7), True)
    assert cli.json("rules show")["changes"] == []
    assert "The tool chooses every manoeuvre" in cli([*PASSING, "--rules", "epic"])


def test_an_open_battle_keeps_its_own_rules(cli, party):
    fresh = cli.json("odds Avelar Horde --rules swade")
    cli("battle start Avelar Horde --rules swade")
    assert cli.json("odds") == fresh | {"without_players": None}
    assert "Tired by it" in cli("odds")
    assert "keeps the rules" in cli.refused("odds --rules epic")


def test_an_assault_takes_the_walls_of_the_siege(cli):
    typed = cli.json("odds Avelar Horde -d castle -d cornered")
    cli("calendar set 1312-03-01")
    cli("siege start Avelar Horde --place Ford --walls castle --food 9")
    assert cli.json("odds Avelar Horde") == typed
    assert typed["tokens"] == {"attacker": 5, "defender": 10}
    assert "surrendered" in typed["sides"]["defender"]["fates"]


@pytest.mark.parametrize(
    "setup", ["-d fortified", "--with Lia --soldiers Guard=10", "--rules epic"]
)
def test_the_odds_of_an_automatic_battle_are_given_too(cli, sample, setup):
    assert cli.json("odds Avelar Horde")["without_players"] is None
    add_party(sample)
    odds = cli.json(f"odds Avelar Horde {setup}")
    alone = odds["without_players"]
    names = [it["name"] for it in alone.pop("sat_out")]
    assert names == (["Bento"] if "--with" in setup else ["Lia", "Bento"])
    without = cli.json(f"odds Avelar Horde {setup} " + " ".join(f"--without {it}" for it in names))
    assert alone == {key: without[key] for key in alone}
    assert without["without_players"] is None
    assert re.search(
        f"battle play Avelar wins \\S+ {odds['attacker']:.1%} .* Without {' and '.join(names)}, "
        f"as in battle fight Avelar wins \\S+ {alone['attacker']:.1%}",
        cli(f"odds Avelar Horde {setup}"),
    )


def test_a_fight_names_who_sat_out(cli, sample):
    assert "sat out" not in cli("battle fight Avelar Horde --dry-run")
    add_party(sample)
    assert "Lia and Bento sat out" in cli("battle fight Avelar Horde --dry-run")
    told = cli("battle fight Avelar Horde --with Lia --dry-run")
    assert re.search(r'(?<!and) Bento sat out: .* --with "Bento" This', told)
    assert "sat out" not in cli("battle fight Avelar Horde --with Lia --without Bento")


def test_a_dry_run_says_how_to_fight_that_very_battle(cli):
    story, _, advice = cli("battle fight Avelar Horde --dry-run").partition("This is one possible")
    seed = re.search(r"--seed \d+", advice)[0]
    assert cli(f"battle fight Avelar Horde {seed}").startswith(f"{story}It is on record")
