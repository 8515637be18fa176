"""The open battle, as the table needs to see it."""

from dataclasses import dataclass

from campaign.records.battle import BattleRecord
from campaign.rules.battle.awaited import Awaited
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Event
from campaign.rules.battle.state import State


@dataclass(frozen=True, kw_only=True)
class Position:
    battle: BattleRecord
    state: State
    benny: Awaited | None
    """The roll that a Benny would buy, where one could help."""
    played: tuple[Entry, ...] = ()
    """What the last command added to the record."""
    withdrawn: tuple[Entry, ...] = ()
    """What the last command took back."""

    @property
    def happened(self) -> tuple[Event, ...]:
        return tuple(event for entry in self.played for event in entry.events)
