"""What holds for every command."""

import io
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pexpect
import pytest

from campaign import __version__
from campaign.base.i18n import translate
from campaign.base.language import LANGUAGES, speaking
from campaign.terminal.help import choose_language
from tests.support.cli import PROGRAM, contents
from tests.support.commands import every_command
from tests.support.pdf import printed
from tests.support.processes import Terminal, send_to, start, status_of
from tests.support.remembered import remembered
from tests.support.systems import posix_only

pytestmark = pytest.mark.usefixtures("each_pdf_once")

EXAMPLES = {it.command_path: it.command.example for it in every_command()}
ARMIES = {"en": ("Avelar", "Horde"), "pt-BR": ("Avelar", "Horda")}
START = "battle start {0} {1} --seed 1"
# What an example takes for granted; {0} and {1} are the demo's armies.
BEFORE = {
    **dict.fromkeys(("roll", "auto", "abort", "condition", "bonus", "tokens", "hero"), (START,)),
    **dict.fromkeys(("reinforce", "retreat", "end", "story"), (START,)),
    **dict.fromkeys(("benny", "back"), (START, "battle roll 2")),
    "commander": (START,),
    "lead": (START + " --rules epic",),
    "swap": (START + " --rules swade", "battle roll 11 --who Lia", "battle roll 7 --who Lia"),
    "withdraw": (START + " --attacker-ally 'Elves: 500 light cavalry'",),
    **dict.fromkeys(("finish", "losses", "waive"), (START, "battle end truce")),
}


def prerequisites(path):
    _program, noun, verb = [*path.split(), "", ""][:3]
    if (noun, verb) == ("battle", "overrule"):
        rolls = ["battle roll 5"] * 4
        heroless = "--without Lia --without Bento --without Urza"
        return [f"{START} {heroless} -a fear=morale-20 -d fear=morale-20", *rolls]
    if noun == "mission":
        return ["mission add {0} Patrol"]
    return {"redo": ["undo"], "undo": ["army add A", "army add B", "army add C", "army add D"]}.get(
        noun, BEFORE.get(verb, ()) if noun == "battle" else ()
    )


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("path", EXAMPLES)
def test_every_example_in_the_help_works_on_the_demo(cli, demos, monkeypatch, path, code):
    monkeypatch.setenv("CAMPAIGN_LANG", code)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    with speaking(code):
        lines = translate(EXAMPLES[path]).splitlines()
    assert lines[0] in cli.run(f"{path.removeprefix('campaign')} --help").out
    if path != "campaign init":
        ignored = shutil.ignore_patterns("*.pdf", "*.xlsx", "*.txt")
        shutil.copytree(demos / code, ".", ignore=ignored, dirs_exist_ok=True)
        for line in prerequisites(path):
            cli(line.format(*ARMIES[code]))
    for line in lines:
        cli(shlex.split(line)[1:])


def test_every_command_answers_in_json_and_every_change_has_a_dry_run():
    looking = {"show", "list", "status", "log", "check", "odds", "export", "backup", "play"}
    looking |= {"shell", "recap"}
    for context in every_command():
        if not isinstance(context.command, click.Group):
            flags = {flag for parameter in context.command.params for flag in parameter.opts}
            assert ("--json" in flags) == (context.info_name not in ("play", "shell"))
            is_change = context.info_name not in looking and context.parent.info_name != "report"
            assert ("--dry-run" in flags) == is_change, context.command_path


def test_a_dry_run_changes_nothing(cli, no_backups):
    before = contents()
    assert "Dry run" in cli("battle fight Avelar Horde --dry-run")
    cli("demo --dry-run")
    cli("init -f other.db --dry-run")
    assert (contents(), [it.name for it in Path().iterdir()]) == (before, ["campaign.db"])


def test_the_demo_says_where_its_files_are_and_overwrites_nothing(cli):
    files = cli.json("demo")
    assert all(Path(files[key]).is_file() for key in ("campaign", "workbook", "report"))
    assert "never written over" in cli.refused("demo demo")
    assert str(Path("demo-2", "battle.pdf").absolute()) in cli.run("demo").out


def test_the_demos_handouts_are_fit_for_its_players(cli, demos):
    with zipfile.ZipFile(demos / "en" / "avelar.xlsx") as parts:
        workbook = b"".join(map(parts.read, parts.namelist())).decode()
    recap = (demos / "en" / "recap.txt").read_text("utf-8")
    for handout in (workbook, recap, printed(demos / "en" / "battle.pdf")):
        assert "Knights" in handout
        assert not any(it in handout for it in ("Wolves", "Shields", "Stalkers", "Reavers"))
    yours, theirs = (
        cli("demo --dry-run").split("For you, the GM")[1].split("For the players of Avelar")
    )
    assert "campaign.db" in yours
    assert all(it in theirs for it in ("avelar.xlsx", "battle.pdf", "recap.txt"))


def test_version_usage_and_suggestions(cli):
    assert cli("--version") == f"campaign {__version__}"
    for line, meant in (("batle", "battle"), ("unit slpit", "split"), ("status --jsn", "--json")):
        result = cli.run(line)
        assert result.status == 2
        assert meant in result.err.splitlines()[-1]
    assert "Uso:" in cli.run("--lang pt-BR unit add").err


