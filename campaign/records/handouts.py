"""What the handouts are made from, and who they are for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from campaign.records.battle import BattleRecord
from campaign.records.mission import MissionRecord
from campaign.records.roster import ArmyRecord
from campaign.rules.forces import SIDES, Opening, Side, Troop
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


class Honour(NamedTuple):
    """A battle that a unit's soldiers fought in."""

    number: int
    title: str
    won: bool


@dataclass(frozen=True, kw_only=True)
class Sighting:
    """An army that the readers know only from the last battle in which they faced it."""

    name: str
    battle: BattleRecord
    troops: tuple[Troop, ...]
    leaders: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ArmyHandout(Handout):
    rules: Rules
    army: ArmyRecord
    battles: tuple[Honour, ...]
    honours: Mapping[str, tuple[Honour, ...]]
    """By the uid of a unit or a hero."""


@dataclass(frozen=True, kw_only=True)
class SightingHandout(Handout):
    sighting: Sighting


@dataclass(frozen=True, kw_only=True)
class ArmyHistory:
    army: ArmyRecord
    is_gone: bool
    first_power: Decimal
    """As its first battle or mission began."""
    powers: Mapping[int, Decimal]
    """After each of its own, by place in the timeline."""


@dataclass(frozen=True, kw_only=True)
class ChronicleHandout(Handout):
    rules: Rules
    timeline: tuple[BattleRecord | MissionRecord, ...]
    armies: tuple[ArmyHistory, ...]
    sightings: tuple[Sighting, ...]
