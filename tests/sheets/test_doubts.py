"""An import is right, or it asks."""

import csv
import random
from functools import cache
from pathlib import Path

import pytest

from campaign.rules.own_words import suggested_type
from campaign.sheets.reader import read_roster
from tests.support.cli import contents
from tests.support.processes import converse
from tests.support.sheets import HEADER, ROWS, by_name, soldiers, text_file, units, write

pytestmark = pytest.mark.usefixtures("empty")


def roster(headers, *cells, name="roster.csv"):
    """One heavy infantry unit for each row of cells, named U1, U2 and so on."""
    rows = (f"North;U{at};Heavy Infantry;{it}" for at, it in enumerate(cells, 1))
    return ["import", text_file("\n".join([f"Army;Unit;Type;{headers}", *rows]), name)]


@pytest.mark.parametrize(
    ("headers", "cells", "expected"),
    [
        ("Soldiers;Survivors", ["400;3"], [3]),
        ("Soldados;Atual", ["400;40", "900;900"], [40, 900]),
        ("Strength;Number", ["d8;400"], [400]),
        ("Size;Qty", ["Large;400"], [400]),
        ("Number;Men", ["1;400", "2;300"], [400, 300]),
        ("Soldiers;Strength %", ["400;75"], [400]),
        ("Soldiers;Men;Total", ["400;400;400"], [400]),
        ("Soldiers;Current", ["400;"], [400]),
        ("Soldiers;Losses", ["400;30"], [400]),
        ("Troops", ["400"], [400]),
        ("Soldados;Soldo", ["400;2"], [400]),
        ("Max soldiers;Soldiers;Soldiers lost", ["500;400;100"], [400]),
        ("Full strength;Now", ["500;400"], [400]),
        ("Soldiers (x100)", ["4,5"], [450]),
        ("Efetivo em milhares", ["1,2"], [1200]),
        ("Soldados", ["1,2 mil", "2k", "3 mil soldados", "800/1000"], [1200, 2000, 3000, 800]),
        ("Men", ["~400", "1.5k men", "mil e 500", "80 of 90"], [400, 1500, 1500, 80]),
        ("Soldiers;Current;Status", ["400;310;", "200;0;Destroyed"], [310]),
    ],
)
def test_what_the_cells_settle_is_read(cli, headers, cells, expected):
    cli(roster(headers, *cells))
    assert list(soldiers(cli).values()) == expected


@pytest.mark.parametrize(
    ("headers", "cells", "answer", "expected"),
    [
        ("Soldiers;Remaining", "400;3", "soldiers=Soldiers", 400),
        ("Soldiers;Current", "400;500", "soldiers=Current", 500),
        ("Size;Troops", "0;400", "soldiers=Troops", 400),
        ("Qtd;Tamanho", "4;120", "soldiers=Qtd*Tamanho", 480),
        ("Soldiers;Losses;Total", "400;30;370", "soldiers=Total", 370),
        ("Qty;Men each", "4;120", "soldiers=Qty*Men each", 480),
        ("Soldados;Efetivo final", "400;370", "soldiers=Efetivo final", 370),
        ("Size;Models", "3;40", "soldiers=Models", 40),
        ("Companies;Men per company", "4;100", "soldiers=Companies*Men per company", 400),
        ("Total", "370", "soldiers=Total", 370),
        ("Soldiers;Soldiers", "400;310", "soldiers=E", 310),
        ("Soldiers (of 100)", "4", "soldiers=Soldiers (of 100)*100", 400),
        ("Soldiers;Size", "many;3", "soldiers=Size", 3),
        ("Name;Soldiers", "Sir Bob;400", "name=Unit", 400),
        ("Class;Soldiers", "Light Cavalry;400", "type=Type", 400),
        ("Wages;Soldiers", "Irregular;400", "quality=none", 400),
    ],
)
def test_a_doubt_gives_the_option_that_answers_it_and_is_asked_once(
    cli, headers, cells, answer, expected
):
    assert f'--column "{answer}"' in cli.refused(roster(headers, cells))
    cli([*roster(headers, cells), "--column", answer])
    assert soldiers(cli) == {"U1": expected}
    assert "as you once chose" in cli(roster(headers, cells, cells, name="later.csv"))
    assert soldiers(cli) == {"U1": expected, "U2": expected}


def test_a_column_that_follows_the_count_is_a_doubt_whatever_its_header(cli):
    cells = ("400;310", "200;200", "90;80")
    assert '"soldiers=In May" (310; 200; 80)' in cli.refused(roster("Soldiers;In May", *cells))
    cli(roster("Soldiers;Cost", *cells))