def test_hints_at_the_next_step(cli):
    assert "campaign init" in cli.refused("status")
    assert "campaign import" in cli("init")
    for noun in ("army", "unit", "hero", "battle", "mission"):
        assert "campaign " in cli(f"{noun} list")


def test_the_campaign_is_found_by_option_variable_or_parent_folder(cli, sample, monkeypatch):
    cli("init Other -f other.db")
    Path("deep/er").mkdir(parents=True)
    monkeypatch.chdir("deep/er")
    assert cli.json("status")["name"] == "The War of Ashes"
    monkeypatch.setenv("CAMPAIGN_FILE", "../../other.db")
    assert cli.json("status")["name"] == "Other"
    assert cli.json("-f ../../campaign.db status")["name"] == "The War of Ashes"


@pytest.mark.parametrize(
    ("arguments", "variables", "chosen"),
    [
        ([], {"LC_ALL": "pt_BR.UTF-8"}, "pt-BR"),
        ([], {"LC_ALL": "de_DE.UTF-8"}, "en"),
        ([], {"LC_ALL": "pt_BR.UTF-8", "CAMPAIGN_LANG": "en"}, "en"),
        (["status", "--lang=pt"], {"CAMPAIGN_LANG": "en"}, "pt-BR"),
    ],
)
def test_the_choice_of_language(monkeypatch, arguments, variables, chosen):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert choose_language(arguments) == chosen


def test_json_is_the_same_in_every_language(cli, sample):
    for line in (
        "unit list",
        "status",
        "battle fight Avelar Horde --seed 7 --dry-run",
        "rules show",
    ):
        assert cli.json(line) == cli.json(f"{line} --lang pt-BR")


def test_text_never_acts_on_the_terminal(cli, sample):
    name = "[bold red]Orcs[/] :fire: {army}"
    cli(["army", "add", name])
    assert all(name in cli(line) for line in ("army list", "log", "undo"))
    for line in (["army", "add", "\x1b[2Jx"], ["army", "show", "\x1b]0;x\x07"], ["\x1b[2J"]):
        result = cli.run(line)
        assert result.status
        assert "\x1b" not in result.err


@posix_only
def test_colour_only_on_a_terminal_that_wants_it_and_within_eighty_columns(sample):
    def shown(**variables):
        line = ["battle", "fight", "Avelar", "Horde", "--dry-run"]
        terminal = Terminal(line, TERM="xterm", **variables)
        assert terminal.wait() == 0
        return terminal.before

    assert "\x1b[31m" in shown()
    plain = shown(NO_COLOR="1")
    assert not re.search(r"\x1b\[[\d;]*3\dm", plain)
    assert max(map(len, re.sub(r"\x1b\[[\d;]*m", "", plain).splitlines())) <= 80


@posix_only
@pytest.mark.parametrize("line", ["rules show", "rules show --json", "--help"])
def test_a_closed_pipe_ends_quietly(sample, line):
    def close_the_pipe():
        reading, writing = os.pipe()
        os.close(reading)
        os.dup2(writing, 1)
        send_to(2, "errors.txt")

    assert status_of(start(line.split(), close_the_pipe)) == 1
    assert Path("errors.txt").read_text() == ""


def test_output_is_utf8_whatever_the_systems_encoding(sample):
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "→".encode() in subprocess.check_output([*PROGRAM, "status"], env=legacy)


@posix_only
def test_ctrl_c_ends_quietly(sample):
    os.mkfifo("roster.csv")
    process = start(["import", "roster.csv"], lambda: send_to(2, "errors.txt"))
    with Path("roster.csv").open("w"):  # Opens once the program is reading.
        os.kill(process.pid, signal.SIGINT)
        assert (status_of(process), Path("errors.txt").read_text().strip()) == (130, "")


@pytest.fixture
@remembered
def completion_script():
    program = Path(sys.executable).with_name("campaign")
    asking = os.environ | {"_CAMPAIGN_COMPLETE": "bash_source"}
    Path("completion.sh").write_bytes(subprocess.check_output(program, env=asking))


@posix_only
@pytest.mark.parametrize(
    ("typed", "ran"),
    [
        ("army show rei", "Reino de $(Avelar)"),
        ('army show "rei', "Reino de $(Avelar)"),
        ("unit show Horde wo", "Wolves: Light Cavalry"),
        ("unit edit Horde Wolves --type heavy-c", "Light Cavalry → Heavy Cavalry"),
    ],
)
def test_names_complete_in_a_real_bash(cli, sample, completion_script, typed, ran):
    cli(["army", "edit", "Avelar", "--name", "Reino de $(Avelar)"])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = os.environ | {"PATH": path, "PS1": "ready> ", "TERM": "dumb"}
    with pexpect.spawn("bash --norc", env=settings, encoding="utf-8") as shell:
        shell.sendline('source completion.sh; echo "set up $?"')
        shell.expect_exact("set up 0")
        # After Tab, Ctrl-A puts a printf before the line, which keeps the words as bash reads them.
        shell.sendline(f"campaign {typed}\t > words.txt; exit\x01printf '%s\\n' ")
        shell.expect(pexpect.EOF)
    assert ran in cli(Path("words.txt").read_text("utf-8").splitlines()[1:])
