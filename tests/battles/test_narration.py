import pytest

from campaign.base.language import speaking
from campaign.battles.telling import tell, verdict
from campaign.handouts.prose.story import story_of
from campaign.rules.battle import moves
from campaign.rules.battle.arithmetic import tokens_working
from campaign.rules.forces import SIDES
from tests.support.field import Field, allied, army, force


def named(attacker, defender):
    return Field(*(army(name, "100 medium infantry") for name in (attacker, defender)))


@pytest.mark.parametrize(
    ("rolls", "reason", "words", "working"),
    [
        ((5, 5, 3, 2), "total", "the worse roll breaks", ["Morale: 1 against 2"]),
        ((17, 5, 1, 2), "critical", "the critical failure breaks", []),
        (
            (9, 5, 2, 3),
            "tokens",
            "fewer tokens",
            ["Morale: 1 against 1", "Tokens left: 8 against 9"],
        ),
        (
            (5, 5, 3, 3),
            "tie",
            "Both sides break",
            ["Morale: 2 against 2", "Tokens left: 9 against 9"],
        ),
        ((5, 2, 3), None, "retreats", []),
    ],
)
def test_what_really_decided_a_double_failure(rolls, reason, words, working):
    record = Field().roll(*rolls).record
    told = tell(record, record.ending)
    assert (record.tie_break, list(told.working)) == (reason, working)
    assert words in told.sentence
    story = " ".join(it.text for told in story_of(record, SIDES).paragraphs for it in told)
    assert not {"roll", "rolls", "tokens", "failure"} & set(story.split())


@pytest.mark.parametrize(
    ("attacker", "defender", "ending"),
    [
        (25, force(5, ["castle"]), "10 × 6,000 ÷ 10,000 = 6"),
        ("7513 irregular infantry", 39, "10 × 15,026 ÷ 15,600 = 9.63…, rounded to 10"),
        (250, "16249 medium infantry", "= 6.49…, rounded to 6"),
        (100, 1, "= 0.1, raised to the minimum of 1"),
        (10, 10, "each side gets 10"),
    ],
)
def test_the_sum_behind_the_opening_tokens(attacker, defender, ending):
    state = Field(attacker, defender).state
    assert tokens_working(state.rules, state.opening)[-1].endswith(ending)


@pytest.mark.parametrize(
    ("code", "winner", "loser", "sentence"),
    [
        ("en", "Avelar", "Bandits", "Bandits are destroyed. Avelar holds the field and wins."),
        (
            "pt-BR",
            "Clãs do Norte",
            "Liga das Marés",
            "A Liga das Marés é destroçada. Os Clãs do Norte dominam o campo e vencem.",
        ),
    ],
)
def test_verbs_and_articles_agree_with_the_names(code, winner, loser, sentence):
    record = named(winner, loser).roll(41, 2).record
    with speaking(code):
        assert verdict(record, record.ending) == sentence


def test_a_change_of_sides_is_told_as_a_betrayal():
    legion, crows = (army(name, "50 medium infantry") for name in ("Legião", "Corvos"))
    field = Field(allied(legion, crows), army("Liga", "100 medium infantry"))
    field.do(moves.Withdraw("attacker", 1))
    field.do(moves.Reinforce("defender", crows.armies[0], crows.troops)).roll(2, 41)
    with speaking("pt-BR"):
        told = [tell(field.record, event).sentence for event in field.events]
    assert told[0] == "Os Corvos deixam o campo. A Legião abre mão de 5 marcadores e fica com 5."
    assert told[1].startswith("Traição! Os Corvos passam para o lado da Liga")
    assert told[-1] == "A Legião é destroçada. A Liga domina o campo e vence."
