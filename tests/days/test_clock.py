import json
from pathlib import Path

import pytest

from tests.support.cli import contents
from tests.support.processes import converse

RETREAT = 'battle record Avelar Horde --winner Avelar --losses "Shields=150"'
WORLD = {
    "calendar": {
        "months": [
            {"name": "Degelo", "numberOfDays": 30, "numberOfLeapYearDays": 30},
            {"name": "Oath Day", "numberOfDays": 0, "numberOfLeapYearDays": 1},
            {"name": "Colheita", "numberOfDays": 30, "numberOfLeapYearDays": 30},
        ],
        "leapYear": {"rule": "custom", "customMod": 4},
        "year": {"prefix": "", "postfix": " AV"},
    }
}


@pytest.fixture
def world():
    Path("world.json").write_text(json.dumps(WORLD))


def today(cli):
    return tuple(cli.json("calendar show")["today"].values())


def test_a_campaign_that_starts_none_of_it_is_not_nagged(sample, cli):
    cli(RETREAT)
    assert set(cli.json("status")) == {
        *("name", "armies", "open_battle", "wounded", "near_promotion", "latest")
    }
    assert "calendar" not in cli("status")
    assert cli.json("prisoners list") == []
    assert cli.json("calendar show")["today"] is None
    assert "calendar set" in cli.refused("advance 3")


def test_days_pass_by_number_or_up_to_a_date(war, cli):
    assert cli.json("advance 31") == {
        "today": {"year": 1312, "month": 4, "day": 1},
        "days": 31,
        "events": [],
        "promotions": [],
    }
    assert "Today is 2 January 1313." in cli('advance --to "2 Jan 1313"')
    assert "276 days pass." in cli("log")


