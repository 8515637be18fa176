"""`Dragon [800]`, a leader in a list of troops, and those who are not alive."""

from pathlib import Path

import pytest

from tests.support.processes import converse
from tests.support.sheets import by_name, text_file

GOBLINS = "600 goblins [2], 1 dragão [800], comandante Snik d8"


def values(cli):
    return {it["name"]["en"]: it["value"] for it in cli.json("rules show")["types"].values()}


@pytest.mark.parametrize("line", [f'Goblins --troops "{GOBLINS}"', f'"Goblins: {GOBLINS}"'])
def test_an_army_brings_its_types_and_its_leader(cli, sample, line):
    army = cli.json(f"army add {line}")
    assert [(it["name"], it["power"]) for it in army["units"]] == [
        ("Goblins", 1200),
        ("Dragão", 800),
    ]
    assert [(it["name"], it["battle"], it["commander"]) for it in army["heroes"]] == [
        ("Snik", "d8", True)
    ]
    assert (
        cli.json("unit add Horde Wyrm --type dragão --soldiers 2 --quality average")["power"]
        == 1600
    )
    cli("undo --to " + str(cli.json("log")[-3]["step"]))
    assert "Dragão" not in values(cli)


def test_a_monster_has_no_soldiers_stat_block(cli, sample):
    cli('army add Wyrms --troops "1 dragon [800]"')
    cli("report army Wyrms --all -o book.html")
    assert "Agility" not in Path("book.html").read_text("utf-8")


def test_a_word_of_the_name_is_no_quality(cli, sample):
    cli('army add Wyrms --troops "1 green dragon [800] veteran"')
    assert [(it["name"], it["power"]) for it in cli.json("unit list Wyrms")] == [
        ("Green dragon", 1200)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Army,Unit,Type,Soldiers,Missions\nA,Old,Dragão [800],2,4",
        "*A*\n- Old: 2 dragão [800], 4 missions",
    ],
)
def test_a_sheet_brings_its_types(cli, sample, text):
    text_file(text, "a.txt")
    text_file(text.replace("Old", "Young"), "b.txt")
    cli("import a.txt b.txt")
    assert (by_name(cli)["Young"]["power"], values(cli)["Dragão"]) == (1600, 800)


def test_a_passing_foes_type_and_leader_last_for_that_battle(cli, war):
    cli("army edit Avelar --player")
    foe = cli.json(f'battle fight Avelar "Goblins: {GOBLINS}" --seed 1')["defender"]
    assert (foe["power"], foe["commander"]["name"], foe["commander"]["battle"]) == (
        2000,
        "Snik",
        "d8",
    )
    assert "Dragão" not in values(cli)
    assert "um dragão" in cli("battle show --for Avelar --lang pt-BR")
    for line in ("report battle -o a.html", "report chronicle -o b.html", "recap", "check"):
        cli(line)
    cli("battle amend 1 --losses Dragão=1")


def test_a_monster_can_join_an_open_battle(cli, sample):
    cli("battle start Avelar Horde --seed 1")
    cli('battle reinforce Horde "Sky: 1 dragon [800]"')
    cli("battle auto")
    assert cli.json("battle finish")["defender"]["units"][-1]["power"] == 800
    assert "Dragon" not in values(cli)


@pytest.mark.parametrize(("answer", "value"), [("1", 800), ("2", 900)])
def test_another_value_for_a_known_type_is_asked(cli, sample, answer, value):
    cli('unit add Horde Old --type "Dragão [800]" --soldiers 1')
    line = ["unit", "add", "Horde", "Young", "--type", "Dragão [900]", "--soldiers", "1"]
    assert "Dragão is worth 800" in cli.refused(line)
    assert "worth 800" in cli.refused('battle fight Avelar "Sky: 1 dragão [900]"')
    converse(line, ("Make it 900", answer))
    assert (values(cli)["Dragão"], by_name(cli)["Young"]["type"]) == (value, "dragao")


def test_the_way_to_set_a_value_that_the_question_names_works(cli, sample):
    cli('unit add Horde Old --type "Dragão Verde [800]" --soldiers 1')
    refusal = cli.refused('unit edit Old --type "Dragão Verde [900]"')
    cli(
        next(it for it in refusal.splitlines() if "rules set" in it)
        .split(":")[0]
        .replace("campaign", "")
    )
    assert values(cli)["Dragão Verde"] == 900


def test_an_unknown_type_is_shown_the_form(cli, sample):
    assert '"Wyvern [8]"' in cli.refused("unit add Horde Sky --type Wyvern --soldiers 1")


@pytest.mark.parametrize("tag", ["undead", "construct", "morto-vivo"])
def test_the_lifeless_are_spared_all_but_battle(cli, war, ranks, held, tag):
    told = cli.run('army add Crypt --troops "1000 skeletons [2], 1000 light infantry"').err
    assert "types.skeletons.tags infantry,light,undead" in told
    cli(f"rules set types.skeletons.tags {tag}")
    cli("rules set types.light-infantry.cost 5 treasury.desertion_percent 20")
    cli("treasury add Crypt 1 Loot")
    cli("siege start Crypt Horde --place Keep --walls castle --food 999")
    cli("advance 70 --seed 1")
    assert ranks("Crypt")["Skeletons"] == (1000, 0)
    assert ranks("Crypt")["Light Infantry"][0] < 800
    cli("battle record Avelar Crypt --winner Avelar --fate surrendered --losses Skeletons=400")
    assert ranks("Crypt")["Skeletons"] == (600, 0)
    assert [unit for _captor, unit in held()] == ["Light Infantry"]
    assert cli.json("check")["ok"]


@pytest.mark.parametrize(
    ("troops", "units", "leader"),
    [
        (
            "2 mil esqueletos [2] e comandante Grok d10",
            [("Esqueletos", 4000)],
            ("Grok", "d10", "d6"),
        ),
        (
            "40 veteran trolls [30], led by Vex (Spirit d8, Battle d4)",
            [("Trolls", 1800)],
            ("Vex", "d4", "d8"),
        ),
        (
            "General Mora d8 d10, 1,200 light infantry and a hydra [400]",
            [("Light Infantry", 3600), ("Hydra", 400)],
            ("General Mora", "d8", "d10"),
        ),
        ("10 Elite Guard [7]; líder: Ana", [("Elite Guard", 70)], ("Ana", "d6", "d6")),
    ],
)
def test_a_list_of_troops_as_people_say_it(cli, sample, troops, units, leader):
    army = cli.json(["army", "add", "New", "--troops", troops])
    assert [(it["name"], it["power"]) for it in army["units"]] == units
    assert [(it["name"], it["battle"], it["spirit"]) for it in army["heroes"]] == [leader]
    foe = cli.json(["battle", "fight", "Avelar", f"Foe: {troops}"])["defender"]
    assert (foe["power"], foe["commander"]["name"]) == (sum(it for _name, it in units), leader[0])
