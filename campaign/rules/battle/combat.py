"""The rules of a round, one small function each. Play and the odds both go through these."""

from collections.abc import Iterable
from typing import NamedTuple

from campaign.rules.battle.state import SideState
from campaign.rules.dice import Modifier, ModifierSource, TraitDice
from campaign.rules.forces import SIDES, Condition, Fighter, Side, falls_at, is_incapacitated
from campaign.rules.ruleset import Fate, HeroResult, Rules
from campaign.rules.traits import Trait

Modifiers = tuple[Modifier, ...]


class FailedMorale(NamedTuple):
    critical: bool
    total: int
    tokens: int


def trait_dice(rules: Rules, fighter: Fighter, trait: Trait) -> TraitDice:
    return TraitDice(trait.sides, rules.dice.wild_die if fighter.wild_card else None)


def own_modifiers(rules: Rules, fighter: Fighter, trait: Trait) -> Modifiers:
    """What counts on any trait roll."""
    return _counting(
        Modifier("trait", trait.bonus),
        Modifier("wounds", -fighter.wounds * rules.dice.wound_penalty),
    )


def is_fighting(rules: Rules, hero: Fighter) -> bool:
    return not hero.resting and not is_incapacitated(rules, hero)


def hero_modifiers(rules: Rules, hero: Fighter, tokens: int, enemy_tokens: int) -> Modifiers:
    return own_modifiers(rules, hero, hero.fights_with.trait) + _counting(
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


def battle_modifiers(rules: Rules, side: SideState, enemy: SideState) -> Modifiers:
    commander = side.force.commander
    return own_modifiers(rules, commander, commander.battle) + _counting(
        Modifier("tokens", max(0, side.tokens - enemy.tokens) * rules.battle.token_bonus),
        *side.hero_bonuses,
        *(Modifier(_source(it), it.battle, it.name) for it in side.conditions),
        *(Modifier("enemy-condition", it.enemy_battle, it.name) for it in enemy.conditions),
    )


def tokens_struck(rules: Rules, successes: int) -> int:
    return successes * rules.battle.tokens_per_success


def morale_rolls(rules: Rules, lost_before: int, lost_now: int, tokens_had: int) -> list[int]:
    """The rolls that a round's losses call for, each as the tokens lost that count against it."""
    reached = range(lost_before + 1, lost_before + lost_now + 1)
    due = [lost for lost in reached if 100 * lost >= rules.morale.after_percent_lost * tokens_had]
    return due if rules.morale.roll_per_token else due[-1:]


def morale_modifiers(rules: Rules, side: SideState, tokens_lost: int) -> Modifiers:
    commander = side.force.commander
    return own_modifiers(rules, commander, commander.spirit) + _counting(
        Modifier("tokens-lost", -tokens_lost * rules.morale.token_penalty),
        *(Modifier(_source(it), it.morale, it.name) for it in side.conditions),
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


def _source(condition: Condition) -> ModifierSource:
    return "gm" if condition.custom else "condition"


def _counting(*modifiers: Modifier) -> Modifiers:
    return tuple(modifier for modifier in modifiers if modifier.value)