def test_an_advance_is_one_step_and_its_dry_run_none(war, cli):
    for line in (RETREAT, "rules use wages", "treasury add Horde 10 Alms"):
        cli(line)
    cli("siege start Avelar Horde --place Keep --walls castle --food 500")
    before = contents()
    foreseen = cli.json("advance 100 --dry-run")
    assert contents() == before
    assert cli.json("advance 100") == foreseen
    after = contents()
    cli("undo")
    assert contents() == before
    cli("redo")
    assert contents() == after
    cli("check")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('calendar set "30 February"', "has no day 30"),
        ("calendar set 1/3/1313", "could be"),
        ("calendar set someday", "not a date"),
        ('calendar set "28 December"', "could be 28 December 1311 or 28 December 1312"),
        ('advance --to "1 February"', "is not ahead"),
        ('advance --to "1 March"', "is not ahead"),
        ("advance --to 1500-01-01", "36,500 days"),
        ("advance 36501", "1 to 36,500"),
        ("advance -3", "1 to 36,500"),
        ("advance --until-event", "Nothing lies ahead"),
        ('calendar set "Oath Day 1495" --from world.json', "1495 has no Oath Day"),
        ('calendar set "1 Sol" --months "Sol 30, sol 31"', "Two months"),
        ('calendar set "1 Sol" --months "Sol 0"', "no days"),
        ("calendar set 1312-01-01 --from campaign.db", "no calendar"),
        ("calendar set 1312-01-01 --from nowhere.json", "no file"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(war, world, cli, line, cause):
    assert cause in cli.refused(line)


def test_an_absurdly_large_file_is_refused_unread(sample, cli):
    with Path("huge.json").open("wb") as file:
        file.truncate(50_000_000)
    assert "too large" in cli.refused("calendar set 1312-01-01 --from huge.json")


def test_the_first_date_needs_its_year(sample, cli):
    assert "needs its year" in cli.refused("calendar set 1 March")


def test_no_day_passes_during_a_battle(war, cli):
    cli("battle start Avelar Horde")
    assert "still open" in cli.refused("advance 1")


def test_a_correction_plays_no_days_and_keeps_every_countdown(war, cli):
    for line in (RETREAT, "army edit Avelar --income 10", "hero edit Avelar Inês --wounds 1"):
        cli(line)
    cli("siege start Avelar Horde --place Keep --walls castle --food 20")
    cli("advance 2")
    cli("calendar set 3 May")
    assert {it["kind"]: it["day"]["day"] for it in cli.json("status")["due"]} == {
        "healing": 6,
        "siege-week": 8,
        "returned": 15,
        "last-food": 21,
        "pay": 31,
    }
    assert cli.json("treasury show Avelar")["balance"] == 0


def test_the_clock_goes_back_no_further_than_the_last_thing_that_happened(war, cli):
    cli("advance 10")
    cli("mission add Avelar Patrol")
    cli("advance 10")
    assert "on record for 11 March 1312" in cli.refused("calendar set 10 March")
    cli("calendar set 11 March")
    assert today(cli) == (1312, 3, 11)


def test_old_dates_join_the_calendar_only_with_a_year_and_one_reading(sample, cli):
    for date in ("2 February 1312", "2 February", "1/2/1312", "at first frost"):
        cli(["mission", "add", "Avelar", "Patrol", "--date", date])
    assert [it["id"] for it in cli.json("calendar set 1312-03-01")["undated"]] == [2, 3, 4]
    assert cli.json("mission show 1")["date"] == "2 February 1312"
    assert "2 de fevereiro de 1312" in cli("mission show 1 --lang pt-BR")


def test_free_text_is_kept_with_a_warning(war, cli):
    result = cli.run('mission add Avelar Patrol --date "at first frost"')
    assert (result.status, "plain text" in result.err) == (0, True)
    assert "at first frost" in cli("mission list")


DATED = [
    "mission add Avelar Patrol",
    "mission edit 1",
    RETREAT,
    "battle start Avelar Horde",
    "unit losses Guard --soldiers 5",
    "treasury add Avelar -5 Bribes",
    "treasury transfer Avelar Horde 5",
]


@pytest.mark.parametrize("line", DATED)
def test_what_has_happened_is_neither_misdated_nor_dated_ahead(war, cli, line):
    cli("mission add Avelar Scouting")
    cli("treasury add Avelar 5 Alms")
    cli("treasury add Horde 5 Alms")
    for date, cause in (
        ("3 Aprl 1312", "not a date"),
        ("5/2/1312", "could be"),
        ("30 February", "no day 30"),
        ("4 March", "campaign advance 3"),
        ("28 December 1312", "has not come yet"),
    ):
        assert cause in cli.refused(f'{line} --date "{date}"')


def test_a_date_with_no_year_crosses_the_new_year(sample, cli):
    cli("calendar set 1313-01-05")
    cli('mission add Avelar Patrol --date "28 December"')
    assert "28 December 1312" in cli("mission show 1")
    assert "Note 1 · 28 December 1312" in cli('note add Feast --date "28 December"')
    cli('report chronicle --from "20 December" --to "30 December" -o part.md')
    assert "Patrol" in Path("part.md").read_text("utf-8")
    cli("calendar set 1313-12-28")
    assert "Reminder 2 · 5 January 1314" in cli('note add Fair --date "5 January"')
    cli('mission add Avelar Escort --date "3 March"')
    assert "3 March 1313" in cli("mission show 2")
    assert cli.json('advance --to "2 January"')["days"] == 5


def test_a_clock_that_starts_before_what_is_on_record_is_asked_about(sample, cli):
    cli('mission add Avelar Patrol --date "2 February 1321"')
    cli('note add Eclipse --date "3 February 1321"')
    assert "--accept" in cli.refused("calendar set 1312-03-01")
    assert cli.json("calendar set 1312-03-01 --accept")["undated"] == [
        {"kind": "mission", "id": 1, "date": "2 February 1321"}
    ]


def test_one_of_several_calendars_is_chosen_by_the_gm(sample, cli):
    other = {"name": "Elves", "months": [{"name": "Degelo", "numberOfDays": 90}]}
    calendars = [other, WORLD["calendar"] | {"name": "Men"}]
    Path("all.json").write_text(json.dumps({"exportVersion": 2, "calendars": calendars}))
    line = "calendar set 1496-01-01 --from all.json"
    assert "--calendar 1: Elves\n  --calendar 2: Men" in cli.refused(line)
    assert "several" in cli.refused(f"{line} --calendar Dwarves")
    assert "1496 AV" in cli(f"{line} --calendar men --dry-run")
    assert "AV" not in cli(f"{line} --calendar 1 --dry-run")
    assert "Today is 1 Degelo 1496 AV." in converse(line.split(), ("Type its number", "2"))


def test_the_calendar_can_be_replaced_until_the_first_advance(war, world, cli):
    cli("treasury add Avelar 5 Tithes")
    cli('note add Thaw --date "11 March"')
    cli('calendar set "30 do Degelo de 1496" --from world.json')
    assert "30 Degelo 1496 AV" in cli("treasury show Avelar")
    assert "Today is Oath Day 1496 AV." in cli("advance 1")
    assert cli.json("advance --until-event")["days"] == 9
    assert "no longer" in cli.refused('calendar set "1 Sol" --months "Sol 30"')


def test_an_exported_calendar_is_read_back(war, world, cli):
    cli('calendar set "1 Degelo 1496" --from world.json')
    cli("calendar export mine.json")
    assert "already exists" in cli.refused("calendar export world.json")
    cli("init Other -f other.db")
    cli('calendar set "1 Degelo 1496" --from mine.json -f other.db')
    assert cli.json("calendar show -f other.db") == cli.json("calendar show")


def test_until_event_stops_for_a_reminder(war, cli):
    cli('note add "The envoy arrives" --date "20 March"')
    assert "Reminder: The envoy arrives" in cli("status")
    told = cli("advance 100 --until-event")
    assert "Reminder: The envoy arrives" in told
    assert "campaign advance 81" in told
