"""What each report says, read back from the real file."""

import re

import pytest
from pypdf import PdfReader

from campaign.handouts.chronicle import chronicle_handout
from tests.support.pdf import bookmarks, pages


def test_a_battles_first_page_stands_alone_and_the_rounds_follow(war, report):
    report("battle --all")
    first, second = pages("report.pdf")
    for words in ("Old Ford", "Greywater · Thawing", f"Victory for {war[war['winner']]['name']}"):
        assert words in first
    for side in ("attacker", "defender"):
        for unit, outcome in zip(war[side]["units"], war[side]["outcome"]["units"], strict=True):
            figures = (unit["power"], unit["soldiers"], outcome["lost"])
            assert " ".join(f"{it:,}" for it in figures) in second
    assert "Knights Inexperienced → Average" in first
    assert not re.search(
        r"\bd\d|÷|=|roll|token", PdfReader("report.pdf").pages[0].extract_text(), re.I
    )
    assert "Lia joins the fray" in second
    assert "Veteran rank" in second


def test_three_rounds_with_three_heroes_fit_on_two_pages(demos):
    assert [len(pages(report)) for report in demos.glob("*/*.pdf")] == [2, 2]


def test_portuguese_on_letter_paper_with_our_own_fonts(war, report):
    text = report("battle --lang pt-BR --paper letter")
    assert all(words in text for words in ("Vitória", "marcador", "10.000", "Cavalaria Média"))
    page = PdfReader("report.pdf").pages[0]
    assert (page.mediabox.width, page.mediabox.height) == (612, 792)
    fonts = [str(font.get_object()["/BaseFont"]) for font in page["/Resources"]["/Font"].values()]
    assert fonts
    assert all("Alegreya" in font or "Cinzel" in font for font in fonts)


def test_an_old_battle_reads_the_same_after_any_change(cli, war, report):
    before = report("battle", "report.html").text
    cli("unit edit Avelar Knights --name Lancers --soldiers 1")
    cli("army remove Horde")
    cli("rules set types.medium-cavalry.value 9")
    assert report("battle", "report.html").text == before


def test_recorded_amended_and_unfinished_battles(cli, war, report):
    cli("battle record Avelar Horde --winner Horde --losses Guard=40")
    cli("battle amend 2 --losses Guard=25")
    text = report("battle", "report.html")
    assert "Victory for Horde" in text
    assert "Guard (Avelar) lost 25, not 40" in text
    cli("battle amend 2 --strike")
    assert "Struck from the record" in report("battle 2", "report.html")
    cli("battle start Avelar Horde")
    assert "still being fought" in report("battle", "report.html")


def test_the_gms_orders_are_in_the_report(cli, war, report):
    cli("battle start Avelar Horde")
    cli("battle tokens Horde -2 'the bridge burns'")
    cli("battle story 'Crows gather.'")
    cli("battle end truce")
    cli("battle auto")
    text = report("battle --all", "report.html")
    assert all(words in text for words in ("the bridge burns", "Crows gather.", "No victor"))


def test_the_army_book(cli, war, report):
    cli("unit split Avelar Bowmen --soldiers 100 --name Scouts")
    text = report("army Avelar")
    assert "Scouts Light Infantry + Archer · Experienced" in text
    assert "100 × (3+2) × 120% = 600" in text
    assert "8 missions; 2 more to reach Veteran" in text
    assert "Heavy Soldier Agility d6" in text
    assert "Steadfast" in text
    assert "Inês Commander · Novice · Wild Card Battle d8" in text
    # The army's own, five units' with the one split off, and those of Inês and Lia.
    assert text.text.count("battlehonoursoldford") == 8


def test_the_chronicle(cli, war, report):
    cli("mission add Avelar Patrol --losses Guard=5")
    cli("mission add Avelar Mistake")
    cli("mission remove 3")
    cli("battle record Avelar Elves --winner Avelar --losses Starbows=77 --name Massacre")
    text = report("chronicle --all")
    assert {"Timeline", "Old Ford", "Avelar", "Roll of honour"} <= set(bookmarks("report.pdf"))
    assert "Losses: 5 soldiers" in text
    assert "Mistake" not in text
    assert "The fallen" in text
    assert "Starbows Elves Massacre 1 0 77" in text
    assert f"Power {cli.json('army show Avelar')['power']:,}" in text
    contents = pages("report.pdf")[0].text.replace(".", "")
    assert "timeline2" in contents


def test_an_armys_power_over_time(cli, sample):
    cli("mission add Avelar Patrol --unit Knights")
    cli("unit move Avelar Guard --to Horde")
    cli("mission add Horde Raid --unit Wolves")
    cli("mission add Avelar Escort --unit Bowmen")
    avelar, horde = chronicle_handout(sample).armies
    assert (avelar.first_power, avelar.powers) == (10_000, {0: 11_200, 2: 8_200})
    assert (horde.first_power, horde.powers) == (10_000, {1: 10_750})


def test_the_table_sheet_works_out_the_modifiers(cli, sample, report):
    cli("hero add Horde Urza --rank veteran --arcane d10")
    text = report("table Avelar Horde -d terrain-minor -d fortified -a artillery-heavy")
    assert len(pages("report.pdf")) == 1
    assert "+3 tokens ahead, +3 Heavy artillery, −2 Minor terrain advantage (enemy's)" in text
    assert all(words in text for words in ("d8 | d6 +4", "d8 | d6 +2", "d10 | d6 −1", "+1 3d6"))


@pytest.mark.parametrize("line", ["chronicle", "army Elves"])
def test_a_campaign_with_nothing_in_it_yet(cli, report, line):
    cli("init War")
    cli("army add Elves")
    assert "Elves" in report(line)
