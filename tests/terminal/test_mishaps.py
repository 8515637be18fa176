"""An ordinary mishap is explained, by every command and for every path that it takes."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import PROGRAM, contents
from tests.support.commands import every_command
from tests.support.processes import send_to, start, status_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and devices")

LATIN_1 = "Legião".encode("latin-1").decode(errors="surrogateescape")
# Each line takes one path, {}. With it: the suffix, and the line that makes such a file.
TAKERS = {
    "demo {}": ("", None),
    "init -f {}": (".db", None),
    "init -f new.db --rules {}": (".toml", "rules export {}"),
    "army add New -f {}": (".db", "backup {}"),
    "check -f {}": (".db", "backup {}"),
    "restore -f {}": (".db", "backup {}"),
    "backup {}": (".db", None),
    "restore {}": (".db", "backup {}"),
    "rules export {}": (".toml", None),
    "rules load {}": (".toml", "rules export {}"),
    "export {}": (".xlsx", None),
    "import {}": (".csv", "export {}"),
    "report army Avelar -o {}": (".html", None),
    "report army Avelar -o a.html --templates {}": ("", None),
    "report players {} --army Avelar --format html": ("", None),
    "calendar export {}": (".json", None),
    "calendar set 1 May 1312 --from {}": (".json", "calendar export {}"),
    "army edit Avelar --arms {}": (".png", None),
}


def words(line, path):
    return [word.format(path) for word in shlex.split(line)]


def test_every_kind_of_path_is_tried_here():
    tried = {word for line in TAKERS for word in line.split()}
    for context in every_command():
        for parameter in context.command.params:
            if parameter.type.name == "path" or "FILE" in (parameter.metavar or ""):
                is_option = parameter.param_type_name == "option"
                assert tried & set(parameter.opts if is_option else [context.info_name]), (
                    context.command_path
                )


@pytest.mark.parametrize("line", TAKERS)
def test_a_loop_of_links_or_a_name_too_long_is_named(cli, sample, line):
    suffix, _maker = TAKERS[line]
    Path(f"loop{suffix}").symlink_to(f"loop{suffix}")
    for path in (f"loop{suffix}", f"loop{suffix}/a{suffix}"):
        assert "loop of links" in cli.refused(words(line, path))
    assert "too long" in cli.refused(words(line, "a" * 300 + suffix))


@pytest.mark.parametrize("line", TAKERS)
def test_a_name_in_latin_1_is_as_good_as_any(cli, sample, each_pdf_once, line):
    suffix, maker = TAKERS[line]
    Path(LATIN_1).mkdir()
    path = Path(LATIN_1, LATIN_1 + suffix)
    if maker:
        cli(words(maker, path))
    elif suffix == ".png":
        pytest.importorskip("PIL.Image").new("RGB", (8, 8)).save(path)
    elif not suffix:
        path.mkdir()
    if suffix == ".csv":
        path.write_text(path.read_text("utf-8").replace("Knights", "Riders"), "utf-8")
    json.dumps(cli.json(words(line, path)), ensure_ascii=False).encode()
    cli("log")


def test_a_name_in_latin_1_is_shown_readably(cli, sample):
    assert "Legião.db" in cli(["backup", f"{LATIN_1}.db"])


def test_text_in_latin_1_is_refused_wherever_it_is_typed(cli, sample):
    for line in ("army show {}", "army add {}", "unit show Avelar {}", "log --army {}"):
        assert "Legi" in cli.refused(words(line, LATIN_1))


@pytest.mark.parametrize("line", ["status", "check", "restore", "backup", "init", "undo"])
def test_a_campaign_that_is_a_loop_of_links(cli, line):
    Path("campaign.db").symlink_to("campaign.db")
    result = cli.run(line)
    assert (result.status, "campaign" in result.err) == (1, True)


def test_a_loop_among_the_backups_or_the_templates_stops_nothing(cli, no_backups):
    for name in ("campaign.db.backups", "custom.css"):
        Path(name).symlink_to(name)
    assert "backup could not be written" in cli.run("army add New").err
    cli("report army New -o a.html --templates .")


def test_a_folder_that_was_deleted_underfoot(cli, monkeypatch):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    Path.cwd().rmdir()
    for line in ("status", "init", "demo", "export --blank a.xlsx"):
        assert cli.run(line).status == 1


@pytest.mark.parametrize("line", ["--help", "--version", "status --json", "army add New", "shell"])
def test_output_to_a_full_disk_is_explained(sample, line):
    before = contents()
    Path("lines.txt").write_text("status\narmy add Late")

    def fill_the_disk():
        os.dup2(os.open("lines.txt", os.O_RDONLY), 0)
        send_to(1, "/dev/full")
        send_to(2, "errors.txt")

    assert status_of(start(line.split(), fill_the_disk)) == 1
    errors = Path("errors.txt").read_text().splitlines()
    assert [("the disk is full" in it) for it in errors] == [True]
    assert (contents() != before) == (line == "army add New")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&- <&-"])
def test_a_lost_warning_or_a_closed_stream_does_not_stop_a_change(cli, sample, redirection):
    line = shlex.join([*PROGRAM, "army", "edit", "Ave", "--notes", "Saved"])
    subprocess.run(f"{line} {redirection}", shell=True, check=True)
    assert cli.json("army show Avelar")["notes"] == "Saved"
