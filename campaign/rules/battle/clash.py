"""How the two commanders' Battle rolls become lost tokens."""

from typing import Protocol

from campaign.base.immutable import replace
from campaign.rules.battle.combat import tokens_struck, within
from campaign.rules.battle.events import ClashDecided, ClashResult, Event
from campaign.rules.battle.state import Awaited, Need, Standing
from campaign.rules.dice import Score, successes
from campaign.rules.ruleset import Rules


class Clash(Protocol):
    """`other` is the other commander's roll, or None while it is still to be made."""

    def tokens_taken(self, rules: Rules, attacker: Score, defender: Score) -> tuple[int, int]:
        """What the attacker and the defender lose, even if they have fewer."""

    def strikes(self, rules: Rules, own: Score) -> int:
        """The tokens that one roll is worth by itself."""

    def aimed(self, rules: Rules, awaited: Awaited, other: Score | None) -> Awaited:
        """The Battle roll, with the numbers that it needs."""

    def could_be_better(
        self, rules: Rules, own: Score, other: Score | None, enemy_tokens: int
    ) -> bool:
        """Whether to offer a Benny."""

    def told(self, rules: Rules, number: int, attacker: Score, defender: Score) -> list[Event]:
        """What the two rolls of this round come to, before tokens are lost."""


class SeparateRolls:
    """Each commander rolls against the usual target, and each success takes enemy tokens."""

    def tokens_taken(self, rules: Rules, attacker: Score, defender: Score) -> tuple[int, int]:
        return self.strikes(rules, defender), self.strikes(rules, attacker)

    def strikes(self, rules: Rules, own: Score) -> int:
        return tokens_struck(rules, successes(rules, *own))

    def aimed(self, rules: Rules, awaited: Awaited, other: Score | None) -> Awaited:
        return awaited

    def could_be_better(
        self, rules: Rules, own: Score, other: Score | None, enemy_tokens: int
    ) -> bool:
        return self.strikes(rules, own) < within(enemy_tokens, rules.battle.most_tokens_taken)

    def told(self, rules: Rules, number: int, attacker: Score, defender: Score) -> list[Event]:
        return []


def result_of(rules: Rules, margin: int) -> ClashResult:
    if abs(margin) >= rules.opposed.victory_margin:
        return "victory"
    return "marginal-victory" if margin else "draw"


def tokens_by_margin(rules: Rules, margin: int) -> tuple[int, int]:
    """What the attacker and the defender lose, where the attacker's total is `margin` higher."""
    table, most = rules.opposed, rules.battle.most_tokens_taken
    if not margin:
        return within(table.draw_loses, most), within(table.draw_loses, most)
    row = table.victory if result_of(rules, margin) == "victory" else table.marginal
    winner, loser = within(row.winner_loses, most), within(row.loser_loses, most)
    return (winner, loser) if margin > 0 else (loser, winner)


class OpposedRolls:
    """The commanders' totals are compared, and the margin says what each side loses."""

    def tokens_taken(self, rules: Rules, attacker: Score, defender: Score) -> tuple[int, int]:
        return tokens_by_margin(rules, attacker.total - defender.total)

    def strikes(self, rules: Rules, own: Score) -> int:
        return 0

    def aimed(self, rules: Rules, awaited: Awaited, other: Score | None) -> Awaited:
        if other is None:
            return replace(awaited, opposed=True)
        full = rules.opposed.victory_margin
        margins: dict[Standing, int] = {
            "victory": full,
            "marginal-victory": 1,
            "draw": 0,
            "marginal-defeat": 1 - full,
        }
        needs = tuple(
            Need(result, other.total + margin - awaited.modifier)
            for result, margin in margins.items()
            if full > 1 or result in ("victory", "draw")
        )
        return replace(awaited, opposed=True, target=other.total + 1, needs=needs)

    def could_be_better(
        self, rules: Rules, own: Score, other: Score | None, enemy_tokens: int
    ) -> bool:
        """No Benny is offered until both have rolled, since it can still be spent then."""
        return other is not None and own.total - other.total < rules.opposed.victory_margin

    def told(self, rules: Rules, number: int, attacker: Score, defender: Score) -> list[Event]:
        margin = attacker.total - defender.total
        event = ClashDecided(
            round=number,
            winner="attacker" if margin > 0 else "defender" if margin else None,
            result=result_of(rules, margin),
            attacker_total=attacker.total,
            defender_total=defender.total,
        )
        return [event]


def system(rules: Rules) -> Clash:
    return OpposedRolls() if rules.opposed.enabled else SeparateRolls()
