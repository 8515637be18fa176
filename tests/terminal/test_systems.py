"""What Windows, its shells and macOS do differently. `make windows` tries the rest under Wine."""

import errno
import io
import json
import os
import platform
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from campaign.app.root import _unexpected
from campaign.base.errors import Refusal
from campaign.base.files import check_for_windows, safe_name
from campaign.handouts.render import pdf
from campaign.store import database
from campaign.terminal import streams
from tests.support.cli import PROGRAM
from tests.support.systems import posix_only


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("unit add Avelar New --type light-infantry --soldiers 1,0", "1000"),
        ("unit edit Avelar Knights --soldiers=1,200,0", "1200000"),
        ("mission add Avelar Raid --losses Knights=2,0", "2000"),
        ("rules set types.heavy-cavalry.cost 1,0", "1000"),
    ],
)
def test_thousands_that_powershell_shortened_are_refused(cli, sample, line, meant):
    assert f"({meant}), or put it in quotes" in cli.refused(line)


def test_whole_thousands_and_free_text_are_taken(cli, sample):
    unit = cli.json("unit add Avelar New --type light-infantry --soldiers 1,000 --notes 1,0")
    assert (unit["soldiers"], unit["notes"]) == (1000, "1,0")


@pytest.mark.parametrize("following", ["--dry-run", "--json", "--secret=x", "-f campaign.db", "-h"])
def test_an_option_is_never_taken_for_a_dropped_empty_value(cli, sample, following):
    assert "write --notes=" in cli.refused(f"army edit Avelar --notes {following}")


def test_a_value_may_be_empty_or_look_like_an_option(cli, sample):
    last = cli.run("army edit Avelar --notes")
    assert (last.status, "write --notes=" in last.err) == (2, True)
    for typed, notes in (("=--json", "--json"), (" --odd", "--odd"), ("=", "")):
        cli(f"army edit Avelar --notes{typed}")
        assert cli.json("army show Avelar")["notes"] == notes


def test_json_reads_the_same_in_any_code_page(cli, sample):
    cli(["army", "add", "Inês 🐺 \\u0041"])
    printed = cli.run("army list --json").out.encode()
    assert json.loads(printed.decode("cp850"))[-1]["name"] == "Inês 🐺 \\u0041"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_piped_lines_are_read_in_whichever_encoding_they_come(monkeypatch, encoding):
    lines = ["story A Legião caiu\n", "\n", "story Inês e o coração"]
    Path("lines.txt").write_text("".join(lines), encoding, newline="\r\n")
    with Path("lines.txt").open(encoding="cp1252") as pipe:
        assert list(streams.PipedText(pipe)) == lines


def test_a_script_from_dos_stops_until_its_encoding_is_given(cli, sample):
    script = {"input": "army add Legião\n".encode("cp850"), "capture_output": True}
    asked = subprocess.run([*PROGRAM, "shell"], **script, check=False)
    assert (asked.returncode, b"--encoding dos" in asked.stderr) == (1, True)
    subprocess.run([*PROGRAM, "shell", "--encoding", "dos"], **script, check=True)
    assert "Legião" in cli("army list")


def test_a_piped_battle_saves_its_accents(cli, sample):
    subprocess.run(
        [*PROGRAM, "battle", "play", "Avelar", "Horde", "--seed", "1"],
        input="story Inês não recua\n".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=False,
    )
    assert "Inês não recua" in cli("battle show")


def test_a_tilde_and_a_stray_quote_in_a_path(cli, sample, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("my copies").mkdir()
    assert Path(cli.json(["backup", 'my copies"'])["file"]).parent.name == "my copies"
    cli(["backup", "~\\kept.db"])
    cli(["status", "-f", "~/kept.db"])
    cli(["restore", "~\\kept.db"])
    monkeypatch.setenv("CAMPAIGN_FILE", '"~\\kept.db"')
    assert cli.json("check")["file"] == str(tmp_path / "kept.db")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("con.xlsx", '"con" for a device'),
        (r"\war\LPT1\a.pdf", '"LPT1" for a device'),
        ("battle: the ford.pdf", "allows no :"),
        ("who?.xlsx", "allows no ?"),
        (r'.\my copies" --json', r"joined the rest of the line to .\my copies."),
    ],
)
def test_names_that_windows_cannot_take(path, cause):
    with pytest.raises(Refusal) as refusal:
        check_for_windows(path)
    assert cause in refusal.value.message


