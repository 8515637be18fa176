"""Backups, restoring, checking, and files that must be left as they are."""

import os
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from campaign.base.errors import Refusal
from campaign.members.queries import list_armies
from campaign.roster.armies import add_army
from campaign.store import backups
from campaign.store.file import driver
from campaign.store.transaction import changing
from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("no_backups")


def kinds(cli):
    return [backup["kind"] for backup in cli.json("restore")]


def tamper(statement):
    with closing(sqlite3.connect("campaign.db")) as connection, connection:
        connection.execute(statement)


def test_one_backup_for_each_of_the_last_ten_days_of_use(cli, monkeypatch):
    start = backups.now()
    for day in range(12):
        for minute in (0, 1):
            moment = start.replace(hour=12) + timedelta(days=7 * day, minutes=minute)
            monkeypatch.setattr(backups, "now", lambda moment=moment: moment)
            cli(f"army add Army{day}-{minute}")
    listed = cli.json("restore")
    assert [it["kind"] for it in listed] == ["daily"] * 10
    assert listed[0]["last_step"]["details"]["army"] == "Army10-1"


def test_looking_and_dry_runs_make_no_backup(cli):
    cli("status")
    cli("army add Elves --dry-run")
    assert kinds(cli) == []


def test_a_restore_keeps_what_it_replaces_and_stops_undo(cli):
    saved = contents()
    cli("backup safe.db")
    assert "never written over" in cli.refused("backup safe.db")
    cli("battle fight Avelar Horde")
    fought = contents()
    cli("restore safe.db --dry-run")
    assert contents() == fought
    former = cli.json("restore safe.db")["former"]
    assert (contents(), contents(former)) == (saved, fought)
    assert Path(former).name in cli.refused("undo")
    cli("restore 1")
    assert contents() == fought


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:-4096],
        lambda content: content[:-1],
        lambda content: bytes(200) + content[200:],
        lambda content: content[:8192] + b"\xff" * (len(content) - 8192),
    ],
)
def test_a_damaged_file_is_left_alone_and_the_backup_named(cli, damage):
    before = contents()
    cli("army add Elves")
    Path("campaign.db").write_bytes(hurt := damage(Path("campaign.db").read_bytes()))
    error = cli.refused("army add Dwarves")
    assert "damaged" in error
    assert 'campaign restore "campaign.db.backups' in error
    assert cli.run("check").status == 1
    assert Path(cli.json("restore 1")["former"]).read_bytes() == hurt
    assert contents() == before


def test_a_deleted_file_comes_back(cli):
    before = contents()
    cli("army add Elves")
    Path("campaign.db").unlink()
    assert "campaign restore" in cli.refused("status")
    cli("restore 1")
    assert contents() == before


def test_a_bad_backup_restores_nothing(cli):
    Path("junk.db").write_text("Not a database")
    assert "Nothing was restored" in cli.refused("restore junk.db")
    assert "no backup" in cli.refused("restore 7")


def test_someone_elses_database_is_left_alone(cli):
    cli("backup")
    Path("campaign.db").unlink()
    tamper("CREATE TABLE recipes (name)")
    for line in ("status", "army add Elves", "restore 1"):
        assert "another program's database" in cli.refused(line)
    assert "never written over" in cli.refused("init")


def test_a_read_only_file_is_read_and_reported_from(cli, monkeypatch):
    # Permissions do not bind the superuser. This is what SQLite falls back on when they do.
    cli("battle fight Avelar Horde")
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda name, **it: connect(name.replace("=rw", "=ro"), **it)
    )
    for line in (
        "status",
        "odds Avelar Horde",
        "export a.xlsx",
        "report battle -o a.html",
        "check",
    ):
        cli(line)
    assert "read-only" in cli.refused("army add Elves")


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("UPDATE unit SET soldiers = 1 WHERE id = 1", "service"),
        ("UPDATE unit SET type = 'dragons' WHERE id = 1", "unknown-id"),
        ("DELETE FROM army WHERE id = 1", "orphan"),
        ("UPDATE battle SET opening = '{}'", "battle"),
        ("UPDATE step SET patch = x'00' WHERE id = 5", "step"),
        ("DROP INDEX unit_name", "schema"),
        ("UPDATE hero SET wounds = 3 - wounds", "service"),
        ("UPDATE army SET faction = 'North'", "faction"),
        ("INSERT INTO clock (step, day, played) VALUES (1, 1, 0)", "clock"),
    ],
)
def test_check_finds_what_another_program_did(cli, statement, kind):
    cli("battle fight Avelar Horde")
    assert cli.json("check")["ok"]
    tamper(statement)
    result = cli.run("check --json")
    assert result.status == 1
    assert f'"kind": "{kind}"' in result.out
    assert "problem" in cli.run("check").out


