"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.reference import PAGE, reference

pytestmark = pytest.mark.usefixtures("each_pdf_once")

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def label(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", [it for it in PAGES if blocks(it, "console")], ids=label)
def test_the_examples_run_in_order_and_print_what_is_shown(cli, demos, monkeypatch, page):
    code = "pt-BR" if "pt-BR" in label(page) else "en"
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


@pytest.mark.parametrize("page", PAGES, ids=label)
def test_the_links_lead_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text("utf-8")):
        path, _hash, anchor = link.partition("#")
        assert (page.parent / path).exists(), link
        assert not anchor or anchor in anchors(page.parent / path), link


@pytest.mark.parametrize(
    ("page", "folder"), [("README.md", "docs"), ("README.pt-BR.md", "docs/pt-BR")]
)
def test_the_readme_lists_every_page_in_its_language(page, folder):
    text = (ROOT / page).read_text("utf-8")
    assert [it for it in map(label, ROOT.glob(f"{folder}/*.md")) if f"({it})" not in text] == []


@pytest.mark.parametrize("page", ["house-rules.md", "pt-BR/regras-da-casa.md"])
def test_the_common_house_rules_can_be_set(cli, demos, page):
    shutil.copytree(demos / "en", ".", dirs_exist_ok=True)
    text = (ROOT / "docs" / page).read_text("utf-8")
    cli(shlex.split(re.search(r'rules set "[^"]+" 20', text)[0]))
    changes = re.findall(r"(?m)^\| [^`|]+ \| `(.+)` \|$", text)
    assert len(changes) > 10
    for change in changes:
        assert cli.json(["rules", "set", *shlex.split(change)])["changes"], change


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run: make docs"
