"""Markdown, lists from a chat, and tables that lie on their side."""

import pytest

from tests.support.sheets import soldiers, text_file, units

pytestmark = pytest.mark.usefixtures("empty")

NOTES = """\
    # The war
    ## North
    Holds the pass

    | Unit | Type | Soldiers |
    |:--|:--|--:|
    | **Guard** | Heavy Infantry | ~~500~~ 400 |
    | ~~Lancers~~ | Light Cavalry | 200 |
    | [[Levies of the Vale|Levy]] | _Light Infantry_ | 1,200 |
    """


def test_markdown(cli):
    cli(["import", text_file(NOTES, "notes.md")])
    assert [(it[0], it[1], it[4]) for it in units(cli)] == [
        ("North", "Guard", 400),
        ("North", "Levy", 1200),
    ]


@pytest.mark.parametrize("text", [NOTES, "*North* / - 400 heavy infantry"])
def test_a_title_names_the_army_unless_the_option_does(cli, text):
    cli("army add North")
    cli(["import", text_file(text, "list.txt"), "--army", "South"])
    assert {it[0] for it in units(cli)} == {"South"}


def test_a_list_from_a_chat(cli):
    text = """\
        [12/03, 20:15] Ana: oi, segue a lista
        *Liga do Norte*
        • 1.500 infantaria pesada (veterana)
        2. Batedores: 200 cav. leve, 3 missões
        ⚔️ 1,2 mil infantaria leve com arcos, elite
        - catapultas x3
        - ~50 cavalaria pesada~
        - 10x cavalaria média e 20 cavalaria média
        - Comandante: Inês
        Total: 2933

        *Horda*
        Lobos (30 cavalaria leve)
        Cavalaria média: 7
        Corvos - infantaria leve - 9
        """
    assert "Comandante: Inês" in cli(["import", text_file(text, "lista.txt")])
    assert [it[1:6] for it in units(cli) if it[0] == "Liga do Norte"] == [
        ("Heavy Infantry", "heavy-infantry", None, 1500, 10),
        ("Batedores", "light-cavalry", None, 200, 3),
        ("Light Infantry (Archer)", "light-infantry", "archer", 1200, 15),
        ("Siege Engine", "siege-engine", None, 3, 0),
        ("Medium Cavalry", "medium-cavalry", None, 10, 0),
        ("Medium Cavalry (2)", "medium-cavalry", None, 20, 0),
    ]
    horde = [(it[1], it[4]) for it in units(cli) if it[0] == "Horda"]
    assert horde == [("Lobos", 30), ("Medium Cavalry", 7), ("Corvos", 9)]


def test_a_list_on_one_line(cli):
    cli(["import", text_file("North: 400 heavy infantry, 1,000 light infantry", "list.txt")])
    assert [(it[0], it[4]) for it in units(cli)] == [("North", 400), ("North", 1000)]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("- 100 spearmen", 'list.txt:3: There is no troop type "spearmen"'),
        ("- some light cavalry", "list.txt:3: "),
        ("- 2 companies of 100 light infantry", "list.txt:3: "),
        ("- 2x 100 light cavalry", 'list.txt:3: "2x 100 light cavalry" is not understood'),
        ("- 300-400 light infantry", "list.txt:3: "),
        ("- Orcs 300 or so, 2 banners", "list.txt:3: "),
    ],
)
def test_a_line_that_is_not_understood_is_never_dropped(cli, line, problem):
    text_file(f"North / - 400 heavy infantry / {line}", "list.txt")
    assert problem in cli.refused("import list.txt")


def test_a_column_for_each_unit(cli):
    text = ";Guarda;Batedores / Tipo;Infantaria Pesada;Cavalaria Leve / Soldados;400;{}"
    assert "roster.csv!C3: Soldiers" in cli.refused(
        ["import", text_file(text.format("x")), "--army=N"]
    )
    cli(["import", text_file(text.format(200)), "--army=N"])
    assert soldiers(cli) == {"Guarda": 400, "Batedores": 200}
