"""Colours and shields, five armies on a side, and the other ways to fight."""

import re
from pathlib import Path

import pytest
from PIL import Image

from campaign.handouts.records import Emblem
from campaign.handouts.render.art import arms_of
from tests.support.pdf import pages, printed
from tests.support.remembered import remembered

PLAYERS = {"Tides": "Iara", "Clans": "Bjorn", "Silver": "Mira", "Suns": "Tom", "Packs": "Ulf"}
TROOPS = "900 heavy infantry, 300 medium cavalry novice, 400 light infantry archer novice"


@pytest.fixture
@remembered
def five(cli, sample):
    for army, hero in PLAYERS.items():
        cli(f"army add {army} --faction North --troops '{TROOPS}'")
        cli(f"hero add {army} {hero} --player --fighting d10")
    return " ".join(f"--with {hero}" for hero in PLAYERS.values())


def source(cli, line):
    cli(f"report {line} -o a.html")
    return Path("a.html").read_text("utf-8")


def test_an_army_keeps_its_colour_on_either_side(cli, sample):
    cli("army edit Avelar --colour '#123456'")
    for side, line in (("attacker", "Avelar Horde"), ("defender", "Horde Avelar")):
        cli(f"battle record {line} --winner Avelar")
        assert f".{side} {{ --side: #123456 }}" in source(cli, "battle")
    assert all('fill="#123456"' in source(cli, it) for it in ("chronicle", "army Avelar"))


@pytest.mark.parametrize("name", ["Red Legion", "Legião Vermelha", "Lanças Rubras"])
def test_a_colour_in_the_name_is_the_default(name):
    red, green, blue = bytes.fromhex(arms_of(Emblem(name)).colour[1:])
    assert red > 2 * max(green, blue)


def test_a_pale_colour_is_darkened_for_text():
    arms = arms_of(Emblem("Any", "#ffffff"))
    assert max(bytes.fromhex(arms.ink[1:])) < 128
    assert arms.field != "#fff"


def test_the_gms_picture_is_in_the_page_once_and_only_where_its_army_is(cli, sample):
    Image.new("RGB", (20, 20), "red").save("arms.png")
    cli("army edit Horde --arms arms.png")
    assert source(cli, "table Avelar Horde").count("data:image/png") == 1
    assert "data:image/png" not in source(cli, "chronicle --for Avelar")


@pytest.mark.parametrize("options", ["", "--rules epic --rules swade"])
def test_five_armies_and_their_heroes_are_on_the_first_page(cli, five, options):
    cli(f"battle fight North Avelar --defender-ally Horde {five} {options} --seed 2")
    cli("report battle -o a.pdf --lang pt-BR --paper letter")
    first = pages("a.pdf")[0]
    assert all(name in first for pair in PLAYERS.items() for name in pair)
    assert "Promoções" in first


def test_a_factions_book_and_each_players_folder(cli, five, report):
    assert report("army North", "a.html").text.count("armybook") == 5
    written = cli.json("report players out --format html")
    assert [it["army"] for it in written] == list(PLAYERS)
    assert all(Path(it["workbook"]).is_file() for it in written)
    assert "Iara" in printed("out/Tides.html")
    assert "Bjorn" not in printed("out/Tides.html")
    Path("out/Packs.xlsx").write_text("A player's edits")
    assert "--overwrite" in cli.refused("report players out --format html")


def test_players_are_asked_for_where_no_hero_is_one(cli, sample):
    assert "--army" in cli.refused("report players out")


def test_an_archer_has_a_bow_and_a_commander_a_best_roll(cli, war, report):
    assert report("army Avelar", "a.html").text.count("atrange:bow") == 1
    rolls = [it for told in war["rounds"] for it in told["events"] if it.get("who") == "Inês"]
    best = max(it["check"]["total"] for it in rolls)
    won = int(war["winner"] == "attacker")
    assert f"Inês Avelar Novice 1 {won} {best} 0" in report("chronicle", "a.html")


def test_a_scouts_report(cli, war, report):
    text = report("army Horde --for Avelar", "a.html")
    assert all(it in text for it in ("Scout's report", "Gorak. In command", "Urza. Fought"))
    assert "Old Ford Greywater · Thawing" in text


def test_the_table_sheet_has_the_rules_in_use_and_a_card_for_each_player(cli, five, report):
    text = report("table North Horde --rules epic --rules swade --for North", "a.html")
    assert all(it in text for it in ("marginal victory", "Battle effects", "Fatigue"))
    assert text.text.count("inperson") + text.text.count("mayleadanyunit") == 5
    assert text.text.count("charge,rally") == 5
    assert not re.search("toughness\\d|wolves", text.text)
    assert "A card for each player" not in report("table North Horde", "a.html")


def test_who_charged_is_told_but_no_enemy_unit_is_named(cli, sample, report):
    battle = cli.json("battle fight Avelar Horde --rules epic --seed 1")
    led = [it for told in battle["rounds"] for it in told["events"] if it["kind"] == "manoeuvre"]
    in_full, seen = (report(f"battle {it}", "a.html") for it in ("", "--for Avelar"))
    assert {it["side"] for it in led} == {"attacker", "defender"}
    for event in led:
        assert f"leads {event['unit']}" in in_full
        assert (event["unit"] in seen) == (event["side"] == "attacker")


def test_a_betrayal_in_the_field_opens_neither_side_to_the_other(cli, five, report):
    cli("battle start North Horde")
    for order in ("withdraw Packs", "reinforce Horde Packs", "end truce", "finish"):
        cli(f"battle {order}")
    north, horde = (report(f"battle --for {it}", "a.html") for it in ("North", "Horde"))
    assert all("Betrayal" in it and "left the field before round 1" in it for it in (north, horde))
    assert "Wolves" not in north
    assert "Tides · Heavy Infantry" in north
    assert "Tides · Heavy Infantry" not in horde
    assert "Wolves" not in report("army Horde --for Tides", "a.html")
    assert "the Packs went over to the Horde" in cli("recap --for North")
    assert "Ulf Packs Novice 1 0" in report("chronicle", "a.html")
