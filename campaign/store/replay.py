"""Bringing the open battle back to where it stands, by playing its stored moves again.

The last replay is remembered, so an answer costs the same however long the battle has run. It is
checked against the stored text every time, so undo or another command cannot leave it out of date.
"""

from functools import lru_cache
from typing import NamedTuple

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Event
from campaign.rules.battle.state import State
from campaign.rules.forces import Opening
from campaign.store.codec import decode
from campaign.store.file import driver
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Reading


class Replayed(NamedTuple):
    state: State
    events: tuple[Event, ...]
    """The battle as it has finally gone so far."""


class _Moment(NamedTuple):
    """The battle after some entry. Nothing can change the rounds before the present one."""

    text: str
    state: State
    earlier_rounds: tuple[Event, ...] = ()
    this_round: tuple[Entry, ...] = ()


def stored_entries(tx: Reading, battle: Battle) -> list[str]:
    query = "SELECT entry FROM battle_entry WHERE battle_id = ? ORDER BY id"
    return [text for (text,) in driver(tx.session).execute(query, (battle.id,))]


def replay(tx: Reading, battle: Battle, entries: list[str]) -> Replayed:
    """Only an open battle is ever replayed; any other is read from its stored outcomes."""
    rules, moments = tx.rules_of(battle), _moments(battle.opening)
    if not moments or moments[0].state.rules is not rules:
        moments[:] = [_Moment("", engine.begin(rules, decode(Opening, battle.opening)))]
    known = [moment.text for moment in moments[1 : len(entries) + 1]]
    same = len(known)
    if known != entries[:same]:
        same = next(at for at, text in enumerate(known) if text != entries[at])
    del moments[same + 1 :]
    for text in entries[same:]:
        try:
            moments.append(_after(moments[-1], text))
        except (Refusal, LookupError) as error:
            raise _cannot_go_on(battle) from error
    last = moments[-1]
    return Replayed(last.state, last.earlier_rounds + engine.standing_events(last.this_round))


def _after(before: _Moment, text: str) -> _Moment:
    entry = decode(Entry, text)
    state, _events = engine.apply(before.state, entry.move)
    if state.round == before.state.round:
        return _Moment(text, state, before.earlier_rounds, (*before.this_round, entry))
    earlier = before.earlier_rounds + engine.standing_events(before.this_round)
    return _Moment(text, state, earlier, (entry,))


@lru_cache(maxsize=1)
def _moments(_opening: str) -> list[_Moment]:
    """The memory of the last battle replayed: its start, then a moment for each entry."""
    return []


def _cannot_go_on(battle: Battle) -> Refusal:
    return Refusal(
        _(
            "Battle {number} cannot go on, because its record no longer fits the rules. Call "
            "it off, which frees its armies: campaign battle abort",
            number=str(battle.id),
        )
    )
