"""Rosters as people lay them out and word them."""

import pytest

from campaign.rules.terms import Glossary
from tests.support.sheets import HEADER, ROWS, UNITS, book, by_name, units, write

pytestmark = pytest.mark.usefixtures("empty")

BARE, (LANCES, MILITIA, HUNTERS) = HEADER[1:], (row[1:] for row in ROWS)

LAYOUTS = {
    "titles, gaps and totals": [
        ["The war"],
        [],
        [None, *HEADER],
        *([None, *row] for row in ROWS[:2]),
        [None, None, "Subtotal", None, None, 2200],
        [],
        [None, *ROWS[2]],
        [None, None, None, None, None, 2300],
        ["Updated in March"],
    ],
    "columns in any order": [row[::-1] for row in (HEADER, *ROWS)],
    "the army once for a block": [HEADER, ROWS[0], [None, *MILITIA], ROWS[2]],
    "the army alone in its column": [
        *(HEADER, ["Avelar"], [None, *LANCES], [None, *MILITIA], ["Horde"], [None, *HUNTERS])
    ],
    "heading rows": [["The war"], BARE, ["Avelar"], LANCES, MILITIA, ["Horde"], HUNTERS],
    "a table under each heading": [["Avelar"], BARE, LANCES, MILITIA, [], ["Horde"], BARE, HUNTERS],
    "headings and sections": [
        *(BARE, ["Army: Avelar"], ["Cavalry"], LANCES, ["Infantry"], MILITIA),
        *(["Exército: Horde"], HUNTERS),
    ],
    "tables side by side": [
        ["Army: Avelar", *[None] * 6, "Army: Horde"],
        [*BARE, None, *BARE],
        [*LANCES, None, *HUNTERS],
        MILITIA,
    ],
    "a legend beside": [[*HEADER, None, "Type", "Value"], [*ROWS[0], None, "Orc", 2], *ROWS[1:]],
    "a legend whose columns the roster lacks": [
        ["Army", "Unit", "Type", "Soldiers", "Quality", "Missions", None, "Ranged", "Bonus"],
        [
            "Avelar",
            "Lanças de São João",
            "Medium Cavalry",
            1000,
            "Inexperienced",
            3,
            None,
            "Archer",
            2,
        ],
        ["Avelar", "Milícia", "Irregular Infantry + Slinger", 1200, "Irregular", 0],
        ["Horde", "Caçadores", "Light Infantry + Expert Archer", 100, "Elite", 15],
    ],
    "two rows of headers": [
        [*HEADER[:5], None, *HEADER[5:]],
        [None, None, None, None, "Start", "Current"],
        *([*row[:4], 9999, *row[4:]] for row in ROWS),
    ],
    "headings with subtitles, notes and decoration": [
        *(["The war"], ["Avelar:"], ["Ever faithful"], ["Player: Ana"], BARE, LANCES),
        *(["(to be painted)"], MILITIA, ["--- Horde (100 men) ---"], ["Blood and ash"], HUNTERS),
    ],
    "headers repeated in part, in another order": [
        *(HEADER, *ROWS[:2], [None, "Others", None, None, "Missions", "Soldiers"]),
        ["Horde", "Caçadores", "Light Infantry", "Expert Archer", 15, 100],
    ],
    "headings with totals": [
        *(BARE, ["Avelar", None, None, 2200], LANCES, MILITIA, ["Horde", None, None, 100], HUNTERS)
    ],
    "titles over tables side by side": [
        *(
            ["Avelar", *[None] * 6, "Horde"],
            [*BARE, None, *BARE],
            [*LANCES, None, *HUNTERS],
            MILITIA,
        )
    ],
    "notes and a log below": [
        *(HEADER, ROWS[0], ["-", *MILITIA], ROWS[2], [None, "Notes:", "On leave"], []),
        *(["Date", "Battle", "Result"], ["May", "Ford", "Won", None, 40]),
    ],
    "summaries by type": {
        "Units": [HEADER, *ROWS, ["Horde", "Total", "Light Infantry", None, 100]],
        "Pivot": [["Army", "Type", "Soldiers"], ["Avelar", "Medium Cavalry", 1000]],
    },
    "columns known by their values": [
        ["Casa", "Pelotão", "Tipo", "Arma", "Soldados", "Batalhas", "Status"],
        *([*row[:4], f"{row[4]} homens", *row[5:]] for row in ROWS),
    ],
    "a sheet for each army": {
        "Treasure": [["Name", "Type", "Quantity"], ["Elixir", "Potion", 3]],
        "Avelar": [["The war"], BARE, LANCES, MILITIA],
        "Horde": [BARE, HUNTERS],
    },
    "other words": [
        ["REINO", "Nome da  tropa", "Classe", "Nº de homens", "Missões cumpridas", "Qual. (±%)"],
        ["Avelar", "Lanças de São João", "Cav. Med.", "1.000", "3", "inexperientes"],
        ["AVELAR", "Milícia", "inf irregular c/ fundas", "1 200", "0", "Destreinada"],
        ["Horde", "Caçadores", "Infantaria Leve (Arqueiros Especialistas)", 100.0, 15, "ELITE"],
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_roster(cli, layout):
    cli(["import", write(LAYOUTS[layout])])
    assert units(cli) == UNITS


def test_merged_cells_reach_every_row_but_a_count_is_never_shared(cli):
    rows = [HEADER, ROWS[0], [None, "Second", None, None, 5, None]]
    workbook = book({"Sheet1": rows})
    for cells in ("A2:A3", "C2:C3", "F2:F3"):
        workbook.active.merge_cells(cells)
    workbook.save("roster.xlsx")
    cli("import roster.xlsx")
    assert units(cli)[1] == ("Avelar", "Second", "medium-cavalry", None, 5, 3, "inexperienced")
    workbook.active.merge_cells("E2:E3")
    workbook.save("roster.xlsx")
    assert "Sheet1!E3: one count is merged" in cli.refused("import roster.xlsx")


def test_what_was_skipped_is_listed(cli):
    rows = [["The war"], [*HEADER, "Colour"], *ROWS, [None, "Total", None, None, 2300]]
    workbook = book({"Units": rows, "Diary": [["Rain"]], "Old": [HEADER, *ROWS]})
    workbook["Old"].sheet_state = "hidden"
    workbook.save("roster.xlsx")
    remarks = {(it["kind"], it["where"]) for it in cli.json("import roster.xlsx")["remarks"]}
    assert remarks == {
        ("skipped-row", "Units!A1"),
        ("skipped-column", "Units!H2"),
        ("skipped-total", "Units!B6"),
        ("skipped-sheet", "Diary"),
        ("hidden-sheet", "Old"),
    }


def test_with_no_army_the_option_is_named_and_a_title_is_no_army(cli):
    write([["The war"], BARE, LANCES, MILITIA])
    assert "--army" in cli.refused("import roster.xlsx")
    cli("import roster.xlsx --army Avelar")
    assert units(cli) == UNITS[:2]


def test_the_option_picks_one_of_the_armies_in_a_file(cli):
    write([HEADER, *ROWS])
    assert 'Did you mean "Horde"' in cli.refused("import roster.xlsx --army Hord")
    assert "The rows of Avelar" in cli("import roster.xlsx --army horde")
    assert units(cli) == UNITS[2:]


def test_a_half_typed_unit_is_not_taken_for_an_army(cli):
    write({"Avelar": [BARE, LANCES, ["Pikes"], MILITIA]})
    assert 'Avelar!A3: "Pikes" stands alone' in cli.refused("import roster.xlsx")


def test_a_unit_with_no_name_goes_by_its_type(cli):
    write({"Avelar": [["Tropa", "Qtd"], ["Cavalaria Pesada", 20]]})
    cli("import roster.xlsx")
    assert units(cli) == [("Avelar", "Cavalaria Pesada", "heavy-cavalry", None, 20, 0, "novice")]


def test_a_unit_may_be_called_total(cli):
    cli(["import", write([HEADER, ["Avelar", "Guerra Total", *ROWS[0][2:]]])])
    assert list(by_name(cli)) == ["Guerra Total"]


def test_quality_and_count(cli):
    rows = [
        [*HEADER, "Power"],
        ["A", "Implied", "Heavy Infantry", None, 10, None, "Veteran"],
        ["A", "Civilians", "Heavy Infantry", None, 10, 7, "Irregular"],
        ["A", "Boastful", "Heavy Infantry", None, 10, 4, "Elite", 100],
        ["A", "Unknown", "Heavy Infantry", None, 10],
    ]
    assert "the sheet says Elite" in cli.refused(["import", write(rows)])
    result = cli.run("import roster.xlsx --accept")
    found = [(it["missions"], it["quality"]) for it in cli.json("unit list")]
    assert found == [(10, "veteran"), (7, "irregular"), (4, "average"), (0, "novice")]
    assert "lowest count for that quality: Sheet1!F2" in " ".join(result.out.split())
    assert "Sheet1!G4: the sheet says Elite" in result.err
    assert "Sheet1!H4: the sheet gives a power of 100, but the row makes it 50" in result.err
    assert "has no missions: Sheet1!F5" in result.err


def test_what_may_have_slipped_is_warned_of_or_refused(cli):
    write([HEADER, [*ROWS[0][:5], 200, None, None, "stray"]])
    warnings = cli.run("import roster.xlsx --dry-run").err
    assert "Sheet1!F2: that is a great many missions" in warnings
    assert 'Sheet1!I2: "stray" is in a column with no header' in warnings
    write([HEADER, [*ROWS[0][:4], "+50", None, "Veteran (12 missions)"]])
    error = cli.refused("import roster.xlsx")
    assert all(
        it in error for it in ('E2: "+50" looks like an addition', "G2: There is no quality")
    )


def test_a_refusal_lists_every_problem_by_cell(cli):
    rows = [
        HEADER,
        ["A", "One", "Hevy Cavalry", None, 10, 0],
        ["A", "Two", "Heavy Cavalry", "Gunner", -4, "2,5"],
        ["A", "ONE", "Heavy Cavalry", None, 10, 0],
        ["A", None, "Heavy Cavalry", None, 10, 0],
        ["A", "Five", "Heavy Cavalry", None, None, 0],
        ["A", "Six", "Siege Engine", "Archer", 1, 0],
        ["A", "Seven", "Light Infantry + Archer", "Slinger", 1, 0],
    ]
    problems = cli.refused(["import", write({"Tropas": rows})]).splitlines()[1:]
    cells = sorted(line.split(":")[0].split("!")[1] for line in problems)
    assert cells == ["B4", "B5", "C2", "D3", "D7", "D8", "E3", "E6", "F3"]
    assert 'Did you mean "Heavy Cavalry"' in problems[0]


def test_heroes_and_factions(cli):
    sheets = {
        "Units": [[*HEADER, "Faction"], [*ROWS[0], "North"]],
        "Heroes": [
            ["Exército", "Herói", "Comandante", "Estágio", "Lutar", "Atirar"],
            ["Avelar", "Inês", "x", "Heroica", "D10 + 1", "-"],
        ],
    }
    cli(["import", write(sheets)])
    hero = by_name(cli, "hero")["Inês"]
    assert (hero["commander"], hero["rank"], hero["fighting"]) == (True, "heroic", "d10+1")
    assert cli.json("army list")[0]["faction"] == "North"


@pytest.mark.parametrize("text", ["Cavalaria", "Cavalaria Média Pesada", "Heavy Cavalry Dragons"])
def test_a_type_is_never_guessed(rules, text):
    assert Glossary(rules).kind(text) is None
