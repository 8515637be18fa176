from dataclasses import replace

import pytest

from campaign.rules.dice import TraitDice, make_check
from campaign.rules.forces import stand_in
from campaign.rules.war.days import wounds_after_healing


@pytest.mark.parametrize(
    ("wounds", "dice", "left"),
    [
        (3, (3, 2), 3),
        (3, (4, 2), 2),
        (3, (9, 2), 1),
        (3, (15, 2), 1),
        (1, (9, 2), 0),
        (3, (1, 1), 4),
        (4, (1, 1), 4),
    ],
)
def test_a_vigor_roll_heals_one_or_two_and_a_critical_failure_adds_one(rules, wounds, dice, left):
    check = make_check(rules, TraitDice(6, 6), (), dice)
    assert wounds_after_healing(rules, replace(stand_in(rules), wounds=wounds), check) == left


def test_the_roll_comes_every_fifth_day_after_the_last_wound(war, cli):
    cli("hero edit Avelar Inês --vigor d12+10 --wounds 2")
    cli("advance 3")
    cli("hero edit Avelar Inês --wounds 3")
    assert "rolls to heal on 9 March 1312" in cli("status")
    first, second = cli.json("advance 30 --until-event --seed 1")["events"]
    assert (first["day"]["day"], first["kind"], first["wounds"]) == (9, "healed", 1)
    assert {"source": "wounds", "value": -3, "name": None} in first["check"]["modifiers"]
    assert (second["day"]["day"], second["kind"]) == (14, "fit")
    assert cli.json("status")["today"]["day"] == 14
    cli("check")


def test_an_older_wound_counts_from_the_start_of_the_clock(sample, cli):
    cli("hero edit Avelar Inês --wounds 1")
    cli("calendar set 1312-03-01")
    assert "rolls to heal on 6 March 1312" in cli("status")


def test_a_level_of_fatigue_goes_each_day(war, cli):
    cli("hero edit Avelar Inês --fatigue 2")
    cli("advance 1")
    assert cli.json("hero list Avelar")[0]["fatigue"] == 1
    assert "Inês is free of Fatigue." in cli("advance 1")


def test_the_dead_do_not_heal(war, cli):
    cli("hero edit Avelar Inês --wounds 2 --state dead")
    assert cli.json("advance 60")["events"] == []
    assert cli.json("status")["wounded"] == []


def test_a_rule_leaves_the_players_to_roll_their_own(war, cli):
    cli("rules set healing.players_roll true")
    cli("hero edit Avelar Inês --wounds 2 --player")
    assert "due from Inês (3)" in cli("advance 16")
    assert cli.json("hero list Avelar")[0]["wounds"] == 2
