import pytest

from campaign.base import grammar
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import speaking
from campaign.base.text import fitting
from campaign.roster.fields import _read_article


@pytest.fixture(autouse=True)
def _no_corrections():
    grammar.corrections.set({})


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("Liga das Marés", "A Liga das Marés rola; vitória da Liga das Marés"),
        ("Clãs do Norte", "Os Clãs do Norte rolam; vitória dos Clãs do Norte"),
        ("Avelar", "Avelar rola; vitória de Avelar"),
        ("Valdória", "Valdória rola; vitória de Valdória"),
        ("Atenas", "Atenas rola; vitória de Atenas"),
        ("Goiás", "Goiás rola; vitória de Goiás"),
        ("Os Corvos", "Os Corvos rolam; vitória dos Corvos"),
        ("3ª Legião", "A 3ª Legião rola; vitória da 3ª Legião"),
        ("Legiões Rubras", "As Legiões Rubras rolam; vitória das Legiões Rubras"),
        ("Sete Torres", "As Sete Torres rolam; vitória das Sete Torres"),
        ("Amazonas", "As Amazonas rolam; vitória das Amazonas"),
        ("Piratas", "Os Piratas rolam; vitória dos Piratas"),
        ("Estandarte de Ferro", "O Estandarte de Ferro rola; vitória do Estandarte de Ferro"),
        ("Horda + Avelar", "A Horda e Avelar rolam; vitória da Horda e de Avelar"),
        ("🐺", "🐺 rola; vitória de 🐺"),
    ],
)
def test_a_name_takes_its_article_and_its_verb(name, sentence):
    with speaking("pt-BR"):
        assert _("{it:O} {it:rola|rolam}; vitória {it:de}", it=name) == sentence


def test_prepositions_join_the_article():
    forms = "{it:em}, {it:a}, {it:por}, {it:ferido|ferida|feridos|feridas}"
    assert _(forms, it="Horda") == "na Horda, à Horda, pela Horda, ferida"
    assert _(forms, it="Lobos") == "nos Lobos, aos Lobos, pelos Lobos, feridos"
    assert _(forms, it="Avelar") == "em Avelar, a Avelar, por Avelar, ferido"


@pytest.mark.parametrize(
    ("name", "verb"),
    [
        ("Bandits", "are"),
        ("Red Crows", "are"),
        ("Bowmen", "are"),
        ("Riders of the Dawn", "are"),
        ("League of Tides", "is"),
        ("Horde", "is"),
        ("The Fortress", "is"),
    ],
)
def test_english_verbs_agree_too(name, verb):
    assert _("{it:is|are}", it=name) == verb


@pytest.mark.parametrize(
    ("name", "rank"),
    [("Capitã Morgana", "Veterana"), ("Inês", "Veterana"), ("Lucas", "Veterano")],
)
def test_a_person_has_a_gender(name, rank):
    assert _("{it:Veterano/Veterana}", it=name) == rank


def test_the_gms_word_goes_before_the_guess():
    grammar.corrections.set({"avelar": _read_article("OS"), "ulf": "feminine"})
    assert _("{it:de} {it:is|are} {who:ele/ela}", it="Avelar", who="Ulf") == "dos Avelar are ela"
    with pytest.raises(Refusal, match="o, a, os or as"):
        _read_article("le")


def test_braces_in_a_name_stay_text():
    assert _("{it:de}", it="Liga {x:em}") == "da Liga {x:em}"


def test_a_short_form_fits_by_its_start_or_by_a_word():
    names = ["Red Legion", "Red", "Legião de Ferro", "Old Guard"]
    assert fitting("red", names) == ["Red"]
    assert fitting("legi", names) == ["Legião de Ferro"]
    assert fitting("GUARD", names) == ["Old Guard"]
    assert fitting("uard", names) == fitting("o", names) == []


@pytest.mark.parametrize("name", ["Falcão (Elfos)", "Lia (Liga do Vale)"])
def test_an_army_in_brackets_has_no_say_in_the_grammar(name):
    assert _("{name:O} {name:vence|vencem}", name=name) == f"{name} vence"
