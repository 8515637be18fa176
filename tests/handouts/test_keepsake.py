"""The first page of a battle's report: its story, its picture and its heroes."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

from campaign.base.grammar import inflect
from campaign.base.i18n import _
from campaign.base.language import LANGUAGES, speaking
from campaign.handouts.battle import battle_handout
from campaign.handouts.prose.phrases import PHRASES, Voice
from campaign.handouts.prose.story import story_of
from campaign.handouts.records import Everyone, Sentence, Story
from campaign.handouts.render.battle import battle_report
from campaign.handouts.render.field import WIDTH, field_picture
from campaign.handouts.render.output import write_report
from campaign.rules.battle import moves
from campaign.rules.forces import SIDES
from tests.support.field import Field
from tests.support.house_rules import rules_with
from tests.support.pdf import pages


def text_of(story):
    return " ".join(it.text for told in story.paragraphs for it in told)


def seen(campaign, reader="Avelar", number=None):
    return battle_handout(campaign, number, reader).battle


def test_ten_battles_do_not_read_alike_and_one_always_reads_the_same(cli, sample):
    for seed in range(10):
        cli(f"battle fight Avelar Horde --seed {seed}")
        cli("army reinforce Horde --keep-missions")
    stories = [seen(sample, number=it).story for it in range(1, 11)]
    assert len(set(map(text_of, stories))) == 10
    assert len({it.paragraphs[0][0] for it in stories}) >= 4
    cli("unit edit Avelar Guard --name Wardens")
    assert seen(sample, number=3).story == stories[2]
    assert seen(sample, Everyone(), 3).story.paragraphs[0] == stories[2].paragraphs[0]


def test_the_recap_and_the_chronicle_take_their_sentences_from_the_story(cli, war, sample, report):
    story = seen(sample).story
    assert story.summary.startswith(story.paragraphs[0][0].text)
    assert "at Greywater" in story.summary
    assert story.summary in cli("recap")
    assert story.summary in report("chronicle", "a.html")


@pytest.mark.parametrize(
    ("rounds", "turn"),
    [
        ([(2, 5), (2, 5), (17, 2), (5, 5)], "third"),  # Behind, until one great blow.
        ([(9, 2), (2, 13), (5, 2), (5, 2)], "fourth"),  # The early lead was lost again.
        ([(13, 2), (5, 2)], "first"),
    ],
)
def test_the_turning_point_is_the_best_round_since_the_winner_led_for_good(rounds, turn):
    field = Field(10, 10, rules_with("battle.token_bonus 0 morale.after_percent_lost 100"))
    for rolls in rounds:
        field.roll(*rolls)
    told = text_of(story_of(field.do(moves.Retreat("defender")).record, SIDES))
    assert re.findall(r"in the (\w+) clash", told) == [turn]


@pytest.fixture
def keys(monkeypatch):
    """Gives the things that a story says, whatever their wording."""
    said, say = [], Voice.say
    monkeypatch.setattr(
        Voice, "say", lambda it, key, **more: said.append(key) or say(it, key, **more)
    )

    def told(record):
        said.clear()
        story_of(record, SIDES)
        return said

    return told


@pytest.mark.parametrize(
    ("tokens", "rounds", "said", "unsaid"),
    [
        (10, [(9, 2), (5, 5)], "fought on", "began ahead"),
        (4, [(9, 2), (5, 5)], "turn", "fought on"),  # The winner never had more tokens.
        (10, [(5, 5), (5, 2), (13, 2)], "began level", "began ahead"),
    ],
)
def test_the_story_claims_no_lead_that_was_not_held(keys, tokens, rounds, said, unsaid):
    field = Field(tokens, 10, rules_with("battle.token_bonus 0 morale.after_percent_lost 100"))
    for rolls in rounds:
        field.roll(*rolls)
    told = keys(field.do(moves.Retreat("defender")).record)
    assert (said in told, unsaid in told) == (True, False)


def test_the_story_follows_changes_of_command_returns_and_corrections(cli, sample, alliance):
    cli("battle start Alliance Legion --rules epic --seed 2")
    first = seen(sample, None).sides[0].commander
    for order in ("commander Ulfgar", "withdraw Crows", "reinforce a Crows", "auto", "finish"):
        cli(f"battle {order}")
    view = seen(sample, None)
    deeds = {it.hero: it.story for it in view.sides[0].feats}
    assert first not in view.story.paragraphs[0][1].text
    assert "Ulfgar" in view.story.paragraphs[0][1].text
    assert deeds[first].startswith("handed over the command")
    assert not re.search(
        "left the field with the Crows|Crows (left|did not)", text_of(view.story) + str(deeds)
    )
    led = next(
        it for it in cli.json("battle show")["rounds"][0]["events"] if it["kind"] == "manoeuvre"
    )
    assert led["unit"] in deeds["Ulfgar"]
    cli(["battle", "amend", 1, "--without", led["unit_army"] + "/" + led["unit"]])
    assert {it.hero: it.story for it in seen(sample, None).sides[0].feats}["Ulfgar"] != deeds[
        "Ulfgar"
    ]


def test_a_battle_with_no_rounds_is_given_none(cli, sample):
    cli("battle record Avelar Horde --winner Horde --fate routed --place 'By the river'")
    told = text_of(seen(sample).story)
    assert "Horde by the river." in told or "Avelar by the river." in told
    assert "rout" in told or "fled" in told
    assert not re.search("clash|blow|nerve|strength|stronger", told)


def test_a_stand_in_is_not_written_as_a_name(cli, sample):
    cli("army add Levy")
    cli("unit add Levy Spears --type 'Light Infantry' --soldiers 100")
    cli("battle fight Levy Horde --seed 1")
    with speaking("pt-BR"):
        assert seen(sample, "Levy").sides[0].led_by == "Sob o comando de um substituto"


def test_the_gms_lines_are_in_the_story_in_their_places(cli, sample, report):
    cli("battle start Avelar Horde --seed 1")
    cli("battle story 'Crows gather.'")
    cli("battle auto")
    cli("battle story 'The crows feed.'")
    cli("battle finish")
    cli("battle amend 1 --story 'A song was made.' --story 'It is still sung.'")
    opening, course = seen(sample).story.paragraphs
    assert opening[-1] == ("Crows gather.", True)
    assert [it.text for it in course[-3:]] == [
        "The crows feed.",
        "A song was made.",
        "It is still sung.",
    ]
    report("battle")
    assert "A song was made." in pages("report.pdf")[0]
    assert "Correction" not in report("battle", "a.html")
    assert "A song was made." in cli("battle show")
    assert "story is empty" in cli.refused("battle amend 1 --story ' '")
    cli("undo")
    assert "song" not in text_of(seen(sample).story)


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_phrase_is_a_sentence_or_part_of_one(code):
    names = re.findall(r"{(\w+)", " ".join(way for ways in PHRASES.values() for way in ways))
    with speaking(code):
        for way in (way for ways in PHRASES.values() for way in ways):
            said = _(way, **dict.fromkeys(names, "Lanceiros"))
            assert said[0].isupper() == said.endswith("."), said
            assert not re.search(r"[{}|]", said), said


@pytest.mark.parametrize(
    ("name", "in_a_sentence"),
    [
        ("Avelar", "Avelar"),
        ("Horde", "the Horde"),
        ("Knights", "the Knights"),
        ("The Old Guard", "the Old Guard"),
        ("Gorak's Wolves", "Gorak's Wolves"),
        ("Avelar + Red Legion", "Avelar and the Red Legion"),
    ],
)
def test_an_english_name_takes_its_article(name, in_a_sentence):
    assert inflect(name, "the") == in_a_sentence


def test_each_unit_is_a_block_sized_by_its_power_with_its_losses_hatched(cli, sample):
    cli("battle record Horde Avelar --winner Horde --losses Guard=100")
    near, far = field_picture(seen(sample).sides).lines
    drawn = {it.block.name: it for it in near.blocks}
    assert (near.side.name, far.side.name) == ("Avelar", "Horde")
    assert drawn["Knights"].width / drawn["Guard"].width == pytest.approx(4800 / 3000)
    assert [drawn[it].block.arms for it in ("Knights", "Guard", "Bowmen")] == [
        ["horse"],
        ["foot"],
        ["ranged"],
    ]
    assert (drawn["Guard"].block.share_lost, drawn["Knights"].hatching) == (0.25, "")


def test_the_enemys_blocks_are_the_same_for_all_that_has_the_same_words(cli, sample):
    pictures = []
    for wolves, missions, lost in ((625, 9, 100), (700, 6, 150)):
        cli(f"unit edit Horde Wolves --soldiers {wolves} --missions {missions}")
        cli(f"battle record Avelar Horde --winner Avelar --losses Wolves={lost}")
        pictures.append(seen(sample).sides[1].blocks)
    assert pictures[0] == pictures[1]
    assert [it.name for it in pictures[0] if it.share_lost] == ["Light Cavalry"]


@pytest.mark.parametrize(("code", "paper"), [("en", "a4"), ("pt-BR", "letter")])
def test_five_players_have_a_sentence_each_and_all_their_promotions(
    cli, sample, alliance, code, paper
):
    cli("rules set aftermath.missions 5")
    cli("battle start Alliance Legion --rules epic --seed 2")
    cli("battle auto")
    cli("battle finish")
    cli(f"report battle -o a.pdf --lang {code} --paper {paper}")
    first = pages("a.pdf")[0]
    with speaking(code):
        view = battle_handout(sample).battle
    own = view.sides[0]
    players = [it for it in own.feats if it.is_players]
    assert len(players) >= 5
    assert all(f"{it.hero} {it.story}" in first for it in players)
    assert own.promotions
    assert all(f"{it.name} {it.quality_before} → {it.quality}" in first for it in own.promotions)
    assert [it.name for it in own.blocks] == [it.name for it in own.armies]
    assert any(it.manoeuvres for it in own.blocks)
    assert all(0 < it.left < it.right < WIDTH for it in field_picture(view.sides).lines)


def test_a_name_in_the_picture_stays_text(cli, sample):
    cli(["unit", "edit", "Avelar", "Guard", "--name", "<a>&"])
    cli("battle fight Avelar Horde")
    cli("report battle -o a.html")
    assert ">&lt;a&gt;&amp;</text>" in Path("a.html").read_text("utf-8")


def test_no_word_stands_alone_on_a_line_before_the_gms_story(cli, sample):
    cli("battle fight Avelar Horde --seed 1")
    told = Sentence(
        "Tudo se decidiu no primeiro choque, quando Maximiliano Albuquerque fez chover sobre o "
        "inimigo os disparos da Companhia dos Desesperançados da Fronteira Setentrional. A Horda "
        "foi destroçada, e a Confederação dos Sete Reinos ficou com o campo. As baixas dos "
        "defensores chegaram a várias centenas."
    )
    story = Story([[Sentence("Ali.")], [told, Sentence("A chuva apagou as fogueiras.", True)]], "")
    handout = battle_handout(sample)
    report = battle_report(replace(handout, battle=replace(handout.battle, story=story)))
    write_report(report, Path("a.pdf"))
    lines = PdfReader("a.pdf").pages[0].extract_text().splitlines()
    (line,) = [it for it in lines if "Confederação" in it]
    assert "Sete" in line
