"""A report never reads another as a template, and never destroys someone's work."""

from pathlib import Path

import pytest

TEMPLATE = '{% extends "default/battle.html" %}{% block deeds %}Songs.{% endblock %}'


def test_an_earlier_report_is_no_template(cli, war, report):
    assert "Mangy" in report("chronicle --gm --templates .", "chronicle.html")
    assert "Mangy" not in report("chronicle --for Avelar --templates .", "ana.html")
    # Nor is one from the first release, which had no stamp.
    page = Path("chronicle.html")
    page.write_bytes(page.read_bytes().rpartition(b"<!--")[0])
    assert "Mangy" not in report("chronicle --for Avelar --templates .", "ana.html")


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("battle.html", TEMPLATE, "--templates ."),
        ("battle.html", TEMPLATE, ""),
        ("army.html", "Only words.", "--templates ."),
    ],
)
def test_a_template_is_never_written_over(cli, war, name, text, options):
    Path(name).write_text(text)
    assert "is a template" in cli.refused(f"report battle -o {name} {options}")
    assert Path(name).read_text() == text


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.pdf"])
def test_someone_elses_file_is_moved_aside_and_our_own_is_replaced(cli, sample, name):
    path = Path(name)
    path.write_text("My thesis")
    assert f"a.old{path.suffix}" in cli(f"report chronicle -o {name}")
    assert path.with_stem("a.old").read_text() == "My thesis"
    assert cli.json(f"report chronicle -o {name}")["moved_aside"] is None


def test_a_report_that_was_edited_is_kept_too(cli, sample):
    Path("wiki.old.md").write_text("Older")
    cli("report chronicle -o wiki.md")
    edited = "My preface\n" + Path("wiki.md").read_text("utf-8")
    Path("wiki.md").write_text(edited, "utf-8")
    aside = Path(cli.json("report chronicle -o wiki.md")["moved_aside"])
    assert (aside.name, aside.read_text("utf-8")) == ("wiki.old-2.md", edited)


def test_only_the_chronicle_is_written_as_markdown(cli, war):
    assert "for a wiki" in cli.refused("report battle -o a.md")


def test_a_character_that_no_font_has_is_named(cli, sample):
    # A private character, since some systems do have a font for emoji.
    cli("army add Wolves\U0010fff0")
    assert "U+10FFF0" in cli.run("report army Wolves\U0010fff0 -o a.pdf").err
