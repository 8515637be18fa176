"""What the handouts are made from, and who they are for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from campaign.records.battle import BattleRecord
from campaign.rules.forces import SIDES, Opening, Side
from campaign.rules.ruleset import Rules

Lineup = Mapping[Side, Collection[str | None]]
"""The uids of the armies on each side of a battle."""


@dataclass(frozen=True, kw_only=True)
class Audience:
    """Who will read a report: everyone, or the players of the army or faction called `name`."""

    gm: bool = False
    name: str | None = None
    own: frozenset[str] = frozenset()
    faction: frozenset[str] = frozenset()
    """The uids of their own armies, and of the others in their faction."""

    def sides_known(self, lineup: Lineup) -> tuple[Side, ...]:
        """The sides that they see in full; none, in a battle that they had no part in."""
        if self.name is None:
            return SIDES
        # Their own armies go first: where a faction fights itself, the other half is the enemy.
        for circle in (self.own, self.faction):
            if sides := tuple(side for side in SIDES if not circle.isdisjoint(lineup[side])):
                return sides
        return ()


def lineup_of(battle: BattleRecord | Opening) -> Lineup:
    return {side: [army.uid for army in battle.force(side).armies] for side in SIDES}


@dataclass(frozen=True, kw_only=True)
class Handout:
    campaign: str
    audience: Audience
    secrets: Mapping[str, str] = field(default_factory=dict)
    """By the uid of an army, unit or hero. Empty unless the reader is the GM."""


@dataclass(frozen=True, kw_only=True)
class BattleHandout(Handout):
    battle: BattleRecord


@dataclass(frozen=True, kw_only=True)
class TableHandout(Handout):
    rules: Rules
    opening: Opening
    name: str
    place: str
    date: str