def test_check_finds_a_roster_that_its_record_does_not_add_up_to(cli):
    cli("mission add Avelar Patrol --losses Guard=10")
    tamper("UPDATE mission_unit SET lost = 30 WHERE lost = 10")
    assert "Guard (Avelar) is not what its record adds up to (soldiers 370" in " ".join(
        cli.run("check").out.split()
    )


def test_an_automatic_backup_that_fails_is_said_and_costs_no_change(cli):
    Path("campaign.db.backups").write_text("In the way")
    result = cli.run("army add Elves")
    assert (result.status, "could not be written" in " ".join(result.err.split())) == (0, True)
    assert "Elves" in cli("army list")
    assert cli.refused("backup")
    assert "A backup is needed" in cli.refused(["restore", cli.json("backup safe.db")["file"]])


def test_a_campaign_that_is_moved_while_in_use_is_called_missing(sample):
    add_army(sample, "Elves", {})
    sample.path.rename("elsewhere.db")
    with pytest.raises(Refusal, match="is missing"):
        add_army(sample, "Dwarves", {})


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have only Unicode names.")
def test_a_file_name_in_latin_1(cli):
    name = os.fsdecode("Legião.db".encode("latin-1"))
    cli(["backup", name])
    for line in (["army", "add", "Elves"], ["check"], ["restore", "1"], ["restore"], ["log"]):
        cli([*line, "-f", name])
        assert cli.run([*line, "-f", name, "--json"]).status in (0, 1)
    cli(["restore", name])
    assert "restored from Legi" in cli("log")


@pytest.mark.skipif(sys.platform == "win32", reason="Links need privileges there.")
@pytest.mark.parametrize(
    "line",
    [
        "status -f loop",
        "check -f loop/campaign.db",
        "restore safe.db -f loop",
        "restore loop",
        "backup loop/copy.db",
        "init -f loop/new.db",
    ],
)
def test_a_loop_of_links_is_named(cli, line):
    cli("backup safe.db")
    Path("loop").symlink_to("loop")
    assert "loop of links" in " ".join(cli.run(line).err.split())


def test_an_action_inside_another_joins_its_step(cli, sample):
    steps = len(cli.json("log --all"))
    with changing(sample, "army.add") as tx:
        tx.describe(army="Elves")
        add_army(sample, "Elves", {})
        add_army(sample, "Dwarves", {})
        assert len(list_armies(sample)) == 4
    assert [it["details"] for it in cli.json("log --all")[steps:]] == [{"army": "Elves"}]
    before = contents()
    with pytest.raises(Refusal), changing(sample, "army.add"):  # noqa: PT012
        add_army(sample, "Gnomes", {})
        add_army(sample, "Elves", {})
    assert contents() == before


def test_no_write_gets_past_the_journal(cli, sample):
    before = contents()
    with changing(sample, "army.add") as tx:
        raw = driver(tx.session)
        raw.execute("WITH two AS (SELECT 2) UPDATE unit SET notes = 'x' WHERE id IN two")
        raw.executemany("INSERT INTO engaged (member) VALUES (?)", ((it,) for it in "ab"))
        raw.execute("REPLACE INTO article (id, name_key, article) VALUES (1, 'liga', 'a')")
        tx.describe(army="Elves")
    assert len(contents()["engaged"]) == 2
    cli("undo")
    assert contents() == before


@pytest.mark.parametrize(
    "statement",
    [
        "REPLACE INTO article (id, name_key, article) VALUES (1, 'clas', 'os')",
        "INSERT INTO article (id, name_key, article) VALUES (1, 'x', 'o') "
        "ON CONFLICT (id) DO UPDATE SET article = 'as'",
    ],
)
def test_a_write_that_turns_into_another_kind_is_undone_too(cli, sample, statement):
    tamper("INSERT INTO article (id, name_key, article) VALUES (1, 'liga', 'a')")
    before = contents()
    with changing(sample, "army.add") as tx:
        tx.connection.execute(statement)
        tx.describe(army="Elves")
    assert contents() != before
    cli("undo")
    assert contents() == before
