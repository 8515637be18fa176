import pytest

from campaign.base.errors import Refusal
from campaign.rules.notation import parse_condition, parse_passing_foe, parse_skill, parse_troops
from campaign.rules.terms import Glossary
from tests.support.field import character


@pytest.mark.parametrize(
    ("listing", "troops"),
    [
        (
            "300 infantaria ligeira veterano, 20 cavalaria ligeira",
            [(300, "light-infantry", None, "veteran"), (20, "light-cavalry", None, "average")],
        ),
        ("1,000 Light Infantry archers", [(1000, "light-infantry", "archer", "average")]),
        (
            "1.200 infantarias medias veteranas e 2 máquinas de cerco",
            [(1200, "medium-infantry", None, "veteran"), (2, "siege-engine", None, "average")],
        ),
        (
            "50 elite light-cavalry with expert archers",
            [(50, "light-cavalry", "expert-archer", "elite")],
        ),
        ("90 infantaria irregular", [(90, "irregular-infantry", None, "average")]),
        ("90 infantaria irregular irregular", [(90, "irregular-infantry", None, "irregular")]),
    ],
)
def test_a_passing_foe(rules, listing, troops):
    banner, parsed, _leader = parse_passing_foe(rules, f"Bandidos: {listing}")
    assert banner.name == "Bandidos"
    assert [(it.soldiers, it.type, it.ranged, it.quality) for it in parsed] == troops


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("Bandits:", "not a troop"),
        (": 10 light infantry", "name cannot be empty"),
        ("Bandits: light infantry", "not a troop"),
        ("Bandits: -5 light infantry", "from 1 to"),
        ("Bandits: 2.5 light infantry", "from 1 to"),
        ("Bandits: 10 ligth infantry", 'Did you mean "Light Infantry"'),
        ("Bandits: 10 light infantry grumpy", '"grumpy" is not understood'),
        ("Bandits: 3 siege engines archers", "takes no ranged training"),
    ],
)
def test_a_passing_foe_is_never_guessed_at(rules, typed, reason):
    with pytest.raises(Refusal, match=reason):
        parse_passing_foe(rules, typed)


@pytest.mark.parametrize(
    ("typed", "effect"),
    [
        ("ARTILHARIA MEDIA", ("artillery-medium", 2, 0)),
        ("flank march=+2", ("flank march", 2, 0)),
        ("sun in the eyes = −1", ("sun in the eyes", -1, 0)),
        ("oath=morale+2", ("oath", 0, 2)),
        ("juramento=Moral -3", ("juramento", 0, -3)),
    ],
)
def test_a_condition(rules, typed, effect):
    condition = parse_condition(rules, typed)
    assert (condition.name, condition.battle, condition.morale) == effect


@pytest.mark.parametrize("typed", ["fortifyed", "plan=good", "plan=+99", "=+2"])
def test_what_is_no_condition_is_refused(rules, typed):
    with pytest.raises(Refusal):
        parse_condition(rules, typed)


@pytest.mark.parametrize(
    ("typed", "skill"),
    [("atirar", "shooting d8"), ("Arcane", "arcane d4-2"), ("Riding=d10", "Riding d10")],
)
def test_a_skill(rules, typed, skill):
    found = parse_skill(rules, character(shooting="d8"), typed)
    assert f"{found.name} {found.trait}" == skill


def test_a_list_of_troops_is_named_by_type(rules):
    troops = parse_troops(rules, "1500 infantaria pesada experiente, 200 cav. leve; 5 light horse")
    assert [(name, it.soldiers, it.type, it.missions) for name, it in troops] == [
        ("Heavy Infantry", 1500, "heavy-infantry", 6),
        ("Light Cavalry", 200, "light-cavalry", 4),
        ("Light Cavalry (2)", 5, "light-cavalry", 4),
    ]


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        ("cav. pesada", ("heavy-cavalry", None, None)),
        ("catapults", ("siege-engine", None, None)),
        ("light infantry irregular", ("light-infantry", None, "irregular")),
        ("infantaria pesada média", ("heavy-infantry", None, "average")),
        ("Infantaria Média [4] Fundeiro [+1]", ("medium-infantry", "slinger", None)),
        ("Infantaria Média [40]", None),
        ("besteiros", ("light-infantry", "archer", None)),
        ("Veteran Orcs with longbows", ("light-infantry", "expert-archer", "veteran")),
        ("Medium Orcs", None),
        ("light cavalry with muskets", ("light-cavalry", "archer", None)),
        ("Ghosts", None),
    ],
)
def test_one_vocabulary_with_the_campaigns_own_words(rules, typed, kind):
    words = {"Besteiro": "light-infantry archer", "Orc": "light-infantry", "Musket": "archer"}
    own = rules.model_copy(update={"words": words | {"Ghosts": "a-type-since-dropped"}})
    assert Glossary(own).kind(typed) == kind
