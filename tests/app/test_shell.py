"""campaign shell"""

import io
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.app.commands.shell import quoted, split
from tests.support.cli import PROGRAM
from tests.support.processes import Terminal
from tests.support.systems import posix_only


@pytest.fixture
def script(cli, monkeypatch):
    def run(*lines, options=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        return cli.run(f"shell {options}")

    return run


@pytest.fixture
def prompt(sample, tmp_path):
    started = []

    def start():
        started.append(
            Terminal(["shell"], TERM="xterm", XDG_CONFIG_HOME=str(tmp_path / "settings"))
        )
        started[-1].expect_exact("campaign>")
        return started[-1]

    yield start
    for shell in started:
        shell.kill()


def answer(shell, keys, expected):
    shell.send(keys)
    shell.expect_exact(expected)
    shell.expect_exact("campaign>")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('a  "b c" ""', ["a", "b c", ""]),
        (r'backup "C:\my copies\" ~\x.db', ["backup", "C:\\my copies\\", r"~\x.db"]),
        ("D'Ávila d'Água 'Joana d'Arc'", ["D'Ávila", "d'Água", "Joana d'Arc"]),
        (
            "--notes='a b' \"Old Guard\"=1,000 #8b1a1a",
            ["--notes=a b", "Old Guard=1,000", "#8b1a1a"],
        ),
        ('"the ""Wolf""" “Liga das Marés” $x', ['the "Wolf"', "Liga das Marés", "$x"]),
    ],
)
def test_quoting(line, words):
    assert [word.text for word in split(line)] == words


@given(st.lists(st.text("ab \"'“”=\\", max_size=6), max_size=4))
def test_any_words_survive_quoting(words):
    found = split(" ".join(map(quoted, words)))
    assert [(it.text, it.closed) for it in found] == [(it, True) for it in words]


def test_a_line_gives_what_the_command_gives(cli, sample, script):
    lines = ("status", "unit list --json", "battle fight Avelar Horde --seed 7 --dry-run")
    alone = "".join(cli.run(line).out for line in lines)
    assert script("# Tonight", "", "cls", *lines) == (0, alone, "")
    assert script("campaign status").out == cli.run("status").out
    assert script("help unit add").out == cli.run("unit add --help").out


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("army show Nobody", 1),
        ("batle", 2),
        ('army add "C', 2),
        ("cd no", 1),
        ("army add >", 2),
        ("shell --lang en", 1),
    ],
)
def test_a_script_stops_with_the_status_of_the_first_line_that_fails(
    cli, sample, script, line, status
):
    result = script("army add A", line, "army add B")
    assert (result.status, result.err.splitlines()[-1]) == (status, f"Stopped at this line: {line}")
    assert [army["name"] for army in cli.json("army list")][2:] == ["A"]


def test_the_shells_file_and_language_hold_unless_a_line_names_its_own(cli, sample, script):
    cli("init Other -f other.db")
    Path("deep").mkdir()
    lines = ("cd deep", "army add A", "army add B -f ../campaign.db --lang en", "army add C")
    result = script(*lines, "sair", "army add D", options="-f other.db --lang pt-BR")
    assert (result.out.count("Novo exército"), result.out.count("New army")) == (2, 1)
    assert [army["name"] for army in cli.json("army list -f ../other.db")] == ["A", "C"]


def test_a_battle_is_played_from_the_same_lines(cli, sample, script):
    assert script("battle play Avelar Horde --seed 1", "quit", "battle abort").status == 0
    assert cli.json("battle list")[-1]["state"] == "aborted"


def test_it_holds_no_lock_and_sees_what_others_change(cli, sample):
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "shell"], text=True, **pipes) as shell:
        print("army add First", file=shell.stdin, flush=True)
        assert "First" in shell.stdout.readline()
        with closing(sqlite3.connect("campaign.db", timeout=0)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
        cli("army edit First --name Second")
        cli("rules set tokens 7")
        print("army list --json\nrules show tokens", file=shell.stdin, flush=True)
        shell.stdin.close()
        shown = shell.stdout.read()
    armies, end = json.JSONDecoder().raw_decode(shown, shown.index("["))
    assert armies[-1]["name"] == "Second"
    assert "7" in shown[end:]


@posix_only
def test_a_refusal_and_ctrl_c_return_to_the_prompt(prompt):
    os.mkfifo("roster.csv")
    shell = prompt()
    answer(shell, "army show Nobody\r", "Error")
    answer(shell, "army remove Hor\x03", "army remove Hor")
    shell.send("import roster.csv\r")
    with Path("roster.csv").open("w"):  # Opens once the command is reading.
        answer(shell, "\x03", "^C")
    answer(shell, "army list\r", "Horde")
    shell.send("\x04")
    assert shell.wait() == 0


@posix_only
def test_tab_completes_and_the_history_outlives_the_evening(cli, prompt):
    cli(["army", "edit", "Avelar", "--name", "Reino d'Água"])
    Path("my copies").mkdir()
    shell = prompt()
    answer(shell, "bac\t my\tkept.db\r", "my copies/kept.db")
    answer(shell, "arm\t sho\t rei\t\r", "Knights")
    shell.send("exit\r")
    assert shell.wait() == 0
    answer(prompt(), "\x1b[A\x1b[A\r", "Knights")


@posix_only
def test_the_history_file_keeps_no_secret(prompt, tmp_path):
    history = tmp_path / "settings" / "campaign" / "history"
    history.parent.mkdir(parents=True)
    old = ("army list", "hero edit Lia --secret\n+traitor", "note edit 1 traitor", "hero list")
    history.write_text("".join(f"\n# 2026-01-01\n+{line}\n" for line in old))
    shell = prompt()
    for line, reply in (
        ("army edit Horde --secret traitor", "changed"),
        ("unit edit Knights --secret=traitor", "changed"),
        ("unit edit Knights --secrte traitor", "Error"),
        ("note add traitor --secret", "Note 1"),
        ("note edit 1 'two traitors'", "Note 1"),
        ("\x1b[A", "Note 1"),
        ("note list", "Note 1"),
    ):
        answer(shell, f"{line}\r", reply)
    kept = [line for line in history.read_text().splitlines() if line.startswith("+")]
    assert kept == ["+army list", "+hero list", "+note list"]


def test_a_pdf_leaves_nothing_in_the_temp_folder(cli, sample, tmp_path):
    cli("battle fight Avelar Horde")
    temp = Path(tempfile.mkdtemp(dir=tmp_path))
    settings = os.environ | dict.fromkeys(("TMPDIR", "TEMP", "PROGRAMDATA"), str(temp))
    subprocess.run([*PROGRAM, "report", "battle", "-o", "a.pdf"], env=settings, check=True)
    assert list(temp.iterdir()) == []
