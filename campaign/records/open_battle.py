"""The open battle, as the table needs to see it."""

from dataclasses import dataclass

from campaign.records.battle import BattleRecord
from campaign.rules.battle.awaited import Awaited, due
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Ended, Event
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

    @property
    def ended_now(self) -> bool:
        """Whether it was the last command that ended the fighting."""
        return any(isinstance(event, Ended) for event in self.happened)

    @property
    def due(self) -> tuple[Awaited, ...]:
        return due(self.state)
