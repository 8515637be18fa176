"""A file of the first release gains what format 2 keeps, and loses nothing."""

import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

from campaign.app.campaigns import open_campaign
from campaign.roster.history import get_hero_service
from campaign.store import database
from campaign.store.migrations.format_2_parts import past
from tests.support import released
from tests.support.cli import PROGRAM, contents
from tests.support.processes import converse

FIRST = released.RELEASES[0]
HISTORIES = Path(__file__).with_name("format-1")
"""Two files saved by the first release. Their logs show how each was made."""


def old_campaign(name="war", *statements):
    shutil.copyfile(FIRST / "campaigns" / name / "campaign.db", "campaign.db")
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def rows(query):
    with closing(sqlite3.connect("campaign.db")) as connection:
        return connection.execute(query).fetchall()


@pytest.mark.parametrize("name", ["war", "open", "redo"])
def test_every_old_row_and_step_is_kept(cli, name):
    old_campaign(name)
    before, steps = contents(), rows("SELECT id, at, action, details, undone FROM step")
    cli("status")
    after = contents()
    for table, old in before.items():
        assert [row[: len(old[0])] for row in after[table] if old] == old, table
    assert rows("SELECT id, at, action, details, undone FROM step") == steps


@pytest.mark.parametrize(
    ("path", "digest"),
    [
        (FIRST / "campaigns/war/campaign.db", "96177b9c8446ed36"),
        (FIRST / "campaigns/open/campaign.db", "9ae0cebc32bdb18d"),
        (FIRST / "campaigns/redo/campaign.db", "bc6a075715f1c90b"),
        (HISTORIES / "miscounted.db", "844187988b2fbe29"),
        (HISTORIES / "turncoat.db", "ed07e204b92b956b"),
    ],
)
def test_the_step_to_format_2_gives_the_rows_that_its_release_gave(monkeypatch, path, digest):
    """The digests are of what 1.1.0 made of these files."""
    shutil.copyfile(path, "campaign.db")
    monkeypatch.setattr(database, "SCHEMA_VERSION", 2)
    open_campaign(None)
    assert sha256(repr(sorted(contents().items())).encode()).hexdigest()[:16] == digest


def test_undo_and_redo_reach_through_the_upgrade_and_every_state_is_sound(cli):
    old_campaign("redo")
    last = cli.json("log")[-1]["step"]
    cli(f"redo --to {last}")
    end = contents()
    for step in (last, last - 3, 40, 5, 1):
        if step != last:
            cli(f"undo --to {step}")
        assert cli.json("check")["ok"]
    assert not rows("SELECT * FROM hero_entry")
    cli(f"redo --to {last}")
    assert contents() == end


def test_heroes_gain_the_record_of_their_past(cli):
    old_campaign()
    record = get_hero_service(open_campaign(None), "Legião", "Odo")
    assert [(it.kind, it.army, it.wounds) for it in record.lines if it.kind != "battle"] == [
        ("raised", "Marsh", 2),
        ("healed", "Marsh", 1),
        ("moved", "Legião", 1),
        ("removed", "Legião", 1),
    ]
    commander = get_hero_service(open_campaign(None), "Avelar", "Inês")
    assert [it.number for it in commander.battles][:2] == [1, 3]


def test_a_battle_keeps_the_factions_of_its_day(cli):
    shutil.copyfile(HISTORIES / "turncoat.db", "campaign.db")
    cli("status")
    assert rows(
        "SELECT battle_id, name, b.faction FROM battle_army b JOIN army a ON a.id = army_id"
    ) == [
        (1, "Legion", "Empire"),
        (1, "Crows", "Empire"),
        (1, "League", "Free"),
        (2, "Crows", "Free"),
        (2, "Legion", "Empire"),
    ]


def test_the_rules_of_a_single_battle_are_told_from_the_campaigns(cli):
    shutil.copyfile(released.FIXTURES / "campaign-format-2.db", "campaign.db")
    cli("status")
    marked = rows("SELECT id FROM rule_set WHERE for_one_battle")
    assert marked == rows("SELECT rule_set_id FROM battle WHERE id IN (3, 4)")


def test_a_wrong_result_of_the_first_release_is_recorded_and_left(cli):
    shutil.copyfile(HISTORIES / "miscounted.db", "campaign.db")
    unit = cli.json("unit show A Host")
    assert unit["soldiers"] == 900
    assert [it["extra_soldiers"] for it in unit["service"] if it["kind"] == "difference"] == [400]
    assert "record (soldiers +400, missions" in cli("unit show A Host")
    assert cli.json("check")["ok"]
    cli("undo")
    assert cli.json("check")["ok"]


def test_a_unit_that_another_program_changed_is_recorded_and_left(cli):
    old_campaign("redo", "UPDATE unit SET soldiers = 777 WHERE name = 'Guard'")
    assert cli.json("unit show Avelar Guard")["soldiers"] == 777
    assert cli.json("check")["ok"]


@pytest.mark.parametrize("spoilt", ["40", "(SELECT max(id) - 1 FROM step)"])
def test_a_step_that_cannot_be_read_ends_only_the_reach_of_undo_or_redo(cli, spoilt):
    old_campaign("redo")
    units = cli.json("unit list")
    old_campaign("redo", f"UPDATE step SET patch = x'00' WHERE id = {spoilt}")
    assert cli.json("unit list") == units
    assert cli.json("check")["ok"]
    cli("redo")
    cli("undo --to 40")


def test_a_migration_that_fails_halfway_leaves_the_file_as_it_was(cli, monkeypatch):
    def fail(step, action):
        if step.number == 30:
            raise RuntimeError("halfway")

    old_campaign()
    monkeypatch.setattr(past, "_heroes", fail)
    assert "could not be upgraded (halfway)" in cli.refused("status")
    assert not Path("campaign.db.backups").exists()


def test_with_no_room_for_the_backup_the_old_file_is_read_but_not_changed(cli):
    old_campaign()
    Path("campaign.db.backups").write_text("In the way")
    assert cli.json("army list")
    assert "A backup is needed" in cli.refused("army add Elves")
    assert released.format_of("campaign.db") == 1
    Path("campaign.db.backups").unlink()
    cli("army add Elves")
    assert released.format_of("campaign.db") == database.SCHEMA_VERSION


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 1], ids=["none", "for the backup alone"])
def test_on_a_full_disk_the_old_file_is_read_and_no_try_leaves_a_backup(room):
    import resource

    old_campaign()
    before = Path("campaign.db").read_bytes()

    def run(*words):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room * len(before),) * 2)

        return subprocess.run([*PROGRAM, *words], preexec_fn=limit, capture_output=True, text=True)

    assert "Avelar" in run("army", "list").stdout
    refused = run("army", "add", "Elves")
    assert refused.returncode == 1
    assert "the disk is full" in refused.stderr
    assert not list(Path().glob("campaign.db.backups/*"))
    assert Path("campaign.db").read_bytes() == before


def test_an_upgrade_shows_its_progress_at_a_terminal(monkeypatch):
    old_campaign()
    monkeypatch.setenv("TERM", "xterm")
    shown = converse(["status"])
    assert re.search(r"Upgrading the campaign file: [1-9]\d%", shown)