@pytest.mark.parametrize("cell", ["4 companies", "1.200 mil", "900/800", "hundreds", "75%", "2d6"])
def test_what_is_no_plain_count_is_refused(cli, cell):
    assert "roster.csv!D2: Soldiers" in cli.refused(roster("Soldiers", cell))


def test_an_answer_holds_only_among_the_same_rivals_and_can_be_changed(cli):
    cli([*roster("Size;Men", "2;400"), "--column", "soldados=men"])
    cli(roster("Colour;Men;Size", "red;450;2"))
    assert soldiers(cli) == {"U1": 450}
    assert "not clear" in cli.refused(roster("Size;Men;Qty", "2;400;7"))
    cli([*roster("Size;Men", "2;400"), "--column", "soldiers=Size*Men"])
    cli(roster("Size;Men", "3;400"))
    assert soldiers(cli) == {"U1": 1200}


def test_columns_with_headers_of_ones_own(cli):
    text_file("Bando;Feitio;Cabeças / Lobos;Cavalaria Leve;30")
    assert "--column" in cli.refused("import roster.csv")
    answers = "--column unidade=Bando --column tipo=B --column soldados=cabecas"
    cli(f"import roster.csv --army N {answers}")
    cli(["import", text_file("Bando;Feitio;Cabeças / Lobos;Cavalaria Leve;40"), "--army", "N"])
    assert soldiers(cli) == {"Lobos": 40}


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("--column soldiers=Heads", "names no column"),
        ("--column colour=Men", "does not name a field"),
        ("--column soldiers", "does not name a field"),
        ("--word Orcs", "does not say what a word means"),
        ("--word Orcs=dragons", "no troop type"),
        ("--word 'Heavy Infantry=light infantry'", "already a name"),
        ("--word 'Rams=siege engine archer'", "takes no ranged training"),
    ],
)
def test_a_bad_answer_is_refused(cli, option, reason):
    roster("Men", "400")
    assert reason in cli.refused(f"import roster.csv {option}")


OWN_WORDS = """\
    Army,Unit,Type,Ranged,Soldiers
    North,Hedge,Spearmen,,100
    North,Thorns,Veteran spearmen,Musket,100
    North,Bolts,Besteiros,,50
    North,Clubs,Ogres,,10"""


def test_each_word_is_asked_once_and_then_works_everywhere(cli):
    before = contents()
    problems = cli.refused(["import", text_file(OWN_WORDS)]).splitlines()[1:]
    assert [line.split('"')[1] for line in problems] == ["Spearmen", "Musket", "Besteiros", "Ogres"]
    assert '--word "Besteiros=Light Infantry + Archer"' in problems[2]
    words = ["Spearmen=medium infantry", "Musket=archer", "Besteiros=Light Infantry + Archer"]
    cli(["import", "roster.csv", *(f"--word={it}" for it in (*words, "Ogres=12"))])
    assert [it[2:] for it in units(cli)] == [
        ("medium-infantry", None, 100, 0, "novice"),
        ("medium-infantry", "archer", 100, 10, "veteran"),
        ("light-infantry", "archer", 50, 0, "novice"),
        ("ogres", None, 10, 0, "novice"),
    ]
    assert by_name(cli)["Clubs"]["power"] == 60
    assert cli.json("unit add North More --type besteiro --soldiers 5")
    assert by_name(cli)["More"]["ranged"] == "archer"
    cli(["battle", "fight", "North", "Raiders: 50 spearmen, 2 ogres, 1 catapult", "--dry-run"])
    cli("undo")
    cli("undo")
    assert contents() == before


def test_a_name_that_must_serve_as_the_type_is_a_word_too(cli):
    text_file("Tropa;Qtd / Lanceiros;100")
    assert '--word "Lanceiros=' in cli.refused("import roster.csv --army N")
    cli("import roster.csv --army N --word 'Lanceiros=infantaria média'")
    assert units(cli) == [("N", "Lanceiros", "medium-infantry", None, 100, 0, "novice")]


@pytest.mark.parametrize(
    ("word", "meaning"),
    [
        ("Knights", "heavy-cavalry"),
        ("Horse Archers", "medium-cavalry archer"),
        ("Longbowmen", "light-infantry expert-archer"),
        ("Camponeses", "irregular-infantry"),
        ("Hevy Cavalry", "heavy-cavalry"),
        ("Xyzzy", "medium-infantry"),
    ],
)
def test_a_suggestion(rules, word, meaning):
    assert str(suggested_type(rules, word)) == meaning


