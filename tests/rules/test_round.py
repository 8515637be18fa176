import pytest

from campaign.rules.battle import events
from campaign.rules.forces import default_toughness
from campaign.rules.ruleset import Trait
from tests.support.field import Field, bent, character, force


def with_hero(own=10, enemy=10, **sheet):
    return Field(force(own, heroes=[character(**sheet)]), enemy)


def modifiers(field):
    return {it.name or it.source: it.value for it in field.awaited.modifiers}


def test_the_order_of_a_round():
    heroes = [character("A1"), character("A2")]
    field = Field(force(10, heroes=heroes), force(10, heroes=[character("D1")]))
    order = []
    for dice in (5, 4, 13, 2, 4, 3, 3, 7, 7):
        order.append((field.awaited.roll, field.awaited.side[0], field.awaited.fighter.name))
        field.roll(dice)
        if field.awaited.roll == "morale":
            break
    assert order == [
        ("hero", "a", "A1"),
        ("damage", "a", "A1"),
        ("hero", "a", "A2"),
        ("hero", "d", "D1"),
        ("damage", "d", "D1"),
        ("battle", "a", "Commander"),
        ("battle", "d", "Commander"),
    ]


@pytest.mark.parametrize(
    ("dice", "bonus", "damage"),
    [("1", 0, 4), ("3", 0, 4), ("4", 1, 3), ("8", 2, 2), ("13", 2, 0), ("17", 2, 0)],
)
def test_the_hero_table(dice, bonus, damage):
    rolled = with_hero().roll(dice).events[-1]
    assert (rolled.bonus, rolled.damage_dice) == (bonus, damage)


@pytest.mark.parametrize(
    ("rank", "bonus"),
    [("novice", 0), ("seasoned", 1), ("veteran", 2), ("heroic", 3), ("legendary", 4)],
)
def test_a_hero_adds_rank_and_the_difference_in_tokens(rank, bonus):
    assert with_hero(7, 10, rank=rank).awaited.modifier == bonus - 3
    assert with_hero(10, 7, rank=rank).awaited.modifier == bonus + 3


def test_a_hero_rolls_the_best_skill_with_its_bonus_and_wounds():
    field = with_hero(fighting="d8", shooting="d10+1", arcane="d4", wounds=2)
    assert (str(field.awaited.dice), modifiers(field)) == ("d10", {"trait": 1, "wounds": -2})


@pytest.mark.parametrize(("damage", "wounds"), [(4, 0), (8, 0), (9, 1), (12, 1), (13, 2), (40, 4)])
def test_each_four_over_toughness_is_a_wound(damage, wounds):
    field = with_hero().roll(3, damage)
    assert field.state.attacker.force.heroes[0].wounds == wounds


@pytest.mark.parametrize("sheet", [{"wounds": 3, "fighting": "d6+3"}, {"wild_card": False}])
def test_a_fallen_hero_leaves_the_battle_but_that_rounds_bonus_counts(sheet):
    field = with_hero(**sheet).roll(5, 9)
    assert field.events[-1].incapacitated
    assert modifiers(field) == {"Hero": 1}
    assert field.roll(2, 2).awaited.roll == "battle"
    assert modifiers(field) == {}


@pytest.mark.parametrize(("vigor", "toughness"), [("d6", 5), ("d10", 7), ("d12+2", 9)])
def test_toughness_follows_vigor(rules, vigor, toughness):
    assert default_toughness(rules, Trait.parse(vigor)) == toughness


def test_only_the_larger_side_adds_its_lead():
    field = Field(10, 7)
    assert field.awaited.modifier == 3
    assert field.roll(2).awaited.modifier == 0


