"""Battles in and out of their tables, and bringing the open one back to where it stands.

The last replay is remembered, so an answer costs the same however long the battle has run. It is
checked against the stored text every time, so undo or another command cannot leave it out of date.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, cast

from sqlmodel import col, insert, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.battles.records import BattleRecord, BattleState
from campaign.members.amendments import amendments_of
from campaign.members.names import faction_at, faction_named, with_uids
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import Aftermath, reckon
from campaign.rules.battle.engine import Entry
from campaign.rules.battle.events import CommanderChanged, Event
from campaign.rules.battle.rolls import awaiting
from campaign.rules.battle.state import State
from campaign.rules.forces import Banner, Forces, Opening, Side, enemy_of
from campaign.rules.ruleset import Rules
from campaign.rules.war.casualties import captor_of
from campaign.store.clock import date_label
from campaign.store.codec import decode, encode
from campaign.store.open_battle import open_battle
from campaign.store.tables.battles import Battle, BattleArmy, BattleEntry
from campaign.store.tables.roster import Army
from campaign.store.transaction import Change, Reading, rule_set_for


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
    for army in with_uids(tx, Army, factions):
        faction = factions[army.uid]
        # The first release kept none with a battle, and a faction may be renamed during one.
        if faction is None or (faction and not faction_named(tx, faction)):
            faction = faction_at(tx, army.id, battle.step)
        tx.add(BattleArmy(battle_id=battle.id, army_id=army.id, side=side, faction=faction))


def captor_in(tx: Reading, fought: BattleRecord, side: Side) -> Army | None:
    """Who holds this side's prisoners."""
    if fought.winner != (winner := enemy_of(side)):
        return None
    force = fought.force(winner)
    for event in fought.events:
        if isinstance(event, CommanderChanged) and event.side == winner:
            force = replace(force, commander=event.commander)
    if not (uid := captor_of(force)):
        return None
    return with_uids(tx, Army, [uid])[0]


class Replayed(NamedTuple):
    state: State
    events: tuple[Event, ...]
    """The battle as it has finally gone so far."""


def battle_record(tx: Reading, battle: Battle, played: Replayed | None = None) -> BattleRecord:
    """With what an open battle is waiting for. `played` spares reading it all back."""
    is_open = battle.state == "open"
    if not played and not is_open:
        return stored_record(tx, battle)
    state, events = played or replay(tx, battle, stored_entries(tx, battle))
    record = _record(tx, battle, state.opening, events, reckon(state))
    if not is_open:
        return record
    return replace(
        record, state="decided" if record.aftermath else "open", awaiting=awaiting(state)
    )


def stored_record(tx: Reading, battle: Battle) -> BattleRecord:
    """From the stored events alone. An open battle comes without its next roll or its losses."""
    events = engine.standing_events(entries_of(tx, battle))
    aftermath = decode(Aftermath, battle.aftermath) if battle.aftermath else None
    record = _record(tx, battle, decode(Opening, battle.opening), events, aftermath)
    decided = record.state == "open" and record.ending and not record.recovery_dice_left
    return replace(record, state="decided") if decided else record


def _record(
    tx: Reading,
    battle: Battle,
    opening: Opening,
    events: tuple[Event, ...],
    aftermath: Aftermath | None,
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
        aftermath=aftermath,
        amendments=amendments_of(tx, battle),
        corrected_forces=decode(Forces, battle.forces) if battle.forces else None,
        history_only=battle.history_only,
    )


class _Moment(NamedTuple):
    """The battle after some entry. Nothing can change the rounds before the present one."""

    text: str
    state: State
    earlier_rounds: tuple[Event, ...] = ()
    this_round: tuple[Entry, ...] = ()


def stored_entries(tx: Reading, battle: Battle) -> list[str]:
    query = "SELECT entry FROM battle_entry WHERE battle_id = ? ORDER BY id"
    return [text for (text,) in tx.connection.execute(query, (battle.id,))]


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


def rule_set_id(tx: Change, rules: Rules) -> int:
    """Rules that are for this battle alone are saved with it."""
    if rules == tx.rules:
        return tx.info.rule_set_id
    own = rule_set_for(rules)
    own.for_one_battle = True
    tx.add(own)
    return own.id