def test_at_a_terminal_doubts_are_asked(cli):
    text_file("Exército;Unidade;Tipo;Qtd;Tamanho / N;A;Orcs;4;120 / N;B;orcs;1;50 / N;C;Ogros;1;9")
    seen = converse(
        ["import", "roster.csv", "--lang", "pt-BR"],
        ("Digite o número", "3"),
        ("ou um nome", "dragões"),
        ("ou um nome", "1"),
        ("ou um nome", "9"),
        ("O valor de um soldado", "12,5"),
        ("Qual é a qualidade", "2"),
    )
    assert "3. Qtd*Tamanho: 480; 50; 9" in seen
    assert [it[2:5] for it in units(cli)] == [
        ("light-infantry", None, 480),
        ("light-infantry", None, 50),
        ("ogros", None, 9),
    ]
    assert cli.json("import roster.csv --again")["changed"] == []


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (
            "Type;Archer?;Slinger? / Light Inf.;yes;no / Light Inf.;;x / Light Inf.;no;",
            ["light-infantry archer", "light-infantry slinger", "light-infantry"],
        ),
        (
            "Tipo;Arma / Inf. Leve;Espada e arco longo / Inf. Leve;Funda / Inf. Leve;Lança longa",
            ["light-infantry expert-archer", "light-infantry slinger", "light-infantry"],
        ),
        (
            "Tipo;Armadura / Infantaria;Pesada / Cavalaria;Leve / Catapulta;Média",
            ["heavy-infantry", "light-cavalry", "siege-engine"],
        ),
        ("Type;Class / Orc;Heavy Infantry", ["heavy-infantry"]),
        ("Type;Range;Level / Heavy Infantry;12/24/48;3", ["heavy-infantry"]),
        ("Type;Weak against / Heavy Infantry;Archers", ["heavy-infantry"]),
        ("Tipo;Tiro / Infantária Média [4];Fundeiro [+1]", ["medium-infantry slinger"]),
    ],
)
def test_a_type_and_a_training_from_other_columns(cli, text, kinds):
    header, *rows = text.split(" / ")
    lines = [f"Army;Unit;Soldiers;{header}", *(f"N;U{at};5;{it}" for at, it in enumerate(rows))]
    cli(["import", text_file("\n".join(lines))])
    assert [" ".join(filter(None, it[2:4])) for it in units(cli)] == kinds


def test_a_crossbow_is_asked_about(cli):
    assert '--word "crossbow=Archer"' in cli.refused(roster("Soldiers;Weapon", "5;Heavy crossbow"))


def test_engines_are_counted_in_machines(cli):
    rows = [["Unit", "Type", "Engines", "Men"], ["A", "Catapult", 4, 60], ["B", "Inf. Leve", 2, 90]]
    cli(["import", write({"North": rows})])
    assert soldiers(cli) == {"A": 4, "B": 90}


UNRELATED = """Size Strength Number Count Amount Qty Total Remaining Current Troops Units Level
    Experience Range Class Category Kind Name Company Group House Side Status State Morale Cost
    Upkeep Pace Parry Toughness Rank Player Commander Location Mission Battles Dead Wounded Engines
    Weapon Armour Tamanho Força Número Restantes Atual Nível Alcance Classe Nome Grupo Casa
    Situação Custo Moral Peças ID Power Poder"""
CELLS = [
    lambda rng: rng.randint(0, 9),
    lambda rng: rng.randint(2_000, 90_000),
    lambda rng: rng.choice(["d4", "d6", "d8+1"]),
    lambda rng: rng.choice(["North road", "Ana", "High", "Heavy", "Large", "Sword", "Active"]),
    lambda rng: rng.choice(["Normal", "Green", "Irregular", "Average"]),
    lambda rng: rng.choice(["yes", "no"]),
    lambda rng: rng.choice(["50%", "100%", "1,5", ""]),
]


def test_unrelated_columns_never_change_a_roster(rules):
    def read(rows):
        with Path("roster.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        sheet = read_roster(Path("roster.csv"), rules)
        blank = {"ranged": None, "trained": True}
        found = [(it.army, it.name, blank | it.values) for it in sheet.rows]
        return None if sheet.doubts or sheet.problems else found

    @cache
    def read_clean(left_out):
        return read(without(left_out))

    def without(left_out):
        return [[it for at, it in enumerate(row) if at not in left_out] for row in (HEADER, *ROWS)]

    rng, read_unasked = random.Random(12), 0
    for _try in range(300):
        left_out = rng.choice([(), (3,), (6,), (3, 6)])
        rows = without(left_out)
        for header in rng.sample(UNRELATED.split(), rng.randint(1, 4)):
            # Yes under "Dead" would be about the unit after all.
            place, cell = (
                rng.randint(0, len(rows[0])),
                rng.choice(CELLS[: 5 if header == "Dead" else 9]),
            )
            for number, row in enumerate(rows):
                row.insert(place, cell(rng) if number else header)
        if (found := read(rows)) is not None:
            assert found == read_clean(left_out), rows
            read_unasked += 1
    assert read_unasked > 150
