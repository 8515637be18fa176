"""What the catalogues must hold. Run as a module, it prints what is missing, ready to fill in."""

import ast
import io
from functools import cache
from pathlib import Path

import click
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from campaign.base.resources import DATA, TEMPLATES
from campaign.house_rules.explanations import meanings
from tests.support.commands import every_command

ROOT = Path(__file__).parents[2]
FOLDER = DATA / "locales" / "pt_BR"
KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def extracted(folder, methods=(("**.py", "python"),)):
    return {
        (context or "", message)
        for _file, _line, message, _comments, context in extract_from_dir(
            folder, methods, keywords=KEYWORDS
        )
    }


@cache
def our_messages():
    jinja = [("**.html", "jinja2.ext:babel_extract"), ("**.css", "jinja2.ext:babel_extract")]
    helps = {("", it.command.english_help) for it in every_command()}
    examples = {("", it.command.example) for it in every_command()}
    of_rules = {("", it.text) for it in meanings().values()}
    written = set(in_python(ROOT / "campaign")) | extracted(TEMPLATES, jinja)
    return written | helps | examples | of_rules


def in_python(folder):
    """Not through Babel, which before Python 3.12 cannot see inside an f-string."""
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in KEYWORDS:
                texts = [it.value for it in node.args[:2] if isinstance(it, ast.Constant)]
                if node.func.id == "pgettext" and len(texts) == 2:
                    yield tuple(texts)
                elif texts:
                    yield "", tuple(texts) if node.func.id == "ngettext" else texts[0]


def click_messages():
    # click translates "required" through a variable, which extraction cannot see.
    return extracted(Path(click.__file__).parent) | {("", "required")}


def translations():
    """Each (file name, message) as Babel reads it."""
    for path in sorted(FOLDER.glob("*.po")):
        with path.open("rb") as file:
            yield from ((path.name, it) for it in read_po(file, abort_invalid=True) if it.id)


def missing():
    known = {(it.context or "", it.id) for _name, it in translations()}
    return sorted(our_messages() - known, key=str)


if __name__ == "__main__":
    catalogue = Catalog()
    for context, message in missing():
        catalogue.add(message, context=context or None)
    text = io.BytesIO()
    write_po(text, catalogue, omit_header=True, width=100)
    print(text.getvalue().decode().replace("#, python-brace-format\n", ""))
