"""The rules of a round, one small function each. Play and the odds both go through these."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from campaign.rules.dice import Modifier, ModifierSource, TraitDice, total_of
from campaign.rules.forces import (
    SIDES,
    Character,
    Condition,
    Fighter,
    Side,
    falls_at,
    is_incapacitated,
)
from campaign.rules.ruleset import Fate, HeroResult, Rules, Trait

if TYPE_CHECKING:
    from campaign.rules.battle.state import Aid, SideState


Modifiers = tuple[Modifier, ...]

# Walls give the same bonus, so this condition does not count behind them.
_PART_OF_WALLS = "fortified"


class FailedMorale(NamedTuple):
    critical: bool
    total: int
    tokens: int


class TokensAfter(NamedTuple):
    tokens: int
    lost_so_far: int
    lost_now: int
    returned: int


def trait_dice(rules: Rules, fighter: Character, trait: Trait) -> TraitDice:
    return TraitDice(trait.sides, rules.dice.wild_die if fighter.wild_card else None)


def own_modifiers(rules: Rules, fighter: Character, trait: Trait) -> Modifiers:
    """What counts on any trait roll."""
    return counting(Modifier("trait", trait.bonus), *frailties(rules, fighter))


def frailties(rules: Rules, fighter: Character) -> Modifiers:
    wounds = min(fighter.wounds, rules.dice.wounds_counted)
    return counting(
        Modifier("wounds", -wounds * rules.dice.wound_penalty),
        Modifier("fatigue", -fighter.fatigue * rules.dice.fatigue_penalty),
    )


def is_fighting(rules: Rules, hero: Fighter) -> bool:
    return not hero.resting and not is_incapacitated(rules, hero)


def hero_modifiers(rules: Rules, hero: Fighter, tokens: int, enemy_tokens: int) -> Modifiers:
    return own_modifiers(rules, hero, hero.fights_with.trait) + counting(
        Modifier("tokens", (tokens - enemy_tokens) * rules.heroes.token_modifier),
        Modifier("rank", rules.ranks[hero.rank].bonus, hero.rank),
    )


def hero_result(rules: Rules, successes: int) -> HeroResult:
    table = rules.heroes
    return (table.failure, table.success, table.one_raise, table.two_raises)[min(successes, 3)]


def wounds_dealt(rules: Rules, damage: int, toughness: int) -> int:
    return max(0, (damage - toughness) // rules.character.wound_step)


def wounds_after(rules: Rules, hero: Fighter, wounds: int) -> int:
    """Nobody is ever worse than incapacitated."""
    return min(hero.wounds + wounds, falls_at(rules, hero.wild_card))


def battle_modifiers(rules: Rules, side: "SideState", enemy: "SideState") -> Modifiers:
    commander = side.force.commander
    lead = max(0, side.tokens - enemy.tokens) * rules.battle.token_bonus
    return own_modifiers(rules, commander, commander.battle) + counting(
        Modifier("tokens", within(lead, rules.battle.most_token_bonus)),
        *_help(rules, "battle", side.aids, enemy.aids),
        *(Modifier(_source(it), it.battle, it.name) for it in in_effect(side.conditions)),
        *(
            Modifier("enemy-condition", it.enemy_battle, it.name)
            for it in in_effect(enemy.conditions)
        ),
    )


def help_limit(rules: Rules, affects: str) -> int | None:
    """The most that one side's heroes and manoeuvres change this roll by."""
    if affects == "battle" and rules.support.enabled:
        return within(rules.support.most_bonus, rules.battle.most_help)
    return rules.battle.most_help


def net_help(rules: Rules, gained: int, suffered: int, battle: bool) -> int:
    """What one roll gets from the heroes and manoeuvres of both sides, each within its limit."""
    own = help_limit(rules, "battle" if battle else "morale")
    return within(gained, own) - within(-suffered, rules.battle.most_help)


def points(affects: str, amount: int) -> int:
    """What hinders the enemy counts as a gain."""
    return -amount if affects.startswith("enemy") else amount


