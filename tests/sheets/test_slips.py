"""What looks like a slip is asked about, in any sheet."""

import shutil

import pytest

from tests.support.processes import converse
from tests.support.sheets import by_name, editing, soldiers, text_file, units

HEAD = "Army,Unit,Type,Soldiers,Missions"
GUARD = "North,Guard,Heavy Infantry,400,5"
LANCERS = "North,Lancers,Light Cavalry,200,7"


def keep(*rows, options=""):
    return f"import {text_file(' / '.join(rows))} {options}"


@pytest.fixture
def kept(cli, empty):
    cli(keep(HEAD, GUARD, LANCERS))


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("North,Guard,Heavy Infantry,20,5", "falls from 400 to 20"),
        ("North,Guard,Heavy Infantry,8000,5", "grows from 400 to 8,000"),
        ("Nroth,Pikes,Medium Infantry,50,0", 'very like "North"'),
    ],
)
def test_an_odd_change_is_accepted_or_declined(cli, kept, row, told):
    before = units(cli)
    assert told in cli.refused(keep(HEAD, row, LANCERS))
    cli("import roster.csv --decline")
    assert units(cli) == before
    cli("undo")
    cli("import roster.csv --accept")
    assert soldiers(cli)[row.split(",")[1]] == int(row.split(",")[3])


@pytest.mark.parametrize(
    ("header", "cell", "told"),
    [("Quality", "Elite", "the sheet says Elite"), ("Power", "9000", "a power of 9,000")],
)
def test_a_row_at_odds_with_itself_is_asked_once(cli, empty, header, cell, told):
    rows = (f"{HEAD},{header}", f"{GUARD},{cell}")
    assert told in cli.refused(keep(*rows))
    converse(["import", "roster.csv"], ("(y)es", "y"))
    cli(keep(*rows, LANCERS))
    assert [it[4:6] for it in units(cli)] == [(400, 5), (200, 7)]


def test_new_rules_raise_no_doubt_in_an_unedited_export(cli, sample):
    cli("export roster.csv")
    cli("rules set qualities.veteran.missions 13")
    assert "changes nothing" in cli("import roster.csv")


def test_an_older_copy_of_a_sheet_kept_by_hand(cli, kept):
    cli(keep(HEAD, GUARD.replace("400", "350"), LANCERS))
    assert "older copy" in cli.refused(keep(HEAD, LANCERS, GUARD))


def test_an_older_copy_of_an_export(cli, sample):
    cli("export roster.xlsx")
    for count in (500, 600):
        with editing() as sheet:
            sheet.set("Guard", Soldiers=count)
        cli("import roster.xlsx")
    with editing() as sheet:
        sheet.set("Guard", Soldiers=500, Notes="Old")
    assert "older copy" in cli.refused("import roster.xlsx")


@pytest.mark.parametrize("name", ["other.xlsx", "other.csv"])
@pytest.mark.parametrize(("prefer", "count"), [("sheet", 700), ("campaign", 1000)])
def test_a_file_from_a_diverged_copy(cli, sample, name, prefer, count):
    shutil.copy("campaign.db", "copy.db")
    cli("unit losses Avelar Knights --soldiers 300 -f copy.db")
    cli(f"export {name} -f copy.db")
    cli("unit losses Avelar Guard --soldiers 100")
    assert "has 700, as exported from another copy" in cli.refused(f"import {name}")
    cli(f"import {name} --prefer {prefer}")
    assert "changes nothing" in cli(f"import {name} --again")
    assert (soldiers(cli)["Knights"], soldiers(cli)["Guard"]) == (count, 300)


def test_at_a_terminal_one_answer_settles_many_conflicts(cli, sample):
    rows = (f"{army},{name},{count - 1}" for army, name, _, _, count, *_ in units(cli))
    expected = {name: count - 1 for name, count in soldiers(cli).items()}
    converse(keep("Army,Unit,Soldiers", *rows).split(), ("its number", "1"))
    assert soldiers(cli) == expected


@pytest.mark.parametrize("rest", [(), (LANCERS,)])
def test_a_renamed_row_does_not_double_its_unit(cli, kept, rest):
    uid = by_name(cli)["Guard"]["uid"]
    renamed = f"North,Wardens,Heavy Infantry,{380 if rest else 400},5"
    assert "the new name of Guard" in cli.refused(keep(HEAD, renamed, *rest))
    cli("import roster.csv --decline")
    assert soldiers(cli).keys() == {"Guard", "Wardens", "Lancers"}
    cli("undo")
    cli("import roster.csv --accept --remove-missing")
    assert (by_name(cli)["Wardens"]["uid"], "Guard" in by_name(cli)) == (uid, False)
    cli(keep(HEAD, "North,Wardens,Heavy Infantry,300,5", *rest))
    assert soldiers(cli)["Wardens"] == 300


