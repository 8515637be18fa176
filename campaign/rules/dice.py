"""Rolling dice, checking dice that people rolled, and what a trait roll comes to."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import Literal, NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.rules.ruleset import Rules

# Far beyond any real run of aces: a larger number is a slip of the finger.
MAX_SHOWN = 200
CONFIRMING_DIE = 6

Shown = tuple[int, ...]
"""What dice showed, each with its aces added up."""

ModifierSource = Literal[
    "trait",
    "wounds",
    "fatigue",
    "tokens",
    "tokens-lost",
    "rank",
    "quality",
    "countered",
    "repeated",
    "small",
    "hero",
    "effect",
    "enemy-effect",
    "manoeuvre",
    "enemy-manoeuvre",
    "limit",
    "condition",
    "enemy-condition",
    "gm",
]


@immutable()
class Modifier:
    """`name` is an id from the rules, a hero's name, or the GM's own words."""

    source: ModifierSource
    value: int
    name: str | None = None


class Score(NamedTuple):
    total: int
    critical: bool


@immutable(kw_only=True)
class Throw:
    """One try at a trait roll. `die` and `wild` are None where only the best one was told."""

    best: int
    critical: bool
    die: int | None = None
    wild: int | None = None
    confirming: int | None = None


@immutable(kw_only=True)
class Check:
    """A trait roll and its outcome. Each throw after the first was bought with a Benny."""

    sides: int
    wild_die: int | None
    throws: tuple[Throw, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    critical: bool
    successes: int
    """0 on a failure, 1 on a success, and one more for each raise."""

    @property
    def score(self) -> Score:
        return Score(self.total, self.critical)


@immutable()
class TraitDice:
    """A trait's acing die and, for a Wild Card, the wild die."""

    sides: int
    wild_die: int | None

    def __str__(self) -> str:
        return f"d{self.sides}"

    def roll(self, rng: Random) -> Shown:
        die = roll_acing(rng, self.sides)
        if self.wild_die:
            return die, roll_acing(rng, self.wild_die)
        return (die, rng.randint(1, CONFIRMING_DIE)) if die == 1 else (die,)

    def read(self, shown: Shown) -> Throw:
        return self._read_wild_card(shown, self.wild_die) if self.wild_die else self._read(shown)

    def _read_wild_card(self, shown: Shown, wild_die: int) -> Throw:
        match shown:
            case (best,):
                # Either die may have been the best, so only what neither can show is refused.
                _check_acing(best, wild_die if best % self.sides == 0 else self.sides)
                return Throw(best=best, critical=best == 1)
            case (die, wild):
                _check_acing(die, self.sides)
                _check_acing(wild, wild_die)
                return Throw(best=max(shown), critical=die == wild == 1, die=die, wild=wild)
        raise Refusal(_("Give the best die (9), or the trait die and the wild die (11,3)."))

    def _read(self, shown: Shown) -> Throw:
        match shown:
            case (1,):
                raise Refusal(
                    _("An Extra's 1 may be a critical failure. Roll a d6 too, and give both: 1,4.")
                )
            case (1, confirming):
                _check_plain(confirming, CONFIRMING_DIE)
                return Throw(best=1, critical=confirming == 1, die=1, confirming=confirming)
            case (die,):
                _check_acing(die, self.sides)
                return Throw(best=die, critical=False, die=die)
        raise Refusal(_("An Extra has no wild die. Give one number."))


@immutable()
class DamageDice:
    count: int
    sides: int

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"

    def roll(self, rng: Random) -> Shown:
        return tuple(roll_acing(rng, self.sides) for _die in range(self.count))

    def read(self, shown: Shown) -> int:
        """The total, told either whole or die by die."""
        if len(shown) == self.count:
            for die in shown:
                _check_acing(die, self.sides)
        else:
            _check_total(self, shown, MAX_SHOWN)
        return sum(shown)


@immutable()
class PlainDie:
    """A die that does not ace."""

    sides: int

    def __str__(self) -> str:
        return f"d{self.sides}"

    def roll(self, rng: Random) -> Shown:
        return (rng.randint(1, self.sides),)

    def read(self, shown: Shown) -> int:
        if len(shown) != 1:
            raise Refusal(_("This roll is a single {dice}. Give one number.", dice=self))
        _check_plain(shown[0], self.sides)
        return shown[0]


