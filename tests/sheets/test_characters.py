"""Heroes from stat blocks, savaged.us, Foundry and a sheet of heroes."""

import io
import json
import sys
from pathlib import Path

import pytest

from tests.support.processes import converse
from tests.support.sheets import by_name, text_file

pytestmark = pytest.mark.usefixtures("sample")

ODRA = """Marshal Odra (Wild Card) - Veteran
She has held the passes for 20 years, and trusts nobody.
Player: Ana
Attributes: Agility d6, Smarts d10, Spirit d12+1, Strength d8, Vigor d8
Skills: Athletics d6, Battle d10, Faith d6, Fighting d 8,
Spellcasting d8+1
Pace: 6; Parry: 8 (2); Toughness:\u00a010 (4)
Edges: Command, Hold the Line!
Gear: +1 Fighting sabre (Str+d6), Shooting d12 gloves, plate (+4).
"""
TIAO = """**Tião Sombra**
Perícias: Atirar d10, Conhecimento (Batalha) d6 e Lutar d4
Atributos: Agilidade d10, Astúcia d8, Espírito d6, Força d6, Vigor d4
Resistência: 5 (1); Aparar: 4
"""


def heroes(cli, *keys):
    found = by_name(cli, "hero")
    return {name: [it[key] for key in keys] for name, it in found.items() if it["army"] == "New"}


def imported(cli, content, name="hero.txt", options=""):
    text_file(content if isinstance(content, str) else json.dumps(content), name)
    return cli(f"import {name} --army New {options}")


@pytest.mark.parametrize("between", ["\n", ""])
def test_several_stat_blocks_in_either_language(cli, between):
    told = imported(cli, ODRA + between + TIAO)
    assert heroes(cli, "battle", "spirit", "fighting", "shooting", "arcane", "toughness") == {
        "Marshal Odra": ["d10", "d12+1", "d8", None, "d8+1", 10],
        "Tião Sombra": ["d6", "d6", "d4", "d10", None, 5],
    }
    odra = heroes(cli, "rank", "player", "played_by", "parry", "edges")["Marshal Odra"]
    assert odra == ["veteran", True, "Ana", "8 (2)", "Command, Hold the Line!"]
    assert (
        "Tião Sombra: not given, and so assumed: not a player's hero; Wild Card: Yes; Rank" in told
    )


def test_a_pasted_block(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(TIAO))
    assert "Import of pasted text" in cli("import - --army New")
    assert heroes(cli, "shooting") == {"Tião Sombra": ["d10"]}


def test_an_advance_updates_the_traits_and_keeps_the_rest(cli):
    imported(cli, ODRA)
    imported(cli, TIAO, "other.txt")
    cli("hero edit Odra --wounds 2 --state captive")
    told = imported(cli, ODRA.replace("Fighting d 8", "Fighting d10"))
    assert "Fighting d8 → d10" in told
    assert "Tião" not in told
    assert heroes(cli, "fighting", "wounds", "state")["Marshal Odra"] == ["d10", 2, "captive"]


def test_parry_and_edges_are_on_the_card_and_survive_a_workbook(cli):
    imported(cli, ODRA)
    cli("report army New -o book.html")
    assert "Edges: Command, Hold the Line!" in Path("book.html").read_text("utf-8")
    assert "Parry: 8 (2)" in cli("hero show Odra")
    cli("export all.xlsx")
    cli("init Copy -f copy.db")
    cli("import all.xlsx -f copy.db")
    assert "Hold the Line!" in cli("hero show Odra -f copy.db")


@pytest.mark.parametrize(
    ("old", "new", "trait", "answer", "value"),
    [
        ("Fighting d 8", "Fighting d7", "fighting", "Marshal Odra/Fighting=d8", "d8"),
        ("Fighting d 8", "Fighting good", "fighting", "Lutar=d6", "d6"),
        ("; Toughness:\u00a010 (4)", "", "toughness", "Toughness=9 (3)", 9),
    ],
)
def test_what_cannot_be_read_is_asked(cli, old, new, trait, answer, value):
    text_file(ODRA.replace(old, new), "hero.txt")
    assert f'--trait "Marshal Odra/{trait.title()}=' in cli.refused("import hero.txt --army New")
    cli(["import", "hero.txt", "--army", "New", "--trait", answer])
    assert heroes(cli, trait) == {"Marshal Odra": [value]}


def test_at_a_terminal_the_trait_is_asked(cli):
    text_file(ODRA.replace("Fighting d 8", "Fighting d7"), "hero.txt")
    converse(["import", "hero.txt", "--army", "New"], ("Fighting:", "d12"))
    assert heroes(cli, "fighting") == {"Marshal Odra": ["d12"]}


def test_an_export_of_savaged_us(cli):
    sheet = {
        "appVersion": "3",
        "name": "Wren",
        "playerCharacter": True,
        "playerName": "Bia",
        "rankName": "Heroic",
        "toughnessTotal": 9,
        "wildcard": True,
        "benniesMax": 4,
        "attributes": [{"name": "spirit", "value": "d8"}, {"name": "vigor", "value": "d10"}],
        "skills": [
            {"name": "Knowledge (Battle)", "value": "d6+2", "mod": 2},
            {"name": "Hexing", "value": "d12"},
        ],
        "abs": [{"arcaneSkill": "Hexing"}],
    }
    imported(cli, sheet, "wren.json")
    keys = ("played_by", "rank", "battle", "fighting", "arcane", "toughness", "bennies")
    assert heroes(cli, *keys) == {"Wren": ["Bia", "heroic", "d6+2", "d4-2", "d12", 9, 4]}


