"""Battles in and out of their tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from sqlmodel import col, insert, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord, BattleState, Forces
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import Aftermath, reckon
from campaign.rules.battle.awaited import awaiting
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import Event
from campaign.rules.forces import Banner, Opening, Side
from campaign.store.amendments import amendments_of
from campaign.store.codec import decode, encode
from campaign.store.factions import faction_at, faction_named
from campaign.store.open_battle import open_battle
from campaign.store.replay import Replayed, replay, stored_entries
from campaign.store.tables.battles import Battle, BattleArmy, BattleEntry
from campaign.store.tables.roster import Army
from campaign.store.transaction import Change, Reading
from campaign.store.war.clock import date_label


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
    return [decode(Entry, text) for text in stored_entries(tx, battle)]


def last_answer(stored: Sequence[str]) -> list[Entry]:
    """Its own entry, and those of the rolls that the tool made because of it."""
    found: list[Entry] = []
    for text in reversed(stored):
        found.insert(0, decode(Entry, text))
        if not found[0].follows:
            break
    return found


def append_entries(tx: Change, battle: Battle, entries: Iterable[Entry]) -> list[str]:
    """Gives them as they are stored."""
    texts = [encode(entry) for entry in entries]
    if rows := [{"battle_id": battle.id, "entry": text} for text in texts]:
        tx.session.exec(insert(BattleEntry), params=rows)
    return texts


def enlist(tx: Change, battle: Battle, side: Side, banners: Iterable[Banner]) -> None:
    """Notes which armies of the roster fought on a side, and in which faction they then were."""
    factions = {banner.uid: banner.faction for banner in banners}
    for army in tx.session.exec(select(Army).where(col(Army.uid).in_(factions))).all():
        faction = factions[army.uid]
        # The first release kept none with a battle, and a faction may be renamed during one.
        if faction is None or (faction and not faction_named(tx, faction)):
            faction = faction_at(tx, army.id, battle.step)
        tx.add(BattleArmy(battle_id=battle.id, army_id=army.id, side=side, faction=faction))


def battle_record(tx: Reading, battle: Battle, played: Replayed | None = None) -> BattleRecord:
    """With what an open battle is waiting for. `played` spares reading it all back."""
    is_open = battle.state == "open"
    if not played and not is_open:
        return stored_record(tx, battle)
    state, events = played or replay(tx, battle, stored_entries(tx, battle))
    record = _record(tx, battle, state.opening, events)
    if not is_open:
        return record
    aftermath = reckon(state)
    return replace(
        record,
        state="decided" if aftermath else "open",
        awaiting=awaiting(state),
        aftermath=aftermath,
    )


def stored_record(tx: Reading, battle: Battle) -> BattleRecord:
    """From the stored events alone. An open battle comes without its next roll or its losses."""
    events = engine.standing_events(entries_of(tx, battle))
    record = _record(tx, battle, decode(Opening, battle.opening), events)
    decided = record.state == "open" and record.ending and not record.recovery_dice_left
    return replace(record, state="decided") if decided else record


def _record(
    tx: Reading, battle: Battle, opening: Opening, events: tuple[Event, ...]
) -> BattleRecord:
    return BattleRecord(
        number=battle.id,
        state=cast(BattleState, battle.state),
        name=battle.name,
        place=battle.place,
        date=battle.date,
        day=battle.day,
        when=date_label(tx, battle.date, battle.day),
        seed=battle.seed,
        rules=tx.rules_of(battle),
        opening=opening,
        events=events,
        awaiting=None,
        aftermath=decode(Aftermath, battle.aftermath) if battle.aftermath else None,
        amendments=amendments_of(tx, battle),
        corrected_forces=decode(Forces, battle.forces) if battle.forces else None,
        history_only=battle.history_only,
    )
