"""Files, templates of the GM's own, awkward text and large sizes."""

import re
import sys
from pathlib import Path

import pytest

from campaign.battles.records import Setup
from campaign.handouts.battle import battle_handout
from campaign.handouts.render.battle import battle_report, table_report
from campaign.handouts.render.output import render_html
from campaign.handouts.render.pdf import render_pdf
from campaign.handouts.table import table_handout
from tests.support.pdf import pages
from tests.support.sheets import HEADER, write

MARKUP = "<img src=file:///etc/passwd><b>{{ 7*7 }}</b> & [red]"
LONG = "W" * 40 + " The Most Ancient and Honourable Company of the Lower Marches" + "m" * 99


@pytest.mark.parametrize("line", ["battle", "army Avelar", "chronicle", "table Avelar Horde"])
def test_markup_is_printed_and_the_page_needs_no_other_file(cli, sample, report, line):
    cli(["hero", "edit", "Avelar", "Inês", "--name", MARKUP])
    cli("battle fight Avelar Horde")
    assert MARKUP in report(line, "report.html")
    source = Path("report.html").read_text("utf-8")
    assert "<img" not in source
    assert set(re.findall(r'(?:url\("?|href=")(data:|#|[^")]+)', source)) <= {"data:", "#"}


def test_rendering_fetches_nothing():
    Path("private.css").write_text("p::after { content: 'leaked' }")
    page = f'<link rel="stylesheet" href="{Path("private.css").absolute().as_uri()}"><p>Text'
    Path("page.pdf").write_bytes(render_pdf(page, lambda _label: None).content)
    assert pages("page.pdf")[0].text == "text"


def test_nothing_runs_off_the_page(cli, sample):
    from weasyprint import HTML

    cli(["army", "edit", "Avelar", "--name", LONG])
    cli(["unit", "edit", LONG, "Guard", "--name", LONG])
    cli(["hero", "add", LONG, LONG])
    cli(["battle", "fight", LONG, "Horde", "--name", LONG, "--place", LONG, "-a", f"{LONG}=+1"])
    sources = [
        render_html(battle_report(battle_handout(sample)), "a4"),
        render_html(
            table_report(table_handout(sample, Setup(attacker=LONG, defender="Horde"))), "a4"
        ),
    ]
    for line in (["army", LONG], ["chronicle"]):
        cli(["report", *line, "-o", "report.html"])
        sources.append(Path("report.html").read_text("utf-8"))
    for source in sources:
        for page in HTML(string=source).render().pages:
            sheet = page._page_box
            texts = [
                it for it in sheet.children[0].descendants() if getattr(it, "text", "").strip()
            ]
            right, bottom = (
                sheet.content_box_x() + sheet.width,
                sheet.content_box_y() + sheet.height,
            )
            beyond = [
                it.text
                for it in texts
                if it.position_x + it.width > right + 1 or it.position_y + it.height > bottom + 5
            ]
            assert texts
            assert beyond == []


def test_two_hundred_units_and_fifteen_rounds_to_a_draw(cli, sample, report):
    rows = [["Host", f"Company {it:03}", "Light Infantry", None, 10, 3] for it in range(200)]
    cli(["import", write([HEADER, *rows])])
    cli("battle start Host Horde")
    for _roll in range(30):
        cli(
            "battle roll 2"
            if cli.json("battle show")["awaiting"]["modifier"] < 2
            else "battle roll 1"
        )
    cli("battle end nightfall")
    cli("battle finish")
    text = report("battle")
    assert all(row[1] in text for row in rows)
    assert all(words in text for words in ("Round 15", "No victor"))
    listing = [page for page in pages("report.pdf") if "Light Infantry · Inexperienced" in page]
    assert len(listing) > 1
    assert all("Unit Power Soldiers Lost Left" in page for page in listing)


def test_the_gms_own_styles_and_templates(cli, war, report):
    Path("own").mkdir()
    Path("own/custom.css").write_text("h1::after { content: ' the Bloody' }")
    Path("own/battle.html").write_text(
        '{% extends "default/battle.html" %}{% block deeds %}Songs were sung.{% endblock %}'
    )
    text = report("battle --templates own")
    assert all(words in text for words in ("Old Ford the Bloody", "Songs were sung."))
    Path("own/battle.html").write_text("One\n{{ nothing }}")
    assert "line 2" in cli.refused("report battle -o a.html --templates own")
    Path("own/battle.html").write_text('<img src="../campaign.db">')
    assert "not in the templates folder" in cli.refused("report battle -o a.html --templates own")


def test_without_pango_the_way_out_is_named_and_works(cli, war, monkeypatch):
    # As WeasyPrint fails when it cannot load the library.
    Path("weasyprint.py").write_text("print('banner'); raise OSError('cannot load library')")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    error = cli.refused("report battle -o a.pdf")
    assert "pango" in error
    assert "-o FILE.html" in error
    cli("report battle -o a.html")
    assert cli.json("demo")["report"].endswith("battle.html")


@pytest.mark.parametrize(
    ("path", "reason"),
    [("campaign.db", "never written over"), ("a/b.pdf", "no folder"), ("a.doc", ".pdf or .html")],
)
def test_a_hopeless_destination_is_refused(cli, war, path, reason):
    assert reason in cli.refused(f"report battle -o {path}")
