"""The open battle, held for the length of one answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from campaign.actions.battle.fight import describe_battle
from campaign.actions.battle.names import find_roller
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.open_battle import Position
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.moves import Move, Roller, WaiveMission
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Force, Side
from campaign.store import battles
from campaign.store.codec import decode, encode
from campaign.store.file import Campaign
from campaign.store.open_battle import engage, open_battle
from campaign.store.replay import replay, stored_entries
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Change, Reading, changing, reading

# All that an answer writes to. Watching only these for undo makes the next prompt come sooner.
ANSWER_TABLES = ("battle_entry", "engaged")


class MovedOn(Exception):
    """Another command has changed the battle since it was shown."""


_seen: ContextVar[int | None] = ContextVar("seen", default=None)


@contextmanager
def as_seen(position: Position) -> Iterator[None]:
    """Inside this block, any action on the battle raises MovedOn unless it still stands so."""
    token = _seen.set(position.version)
    try:
        yield
    finally:
        _seen.reset(token)


def require_open(tx: Reading) -> tuple[Battle, list[str]]:
    """With its entries as they are stored."""
    battle = open_battle(tx.session)
    entries = stored_entries(tx, battle) if battle else []
    if (seen := _seen.get()) is not None and (not battle or seen != _version(battle, entries)):
        raise MovedOn
    if not battle:
        raise Refusal(
            _(
                'No battle is open. Open one with "campaign battle start ATTACKER DEFENDER", '
                'or reopen the one just closed with "campaign undo".'
            )
        )
    return battle, entries


class OpenBattle:
    def __init__(self, tx: Reading, stored: tuple[Battle, list[str]] | None = None) -> None:
        self.tx = tx
        self.battle, self._entries = stored or require_open(tx)
        self.seed = self.battle.seed or 0
        self.state = replay(tx, self.battle, self._entries).state
        self.played: list[Entry] = []

    def force(self, side: Side) -> Force:
        return self.state.side(side).force

    def play(self, *moves: Move) -> None:
        for move in moves:
            self.state, events = engine.apply(self.state, move)
            self.played.append(Entry(move, tuple(events), follows=bool(self.played)))

    def roll_automatically(self) -> None:
        awaited = engine.awaited_or_refuse(self.state)
        self.play(engine.automatic_move(self.state, awaited, self.seed))

    def save(self, tx: Change) -> Position:
        added = battles.append_entries(tx, self.battle, self.played)
        engage(tx.session, _engaged(self.state) if self.battle.state == "open" else set())
        describe_battle(tx, self.battle)
        return _position(tx, self.battle, self._entries + added, self.played)


def answer(campaign: Campaign, action: str, moves: Callable[[OpenBattle], None]) -> Position:
    """Plays one answer, then whatever rolls were left to the tool, and saves it all as a step."""
    with changing(campaign, action, only=ANSWER_TABLES) as tx:
        current = OpenBattle(tx)
        moves(current)
        while engine.tool_rolls_unasked(current.state):
            current.roll_automatically()
        return current.save(tx)


def prepare_for_answers() -> None:
    """Builds the decoder of entries now, which would otherwise delay the first answer."""
    decode(Entry, encode(Entry(WaiveMission(), ())))


def current_position(campaign: Campaign) -> Position:
    with reading(campaign) as tx:
        return _position(tx, *require_open(tx))


def roller_called(campaign: Campaign, name: str) -> Roller:
    with reading(campaign) as tx:
        return find_roller(OpenBattle(tx).state, name, tx)


def on_the_field(state: State) -> set[str]:
    return state.attacker.force.uids | state.defender.force.uids


def _position(
    tx: Reading, battle: Battle, entries: list[str], played: Sequence[Entry] = ()
) -> Position:
    replayed = replay(tx, battle, entries)
    return Position(
        battle=battles.battle_record(tx, battle, replayed),
        state=replayed.state,
        version=_version(battle, entries),
        benny=engine.offered_benny(replayed.state) if battle.state == "open" else None,
        played=tuple(played),
    )


def _version(battle: Battle, entries: Sequence[str]) -> int:
    return hash((battle.id, battle.opening, *entries))


def _engaged(state: State) -> set[str]:
    """Those who withdrew stay as they were too, since `back` may bring them in again."""
    left = [it for side in SIDES for it in state.side(side).withdrawn]
    groups = (group for it in left for group in ([it.army], it.troops, it.heroes))
    return on_the_field(state) | {member.uid for group in groups for member in group if member.uid}
