"""What docs/architecture.md claims, where import-linter cannot hold it."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import campaign
from tests.support.cli import PROGRAM

PACKAGE = Path(campaign.__file__).parent
WRITES = re.compile(
    r"print|input|sys\.(__)?std(out|err)(__)?|rich|prompt_toolkit"
    r"|click\.(s?echo|echo_via_pager|prompt|confirm|pause|progressbar|clear)"
)


def ways_to_the_terminal(source):
    used = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name):
            used.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
            used.add(ast.unparse(node))
        elif isinstance(node, ast.Import):
            used |= {it.name.split(".")[0] for it in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            used |= {node.module.split(".")[0], *(f"{node.module}.{it.name}" for it in node.names)}
    return set(filter(WRITES.fullmatch, used))


def test_only_the_terminal_module_writes_to_the_terminal():
    found = {
        path.relative_to(PACKAGE).as_posix(): ways
        for path in PACKAGE.rglob("*.py")
        if (ways := ways_to_the_terminal(path.read_text("utf-8")))
    }
    assert {"rich", "sys.stdout"} <= found.pop("terminal/output.py")
    # One sets the streams' encoding, and the other draws the line that is being typed.
    assert found.pop("terminal/streams.py") == {"sys.stdout", "sys.stderr"}
    assert found.pop("terminal/line_reader.py") <= {"input", "prompt_toolkit", "sys.stdout"}
    assert found == {}


def test_every_file_that_the_architecture_names_exists():
    text = (PACKAGE.parent / "docs" / "architecture.md").read_text("utf-8")
    files = [
        it.as_posix()
        for top in ("campaign", "tests")
        for it in (PACKAGE.parent / top).rglob("*.py")
    ]
    named = re.findall(r"`([\w/]+\.py)`", text)
    assert named
    assert [it for it in named if not any(path.endswith(f"/{it}") for path in files)] == []


def test_a_battle_is_saved_without_loading_what_it_does_not_use(cli, war):
    line = [sys.executable, "-X", "importtime", *PROGRAM[1:], "battle", "fight", "Avelar", "Horde"]
    report = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"(?m)\| +(\S+)$", report))
    assert "campaign.store.tables.war" in loaded
    unused = {"campaign.store.tables.sieges", "campaign.store.tables.missions", "alembic"}
    assert loaded & (unused | {"numpy", "openpyxl", "weasyprint", "prompt_toolkit"}) == set()
    assert [it["state"] for it in cli.json("battle list")] == ["finished"]
