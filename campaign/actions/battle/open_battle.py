"""The open battle, held for the length of one answer."""

from collections.abc import Callable
from dataclasses import replace

from campaign.actions.battle.fight import describe_battle
from campaign.actions.battle.names import find_roller
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.open_battle import Position
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.moves import Move, Roller
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Force, Side
from campaign.store import battles
from campaign.store.file import Campaign
from campaign.store.open_battle import engage, open_battle
from campaign.store.replay import replay
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Change, Reading, changing, reading


def require_open(tx: Reading) -> Battle:
    if battle := open_battle(tx.session):
        return battle
    raise Refusal(
        _(
            'No battle is open. Open one with "campaign battle start ATTACKER DEFENDER", '
            'or reopen the one just closed with "campaign undo".'
        )
    )


class OpenBattle:
    def __init__(self, tx: Reading) -> None:
        self.tx = tx
        self.battle = require_open(tx)
        self.seed = self.battle.seed or 0
        self.entries, self.state = replay(tx, self.battle)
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

    def position(self) -> Position:
        return Position(
            battle=battles.battle_record(
                self.tx, self.battle, (self.entries + self.played, self.state)
            ),
            state=self.state,
            benny=engine.offered_benny(self.state) if self.battle.state == "open" else None,
            played=tuple(self.played),
        )

    def save(self, tx: Change) -> Position:
        battles.append_entries(tx, self.battle, self.played)
        engage(tx.session, _engaged(self.state) if self.battle.state == "open" else set())
        describe_battle(tx, self.battle)
        return self.position()


def answer(campaign: Campaign, action: str, moves: Callable[[OpenBattle], None]) -> Position:
    """Plays one answer, then whatever rolls were left to the tool, and saves it all as a step."""
    with changing(campaign, action) as tx:
        current = OpenBattle(tx)
        moves(current)
        while engine.tool_rolls_unasked(current.state):
            current.roll_automatically()
        return current.save(tx)


def current_position(campaign: Campaign) -> Position:
    with reading(campaign) as tx:
        return OpenBattle(tx).position()


def has_moved_on(campaign: Campaign, seen: Position) -> bool:
    """Whether another command has changed the battle since it was shown."""
    return current_position(campaign) != replace(seen, played=(), withdrawn=())


def roller_called(campaign: Campaign, name: str) -> Roller:
    with reading(campaign) as tx:
        return find_roller(OpenBattle(tx).state, name, tx)


def on_the_field(state: State) -> set[str]:
    return state.attacker.force.uids | state.defender.force.uids


def _engaged(state: State) -> set[str]:
    """Those who withdrew stay as they were too, since `back` may bring them in again."""
    left = [it for side in SIDES for it in state.side(side).withdrawn]
    groups = (group for it in left for group in ([it.army], it.troops, it.heroes))
    return on_the_field(state) | {member.uid for group in groups for member in group if member.uid}
