"""How the two commanders' Battle rolls become lost tokens. Each way is a module."""

from typing import Protocol

from campaign.rules.battle.clash import opposed, separate
from campaign.rules.battle.events import Event
from campaign.rules.battle.turns import Awaited
from campaign.rules.dice import Score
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


def system(rules: Rules) -> Clash:
    return opposed if rules.opposed.enabled else separate
