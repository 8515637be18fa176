"""Rolls by name, the Adventure Edition at the table, and a battle that no longer replays."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.app.campaigns import open_campaign
from campaign.battles import play
from campaign.battles.awaited import who_rolls
from campaign.battles.records import Setup
from campaign.store.codec import as_json

pytestmark = pytest.mark.usefixtures("party")


def due(battle):
    return [(it["who"], it["roll"]) for it in battle["table"]["due"]]


def test_the_prompt_shows_everyone_who_is_due_and_any_of_them_may_roll(cli):
    shown = cli("battle start Avelar Horde")
    assert "Bento Fighting d10, needs 2 Urza Arcane d10, needs 7" in shown
    battle = cli.json("battle roll 7 --who urz")
    assert due(battle) == [
        ("Urza", "damage"),
        ("Lia", "hero"),
        ("Bento", "hero"),
        ("Brute", "hero"),
    ]
    assert "Still to roll: Urza, Lia, Bento and Brute" in cli.refused("battle roll 5 --who Gorak")


def test_a_named_benny_reaches_an_earlier_roll_until_the_next_step_begins(cli):
    cli("battle start Avelar Horde --without Bento --without Brute")
    for line in ("2 --who Lia", "20 --who Lia", "19 --who Urza"):
        cli(f"battle roll {line}")
    lia = cli.json("battle benny 5 --who Lia")["table"]["attacker"]["heroes"][0]
    assert (lia["wounds"], lia["bennies"]) == (2, 2)
    cli("battle roll 2 --who Horde")
    assert "no roll to spend a Benny on" in cli.refused("battle benny 5 --who Lia")


def test_a_side_stands_for_its_stand_in_and_its_recovery_dice(cli):
    cli("battle start 'Elves: 900 light infantry' 'Orcs: 900 light infantry'")
    for line in ("9 --who orcs", "5 --who elves", "2 --who d", "11 --who a"):
        cli(f"battle roll {line}")
    assert "Only 1 recovery die" in cli.refused("battle roll 5,5 --who Orcs")
    assert due(cli.json("battle roll 5 --who Orcs")) == [(None, "recovery")]


def test_the_tool_gives_the_same_battle_whatever_the_order_of_the_rolls(sample):
    def played(rules, seed, choose):
        campaign = open_campaign(shutil.copy(sample.path, sample.path.with_name("copy.db")))
        position = play.start(
            campaign, Setup(attacker="Avelar", defender="Horde", rules=rules), seed
        )
        while position.due:
            position = play.roll(campaign, who=who_rolls(position.state, choose(position.due)))
        return position.battle.events, position.battle.aftermath

    @settings(max_examples=4)
    @given(st.sampled_from([(), ("swade",), ("epic",)]), st.integers(0, 999), st.randoms())
    def check(rules, seed, random):
        assert played(rules, seed, random.choice) == played(rules, seed, lambda due: due[0])

    check()


def test_the_second_commander_is_told_what_each_result_needs(cli):
    cli("battle start Avelar Horde --rules swade --without Lia --without Bento --without Urza")
    cli("battle hero Brute --rest")
    needs = "12 for a victory; 9 for a marginal victory; 8 for a draw; 5 for a marginal defeat."
    assert needs in cli("battle roll 5")
    cli("battle roll 9")
    battle = cli.json("battle benny 11 --who Inês")
    assert (battle["attacker"]["tokens"], battle["defender"]["tokens"]) == (10, 5)
    assert "2 for a marginal" not in cli("battle benny 17 --who Gorak")
    assert cli.json("battle show")["attacker"]["tokens"] == 8


def test_a_raise_shows_its_effect_before_the_hero_chooses(cli):
    cli("battle start Avelar Horde --rules swade")
    assert "Nobody has a battle effect" in cli.refused("battle swap")
    cli("battle roll 9")
    assert "Lia may swap the battle effect for +2" in cli("battle roll 1,2")
    cli("battle roll 9 --who Urza")
    # Urza's effect is that very bonus, so she is not asked.
    assert "2d6: 7 Lia may swap" in cli("battle roll 7 --who Urza")
    assert cli.json("battle swap Lia")["table"]["may_swap"] == ["Urza"]
    assert cli.json("battle back")["table"]["may_swap"] == ["Urza", "Lia"]


def test_wounds_and_fatigue_reach_the_roster_and_rules_stay_with_their_battle(cli):
    rules = cli.json("rules show")
    cli("battle start Avelar Horde --rules swade")
    cli("battle roll 5")
    assert "reroll that or soak the wound" in cli("battle roll 2")
    assert cli.json("battle benny 2 --soak")["table"]["attacker"]["heroes"][1]["bennies"] == 2
    for dice in (5, 5, 5, 5, 11, 11):
        cli(f"battle roll {dice}")
    for line in ("end truce", "auto", "finish"):
        cli(f"battle {line}")
    harm = {it["name"]: (it["wounds"], it["fatigue"]) for it in cli.json("hero list Avelar")}
    assert harm == {"Inês": (0, 0), "Lia": (0, 1), "Bento": (1, 0)}
    assert cli.json("rules show") == rules
    modifiers = cli.json("battle start Avelar Horde")["awaiting"]["modifiers"]
    assert {"source": "fatigue", "value": -1, "name": None} in modifiers


def spoil_the_last_roll():
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        connection.create_function("as_json", 1, as_json)
        spoilt = connection.execute(
            "UPDATE battle_entry SET entry = "
            """replace(as_json(entry), '"shown":[9]', '"shown":[10,6]')"""
            "WHERE id = (SELECT max(id) FROM battle_entry)"
        )
        assert spoilt.rowcount == 1


def test_a_battle_that_no_longer_replays_is_listed_told_and_called_off(cli):
    cli("battle start Avelar Horde")
    cli("battle roll 9")
    spoil_the_last_roll()
    assert "campaign battle abort" in cli.refused("battle roll 5")
    assert cli.json("status")["open_battle"]["state"] == "open"
    assert cli.json("battle list")[0]["state"] == "open"
    assert "Lia" in cli("battle show")
    assert cli.json("battle abort")["state"] == "aborted"
    cli("unit remove Avelar Guard")


def test_the_move_that_no_longer_replays_can_be_taken_back(cli):
    opened = cli.json("battle start Avelar Horde")
    cli("battle roll 9")
    spoil_the_last_roll()
    assert cli.json("battle back") == opened


def test_status_and_the_list_know_a_decided_battle(cli):
    cli("battle start Avelar Horde")
    cli("battle tokens d -20")
    assert cli.json("battle list")[0]["state"] == "open"
    cli("battle auto")
    assert cli.json("battle list")[0]["state"] == "decided"
    assert cli.json("status")["open_battle"]["state"] == "decided"