def effect(key, value, mode=2, disabled=False):
    return {
        "disabled": disabled,
        "changes": [{"key": f"system.{key}", "mode": mode, "value": value}],
    }


def actor(*effects):
    def armour(value, status, torso):
        worn = {"armor": value, "equipStatus": status, "locations": {"torso": torso}}
        return {"type": "armor", "name": "Mail", "system": worn}

    return {
        "name": "Ogre",
        "type": "character",
        "system": {
            "attributes": {"spirit": {"die": {"sides": 6}}, "vigor": {"die": {"sides": 16}}},
            "stats": {"size": 1, "toughness": {"value": 3, "modifier": 1}},
            "details": {"autoCalcToughness": True},
        },
        "items": [
            {
                "type": "skill",
                "name": "Kämpfen",
                "system": {"swid": "fighting", "die": {"sides": 8}},
            },
            {"type": "ability", "name": "Big", "system": {}, "effects": list(effects)},
            *(armour(3, 3, torso=True), armour(4, 1, torso=True), armour(4, 3, torso=False)),
        ],
    }


@pytest.mark.parametrize(
    ("effects", "toughness"),
    [
        ((), 14),
        ((effect("stats.size", "2"), effect("stats.toughness.armor", "2")), 18),
        ((effect("stats.size", "4", mode=5), effect("stats.size", "9", disabled=True)), 17),
    ],
)
def test_a_foundry_actors_toughness_is_worked_out(cli, effects, toughness):
    imported(cli, actor(*effects), "ogre.json")
    assert heroes(cli, "vigor", "fighting", "player", "wild_card", "toughness") == {
        "Ogre": ["d12+2", "d8", True, True, toughness]
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(actor(effect("stats.size", "@details.size"))), "cannot be worked out"),
        ('{"name": "Map", "cells": []}', "not a character"),
        ('{"name": "Wren", "skills": [', "damaged or incomplete"),
        ('{"a":' * 60 + "1" + "}" * 60, "over 50 levels"),
        ("[" * 100_000, "over 50 levels"),
        ('{"a": "' + "x" * 11 * 2**20 + '"}', "over 10 MB"),
    ],
    ids=lambda it: it[:20],
)
def test_a_json_file_is_refused_with_its_cause(cli, content, cause):
    text_file(content, "file.json")
    assert cause in " ".join(cli.refused("import file.json --army New").split())


def test_a_sheet_of_heroes(cli):
    rows = [
        "Hero;Player;Fé;Conjurar;Toughness",
        "Luz;Ana;d10;;6 (1)",
        "Orin;NPC;d4;d8;7",
        "Vi;yes;;;5",
    ]
    imported(cli, "\n".join(rows), "heroes.csv")
    assert heroes(cli, "player", "played_by", "arcane", "toughness") == {
        "Luz": [True, "Ana", "d10", 6],
        "Orin": [False, "", "d8", 7],
        "Vi": [True, "", None, 5],
    }


def test_toughness_may_be_typed_with_its_armour(cli):
    assert cli.json('hero add Avelar Rui --toughness "8 (3)"')["toughness"] == 8


@pytest.mark.parametrize(
    "text",
    [
        "Rui Alves (jogador: Léo)\nAnão - Veterano\nAgi d6 Esp d8 Vig d6\nLutar d10\n"
        "Aparar 7  Resistência 9(3)  Mov 5",
        "NOME: Rui Alves\nEstágio: Veterano\nAGI d6 | AST d6 | ESP d8 | VIG d6\nLutar d10\n"
        "Resistência 9(3)",
        "Rui Alves, ladino veterano\nagilidade d6 astucia d6 espirito d8 vigor d6\nlutar d10\n"
        "Resistência 9",
        "**Rui Alves** — humano, Veterano\n**Atributos:** Agilidade d6, Espírito d8, Vigor d6\n"
        "Perícias:\n"
        "- Curar d4\n- Lutar d10\n**Aparar** 4, **Resistência** 9",
        "Tom — Today at 9:14 PM\nhere he is\n★ Rui Alves\nVeteran Male Dwarf\n"
        "Attributes: Agility d6, Spi-\n"
        "rit d8, Vigor d6\nSkills: Fight-\ning d10\nParry: 7; Toughness:\n9 (2)",
        "# Villains\n## Rui Alves\n*Human, Veteran*\n### Stats\nAttributes\nAgility: d6\n"
        "Spirit: d8\nVigor: d6\n"
        "Skills\nFighting: d10 (d12 with a sword)\nToughness: 9",
    ],
)
def test_a_block_as_people_copy_it(cli, text):
    imported(cli, text)
    assert heroes(cli, "rank", "spirit", "fighting", "toughness") == {
        "Rui Alves": ["veteran", "d8", "d10", 9]
    }


def test_a_known_hero_needs_no_army_and_takes_what_was_assumed_before(cli):
    imported(cli, TIAO)
    text_file(TIAO + "Estágio: Experiente", "hero.txt")
    cli("import hero.txt")
    assert heroes(cli, "rank") == {"Tião Sombra": ["seasoned"]}


def test_short_names_do_for_the_army_and_in_an_answer(cli):
    text_file(ODRA.replace("Fighting d 8", "Fighting d7"), "hero.txt")
    cli("import hero.txt --army avel --trait Odra/Fighting=d8")
    assert by_name(cli, "hero")["Marshal Odra"]["army"] == "Avelar"
