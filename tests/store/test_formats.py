"""Any released file opens in any later release."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import create_engine, inspect

from campaign.store import codec, database, upgrade
from campaign.store.journal import Journal
from tests.support.cli import contents
from tests.support.released import FIXTURES

NEXT = database.SCHEMA_VERSION + 1
REVISION = f"""
import sqlalchemy as sa
from alembic import op
revision, down_revision = "{NEXT}", "{NEXT - 1}"
def upgrade():
    with op.batch_alter_table("unit", recreate="always") as unit:
        unit.add_column(sa.Column("banner", sa.String()))
    {{}}
{{}}
"""
FILL = """
def fill(step):
    step.connection.execute("UPDATE unit SET banner = 'Banner of ' || name")
"""
RELEASED = sorted(FIXTURES.glob("released-*/campaigns/*/campaign.db"))


def holds(now, then):
    """Later releases only add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def schema(engine):
    found = inspect(engine)
    return {
        table: (
            [(it["name"], str(it["type"]), it["nullable"]) for it in found.get_columns(table)],
            found.get_pk_constraint(table),
            *(
                sorted(map(str, describe(table)))
                for describe in (found.get_foreign_keys, found.get_unique_constraints)
            ),
            found.get_check_constraints(table),
            found.get_table_options(table),
            sorted(
                (
                    it["name"],
                    it["column_names"],
                    it["unique"],
                    *map(str, it["dialect_options"].values()),
                )
                for it in found.get_indexes(table)
            ),
        )
        for table in found.get_table_names()
    }


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """As if a later release had one more migration, which ends with the given line."""

    def install(last_line="pass", fill=""):
        folder = shutil.copytree(upgrade.REVISIONS, tmp_path / "migrations")
        (folder / "format_next.py").write_text(REVISION.format(last_line, fill))
        monkeypatch.setattr(upgrade, "REVISIONS", folder)
        monkeypatch.setattr(database, "SCHEMA_VERSION", NEXT)

    return install


@pytest.mark.parametrize("version", [1, 2])
def test_the_demo_of_each_release_opens_whole(cli, version):
    stem = FIXTURES / f"campaign-format-{version}"
    shutil.copyfile(stem.with_suffix(".db"), "campaign.db")
    for view, then in json.loads(stem.with_suffix(".json").read_text("utf-8")).items():
        if view == "rules show":
            del then["format"]  # That of the rules file, which has grown too.
        if view == "status" and version == 2:
            # "The forecast of a pay day" in the changelog: some of the Horde fall sick before it.
            horde = then["purses"][1]
            horde["items"][0] |= {"soldiers": 459, "amount": 2754}
            horde["items"][1] |= {"soldiers": 703, "amount": 3374.4}
            horde |= {"bill": 6470.4, "runs_dry": {"year": 1315, "month": 5, "day": 15}}
        assert holds(cli.json(view), then), view
    cli("battle auto")
    assert cli.json("battle finish")["state"] == "finished"
    assert "changes nothing" not in cli(
        ["import", FIXTURES / "workbook-format-1.xlsx", "--prefer", "sheet"]
    )
    assert cli.json("check")["ok"]


def test_the_migrated_schema_equals_the_models(sample):
    migrated = create_engine("sqlite:///migrated.db")
    with migrated.begin() as connection:
        for version in range(1, NEXT):
            upgrade.change_tables(connection, version)
    assert schema(migrated) == schema(create_engine(f"sqlite:///{sample.path}"))


def test_an_upgrade_backs_up_first_and_loses_nothing(cli, sample, next_release):
    cli("battle fight Avelar Horde")
    before = contents()
    next_release()
    assert "was upgraded" in cli.run("status").err
    after = contents()
    assert after | {"unit": [row[:-1] for row in after["unit"]]} == before
    (backup,) = Path("campaign.db.backups").glob("*before-upgrade*")
    assert contents(backup) == before


def flip_all():
    """Redoes all that is undone, and then undoes all. Gives each state on the way back."""
    states = []
    with closing(database.connect(Path("campaign.db"))) as connection:
        connection.execute("BEGIN")
        journal = Journal(connection)
        query = "SELECT patch FROM step WHERE undone = ? AND patch NOT NULL ORDER BY id"
        patches = [it for (it,) in connection.execute(query, (0,))]
        patches += [journal.flip(it) for (it,) in connection.execute(query, (1,)).fetchall()]
        for patch in reversed(patches):
            states.append(connection.execute("SELECT * FROM unit ORDER BY id").fetchall())
            journal.flip(patch)
    return states


@pytest.mark.parametrize("path", RELEASED, ids=lambda it: f"{it.parts[-4]}/{it.parts[-2]}")
def test_undo_and_redo_go_on_through_a_further_format_with_what_it_fills(cli, next_release, path):
    shutil.copyfile(path, "campaign.db")
    steps, today, states = cli.json("log --all"), contents(), flip_all()
    shutil.copyfile(path, "campaign.db")
    next_release(fill=FILL)
    assert cli.json("log --all") == steps

    def with_banners(units):
        return [(*unit, f"Banner of {unit[2]}") for unit in units]

    assert contents() == today | {"unit": with_banners(today["unit"])}
    assert flip_all() == [with_banners(units) for units in states]


def test_undo_does_not_blank_a_column_that_a_revision_filled_at_once(cli, next_release):
    shutil.copyfile(FIXTURES / "released-1/campaigns/war/campaign.db", "campaign.db")
    next_release("op.execute(\"UPDATE unit SET banner = 'red'\")")
    last = cli.json("log")[-1]["step"]
    cli("undo --to 10")
    assert {unit[-1] for unit in contents()["unit"]} == {"red"}
    cli("undo --to 1")
    cli(f"redo --to {last}")
    assert {unit[-1] for unit in contents()["unit"]} == {"red"}


def test_a_failed_upgrade_leaves_the_file_as_it_was(cli, sample, next_release):
    next_release("op.execute('DELETE FROM army')")
    assert "could not be upgraded" in cli.refused("army add Elves")


def test_a_file_from_a_newer_release_is_left_alone(cli, sample):
    cli("army add Elves")
    with closing(sqlite3.connect("campaign.db")) as connection:
        connection.execute(f"PRAGMA user_version = {NEXT}")
    error = cli.refused("status")
    assert "newer release" in error
    assert "_daily_" in error


def test_the_text_that_packed_records_lean_on_never_changes():
    assert zlib.adler32(codec._KNOWN_TEXT) == 2640831394
