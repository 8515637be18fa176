"""A battle at the table: opening it, answering its rolls, taking them back, and closing it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from campaign.base.errors import Refusal
from campaign.base.i18n import _, ngettext
from campaign.base.language import listed
from campaign.battles.awaited import roller_name, who_rolls
from campaign.battles.fight import choose_seed, conclude, describe_battle, new_battle, with_toll
from campaign.battles.names import find_roller, find_side
from campaign.battles.records import BattleRecord, Position, Setup
from campaign.battles.setup import muster
from campaign.battles.stored import (
    append_entries,
    battle_record,
    last_answer,
    replay,
    stored_entries,
    stored_record,
)
from campaign.rules.battle import engine
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.moves import Delegate, Move, Roll, Roller, SpendBenny, WaiveMission
from campaign.rules.battle.rolls import awaiting, due
from campaign.rules.battle.state import Awaited, State
from campaign.rules.dice import Shown
from campaign.rules.forces import SIDES, Force, Side
from campaign.rules.notation import parse_dice
from campaign.rules.terms import means_none
from campaign.store.codec import decode, encode
from campaign.store.open_battle import drop_last_entries, engage, open_battle
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Campaign, Change, Reading, changing, reading

_seen: ContextVar[int | None] = ContextVar("seen", default=None)


def start(campaign: Campaign, setup: Setup, seed: str | int | None = None) -> Position:
    with changing(campaign, "battle.start") as tx:
        if already := open_battle(tx.session):
            raise Refusal(
                _(
                    'Battle {number} is still open. Go on with "campaign battle play", or call it '
                    'off with "campaign battle abort".',
                    number=str(already.id),
                )
            )
        mustered = muster(tx, setup)
        tx.add(new_battle(tx, setup, mustered.place, mustered.opening, choose_seed(seed)))
        return OpenBattle(tx).save(tx)


def roll(
    campaign: Campaign, dice: str | None = None, whole_recovery: bool = False, who: str = ""
) -> Position:
    """With no dice the tool rolls: one roll or, if asked, all of a side's recovery dice.

    With no `who`, it is the next roll in the usual order.
    """

    def moves(current: OpenBattle) -> None:
        roller = find_roller(current.state, who, current.tx) if who else None
        awaited = _awaited(current.state, roller)
        if awaited.roll == "recovery":
            _recover(current, awaited, dice, whole_recovery, roller)
        else:
            play_roll(current, dice, roller)

    return answer(campaign, "battle.roll", moves)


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
        added = append_entries(tx, self.battle, self.played)
        engage(tx.session, _engaged(self.state) if self.battle.state == "open" else set())
        describe_battle(tx, self.battle)
        return _position(tx, self.battle, self._entries + added, self.played)


def play_roll(current: OpenBattle, dice: str | None, who: Roller | None) -> None:
    current.play(Roll(_shown(current, _awaited(current.state, who), dice), who))


def spend_benny(
    campaign: Campaign, dice: str | None = None, who: str | Roller = "", soak: bool = False
) -> Position:
    """On that person's last roll or, with no `who`, on the last roll made at the table."""

    def moves(current: OpenBattle) -> None:
        spender = _spender(current, who)
        bought = engine.benny_roll(current.state, spender, soak)
        current.play(SpendBenny(_shown(current, bought, dice), spender, soak))

    return answer(campaign, "battle.benny", moves)


def benny_bought(campaign: Campaign, who: str | Roller = "", soak: bool = False) -> Awaited:
    """The roll that `spend_benny` would answer."""
    with reading(campaign) as tx:
        current = OpenBattle(tx)
        return engine.benny_roll(current.state, _spender(current, who), soak)


def delegate(campaign: Campaign, side: str) -> Position:
    """Leaves a side's dice to the tool from now on; "none" gives them back to the table."""

    def moves(current: OpenBattle) -> None:
        current.play(Delegate(None if means_none(side) else find_side(current.state, side)))

    return answer(campaign, "battle.order", moves)


def roll_the_rest(campaign: Campaign) -> Position:
    def moves(current: OpenBattle) -> None:
        current.roll_automatically()
        while current.state.turns:
            current.roll_automatically()

    return answer(campaign, "battle.roll", moves)


