"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.reference import PAGE, reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "console")], ids=lambda it: it.name
)
def test_the_examples_run_in_order_and_print_what_is_shown(cli, demos, monkeypatch, page):
    code = "pt-BR" if "pt-BR" in str(page.relative_to(ROOT)) else "en"
    monkeypatch.setenv("CAMPAIGN_LANG", code)
    lines = "".join(blocks(page, "console")).splitlines()
    if not lines[0].startswith("$ campaign init"):
        shutil.copytree(demos / code, ".", dirs_exist_ok=True)
    for line in lines:
        if line.startswith("$ campaign "):
            output = cli(shlex.split(line)[2:])
        else:
            assert " ".join(line.split()) in output
    for rules in blocks(page, "toml"):
        Path("example.toml").write_text(rules, "utf-8")
        assert cli.json("rules load example.toml")["changes"]


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_the_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text("utf-8")):
        path, _hash, anchor = link.partition("#")
        assert (page.parent / path).exists(), link
        assert not anchor or anchor in anchors(page.parent / path), link


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run: make docs"
