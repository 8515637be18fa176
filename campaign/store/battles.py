"""Battles in and out of their tables."""

from collections.abc import Iterable, Sequence
from typing import cast

from sqlmodel import col, insert, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord, BattleState, Forces
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import Aftermath, reckon
from campaign.rules.battle.awaited import awaiting
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.state import State
from campaign.rules.forces import Banner, Opening, Side
from campaign.store.amendments import amendments_of
from campaign.store.codec import decode, encode
from campaign.store.open_battle import open_battle
from campaign.store.tables.battles import Battle, BattleArmy, BattleEntry
from campaign.store.tables.roster import Army
from campaign.store.transaction import Change, Reading


def find_battle(tx: Reading, number: int | None) -> Battle:
    """A battle by number; with none, the open one, else the latest that was not aborted."""
    newest_first = select(Battle).order_by(col(Battle.id).desc()).limit(1)
    latest = tx.session.exec(newest_first).first()
    if not latest:
        raise Refusal(
            _("No battle has been fought yet. Fight one: campaign battle fight ATTACKER DEFENDER")
        )
    if number is None:
        kept = newest_first.where(Battle.state != "aborted")
        return open_battle(tx.session) or tx.session.exec(kept).first() or latest
    if not 1 <= number <= latest.id:
        raise Refusal(
            _("There is no battle {number}. See them all: campaign battle list", number=str(number))
        )
    return tx.session.get_one(Battle, number)


def entries_of(tx: Reading, battle: Battle) -> list[Entry]:
    query = select(BattleEntry.entry).where(BattleEntry.battle_id == battle.id)
    return [decode(Entry, text) for text in tx.session.exec(query.order_by(col(BattleEntry.id)))]


def append_entries(tx: Change, battle: Battle, entries: Iterable[Entry]) -> None:
    if rows := [{"battle_id": battle.id, "entry": encode(entry)} for entry in entries]:
        tx.session.exec(insert(BattleEntry), params=rows)


def enlist(tx: Change, battle: Battle, side: Side, banners: Iterable[Banner]) -> None:
    """Notes which standing armies fought on a side."""
    query = select(Army.id).where(col(Army.uid).in_([banner.uid for banner in banners]))
    army_ids = tx.session.exec(query).all()
    tx.add(*(BattleArmy(battle_id=battle.id, army_id=it, side=side) for it in army_ids))


def state_of(tx: Reading, battle: Battle, entries: Sequence[Entry]) -> State:
    """Only an open battle is ever replayed; any other is read from its stored outcomes."""
    rules, opening = tx.rule_set(battle.rule_set_id), decode(Opening, battle.opening)
    return engine.replay(rules, opening, (entry.move for entry in entries))


def battle_record(
    tx: Reading, battle: Battle, played: tuple[Sequence[Entry], State] | None = None
) -> BattleRecord:
    """Whoever has just `played` it passes on its entries and its state, to spare reading them."""
    is_open = battle.state == "open"
    entries, state = played or (entries_of(tx, battle), None)
    if is_open and not state:
        state = state_of(tx, battle, entries)
    aftermath = None
    if state and battle.state != "aborted":
        aftermath = reckon(state)
    elif battle.aftermath:
        aftermath = decode(Aftermath, battle.aftermath)
    return BattleRecord(
        number=battle.id,
        state="decided" if is_open and aftermath else cast(BattleState, battle.state),
        name=battle.name,
        place=battle.place,
        date=battle.date,
        seed=battle.seed,
        rules=tx.rule_set(battle.rule_set_id),
        opening=state.opening if state else decode(Opening, battle.opening),
        events=engine.standing_events(entries),
        awaiting=awaiting(state) if state and is_open else None,
        aftermath=aftermath,
        amendments=amendments_of(tx, battle),
        corrected_forces=decode(Forces, battle.forces) if battle.forces else None,
        history_only=battle.history_only,
    )
