"""Rosters in the shapes that people keep: cross tables, blocks, sums, and lists among notes."""

import pytest

from tests.support.processes import converse
from tests.support.sheets import by_name, text_file

NORTH = [("North", "heavy-infantry", 300), ("North", "light-cavalry", 1200)]
BOTH = [*NORTH, ("South", "heavy-infantry", 150)]


@pytest.fixture(autouse=True)
def _campaign(cli):
    cli("init War")


def troops(cli):
    return sorted((it["army"], it["type"], it["soldiers"]) for it in cli.json("unit list"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Realm,Heavy Infantry,Light Cavalry,Total\nNorth,300,1200,1500\nSouth,150,0,150", BOTH),
        (";Inf. Pesada;Cav. Leve\nNorth;300;1.200\nSouth;150;-\nTotal;450;1.200", BOTH),
        ("Type,North,South,Total\nheavy infantry,300,150,450\nlight cavalry,1200,,1200", BOTH),
        ("| | North | South |\n|-|-|-|\n| heavy infantry | 300 | 150 |\n"
         "| light cavalry | 1,200 | |", BOTH),
        ("North\n\nGuard\nType: heavy infantry\nSoldiers: 300\nCaptain: Ana\nMissions: 2\n\n"
         "Nome: Asas\nTipo: cavalaria leve\nSoldados: 1.200", NORTH),
        ("North\n300 heavy infantry (veteran) = 2250\n1200 light cavalry (average) = 4,800", NORTH),
        ("# North\n## Our forces\n- 300 heavy infantry\n- 1200 light cavalry\n\nSupplies: 30 days\n"
         "## To do\n- buy 200 horses\n- contratar 3 engenheiros", NORTH),
        ("Army,,Type,Soldiers\nNorth (https://example.org/North-1a),,heavy infantry,300\n"
         "North,,light cavalry,1200", NORTH),
    ],
)  # fmt: skip
def test_each_shape(cli, text, expected):
    text_file(text, "roster.txt")
    cli("import roster.txt")
    assert troops(cli) == expected


def test_a_column_of_an_unknown_kind_is_asked_and_can_be_left_out(cli):
    text_file(
        "State,Name,Infantry,Light Cavalry,Fleet,X\nNorth,1st,300,1200,14,6.5\nSouth,2nd,150,,,7.25"
    )
    refusal = cli.refused("import roster.csv")
    assert "roster.csv!E2" in refusal
    assert '--word "Fleet=none"' in refusal
    assert '"X"' not in refusal
    assert '"Fleet", which you said is no troop' in cli(
        'import roster.csv --word "Infantry=heavy infantry" --word Fleet=none'
    )
    assert troops(cli) == BOTH
    assert "1st: Light Cavalry" in by_name(cli)


def test_a_bad_count_in_a_cross_table_is_named_by_its_own_cell(cli):
    text_file(
        "Type,North,South\nheavy infantry,300,150\nlight cavalry,1200,2.5\nlight infantry,40,50"
    )
    assert "roster.csv!C3" in cli.refused("import roster.csv")


@pytest.mark.parametrize("header", ["Type,Value,Cost", "Type,Move,Armour"])
def test_a_table_about_the_types_is_no_roster(cli, header):
    text_file(f"{header}\nheavy infantry,5,4\nlight cavalry,4,2")
    cli.refused("import roster.csv")


def test_names_under_an_empty_header_and_a_title_that_names_an_army(cli):
    text_file("Army of the North,,\n,Type,Soldiers\nGuard,heavy infantry,300")
    cli("import roster.csv")
    assert by_name(cli)["Guard"]["army"] == "Army of the North"


def test_a_remark_is_a_note_but_a_misspelt_quality_is_asked(cli):
    text_file("*North*\n- Guard: 300 heavy infantry - only until the thaw", "list.txt")
    cli("import list.txt")
    assert by_name(cli)["Guard"]["notes"] == "only until the thaw"
    text_file("*North*\n- Pikes: 300 heavy infantry - vetran", "list.txt")
    assert "vetran" in cli.refused("import list.txt")


def test_a_wrong_sum_is_asked(cli):
    text_file("North\n1000 medium cavalry (inexperienced) = 6000", "list.txt")
    assert "4,800" in cli.refused("import list.txt")


@pytest.mark.parametrize("at_a_terminal", [False, True])
def test_a_line_that_may_be_a_unit_can_be_skipped_for_good(cli, at_a_terminal):
    text = "*North*\n- 300 heavy infantry veteran\n- maybe 2 or 3 ships later"
    text_file(text, "list.txt")
    assert '--skip "maybe 2 or 3 ships later"' in cli.refused("import list.txt")
    if at_a_terminal:
        converse(["import", "list.txt"], ("(n)o", "y"))
    else:
        cli('import list.txt --skip "maybe 2 or 3 ships later"')
    text_file(text + "\n- 1200 light cavalry", "list.txt")
    cli("import list.txt")
    assert troops(cli) == NORTH


@pytest.mark.parametrize(
    "text",
    [
        "*North*\n- 300 heavy infantry\n- 1200 light cavalry\nBaixas:\n- 120 heavy infantry",
        "# North\n- 300 heavy infantry\n- 1200 light cavalry\n## Loot\n- 1 ballista",
        "# North\n- 300 heavy infantry\n- 1200 light cavalry\n## TODO\n- [ ] see about 3 ships",
        "Army,Heavy Infantry,Light Cavalry,Gold\nNorth,300,1200,50\nCasualties,50,20,",
    ],
)
def test_losses_and_loot_are_no_troops(cli, text):
    text_file(text, "roster.txt")
    assert "Skipped" in cli("import roster.txt")
    assert troops(cli) == NORTH


@pytest.mark.parametrize(
    "text",
    [
        "Trait;Heavy Infantry;Light Cavalry\nParry;5;7\nPace;6;8",
        "Prices,,\nTroop,North,South\nheavy infantry,300,350\nlight cavalry,400,450",
        "Troop,Session 1,Session 2\nheavy infantry,300,250\nlight cavalry,400,350",
    ],
)
def test_statistics_prices_and_dates_make_no_armies(cli, text):
    text_file(text)
    cli.refused("import roster.csv")


def test_a_list_may_name_its_leader(cli):
    text_file(
        "*North*\n- 300 heavy infantry\nLeader: Odra (Battle d8, Spirit d10)\n- 1200 light cavalry",
        "a.txt",
    )
    cli("import a.txt")
    odra = by_name(cli, "hero")["Odra"]
    assert [odra[it] for it in ("army", "commander", "battle", "spirit")] == [
        "North",
        True,
        "d8",
        "d10",
    ]
    assert troops(cli) == NORTH
