from dataclasses import replace
from decimal import Decimal

import pytest

from campaign.base.errors import Refusal
from campaign.rules.battle import engine
from campaign.rules.power import (
    Strength,
    next_promotion,
    opening_tokens,
    power_of,
    quality_of,
    upkeep_of,
)
from tests.support.field import bent, force


def unit(soldiers, kind, missions, ranged=None, trained=True):
    return Strength(type=kind, ranged=ranged, soldiers=soldiers, missions=missions, trained=trained)


@pytest.mark.parametrize(
    ("troop", "power"),
    [
        (unit(1000, "medium-cavalry", 3), "4800"),
        (unit(500, "light-infantry", 10, "archer"), "3750"),
        (unit(3, "siege-engine", 0), "75"),
        (unit(333, "irregular-infantry", 0, trained=False), "166.5"),
        (unit(3, "light-infantry", 6), "10.8"),  # In floats, 10.799999999999999.
    ],
)
def test_power_is_exact(rules, troop, power):
    assert power_of(rules, troop) == Decimal(power)


def test_each_type_and_training_has_its_value(rules):
    assert {key: power_of(rules, unit(1, key, 4)) for key in rules.types} == {
        "heavy-cavalry": 8,
        "medium-cavalry": 6,
        "light-cavalry": 4,
        "heavy-infantry": 5,
        "medium-infantry": 4,
        "light-infantry": 3,
        "irregular-infantry": 2,
        "siege-engine": 50,
    }
    trained = {key: power_of(rules, unit(1, "light-infantry", 4, key)) for key in rules.ranged}
    assert trained == {"slinger": 4, "archer": 5, "expert-archer": 6}


@pytest.mark.parametrize(
    ("counts", "quality", "power"),
    [
        ([0], "novice", 200),
        ([1, 3], "inexperienced", 320),
        ([4, 5], "average", 400),
        ([6, 9], "experienced", 480),
        ([10, 14], "veteran", 600),
        ([15, 999], "elite", 800),
    ],
)
def test_quality_follows_the_missions(rules, counts, quality, power):
    for missions in counts:
        assert quality_of(rules, missions, trained=True) == quality
        assert power_of(rules, unit(100, "medium-infantry", missions)) == power


def test_the_untrained_are_irregular_whatever_their_count(rules):
    assert quality_of(rules, 20, trained=False) == "irregular"


def test_missions_left_to_the_next_promotion(rules):
    assert next_promotion(rules, 7, trained=True) == (3, "veteran")
    assert next_promotion(rules, 0, trained=False) == (1, "inexperienced")
    assert next_promotion(rules, 15, trained=True) is None


def test_upkeep_needs_a_cost_and_follows_quality(rules):
    veterans = unit(100, "light-infantry", 10)
    priced = rules.types["light-infantry"].model_copy(update={"cost": Decimal("0.5")})
    assert upkeep_of(rules, veterans) is None
    assert upkeep_of(rules.model_copy(update={"types": {veterans.type: priced}}), veterans) == 75


@pytest.mark.parametrize(
    ("weaker", "tokens"), [(10_000, 10), (7000, 7), (6500, 7), (6499, 6), (2500, 3), (100, 1)]
)
def test_tokens_round_half_up(rules, weaker, tokens):
    assert opening_tokens(rules, Decimal(10_000), Decimal(weaker)) == 10
    assert opening_tokens(rules, Decimal(weaker), Decimal(10_000)) == tokens


def test_a_table_may_play_with_five_tokens(rules):
    opening = engine.deploy(bent(rules, tokens=5), force(10), force(7))
    assert (opening.attacker_tokens, opening.defender_tokens) == (5, 4)


def test_a_side_with_no_power_cannot_fight(rules):
    nobody = replace(force(1), name="Ghosts", troops=())
    with pytest.raises(Refusal, match="Ghosts have no troops"):
        engine.deploy(rules, force(10), nobody)
