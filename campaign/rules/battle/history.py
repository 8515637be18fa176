"""A battle's record: every move with its events, and the battle that they finally tell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from campaign.rules.battle import events
from campaign.rules.battle.events import Event
from campaign.rules.battle.moves import Move, Roll, SpendBenny

_ORDER_OF_A_ROUND = {"manoeuvre": 0, "battle": 2, "morale": 3, "recovery": 4}
_HEROES = 1


@dataclass(frozen=True)
class Entry:
    """One line of a battle's record: a move, and what came of it."""

    move: Move
    events: tuple[Event, ...]
    follows: bool = False
    """Part of the same answer as the entry before, and so taken back with it."""


def standing_events(entries: Iterable[Entry]) -> tuple[Event, ...]:
    """The battle as it finally went, without what a Benny or the GM's word undid.

    The rolls of a step are put in their usual order, whatever the order in which they were made.
    """
    standing: list[Event] = []
    for event in _after_bennies(entries):
        if isinstance(event, events.MoraleOverruled):
            undone = (events.Ended, events.RecoveryRolled, events.LossesOverruled)
            standing = [earlier for earlier in standing if not isinstance(earlier, undone)]
        if not isinstance(event, events.ManoeuvreOrdered):
            standing.append(event)
    return tuple(_in_usual_order(standing))


def _after_bennies(entries: Iterable[Entry]) -> list[Event]:
    """A Benny's entry holds the changed roll, then all that now follows from the last roll."""
    until_last_roll: list[Event] = []
    since: list[Event] = []
    for entry in entries:
        if not isinstance(entry.move, Roll | SpendBenny):
            since += entry.events
            continue
        own = [it for it in entry.events if isinstance(it, events.Rolled)]
        if isinstance(entry.move, Roll):
            began = [it for it in entry.events if isinstance(it, events.RoundBegan)]
            until_last_roll += [*since, *began, *own]
        else:
            _replace_roll(until_last_roll, own)
        since = [it for it in entry.events if not isinstance(it, events.Rolled | events.RoundBegan)]
    return until_last_roll + since


def _replace_roll(told: list[Event], new: Sequence[Event]) -> None:
    """It is that person's last roll. Only the wounds of a failure can come right after it."""
    kind, who = new[0].kind, _who(new[0])
    start = next(
        at for at in reversed(range(len(told))) if (told[at].kind, _who(told[at])) == (kind, who)
    )
    wounds = [it for it in told[start + 1 : start + 2] if (it.kind, _who(it)) == ("wounds", who)]
    told[start : start + 1 + len(wounds)] = new


def _who(event: Event) -> tuple[str | None, ...]:
    return (event.side, event.army, event.who) if isinstance(event, events.OfCharacter) else ()


def _in_usual_order(told: Iterable[Event]) -> Iterator[Event]:
    runs = groupby(told, key=lambda it: isinstance(it, events.Rolled | events.BonusTaken))
    for are_rolls, run in runs:
        yield from sorted(run, key=_usual_place) if are_rolls else run


def _usual_place(event: Event) -> tuple[int, bool, int]:
    assert isinstance(event, events.OfSide)
    place = event.hero_place if isinstance(event, events.OfCharacter) else None
    step = _ORDER_OF_A_ROUND.get(event.kind, _HEROES)
    return step, event.side == "defender", -1 if place is None else place
