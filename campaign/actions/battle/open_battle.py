"""The open battle, held for the length of one answer."""

from collections.abc import Callable
from dataclasses import replace

from campaign.actions.battle.fight import describe_battle
from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.records.open_battle import Position
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.moves import Move
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Side
from campaign.store import battles
from campaign.store.file import Campaign
from campaign.store.open_battle import engage, open_battle
from campaign.store.transaction import Change, Reading, changing, reading
from campaign.text import excerpt, fold, not_found

_ROLES: dict[Side, tuple[str, ...]] = {
    "attacker": ("a", "attacker", "atacante"),
    "defender": ("d", "defender", "defensor"),
}


class OpenBattle:
    def __init__(self, tx: Reading) -> None:
        battle = open_battle(tx.session)
        if not battle:
            raise Refusal(
                _(
                    'No battle is open. Open one with "campaign battle start ATTACKER DEFENDER", '
                    'or reopen the one just closed with "campaign undo".'
                )
            )
        self.tx = tx
        self.battle = battle
        self.seed = battle.seed or 0
        self.entries = battles.entries_of(tx, battle)
        self.state = battles.state_of(tx, battle, self.entries)
        self.played: list[Entry] = []

    def play(self, move: Move) -> None:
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
        engage(tx.session, on_the_field(self.state) if self.battle.state == "open" else set())
        describe_battle(tx, self.battle)
        return self.position()


def answer(campaign: Campaign, action: str, moves: Callable[[OpenBattle], None]) -> Position:
    """Plays one answer, then whatever rolls were left to the tool, and saves it all as a step."""
    with changing(campaign, action) as tx:
        table = OpenBattle(tx)
        moves(table)
        while engine.tool_rolls_unasked(table.state):
            table.roll_automatically()
        return table.save(tx)


def current_position(campaign: Campaign) -> Position:
    with reading(campaign) as tx:
        return OpenBattle(tx).position()


def has_moved_on(campaign: Campaign, seen: Position) -> bool:
    """Whether another command has changed the battle since it was shown."""
    return current_position(campaign) != replace(seen, played=(), withdrawn=())


def on_the_field(state: State) -> set[str]:
    return state.attacker.force.uids | state.defender.force.uids


def find_side(state: State, typed: str) -> Side:
    """By its role, by its name, or by the name of one of its armies."""
    forces = {side: state.side(side).force for side in SIDES}
    names = {side: [it.name, *(army.name for army in it.armies)] for side, it in forces.items()}
    for known in (_ROLES, names):
        found = [side for side in SIDES if fold(typed) in map(fold, known[side])]
        if len(found) == 1:
            return found[0]
    choices = [_("Attacker").lower(), _("Defender").lower(), *(it.name for it in forces.values())]
    raise not_found(
        _('"{name}" is not a side of this battle.', name=excerpt(typed)),
        typed,
        [name for side in SIDES for name in names[side] if fold(name) != fold(typed)] + choices[:2],
        _("Choose from {names}.", names=alternatives(choices)),
    )
