"""What a GM can set on an army, a unit and a hero."""

import base64
import io
from dataclasses import fields
from pathlib import Path

import pytest
from PIL import Image

from campaign.members.records import FIELDS, HeroRecord, UnitRecord
from campaign.store.tables.roster import Hero, Unit
from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("sample")


@pytest.mark.parametrize(
    ("kind", "table", "record"), [("unit", Unit, UnitRecord), ("hero", Hero, HeroRecord)]
)
def test_every_column_is_in_the_table_of_fields(kind, table, record):
    """Or a split, a copy and a workbook would drop it in silence."""
    apart = {"id", "uid", "army_id", "name", "name_key", "gone", "conditions"}
    assert set(table.model_fields) - apart == set(FIELDS[kind])
    assert set(FIELDS[kind]) <= {it.name for it in fields(record)}


def test_a_hero_has_a_state_and_a_player(cli):
    hero = cli.json("hero edit Inês --state cativa --played-by Ana")
    assert (hero["state"], hero["played_by"], hero["player"]) == ("captive", "Ana", True)
    assert "cativa" in cli("hero list --lang pt-BR")
    assert "no commander now" in cli("hero edit Inês --state dead")
    assert "active, captive, dead or retired" in cli.refused("hero edit Inês --state lost")


def test_a_commander_is_best_at_his_best_die(cli):
    assert "Battle d8" in cli("hero list Avelar")
    cli("hero edit Inês --battle d4 --shooting d12")
    assert "Shooting d12" in cli("hero list Avelar")


def test_standing_conditions_are_checked_kept_and_cleared(cli):
    army = cli.json("army edit Horde --condition Destemido --condition 'undead=morale+2'")
    assert army["conditions"] == ["fearless", "undead=morale+2"]
    assert "no condition" in cli.refused("army edit Horde --condition brave")
    assert "one battle" in cli.refused("hero edit Gorak --condition castle")
    assert cli.json("army edit Horde --condition none")["conditions"] == []


def test_the_gm_corrects_an_article_and_a_gender(cli):
    assert "vitória da Liga das Marés" in cli("army add 'Liga das Marés' --lang pt-BR")
    assert "vitória dos Avelar" in cli("army edit Avelar --article os --lang pt-BR")
    assert "Os Avelar não têm" in cli.refused("unit train Avelar Dragões --lang pt-BR")
    assert "vitória de Avelar" in cli("army edit Avelar --article auto --lang pt-BR")
    assert "Gorak está ferida" in cli("hero edit Gorak --gender f --lang pt-BR")
    assert "Novata" in cli("hero list Horde --lang pt-BR")


@pytest.mark.parametrize(
    ("typed", "code"), [("#8B1A1A", "#8b1a1a"), ("Vermelha", "#a31f1f"), ("gray", "#6b6f75")]
)
def test_a_colour_by_name_or_code(cli, typed, code):
    assert cli.json(["army", "edit", "Avelar", "--colour", typed])["colour"] == code
    assert "no colour" in cli.refused(["army", "edit", "Avelar", "--colour", "red;}body{"])


@pytest.mark.parametrize("name", ["arms.png", "arms.jpg"])
def test_arms_are_kept_small_in_the_file_and_without_their_metadata(cli, name):
    exif = Image.Exif()
    exif[0x010E] = "The GM's own street"
    Image.new("RGB", (2400, 1200), "red").save(name, exif=exif)
    assert cli.json(f"army edit Avelar --arms {name}")["own_arms"]
    (row,) = contents()["picture"]
    kept = base64.b64decode(row[-1])
    assert Image.open(io.BytesIO(kept)).size == (600, 300)
    assert b"own street" not in kept
    assert not cli.json("army edit Avelar --arms none")["own_arms"]


def test_what_is_no_picture_or_too_large_is_refused(cli):
    Image.new("RGB", (300, 300), "red").save("whole.png")
    Path("cut.png").write_bytes(Path("whole.png").read_bytes()[:200])
    Path("arms.svg").write_text("<svg/>")
    Path("heavy.png").write_bytes(bytes(11 * 2**20))
    Image.new("1", (10_000, 10_000)).save("wide.png")
    for name in ("cut.png", "arms.svg"):
        assert "PNG or JPEG" in cli.refused(f"army edit Avelar --arms {name}")
    for name in ("heavy.png", "wide.png"):
        assert "at most 10 MB" in cli.refused(f"army edit Avelar --arms {name}")
    assert "no file" in cli.refused("army edit Avelar --arms absent.png")
