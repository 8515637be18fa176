"""Bringing the open battle back to where it stands, by playing its stored moves again.

The last replay is remembered, so an answer costs the same however long the battle has run. It is
checked against the stored text every time, so undo or another command cannot leave it out of date.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.state import State
from campaign.rules.forces import Opening
from campaign.store.codec import decode
from campaign.store.file import driver
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Reading


class CannotGoOn(Refusal):
    """The engine refuses a move that is on record."""

    def __init__(self, number: int) -> None:
        super().__init__(
            _(
                "Battle {number} cannot go on, because its record no longer fits the rules. Call "
                "it off, which frees its armies: campaign battle abort",
                number=str(number),
            )
        )


@dataclass
class _Memory:
    """`states[n]` is the battle after the first n entries."""

    texts: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    states: list[State] = field(default_factory=list)


def stored_entries(tx: Reading, battle: Battle) -> list[str]:
    query = "SELECT entry FROM battle_entry WHERE battle_id = ? ORDER BY id"
    return [text for (text,) in driver(tx.session).execute(query, (battle.id,))]


def replay(tx: Reading, battle: Battle) -> tuple[list[Entry], State]:
    """Only an open battle is ever replayed; any other is read from its stored outcomes."""
    rules, texts = tx.rule_set(battle.rule_set_id), stored_entries(tx, battle)
    memory = _memory(battle.opening)
    if not memory.states or memory.states[0].rules is not rules:
        memory.texts, memory.states = [], [engine.begin(rules, decode(Opening, battle.opening))]
    pairs = enumerate(zip(texts, memory.texts, strict=False))
    same = next((at for at, (new, old) in pairs if new != old), min(len(texts), len(memory.texts)))
    del memory.texts[same:], memory.entries[same:], memory.states[same + 1 :]
    for text in texts[same:]:
        entry = decode(Entry, text)
        try:
            state, _events = engine.apply(memory.states[-1], entry.move)
        except (Refusal, LookupError) as error:
            raise CannotGoOn(battle.id) from error
        memory.texts.append(text)
        memory.entries.append(entry)
        memory.states.append(state)
    return list(memory.entries), memory.states[-1]


@lru_cache(maxsize=1)
def _memory(_opening: str) -> _Memory:
    return _Memory()
