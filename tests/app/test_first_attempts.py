"""What a new GM types first."""

import io
import sys

import pytest

from campaign.app.index import GROUPS
from tests.support.commands import every_command


@pytest.fixture
def players(cli, sample):
    cli('hero add Avelar Iracema --played-by "Edu Lima" --shooting d10')
    cli("hero add Avelar Eduardo --played-by Ana")


def play(cli, monkeypatch, rules, *lines):
    cli(f"battle start Avelar Horde --seed 1 --rules {rules}")
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines) + "\n"))
    cli("battle play")
    events = cli.json("battle show")["rounds"][0]["events"]
    rolls = (it for it in events if it["kind"] == "hero")
    return {it["who"]: (it["skill"], it["check"]["sides"]) for it in rolls}


def test_a_players_name_stands_for_the_hero(cli, players, monkeypatch):
    assert play(cli, monkeypatch, "house", "edu 5") == {"Iracema": ("shooting", 10)}
    assert "Eduardo" in cli("battle roll 5 --who ana")


@pytest.mark.parametrize("rules", ["house", "swade", "epic"])
@pytest.mark.parametrize(
    ("lines", "rolled"),
    [
        (["iracema persuadir d8 5"], ("Persuadir", 8)),
        (["edu persuadir 5", "d12"], ("Persuadir", 12)),
        (["iracema lutar 5"], ("fighting", 6)),
    ],
)
def test_a_skill_on_the_line_even_in_mid_round(cli, players, monkeypatch, rules, lines, rolled):
    assert play(cli, monkeypatch, rules, "eduardo 5", *lines)["Iracema"] == rolled
    cli("battle benny 7 --who Eduardo")
    cli("battle auto")
    cli("battle finish")


@pytest.mark.parametrize(
    "noun", ["unit", "hero", "mission", "note", "prisoners", "battle", "siege"]
)
def test_the_listings_take_an_army(cli, war, noun):
    cli('army add Isles --troops "100 light infantry"')
    cli("battle record Avelar Horde --winner Avelar --fate routed --losses Horde=100")
    for line in (
        "mission add Avelar Patrol",
        "note add Rain --about Avelar",
        "siege start Avelar Horde --place Keep --walls castle --food 9",
    ):
        cli(line)
    own = cli.json(f"{noun} list --army Avelar")
    assert own == cli.json(f"{noun} list Avelar") != cli.json(f"{noun} list --army Isles")


def test_a_condition_by_a_few_of_its_words(cli, sample):
    fought = cli.json('battle fight Avelar Horde -d "vantagem menor" --dry-run')
    assert [it["name"] for it in fought["defender"]["conditions"]] == ["terrain-minor"]
    assert "more than one" in cli.refused("battle fight Avelar Horde -d vantagem")


def test_prisoners_that_were_handed_over_stay_so_after_a_correction(cli, war, held):
    cli("army add Wardens")
    cli("battle record Avelar Horde --winner Avelar --fate routed --losses Horde=100")
    before = sum(held().values())
    assert "friendly hands" in cli.refused("prisoners move Avelar --to Horde")
    cli("prisoners move Avelar --to Wardens")
    assert ({captor for captor, _unit in held()}, sum(held().values())) == ({"Wardens"}, before)
    assert "over to Wardens" in cli("log")
    cli("battle amend 1 --losses Horde=200")
    assert {captor for captor, _unit in held()} == {"Wardens"}
    assert sum(held().values()) > before
    cli("prisoners release Wardens")
    assert cli.json("check")["ok"]


def test_the_help_groups_every_battle_command_once(cli):
    paths = (it.command_path.split() for it in every_command())
    verbs = [it[2] for it in paths if it[1:2] == ["battle"] and it[2:]]
    assert sorted(" ".join(GROUPS["battle"].values()).split()) == sorted(verbs)
    assert "Most nights: play" in cli("battle --help")


def test_an_army_that_holds_nobody_means_its_own_soldiers(cli, war, held):
    cli("battle record Avelar Horde --winner Avelar --fate routed --losses Horde=100")
    assert held()
    cli("prisoners release Horde")
    assert held() == {}


@pytest.mark.parametrize(("typed", "day"), [("2 semanas", 15), ("1 week", 8), ("3 dias", 4)])
def test_days_may_be_given_with_their_word(cli, war, typed, day):
    assert f"{day} March 1312" in cli(f"advance {typed}")
    cli.refused("advance 2 months")


def test_a_roll_may_be_typed_with_its_name(cli, players, monkeypatch):
    play(cli, monkeypatch, "house", "edu 2", "dano 10")
    events = cli.json("battle show")["rounds"][0]["events"]
    assert [it["total"] for it in events if it["kind"] == "damage"] == [10]


def test_recruits_may_be_a_bare_number(cli, sample, ranks):
    name, (before, _wounded) = next(iter(ranks("Avelar").items()))
    cli(["unit", "reinforce", name, "50"])
    assert ranks("Avelar")[name][0] == before + 50
