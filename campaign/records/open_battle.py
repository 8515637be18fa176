"""The open battle, as the table needs to see it."""

from dataclasses import dataclass
from functools import cached_property

from campaign.records.battle import BattleRecord
from campaign.rules.battle.awaited import Awaited, due
from campaign.rules.battle.engine import Entry, offered_bennies, open_choices
from campaign.rules.battle.events import EffectRolled, Ended, Event
from campaign.rules.battle.heroes.choosing import Choice, choices, leaders
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES


@dataclass(frozen=True, kw_only=True)
class Position:
    battle: BattleRecord
    state: State
    version: int
    """Differs once any move has been made or taken back."""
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

    @cached_property
    def due(self) -> tuple[Awaited, ...]:
        return due(self.state)

    @cached_property
    def bennies(self) -> tuple[Awaited, ...]:
        """Every Benny that could help someone at the table."""
        return offered_bennies(self.state)

    @cached_property
    def swaps(self) -> list[EffectRolled]:
        """The battle effects that someone at the table may swap for a bonus that differs."""
        rules = self.state.rules
        bonus = ("battle", rules.support.raise_bonus)
        return [
            it
            for it in open_choices(self.state)
            if it.side != self.state.delegated
            and (rules.effects[it.effect].affects, rules.effects[it.effect].amount) != bonus
        ]

    @cached_property
    def choosers(self) -> dict[Roller, tuple[Choice, ...]]:
        """The players who have no order yet this round, with what they could lead."""
        found = {}
        for side in SIDES:
            own = self.state.side(side)
            decided = {*own.not_leading, *(plan.hero for plan in own.plans)}
            for hero in leaders(self.state, side):
                fighter = own.fighter(hero)
                undecided = fighter.player and not fighter.resting and hero not in decided
                if undecided and (options := choices(self.state, side, hero)):
                    found[Roller(side, hero)] = options
        return found
