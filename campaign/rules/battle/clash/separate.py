"""Each commander rolls against the usual target, and each success takes tokens from the enemy."""

from campaign.rules.battle.combat import tokens_struck, within
from campaign.rules.battle.events import Event
from campaign.rules.battle.turns import Awaited
from campaign.rules.dice import Score, successes
from campaign.rules.ruleset import Rules


def tokens_taken(rules: Rules, attacker: Score, defender: Score) -> tuple[int, int]:
    return strikes(rules, defender), strikes(rules, attacker)


def strikes(rules: Rules, own: Score) -> int:
    return tokens_struck(rules, successes(rules, *own))


def aimed(rules: Rules, awaited: Awaited, other: Score | None) -> Awaited:
    return awaited


def could_be_better(rules: Rules, own: Score, other: Score | None, enemy_tokens: int) -> bool:
    return strikes(rules, own) < within(enemy_tokens, rules.battle.most_tokens_taken)


def told(rules: Rules, number: int, attacker: Score, defender: Score) -> list[Event]:
    return []
