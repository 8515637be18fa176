"""Quality, power and tokens. All of it is exact: decimals and fractions, never floats."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import floor

from campaign.base.immutable import immutable
from campaign.rules.ruleset import Rules


@immutable(kw_only=True)
class Strength:
    """What a unit's power depends on."""

    type: str
    ranged: str | None
    soldiers: int
    missions: int
    trained: bool


def round_half_up(value: Fraction) -> int:
    return floor(value + Fraction(1, 2))


def ladder(rules: Rules) -> list[tuple[int, str]]:
    """The qualities of trained units, lowest first, each with the missions that earn it."""
    return sorted((it.missions, key) for key, it in rules.qualities.items() if not it.untrained)


def quality_of(rules: Rules, missions: int, trained: bool) -> str:
    if not trained:
        return next(key for key, it in rules.qualities.items() if it.untrained)
    return next(key for needed, key in reversed(ladder(rules)) if missions >= needed)


def trained_after(trained: bool, missions_gained: int) -> bool:
    """A mission trains a unit."""
    return trained or missions_gained > 0


def next_promotion(rules: Rules, missions: int, trained: bool) -> tuple[int, str] | None:
    """The missions left until the unit's quality next changes, and the quality then."""
    if not trained:
        return 1, quality_of(rules, missions + 1, trained=True)
    ahead = ((needed - missions, key) for needed, key in ladder(rules) if needed > missions)
    return next(ahead, None)


def quality_factor(rules: Rules, quality: str) -> Decimal:
    return 1 + Decimal(rules.qualities[quality].percent) / 100


def soldier_value(rules: Rules, type_id: str, ranged: str | None) -> Decimal:
    return rules.types[type_id].value + (rules.ranged[ranged].value if ranged else 0)


def knows(rules: Rules, unit: Strength) -> bool:
    """Whether these rules have its type and its training, and so can give it a power."""
    return unit.type in rules.types and unit.ranged in (None, *rules.ranged)


def power_of(rules: Rules, unit: Strength) -> Decimal:
    factor = quality_factor(rules, quality_of(rules, unit.missions, unit.trained))
    return unit.soldiers * soldier_value(rules, unit.type, unit.ranged) * factor


def upkeep_of(rules: Rules, unit: Strength) -> Decimal | None:
    """None where the rules give the unit's type no cost."""
    if (cost := rules.cost_of(unit.type)) is None:
        return None
    factor = quality_factor(rules, quality_of(rules, unit.missions, unit.trained))
    return unit.soldiers * cost * factor


def tokens_worth(rules: Rules, power: Decimal, strongest: Decimal) -> int:
    """What this much power is worth, where `strongest` earned the full row of tokens."""
    return round_half_up(rules.tokens * Fraction(power) / Fraction(strongest))


def opening_tokens(rules: Rules, power: Decimal, enemy_power: Decimal) -> int:
    share = tokens_worth(rules, power, max(power, enemy_power))
    return max(share, min(rules.battle.minimum_tokens, rules.tokens))


def mean_missions(parts: Iterable[tuple[int, int]]) -> int:
    """The mean count of (soldiers, missions) pairs, weighted by soldiers and rounded half up.

    Where there is not one soldier, the first part keeps its count.
    """
    bodies = list(parts)
    soldiers = sum(size for size, _missions in bodies)
    if not soldiers:
        return bodies[0][1]
    return round_half_up(Fraction(sum(size * missions for size, missions in bodies), soldiers))


def mostly_trained(parts: Iterable[tuple[int, bool]]) -> bool:
    """Whether at least half the soldiers of (soldiers, trained) pairs are trained.

    Where there is not one soldier, the first part keeps its training.
    """
    bodies = list(parts)
    soldiers = sum(size for size, _trained in bodies)
    if not soldiers:
        return bodies[0][1]
    return 2 * sum(size for size, trained in bodies if trained) >= soldiers