@pytest.mark.parametrize(
    ("condition", "own", "enemy", "morale"),
    [
        ("artillery-light", 1, 0, 0),
        ("artillery-medium", 2, 0, 0),
        ("artillery-heavy", 3, 0, 0),
        ("terrain-slight", 0, -1, 0),
        ("terrain-minor", 0, -2, 0),
        ("terrain-major", 0, -3, 0),
        ("fortified", 0, 0, 2),
        ("fearless", 0, 0, 2),
        ("cornered", 0, 0, 2),
        ("bad plan=-2", -2, 0, 0),
        ("oath=morale+3", 0, 0, 3),
    ],
)
def test_each_condition(condition, own, enemy, morale):
    field = Field(force(10, [condition]), 10)
    assert field.awaited.modifier == own
    assert field.roll(1).awaited.modifier == enemy
    assert field.roll(7).awaited.modifier == morale - 1


@pytest.mark.parametrize(("total", "lost"), [(3, 0), (4, 1), (7, 1), (8, 2), (11, 2), (13, 3)])
def test_the_success_and_each_raise_cost_a_token(total, lost):
    assert Field().roll(total, 2).tokens == (10, 10 - lost)


def test_tokens_count_as_they_stood_until_both_have_rolled():
    field = Field().roll(17)
    assert (field.tokens, field.awaited.modifier) == ((10, 10), 0)
    assert field.roll(9).tokens == (8, 6)


def test_a_destroyed_side_loses_with_no_morale_roll_and_overkill_does_not_count():
    field = Field(10, 1).roll(17, 9)
    assert field.result == ("attacker", "held", "destroyed")
    assert (field.awaited.roll, field.state.defender.tokens_lost) == ("recovery", 1)


def test_two_destroyed_sides_draw():
    assert Field().roll(41, 41).result == (None, "destroyed", "destroyed")


def test_only_a_side_that_lost_tokens_this_round_rolls_morale_at_all_its_losses():
    field = Field().roll(9, 2)
    assert (field.awaited.roll, field.awaited.side) == ("morale", "defender")
    assert field.roll(7, 1, 2).awaited.round == 3
    assert modifiers(field.roll(3, 2)) == {"tokens-lost": -3}


@pytest.mark.parametrize(
    ("conditions", "dice", "fate"),
    [([], "3", "retreated"), ([], "1", "routed"), (["cornered"], "2", "surrendered")],
)
def test_how_a_side_breaks(conditions, dice, fate):
    assert Field(10, force(10, conditions)).roll(5, 2, dice).result == ("attacker", "held", fate)


@pytest.mark.parametrize(
    ("rolls", "result"),
    [
        ((5, 5, 3, 2), ("attacker", "held", "retreated")),
        ((5, 5, 2, 3), ("defender", "retreated", "held")),
        ((17, 5, 1, 2), ("defender", "routed", "held")),  # A critical failure, at a higher total.
        ((9, 5, 2, 3), ("attacker", "held", "retreated")),  # Equal totals: fewer tokens.
        ((5, 5, 3, 3), (None, "retreated", "retreated")),
        ((9, 5, 1, 1), (None, "routed", "routed")),
    ],
)
def test_when_both_fail_only_the_worse_roll_breaks(rolls, result):
    assert Field().roll(*rolls).result == result


def test_house_rules_for_a_double_failure(rules):
    draw = Field(rules=bent(rules, morale={"both_fail": "draw"})).roll(5, 5, 3, 2)
    assert draw.result == (None, "retreated", "retreated")
    stubborn = Field(rules=bent(rules, morale={"both_fail": "fight-on"})).roll(5, 5, 3, 2)
    assert isinstance(stubborn.events[-1], events.BothFoughtOn)
    assert stubborn.awaited.round == 2


def test_house_rule_of_no_morale_until_a_share_is_lost(rules):
    field = Field(rules=bent(rules, morale={"after_percent_lost": 30})).roll(9, 2)
    assert field.awaited.round == 2
    assert field.roll(2, 2).awaited.roll == "morale"


def test_house_rule_of_one_morale_roll_for_each_token(rules):
    field = Field(rules=bent(rules, morale={"roll_per_token": True})).roll(13, 2)
    assert [field.awaited.modifier, field.roll(5).awaited.modifier] == [-1, -2]
    assert field.roll(5).result == ("attacker", "held", "retreated")
