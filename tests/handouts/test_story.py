"""The recap, the chronicle's timeline, and the war between battles in the army book."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaign.handouts.chronicle import chronicle_handout
from campaign.handouts.records import Audience, RecapHandout, RecapLine
from campaign.handouts.render.text import STYLES, messages
from tests.support.remembered import remembered

HOSTILE = "*Big* _news_ ~x~ `y` ||z|| [a](b) <@123> @everyone\n# Title"


@pytest.fixture
@remembered
def dated(cli, sample):
    cli("calendar set 1312-03-01")
    cli("rules use wages")
    cli("treasury add Avelar 54321 Loan")
    cli("treasury add Horde 98765 Plunder")
    cli("battle record Avelar Horde --winner Horde --losses Guard=150 --name Ford")


def recap(cli, options=""):
    return "\n".join(cli.json(f"recap {options}")["messages"])


def test_an_ordinary_night(cli, dated):
    cli("mission add Avelar Patrol --losses Bowmen=5")
    cli("note add 'Famine comes.'")
    cli("advance 30")
    purse = cli.json("treasury show Avelar")["balance"]
    text = recap(cli, "--for Avelar")
    for words in (
        "Chapter 1 (1 March 1312 – 31 March 1312)",
        "Ford: The war brought Avelar face to face with the Horde.",
        "Avelar 150 (37 wounded, 22 captured)",
        "Missions: Patrol.",
        "Other losses: Avelar 5.",
        "Back in the ranks: Avelar 37.",
        "Knights → Average",
        f"Avelar is left with {purse:,.2f} coins, after taking in 54,321 and paying the troops "
        f"{54321 - purse:,.2f}.",
        "Famine comes.",
    ):
        assert words in text
    assert len(text.splitlines()) <= 10
    assert "Wolves" not in text
    assert "Prisoners taken: Horde 22." in recap(cli, "--for Horde")
    assert "coins" not in recap(cli)
    assert recap(cli, "--gm").count("coins") == 2


def test_the_open_chapter_or_else_the_last_closed(cli, dated):
    cli("chapter close 'First Blood'")
    cli("mission add Horde Raid")
    assert "Raid" in recap(cli)
    assert "First Blood" in recap(cli, "--for Avelar")
    assert recap(cli, "1") == recap(cli, "blood")
    assert "no chapter" in cli.refused("recap 3")


def test_a_heros_fate_is_told_once(cli, sample):
    cli("hero edit Inês --state dead")
    cli("chapter close")
    cli("hero edit Inês --rank heroic")
    cli("hero edit Gorak --state retired")
    assert "Heroes: Inês (dead)." in recap(cli, "1")
    assert "Heroes: Gorak (retired)." in recap(cli)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        (["heal Inês"], "healed"),
        (["heal Inês", "edit Inês --wounds 4"], "now with 4 wounds"),
        (["edit Inês --wounds 1"], "now with 1 wound"),
        (["heal Inês", "edit Inês --wounds 3", "heal Inês"], "healed"),
        (["heal Inês", "edit Inês --state dead"], "healed, dead"),
    ],
)
def test_a_hero_is_told_as_the_chapter_leaves_them(cli, sample, changes, told):
    cli("hero edit Inês --wounds 2")
    cli("chapter close")
    for change in changes:
        cli(f"hero {change}")
    assert f"Heroes: Inês ({told})." in recap(cli, "--for Avelar")


def test_a_hero_who_healed_and_fell_in_battle_is_not_told_as_healed(cli, sample):
    cli("hero edit Gorak --wounds 2 --no-commander")
    cli("chapter close")
    cli("hero heal Gorak")
    for seed in range(30):
        cli(f"battle fight Avelar Horde --seed {seed}")
        if cli.json("hero show Gorak")["wounds"]:
            break
        cli("undo")
    text = recap(cli, "--for Horde")
    assert re.search(r"Gorak \((\d wound|incapacitated)", text)
    assert "healed" not in text


def test_the_sums_of_a_purse_lead_to_its_balance(cli, dated):
    cli("chapter close")
    cli("advance 30")
    paid = 54321 - cli.json("treasury show Avelar")["balance"]
    cli("treasury add Avelar -1000 Bribe")
    cli("treasury add Avelar 50 Toll")
    assert (
        f"Avelar is left with {54321 - paid - 950:,.2f} coins, after taking in 50, paying the "
        f"troops {paid:,.2f} and spending 1,000."
    ) in recap(cli, "--for Avelar")


def test_deserters_are_told_as_deserters(cli, sample):
    cli("calendar set 1312-03-01")
    cli("rules use wages")
    cli("rules set treasury.desertion_percent 10")
    cli("treasury add Avelar 1 Alms")
    before = cli.json("army show Avelar")["soldiers"]
    cli("advance 30")
    gone = before - cli.json("army show Avelar")["soldiers"]
    text = recap(cli, "--for Avelar")
    assert f"Deserted: Avelar {gone}." in text
    assert "Other losses" not in text


@pytest.mark.parametrize(
    "link",
    [
        "https://example.org/my_big_map?a=1&b=~2#x_y",
        "https://example.org/wiki/Ford_(battle)",
        "https://example.org/@someone/a_",
    ],
)
def test_a_link_stays_a_link_and_the_rest_stays_text(cli, sample, link):
    cli(["note", "add", f"_See_ ({link}), *{link}*."])
    told = [recap(cli, f"--for Avelar --format {it}").splitlines()[1] for it in STYLES]
    assert told == [
        f"• _See_ ({link}), *{link}*.",
        f"• ‗See‗ ({link}), ∗{link}∗.",
        rf"• \_See\_ (<{link}>), \*<{link}>\*.",
    ]
    cli("report chronicle --for Avelar -o a.md")
    page = MarkdownIt().render(Path("a.md").read_text("utf-8")).replace("&amp;", "&")
    anchor = f'<a href="{link}">{link}</a>'
    assert f"_See_ ({anchor}), *{anchor}*." in page


def test_a_link_needs_no_scheme_and_calls_nobody(cli, sample):
    cli("note add 'www.example.org/a_b example.org/c_d https://example.org/@everyone'")
    plain, whatsapp, discord = (recap(cli, f"--for Avelar --format {it}") for it in STYLES)
    assert "www.example.org/a_b example.org/c_d" in whatsapp
    assert r"<https://www.example.org/a_b> example.org/c\_d" in discord
    assert all("https://example.org/@%65veryone" in it for it in (plain, discord))


def test_a_note_is_told_on_its_day_to_those_it_is_about(cli, dated, report):
    cli("note add Eclipse --date 1312-03-10")
    cli("note add Plot --secret")
    cli("note add Feast --about Horde")
    cli("chapter close")
    notes = ("Eclipse", "Plot", "Feast")

    def known(options):
        texts = (recap(cli, options), report(f"chronicle {options}", "a.html"))
        return [[it for it in notes if it in text] for text in texts]

    assert known("--for Avelar") == [[], []]
    assert known("--for Horde") == [["Feast"]] * 2
    assert known("--gm") == [["Plot", "Feast"], list(notes)]
    cli("advance 9")
    assert known("--for Avelar") == [["Eclipse"]] * 2


def test_peoples_text_is_no_markup_in_a_chat_or_a_wiki(cli, sample):
    cli(["note", "add", HOSTILE])
    plain, whatsapp, discord = (recap(cli, f"--format {it}").splitlines()[1] for it in STYLES)
    assert not re.search("@everyone|<@123", plain + whatsapp + discord)
    assert plain.replace("\u200b", "") == "• " + " ".join(HOSTILE.split())
    assert not re.search("[*_~`]", whatsapp)
    assert not re.search(r"(?<!\\)[*_~`|\[<#]", discord)
    cli("report chronicle -o a.md")
    wiki = Path("a.md").read_text("utf-8")
    assert r"> \*Big\* \_news\_ \~x\~ \`y\` \|\|z\|\| \[a\](b) \<@123\>" in wiki
    assert r"> \# Title" in wiki


@given(st.lists(st.tuples(st.text("a *🐺\\", min_size=1), st.integers(1, 900)), max_size=4))
def test_a_long_recap_is_cut_and_loses_nothing(repeats):
    lines = [RecapLine("", text * times) for text, times in repeats]
    handout = RecapHandout(
        campaign="", audience=Audience(view="players"), chapter=1, title="", dates="", lines=lines,
        hides_purses=False,
    )  # fmt: skip
    for chat in STYLES:
        texts = messages(handout, chat)
        assert all(len(text.encode("utf-16-le")) <= 4_000 for text in texts)
        for letter in "a🐺":
            assert "".join(texts).count(letter) == sum(it.text.count(letter) for it in lines)


def test_the_chronicle_goes_by_day_and_can_be_limited(cli, sample, report):
    cli("calendar set 1312-03-01")
    cli("chapter close Winter")
    cli("advance --to 1312-04-20")
    cli("mission add Avelar April --unit Knights")
    cli("mission add Avelar February --unit Guard --losses Guard=100 --date 1312-02-02")
    handout = chronicle_handout(sample)
    told = [(it.title, [episode.title for episode in it.episodes]) for it in handout.chapters]
    assert told == [("Chapter 1: Winter", ["February"]), ("Chapter 2", ["April"])]
    avelar = handout.armies[0]
    assert (avelar.first_power, avelar.powers) == (10_000, {0: 9_250, 1: 10_450})
    for limit in ("--chapter winter", "--to 1312-03-31", "--from 1312-02-02 --to 1312-02-02"):
        text = report(f"chronicle {limit}", "a.html")
        assert "Avelar: Guard" in text
        assert "April" not in text
    assert "Swap" in cli.refused("report chronicle -o a.md --from 1312-03-02 --to 1312-03-01")


def test_a_siege_is_one_story_and_its_hardships_are_each_sides_own(cli, sample, report):
    cli("calendar set 1312-03-01")
    cli("army add Elves")
    cli("siege start Avelar Horde --place Highrock --walls castle --food 3")
    cli("advance 7 --seed 1")
    if cli.json("siege show Highrock")["state"] == "open":
        cli("siege surrender Highrock")
    (siege,) = chronicle_handout(sample).timeline
    assert "lays siege to Highrock" in siege.account
    assert "Avelar takes Highrock" in siege.details[-1]
    outside, inside = (report(f"chronicle --for {it}", "a.html") for it in ("Avelar", "Horde"))
    assert [("sickness" in it, "hunger" in it) for it in (outside, inside)] == [
        (True, False),
        (False, True),
    ]
    assert "Highrock" not in report("chronicle --for Elves", "a.html")


def test_the_army_book_has_the_purse_the_wounded_and_the_prisoners(cli, dated, report):
    own = report("army Avelar", "a.html")
    assert all(it in own for it in ("54,321 coins", "Guard 15 March 1312 37", "Guard Horde 22"))
    captor = report("army Horde --for Horde", "a.html")
    assert "Avelar 22" in captor
    assert "Guard" not in captor


def test_a_purse_is_secret_even_from_an_ally_of_another_faction(cli, dated, report):
    cli("battle record Avelar 'Orcs: 10 light infantry' --attacker-ally Horde --winner Avelar")
    ally = report("army Avelar --for Horde", "a.html")
    assert "Knights" in ally
    assert "54,321" not in ally
    cli("siege start Horde Avelar --place Highrock --walls castle --food 30")
    assert "Knights" not in report("army Avelar --for Horde", "a.html")
