from collections import Counter
from random import Random

import pytest

from campaign.base.errors import Refusal
from campaign.rules.dice import DamageDice, Modifier, PlainDie, TraitDice, make_check
from campaign.rules.notation import parse_dice
from campaign.rules.ruleset import Trait

WILD_D8, EXTRA_D8 = TraitDice(8, 6), TraitDice(8, None)


def check(rules, typed, modifier=0, dice=WILD_D8):
    return make_check(rules, dice, (Modifier("gm", modifier),), parse_dice(typed, dice))


@pytest.mark.parametrize(("sides", "chance"), [(4, 0.625), (6, 0.75), (8, 0.8125), (10, 0.85)])
def test_how_often_a_wild_card_succeeds(rules, sides, chance):
    dice, rng, tries = TraitDice(sides, 6), Random(sides), 10_000
    won = sum(make_check(rules, dice, (), dice.roll(rng)).successes > 0 for _try in range(tries))
    assert won / tries == pytest.approx(chance, abs=4 * (chance * (1 - chance) / tries) ** 0.5)


def test_a_die_aces_again_and_again_and_never_stops_on_its_highest_face():
    rng = Random(1)
    shown = Counter(DamageDice(1, 4).roll(rng)[0] for _try in range(4000))
    assert not any(total % 4 == 0 for total in shown)
    assert sum(n for total, n in shown.items() if total > 8) == pytest.approx(4000 / 16, rel=0.25)


@pytest.mark.parametrize(
    ("typed", "modifier", "total", "successes"),
    [
        ("3", 0, 3, 0),
        ("3", 1, 4, 1),
        ("2,7", 0, 7, 1),
        ("2,8", 0, 8, 2),
        ("11,3", 0, 11, 2),
        ("8+3, 6+6+1", -1, 12, 3),
    ],
)
def test_the_higher_die_counts_and_each_four_is_a_raise(rules, typed, modifier, total, successes):
    result = check(rules, typed, modifier)
    assert (result.total, result.successes) == (total, successes)


@pytest.mark.parametrize("typed", ["1", "1,1"])
def test_two_ones_fail_whatever_the_modifiers(rules, typed):
    result = check(rules, typed, 10)
    assert (result.critical, result.successes) == (True, 0)


def test_an_extras_one_is_critical_only_when_confirmed(rules):
    assert check(rules, "1,1", 5, EXTRA_D8).critical
    unconfirmed = check(rules, "1,6", 3, EXTRA_D8)
    assert (unconfirmed.critical, unconfirmed.total) == (False, 4)


@pytest.mark.parametrize(
    ("dice", "typed", "reason"),
    [
        (WILD_D8, "8,3", "d8 cannot stop at 8"),
        (WILD_D8, "3,12", "d6 cannot stop at 12"),
        (WILD_D8, "24", "cannot stop at 24"),
        (TraitDice(6, 6), "6", "d6 cannot stop at 6"),
        (WILD_D8, "0", "cannot show 0"),
        (WILD_D8, "999", "cannot show 999"),
        (WILD_D8, "1,2,3", "Give the best die"),
        (WILD_D8, "5+2", "before any modifier"),
        (WILD_D8, "-3", "not a roll"),
        (WILD_D8, "7.5", "not a roll"),
        (WILD_D8, "", "not a roll"),
        (EXTRA_D8, "5,3", "no wild die"),
        (EXTRA_D8, "1", "Roll a d6 too"),
        (DamageDice(4, 6), "3", "4d6 cannot show 3"),
        (DamageDice(3, 6), "4,5", "or every one of them"),
        (PlainDie(6), "7", "d6 cannot show 7"),
    ],
)
def test_what_the_dice_cannot_show_is_refused_with_the_reason(dice, typed, reason):
    with pytest.raises(Refusal, match=reason):
        dice.read(parse_dice(typed, dice))


def test_a_best_die_that_only_the_wild_die_can_show_is_accepted():
    assert WILD_D8.read((8,)).best == 8


@pytest.mark.parametrize(
    ("typed", "trait"), [("d8", "d8"), ("D10 + 1", "d10+1"), ("1d4−2", "d4-2"), ("12", "d12")]
)
def test_traits_as_people_write_them(typed, trait):
    assert str(Trait.parse(typed)) == trait


@pytest.mark.parametrize("typed", ["d7", "d20", "2d6", "d8+99", "", "d8+"])
def test_what_is_no_trait_is_refused(typed):
    with pytest.raises(Refusal, match="not a trait"):
        Trait.parse(typed)