def test_a_sheet_of_newcomers_renames_nobody(cli, kept):
    cli(keep(HEAD, "North,Pikes,Heavy Infantry,400,0"))
    assert soldiers(cli).keys() == {"Guard", "Pikes", "Lancers"}


@pytest.mark.parametrize(
    "rows",
    [
        (f"{HEAD},Status", GUARD, f"{LANCERS},Destroyed"),
        (HEAD, GUARD, LANCERS.replace("Lancers", "Lancers (destruída)")),
        (HEAD, LANCERS.replace("Lancers", "Lancers †")),
        (HEAD, GUARD, "Destroyed units", LANCERS.replace("North", "")),
    ],
)
def test_a_unit_of_ours_that_is_marked_as_fallen(cli, kept, rows):
    assert "Lancers (North): leaves the campaign" in cli.refused(keep(*rows))
    assert "0 removed" not in cli("import roster.csv --accept")
    assert soldiers(cli) == {"Guard": 400}
    assert "Left out as fallen" in cli("import roster.csv --again")


def test_an_unknown_word_among_ticks(cli, empty):
    line = keep(f"{HEAD},Arco?", f"{GUARD},sim", f"{LANCERS},besta")
    assert '--word "besta=' in cli.refused(line + "--accept")
    cli(line + "--word besta=none")
    assert [it[3] for it in units(cli)] == ["archer", None]


@pytest.mark.parametrize(
    ("rows", "told"),
    [
        ((f"{HEAD},Skill", f"{GUARD},archer", f"{LANCERS},besta"), '--column "ranged=Skill"'),
        ((f"{HEAD},Grade", f"{GUARD},veteran", f"{LANCERS},crack"), '--column "quality=Grade"'),
        (("Army,Hero,Spirit,Status", "North,Rui,d8,dead", "North,Lia,d6,away"), '"away"'),
    ],
)
def test_an_unknown_word_does_not_hide_its_column(cli, empty, rows, told):
    assert told in cli.refused(keep(*rows))


def under(*headings):
    rows = (f"{it} / U{at},Light Infantry,{at}0,1" for at, it in enumerate(headings, 1))
    return keep("Unit,Type,Soldiers,Missions", *rows, options="--army North")


def test_headings_that_are_parts_of_an_army(cli, empty):
    cli(under("Vanguard", "Main Body", "Rearguard"))
    assert [it[0] for it in units(cli)] == ["North"] * 3
    line = under("Vanguard", "Hammer", "Rearguard", "Centre")
    assert '--section "Hammer"' in cli.refused(f"{line} --accept")
    cli(f"{line} --section Hammer")
    cli(under("Vanguard", "Hammer", "Rearguard", "Centre", "Reserve"))
    assert [it[0] for it in units(cli)] == ["North"] * 5


@pytest.mark.parametrize(("answer", "army"), [("1", "North"), ("2", "Hammer")])
def test_at_a_terminal_a_heading_is_asked_about(cli, empty, answer, army):
    rows = ("Army: North", "Vanguard", GUARD[6:], "Hammer", LANCERS[6:])
    converse(keep(HEAD[5:], *rows).split(), ("its number", answer))
    assert [it[0] for it in units(cli)] == ["North", army]


def test_with_no_quality_at_all_a_terminal_asks_once(cli, empty):
    line = keep("Army,Unit,Type,Soldiers", GUARD[:-2], LANCERS[:-2])
    assert "a unit has no missions" in cli.run(line + "--dry-run").err
    seen = converse(line.split(), ("its number", "6"))
    assert "6. Veteran" in seen
    assert [it[6] for it in units(cli)] == ["veteran"] * 2


def test_a_removal_that_would_lose_the_wounded(cli, demos):
    shutil.copy(demos / "en" / "campaign.db", "campaign.db")
    name = next(it["name"] for it in cli.json("unit list --gm") if it["wounded"])
    cli("export roster.xlsx")
    with editing() as sheet:
        sheet.delete(name)
    assert f"of {name} would never come back" in cli.refused("import roster.xlsx --remove-missing")
    assert "1 removed" in cli("import roster.xlsx --remove-missing --accept")
