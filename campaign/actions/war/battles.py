"""What a battle leaves behind while the clock runs: wounded, prisoners, and a place taken."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlmodel import col, func, select

from campaign.actions.war.assaults import captor_in, entries_of, join_sieges
from campaign.records.battle import BattleRecord
from campaign.records.war import News
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.forces import SIDES
from campaign.rules.ruleset import Fate
from campaign.rules.war.casualties import Casualties, divide_losses
from campaign.rules.war.happenings import Happening, Party, Share
from campaign.store import battles
from campaign.store.service import alter_unit
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading
from campaign.store.war.clock import clock_of, played_at, running_clock
from campaign.store.war.happenings import happenings, party_of, record
from campaign.store.war.siege_end import Ending, lift_abandoned
from campaign.store.war.totals import back_on
from campaign.wording import war as wording

_ALIVE = ("wounded", "captured", "surrendered")


class _Toll(NamedTuple):
    """Of one unit, under the name and in the army that it had in the battle."""

    unit: Unit
    name: str
    army: Party
    fate: Fate
    captor: Army | None
    casualties: Casualties


def after_battle(tx: Change, battle: Battle, fought: BattleRecord | None = None) -> News | None:
    """Once the battle and its losses are saved. Giving its record spares reading it back."""
    if tx.today is None or battle.history_only:
        return None
    fought = fought or battles.stored_record(tx, battle)
    tolls = list(_tolls(tx, fought))
    _save_casualties(tx, battle, fought, tolls)
    for toll in tolls:
        if toll.casualties.surrendered:
            alter_unit(tx, toll.unit, "captured", {"soldiers": 0}, battle_id=battle.id)
    ending = Ending(record(tx, _toll_facts(tx, battle, tolls)))
    ending.add(join_sieges(tx, battle, fought))
    ending.add(lift_abandoned(tx, battle.id))
    news = _news(tx, battle.id, ending.happenings)
    return news and replace(news, credited=tuple(ending.credited))


def toll_in(tx: Reading, number: int) -> News | None:
    return None if tx.today is None else _news(tx, number, happenings(tx, battle=number))


def correct_casualties(tx: Change, battle: Battle, aftermath: Aftermath | None) -> tuple[str, ...]:
    """Once a battle is amended or, with no aftermath, struck out. Says what that changed.

    No unit is touched here: each is counted again from its record afterwards.
    """
    if played_at(tx, battle.step) is None or battle.history_only:
        return ()
    fought = battles.stored_record(tx, battle)
    tolls = list(_tolls(tx, fought)) if aftermath else []
    said = _save_casualties(tx, battle, fought, tolls)
    for entry in entries_of(tx, battle.id):
        if not entry.siege_id:
            tx.session.delete(entry)
    record(tx, _toll_facts(tx, battle, tolls))
    return tuple(said)


def _news(tx: Reading, number: int, facts: Sequence[Happening]) -> News | None:
    if not facts or not (clock := clock_of(tx)):
        return None
    healing = select(func.max(Casualty.due)).filter_by(battle_id=number, captor_id=None)
    due = tx.session.exec(healing.where(Casualty.away > 0)).one()
    day = None if due is None else back_on(clock, due)
    rules = tx.rule_set(tx.session.get_one(Battle, number).rule_set_id)
    return News(rules=rules, clock=clock, happenings=tuple(facts), back_on=day)


def _tolls(tx: Reading, fought: BattleRecord) -> Iterator[_Toll]:
    assert fought.aftermath
    uids = [outcome.uid for outcome in fought.aftermath.units]
    units = {it.uid: it for it in tx.session.exec(select(Unit).where(col(Unit.uid).in_(uids)))}
    for side in SIDES:
        force, fate, captor = fought.force(side), fought.fate(side), captor_in(tx, fought, side)
        assert fate
        armies = {
            it.name: Party(it.uid, it.name, it.faction or "") for it in force.armies if it.uid
        }
        engines = {key for key, it in fought.rules.types.items() if it.is_engine}
        types = {troop.uid: troop.type for troop in force.troops}
        for outcome in fought.aftermath.side(side).units:
            if unit := units.get(outcome.uid or ""):
                casualties = divide_losses(
                    fought.rules,
                    fate,
                    lost=outcome.lost,
                    survivors=outcome.survivors,
                    is_engine=types[outcome.uid] in engines,
                    has_captor=captor is not None,
                )
                army = armies.get(outcome.army) or party_of(tx.army(unit.army_id))
                yield _Toll(unit, outcome.name, army, fate, captor, casualties)


def _save_casualties(
    tx: Change, battle: Battle, fought: BattleRecord, tolls: Sequence[_Toll]
) -> list[str]:
    """Brings the battle's rows in line with the tolls, and says how they changed."""
    saved = tx.session.exec(select(Casualty).where(Casualty.battle_id == battle.id))
    rows = {(it.first_unit_id, it.kind): it for it in saved}
    wanted = dict.fromkeys(rows, 0)
    due = (played_at(tx, battle.step) or 0) + fought.rules.casualties.return_days
    for toll in tolls:
        for kind in _ALIVE:
            if not (count := getattr(toll.casualties, kind)):
                continue
            key = toll.unit.id, kind
            wanted[key] = count
            if key not in rows:
                unit = {"first_unit_id": toll.unit.id, "unit_id": toll.unit.id}
                rows[key] = Casualty(kind=kind, battle_id=battle.id, soldiers=0, away=0, **unit)
                tx.session.add(rows[key])
            if kind == "wounded":
                rows[key].due = due
            elif toll.captor and not rows[key].soldiers:
                rows[key].captor_id = toll.captor.id
    cost = Counter({toll.unit.id: sum(toll.casualties) for toll in tolls})
    return list(_resize(tx, [(rows[key], count) for key, count in wanted.items()], cost))