def take_back(campaign: Campaign) -> Position:
    """Withdraws the last answer, with the rolls that the tool made because of it."""
    with changing(campaign, "battle.back") as tx:
        # Read without a replay, since the last answer may be the very one that no longer fits.
        battle, entries = require_open(tx)
        if not (withdrawn := tuple(last_answer(entries))):
            raise Refusal(
                _("There is no answer to take back. To call the battle off: campaign battle abort")
            )
        drop_last_entries(tx.session, battle, len(withdrawn))
        current = OpenBattle(tx, (battle, entries[: -len(withdrawn)]))
        return replace(current.save(tx), withdrawn=withdrawn)


def finish(campaign: Campaign) -> Position:
    with changing(campaign, "battle.finish") as tx:
        current = OpenBattle(tx)
        if current.state.turns:
            raise Refusal(
                _(
                    'There are dice still to roll. Go on with "campaign battle play", or leave '
                    'them to the tool with "campaign battle auto".'
                )
            )
        conclude(tx, current.battle, current.state)
        position = current.save(tx)
        return replace(position, battle=with_toll(tx, current.battle, position.battle))


def abort(campaign: Campaign) -> BattleRecord:
    """Needs no replay, so a battle that cannot go on can always be called off."""
    with changing(campaign, "battle.abort") as tx:
        battle, _entries = require_open(tx)
        battle.state = "aborted"
        engage(tx.session, set())
        describe_battle(tx, battle)
        return stored_record(tx, battle)


def _awaited(state: State, who: Roller | None) -> Awaited:
    if who and state.turns and not awaiting(state, who):
        raise Refusal(
            _(
                "{who} has no roll to make now. Still to roll: {names}.",
                who=roller_name(state, who),
                names=listed(who_rolls(state, awaited) for awaited in due(state)),
            )
        )
    return engine.awaited_or_refuse(state, who)


def _shown(current: OpenBattle, awaited: Awaited, dice: str | None) -> Shown:
    if dice is None:
        return engine.seeded_dice(current.state, awaited, current.seed)
    return parse_dice(dice, awaited.dice)


def _recover(
    current: OpenBattle, awaited: Awaited, dice: str | None, whole: bool, who: Roller | None
) -> None:
    """Several dice may come at once. With no name they run on from one side to the other."""
    own = current.state.rolls_due(awaited.side)
    if dice is None:
        for _die in range(own if whole else 1):
            play_roll(current, None, who)
        return
    shown = parse_dice(dice, awaited.dice)
    if len(shown) > (left := own if who else len(current.state.turns)):
        raise Refusal(
            ngettext(
                "Only {n} recovery die is left to roll. Give one number.",
                "Only {n} recovery dice are left to roll. Give no more than that.",
                left,
            )
        )
    current.play(*(Roll((die,), who) for die in shown))


def _spender(current: OpenBattle, who: str | Roller) -> Roller | None:
    if isinstance(who, Roller):
        return who
    if not who:
        return engine.unnamed_spender(current.state)
    state = current.state
    spender = find_roller(state, who, current.tx, commanders=True)
    if state.step and spender not in state.step.last_answers:
        raise Refusal(
            _(
                "{who} has no roll to spend a Benny on. A Benny comes after the roll, and before "
                "the next step of the round.",
                who=roller_name(state, spender),
            )
        )
    return spender


class MovedOn(Exception):
    """Another command has changed the battle since it was shown."""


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


def answer(campaign: Campaign, action: str, moves: Callable[[OpenBattle], None]) -> Position:
    """Plays one answer, then whatever rolls were left to the tool, and saves it all as a step."""
    with changing(campaign, action) as tx:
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


def roller_called(campaign: Campaign, name: str, commanders: bool = False) -> Roller:
    with reading(campaign) as tx:
        return find_roller(OpenBattle(tx).state, name, tx, commanders)


def on_the_field(state: State) -> set[str]:
    return state.attacker.force.uids | state.defender.force.uids


def _position(
    tx: Reading, battle: Battle, entries: list[str], played: Sequence[Entry] = ()
) -> Position:
    replayed = replay(tx, battle, entries)
    return Position(
        battle=battle_record(tx, battle, replayed),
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