@pytest.mark.parametrize("name", ["Conde", "Con", "aux. 1", "A/B: C?", "..", "🐺" * 200])
def test_a_name_made_safe_is_one_that_every_system_takes(name):
    check_for_windows(safe := f"{safe_name(name)}.xlsx")
    Path(safe).touch()
    assert [it.name for it in Path().iterdir()] == [safe]


def test_a_pipe_closed_in_windows_way_ends_quietly(cli, sample, monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", Closed())
    for line in ("status", "status --json", "--help"):
        assert cli.run(line) == (1, "", "")


@pytest.mark.parametrize(
    ("system", "hints"),
    [
        ("linux", ["export CAMPAIGN_DEBUG=1"]),
        ("win32", ["$env:CAMPAIGN_DEBUG=1", "set CAMPAIGN_DEBUG=1"]),
    ],
)
def test_the_hint_for_a_fault_is_in_the_systems_own_words(monkeypatch, system, hints):
    monkeypatch.setattr(sys, "platform", system)
    assert all(hint in _unexpected(KeyError()) for hint in hints)


@pytest.mark.parametrize("library", ["pango-1.0-0.dll", "libpango-1.0-0.dll"])
def test_where_pango_is_looked_for_on_windows(library):
    for folder in ("named", "wheel", "gtk"):
        Path(folder).mkdir()
        Path(folder, library).touch()
    wheels, path = [Path("wheel"), Path("runtime")], {"PATH": "other;gtk"}
    assert pdf.windows_search(path, wheels) == {
        "PATH": "wheel;runtime;other;gtk",
        "WEASYPRINT_DLL_DIRECTORIES": "wheel;runtime",
    }
    assert pdf.windows_search(path, [])["WEASYPRINT_DLL_DIRECTORIES"] == "gtk"
    named = path | {"WEASYPRINT_DLL_DIRECTORIES": "named"}
    assert pdf.windows_search(named, wheels)["PATH"] == "named;other;gtk"
    assert pdf.windows_search({"PATH": "other"}, []) == {}


def test_the_advice_for_windows_names_the_package_that_an_arm_computer_skips(monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    (declared,) = (Requirement(it) for it in project["project"]["dependencies"] if "gstream" in it)
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    advised = Requirement(pdf.how_to_install().partition("--with ")[2].strip('"'))
    assert (advised.name, advised.marker) == (declared.name, None)
    assert all(it.version in declared.specifier for it in advised.specifier)


def test_an_old_sqlite_is_refused_before_anything_is_written(cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    database._check_sqlite.cache_clear()
    assert "needs SQLite 3.27 or later" in cli.refused("init War")
    assert list(Path().iterdir()) == []


def test_a_star_stands_for_files_and_for_nothing_else(cli, sample, monkeypatch):
    monkeypatch.setenv("x", "expanded")
    Path("war [1]").mkdir()
    for name in ("North", "South", "~$North"):
        roster = f"Army,Unit,Type,Soldiers,Missions\n{name},Pikes,Light Infantry,100,0\n"
        Path("war [1]", f"{name}.csv").write_text(roster)
    assert len(cli.json(["import", "war [1]/*.csv"])["files"]) == 2
    assert {"North", "South"} < {it["name"] for it in cli.json("army list")}
    assert "No file fits *.xlsx" in cli.refused("import *.xlsx")
    for text in ("*", "%x%", "$x", "~"):
        assert cli.json(["army", "edit", "North", "--notes", text])["notes"] == text


def test_where_pango_is_looked_for_on_macos():
    name = "DYLD_FALLBACK_LIBRARY_PATH"
    folders = pdf.mac_search({name: "/mine"})[name].split(":")
    assert folders[:4] == ["/mine", "/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"]


@posix_only
@pytest.mark.parametrize("line", ["export a.xlsx", "report army Avelar -o a.html"])
def test_open_hands_the_file_to_the_system_or_only_warns(cli, sample, monkeypatch, tmp_path, line):
    programs = Path(tempfile.mkdtemp(dir=tmp_path))
    monkeypatch.setenv("PATH", str(programs))
    unopened = cli.run(f"{line} --open")
    assert (unopened.status, "Open it yourself" in unopened.err) == (0, True)
    for name in ("open", "xdg-open"):
        (programs / name).write_text('#!/bin/sh\ntest -s "$1" && echo "$1" > opened.txt')
        (programs / name).chmod(0o755)
    assert cli.run(f"{line} --open").err == ""
    assert Path("opened.txt").read_text().strip() == str(tmp_path / line.split()[-1])