def unused_points(rules: Rules, affects: str, earned: int, is_rolled: bool) -> int:
    """Those past the limit; or all of them, if the roll that they were for is not made."""
    gained = max(points(affects, earned), 0)
    return gained - within(gained, help_limit(rules, affects)) * is_rolled


def percent_saved(rules: Rules, unused: int) -> int:
    """Of the soldiers that a side would lose."""
    leading = rules.leading
    return min(unused * leading.saved_per_point, leading.most_saved) * leading.enabled


def in_effect(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
    if not any(it.power for it in conditions):
        return conditions
    return tuple(it for it in conditions if it.custom or it.name != _PART_OF_WALLS)


def tokens_struck(rules: Rules, successes: int) -> int:
    return within(successes * rules.battle.tokens_per_success, rules.battle.most_tokens_taken)


def after_losses(tokens: int, lost_before: int, taken: int, returned: int = 0) -> TokensAfter:
    """Tokens come back first, and only if they were lost. No side loses more than it has."""
    back = min(returned, lost_before)
    lost = min(taken, tokens + back)
    return TokensAfter(tokens + back - lost, lost_before - back + lost, lost, back)


def morale_rolls(rules: Rules, lost_before: int, lost_now: int, tokens_had: int) -> list[int]:
    """The rolls that a round's losses call for, each as the tokens lost that count against it."""
    reached = range(lost_before + 1, lost_before + lost_now + 1)
    due = [lost for lost in reached if 100 * lost >= rules.morale.after_percent_lost * tokens_had]
    return due if rules.morale.roll_per_token else due[-1:]


def morale_modifiers(
    rules: Rules, side: "SideState", tokens_lost: int, enemy: "SideState | None" = None
) -> Modifiers:
    commander = side.force.commander
    penalty = tokens_lost // rules.morale.tokens_per_penalty * rules.morale.token_penalty
    return own_modifiers(rules, commander, commander.spirit) + counting(
        Modifier("tokens-lost", -penalty),
        *_help(rules, "morale", side.aids, enemy.aids if enemy else ()),
        *(Modifier(_source(it), it.morale, it.name) for it in in_effect(side.conditions)),
    )


def who_breaks(
    rules: Rules, attacker: FailedMorale | None, defender: FailedMorale | None
) -> tuple[Side, ...]:
    if attacker is None or defender is None:
        return ("attacker",) if attacker else ("defender",) if defender else ()
    if rules.morale.both_fail == "fight-on":
        return ()
    if rules.morale.both_fail == "draw" or (attacker.critical and defender.critical):
        return SIDES
    first, second = ((not it.critical, it.total, it.tokens) for it in (attacker, defender))
    return SIDES if first == second else ("attacker",) if first < second else ("defender",)


def fate_of_broken(conditions: Iterable[Condition], critical: bool) -> Fate:
    if any(condition.surrenders for condition in conditions):
        return "surrendered"
    return "routed" if critical else "retreated"


def within(value: int, most: int | None) -> int:
    return value if most is None else min(value, most)


def counting(*modifiers: Modifier) -> Modifiers:
    return tuple(modifier for modifier in modifiers if modifier.value)


def _source(condition: Condition) -> ModifierSource:
    return "gm" if condition.custom else "condition"


def _help(rules: Rules, roll: str, own: Iterable["Aid"], enemy: Iterable["Aid"]) -> Modifiers:
    """Each aid in full, and then what the limits take off, so that the sum can be checked."""
    gained = tuple(Modifier(it.source, it.amount, it.name) for it in own if it.affects == roll)
    suffered = tuple(
        Modifier("enemy-effect" if it.source == "effect" else "enemy-manoeuvre", it.amount, it.name)
        for it in enemy
        if it.affects == f"enemy_{roll}"
    )
    net = net_help(rules, total_of(gained), total_of(suffered), battle=roll == "battle")
    return (*gained, *suffered, Modifier("limit", net - total_of(gained + suffered)))
