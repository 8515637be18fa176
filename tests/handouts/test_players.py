"""With no option, a handout holds what the players know."""

import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from campaign.terminal import output
from tests.support.pdf import pages


def players(cli):
    return [army["name"] for army in cli.json("army list") if army["player"]]


@pytest.fixture
def plot(cli, war):
    cli("note add 'The Horde attacks at dawn' --about Horde")
    cli("note add 'Our spears are sharp' --about Avelar")
    cli("note add 'Snow falls'")
    cli("treasury add Horde 31337 Loot")


@pytest.fixture
def answer(monkeypatch):
    """Seats a GM at the terminal, who types these lines."""

    def seat(*lines):
        left = list(lines)
        monkeypatch.setattr(output, "is_interactive", lambda: True)
        monkeypatch.setattr("builtins.input", lambda: left.pop(0))
        return left

    return seat


def test_a_plain_handout_gives_nothing_away(cli, plot, report):
    recap, chronicle = cli("recap"), report("chronicle", "a.html")
    for text in (recap, chronicle):
        assert all(it in text for it in ("spears are sharp", "Snow falls"))
        assert not [it for it in ("at dawn", "Elves", "Moonhunt") if it in text]
    book = report("army Horde", "a.html")
    assert all(it in book for it in ("Scout's report", "For the players"))
    assert "31,337" not in book
    assert cli.json("recap")["view"] == "players"


def test_all_has_every_side_and_no_note_about_one(cli, plot, report):
    for text in (cli("recap --all"), report("chronicle --all", "a.html")):
        assert all(it in text for it in ("Moonhunt", "Snow falls", "Not the players' copy"))
        assert not [it for it in ("at dawn", "spears are sharp") if it in text]
    assert all(it in cli("recap --gm") for it in ("at dawn", "Moonhunt"))
    assert cli.run("recap --all --for Avelar").status == 2


def test_every_page_says_that_it_is_not_the_players_copy(cli, war):
    cli("report battle --all -o a.pdf")
    assert len(pages("a.pdf")) > 1
    assert all("Not the players' copy" in page for page in pages("a.pdf"))


@pytest.mark.parametrize("line", ["battle 2", "army Elves", "table Horde Elves"])
def test_what_the_players_never_saw_is_refused(cli, war, line):
    cli("battle record Horde Elves --winner Horde")
    assert "--all or --gm" in cli.refused(f"report {line} -o a.html")
    cli(f"report {line} --all -o a.html")


def test_the_gm_is_told_when_the_latest_battle_is_not_the_one_printed(cli, war):
    assert "report battle 2 -o" in cli("battle fight Horde Elves --seed 1")
    assert "no part in battle 2. This is battle 1." in cli.run("report battle -o a.html").err


def test_their_armies_read_together(cli, war, report):
    cli("army edit Elves --player")
    cli("battle record Elves Horde --winner Horde --name Moonfall")
    text = report("chronicle", "a.html")
    assert all(it in text for it in ("Old Ford", "Moonfall", "Moonhunt", "Knights"))
    assert "Wolves" not in text


def test_ones_ally_who_turns_on_another_is_an_enemy(cli, war, report):
    cli("army edit Elves --player")
    cli("battle record Avelar 'Orcs: 90 light infantry' --attacker-ally Horde --winner Avelar")
    assert "Wolves" in report("army Horde", "a.html")
    cli("battle record Horde Elves --winner Horde")
    assert "Wolves" not in report("army Horde", "a.html")


def test_players_who_are_enemies_get_no_common_handout(cli, war):
    cli("army edit Horde --player")
    for line in ("recap", "report chronicle -o a.html"):
        assert all(it in cli.refused(line) for it in ("--for", "report players"))
    assert [it["army"] for it in cli.json("report players out --format html")] == players(cli)
    cli("battle record Avelar Elves --attacker-ally Horde --winner Avelar")
    cli("recap")
    cli("battle start Avelar Horde")
    cli.refused("recap")
    for army in ("Avelar", "Horde"):
        cli(f"army edit {army} --faction Peace")
    cli("recap")


def test_a_siege_makes_enemies_while_it_lasts(cli, war):
    cli("army edit Elves --player")
    cli("calendar set 1312-03-01")
    cli("siege start Avelar Elves --place Moonkeep --food 30 --walls castle")
    assert "enemies" in cli.refused("recap")
    cli("siege lift")
    assert "Moonkeep" in cli("recap")


def test_the_marks(cli, war):
    assert "The players' armies: Avelar." in cli("status")
    cli("army add Isles --player --faction Free")
    cli("army edit Elves --faction Free")
    cli("army edit Avelar --no-player")
    assert players(cli) == ["Isles"]
    cli("army edit Free --player")
    assert "The players' armies: Elves and Isles." in cli("army list")
    cli("army edit Elves --no-player")
    assert players(cli) == ["Isles"]
    cli("army edit Free --no-player")
    assert players(cli) == []
    cli("undo")
    assert players(cli) == ["Isles"]