@immutable()
class PlainDice:
    """Dice that are added up, and do not ace."""

    count: int
    sides: int

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"

    def roll(self, rng: Random) -> Shown:
        return tuple(rng.randint(1, self.sides) for _die in range(self.count))

    def read(self, shown: Shown) -> int:
        """The total, told either whole or die by die."""
        if len(shown) == self.count:
            for die in shown:
                _check_plain(die, self.sides)
        else:
            _check_total(self, shown, self.count * self.sides)
        return sum(shown)


Dice = TraitDice | DamageDice | PlainDie | PlainDice


def roll_acing(rng: Random, sides: int) -> int:
    total = 0
    while (face := rng.randint(1, sides)) == sides:
        total += face
    return total + face


def faces(shown: int, sides: int) -> list[int]:
    """The faces behind an acing die's total: 11 on a d8 was 8, then 3."""
    aces, last = divmod(shown, sides)
    return [sides] * aces + [last]


def total_of(modifiers: tuple[Modifier, ...]) -> int:
    return sum(modifier.value for modifier in modifiers)


def successes(rules: Rules, total: int, critical: bool) -> int:
    if critical or total < rules.dice.target:
        return 0
    return 1 + (total - rules.dice.target) // rules.dice.raise_step


def make_check(
    rules: Rules, dice: TraitDice, modifiers: tuple[Modifier, ...], shown: Shown
) -> Check:
    throw = dice.read(shown)
    total = throw.best + total_of(modifiers)
    return Check(
        sides=dice.sides,
        wild_die=dice.wild_die,
        throws=(throw,),
        modifiers=modifiers,
        total=total,
        critical=throw.critical,
        successes=successes(rules, total, throw.critical),
    )


def rerolled(rules: Rules, check: Check, shown: Shown) -> Check:
    """The check with one more throw, keeping the better unless a critical failure stands."""
    again = make_check(rules, TraitDice(check.sides, check.wild_die), check.modifiers, shown)
    stands = again.critical and rules.critical_reroll_stands
    kept = again if stands or again.total > check.total else check
    return replace(kept, throws=check.throws + again.throws)


@cache
def chance_to_reach(dice: TraitDice, needed: int) -> float:
    """The chance that the best die shows at least this, and is no critical failure."""
    if needed <= 1:
        return 1 - 1 / (dice.sides * (dice.wild_die or CONFIRMING_DIE))
    own = acing_at_least(dice.sides, needed)
    wild = acing_at_least(dice.wild_die, needed) if dice.wild_die else 0
    return own + wild - own * wild


def acing_at_least(sides: int, total: int) -> float:
    aces, rest = divmod(total - 1, sides)
    return (sides - rest) / sides * (1 / sides) ** aces


@cache
def damage_at_least(count: int, sides: int, total: int) -> float:
    """The chance that so many acing dice add up to this or more."""
    if not count or total <= count:
        return float(total <= count)
    return acing_at_least(sides, total) + sum(
        (acing_at_least(sides, first) - acing_at_least(sides, first + 1))
        * damage_at_least(count - 1, sides, total - first)
        for first in range(1, total)
    )


def _check_total(dice: DamageDice | PlainDice, shown: Shown, highest: int) -> None:
    if len(shown) != 1:
        raise Refusal(_("Give the total of the {dice}, or every one of them.", dice=dice))
    if not dice.count <= shown[0] <= highest:
        raise _cannot_show(str(dice), shown[0], dice.count, highest)


def _check_acing(shown: int, sides: int) -> None:
    if not 1 <= shown <= MAX_SHOWN:
        raise _cannot_show(f"d{sides}", shown, 1, MAX_SHOWN)
    if shown % sides == 0:
        raise Refusal(
            _(
                "A d{sides} cannot stop at {shown}: a {sides} aces. Roll it again and add.",
                sides=sides,
                shown=shown,
            )
        )


def _check_plain(shown: int, sides: int) -> None:
    if not 1 <= shown <= sides:
        raise _cannot_show(f"d{sides}", shown, 1, sides)


def _cannot_show(dice: str, shown: int, lowest: int, highest: int) -> Refusal:
    return Refusal(
        _(
            "{dice} cannot show {shown}. Give a number from {lowest} to {highest}, "
            "before any modifier.",
            dice=dice,
            shown=shown,
            lowest=lowest,
            highest=highest,
        )
    )