def _resize(
    tx: Change, wanted: Sequence[tuple[Casualty, int]], cost: Counter[int]
) -> Iterator[str]:
    """Says, for each army, how many are away now, and for how many it is too late.

    No more can come back to a unit than the battle `cost` it, counting those who already have.
    """
    room = cost.copy()
    for casualty, _soldiers in wanted:
        room[casualty.first_unit_id] -= casualty.returned + casualty.lost
    totals: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for casualty, soldiers in wanted:
        before, settled = casualty.away, casualty.returned + casualty.lost
        too_late = max(settled - soldiers, 0) if soldiers < casualty.soldiers else 0
        casualty.soldiers = soldiers
        casualty.away = max(min(soldiers - settled, room[casualty.first_unit_id]), 0)
        room[casualty.first_unit_id] -= casualty.away
        with tx.session.no_autoflush:
            army = tx.army(tx.session.get_one(Unit, casualty.unit_id).army_id)
        total = totals[army.name, bool(casualty.captor_id)]
        total.update(before=before, after=casualty.away, too_late=too_late)
    for (name, are_prisoners), total in totals.items():
        yield from wording.corrected_casualties(name, are_prisoners, **total)


def _toll_facts(tx: Change, battle: Battle, tolls: Sequence[_Toll]) -> Iterator[Happening]:
    for army in dict.fromkeys(toll.army for toll in tolls):
        own = [toll for toll in tolls if toll.army == army]
        captors = tuple(party_of(it) for it in [own[0].captor] if it)
        for kind in ("dead", "wounded", "captured", "surrendered"):
            shares = (Share(it.name, getattr(it.casualties, kind)) for it in own)
            if units := tuple(share for share in shares if share.soldiers):
                yield Happening(
                    kind=kind,
                    day=running_clock(tx).today if battle.day is None else battle.day,
                    step=battle.step,
                    armies=(army,),
                    others=captors if kind in ("captured", "surrendered") else (),
                    units=units,
                    battle=battle.id,
                    fate=own[0].fate,
                )