def test_a_defector_to_their_faction_brings_no_old_story(cli, war, report):
    cli("army edit Avelar --faction Free")
    cli("army edit Free --player")
    for army in ("Horde", "Elves"):
        cli(f"army edit {army} --faction Dark")
    cli("battle record Dark 'Orcs: 90 light infantry' --winner Dark --name Graveyard")
    cli("army edit Elves --faction Free")
    assert players(cli) == ["Avelar", "Elves"]
    text = report("chronicle", "a.html")
    assert not [it for it in ("Graveyard", "Wolves") if it in text]


@pytest.mark.parametrize(
    "lines",
    [
        ["hero edit Lia --state dead"],
        ["hero edit Lia --state dead", "hero remove Lia"],
        ["hero edit Lia --played-by Ana --no-player"],
        ["hero move Lia --to Horde", "hero edit Lia --state captive"],
        ["hero move Gorak --to Avelar", "hero edit Gorak --player"],
        ["hero add Horde Slip --player", "hero remove Slip"],
    ],
)
def test_what_becomes_of_a_hero_does_not_change_whose_the_armies_are(cli, sample, lines):
    cli("hero add Avelar Lia --player")
    for line in lines:
        cli(line)
    assert players(cli) == ["Avelar"]
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        connection.execute("UPDATE hero_entry SET player = NULL")  # As an older format left it.
    assert players(cli) == ["Avelar"]


def test_a_move_says_that_it_opens_no_army(cli, war):
    assert "does not make Horde the players'" in cli.run("hero move Lia --to Horde").err


def test_an_import_opens_only_the_armies_that_it_raises(cli, sample):
    def bring(*heroes):
        Path("a.csv").write_text("\n".join(["Army,Hero,Player,Fighting", *heroes]))
        cli("import a.csv")
        return players(cli)

    assert bring("Avelar,Lia,yes,d8") == ["Avelar"]
    assert bring("Horde,Spy,yes,d8", "Isles,Iara,yes,d8") == ["Avelar", "Isles"]


def test_a_hero_moved_in_a_workbook_opens_no_army(cli, war):
    cli("export a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    (lia,) = (row for row in book["Heroes"].iter_rows() if "Lia" in (it.value for it in row))
    next(it for it in lia if it.value == "Avelar").value = "Horde"
    book.save("a.xlsx")
    cli("import a.xlsx")
    assert cli.json("hero show Lia")["army"] == "Horde"
    assert players(cli) == ["Avelar"]


@pytest.mark.parametrize("end", ["army remove Avelar", "army merge Elves Avelar"])
def test_an_army_that_is_gone_keeps_its_story_and_learns_no_more(cli, war, report, end):
    for army in ("Avelar", "Elves"):
        cli(f"army edit {army} --faction Free")
    cli(end)
    cli("mission add Elves Afterwards")
    text = report("chronicle", "a.html")
    assert "Old Ford" in text
    assert not [it for it in ("Afterwards", "Wolves") if it in text]


@pytest.mark.parametrize("typed", [["1"], ["", "7", "avelar"]])
def test_a_gm_at_a_terminal_is_asked_once(cli, sample, answer, typed):
    cli("note add Dawn --about Horde")
    left = answer(*typed)
    assert "Dawn" not in cli("recap")
    assert (left, players(cli)) == ([], ["Avelar"])
    assert "players know" in cli("report chronicle -o a.html")


def test_none_is_an_answer(cli, sample, answer):
    answer("none")
    assert all("Not the players' copy" in cli("recap") for _again in range(2))


def test_nothing_is_asked_of_a_program_or_where_the_reader_is_named(cli, sample, answer):
    assert "not the players' copy" in cli.run("recap").err
    answer()
    assert cli.json("recap")["view"] == "all"
    for option in ("--all", "--gm", "--for Avelar"):
        cli(f"recap {option}")


def test_the_reason_for_the_enemys_tokens_is_hidden(cli, war, report):
    cli("battle start Avelar Horde")
    cli("battle tokens Horde +1 'hidden reserve'")
    cli("battle tokens Avelar +1 'high spirits'")
    for text in (report("battle", "a.html"), cli("battle show --for Avelar")):
        assert "high spirits" in text
        assert "hidden reserve" not in text


def test_a_faction_keeps_the_name_by_which_they_knew_it(cli, war):
    def handouts():
        for name, line in enumerate(("chronicle", "army Horde", "battle")):
            cli(f"report {line} -o {name}.html")
        return [cli("recap"), *(Path(f"{it}.html").read_text("utf-8") for it in range(3))]

    for army, faction in (("Avelar", "Free"), ("Elves", "Free"), ("Horde", "Dark")):
        cli(f"army edit {army} --faction {faction}")
    cli("army edit Elves --faction Dark")
    cli("battle record Avelar Dark --winner Avelar")
    before = handouts()
    cli("army edit Dark --name Lichdom")
    assert "go over to Dark" in before[0]
    assert handouts() == before
    assert "go over to Lichdom" in cli("recap --for Horde")
