"""Putting the sieges as a corrected battle would have left them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlmodel import col, select

from campaign.base.i18n import N_, _
from campaign.battles import stored
from campaign.battles.records import BattleRecord
from campaign.battles.sieges import days_since, join_siege, run_on
from campaign.battles.toll import war_entries_of
from campaign.corrections.missions import strike_mission
from campaign.members.service import alter_hero
from campaign.rules.forces import SIDES
from campaign.rules.war.happenings import Happening
from campaign.sieges import queries
from campaign.sieges.endings import date_end, end_siege, lift_abandoned
from campaign.sieges.queries import Meeting, SiegePart, siege_parts
from campaign.store.clock import played_at
from campaign.store.codec import decode
from campaign.store.happenings import happenings
from campaign.store.tables.battles import Battle, BattleArmy
from campaign.store.tables.missions import Mission
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.service import HeroEntry
from campaign.store.tables.sieges import Siege, SiegeArmy
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading
from campaign.story import news


@contextmanager
def correcting_sieges(tx: Change, battle: Battle, before: BattleRecord) -> Iterator[list[str]]:
    """Puts the sieges as the corrected battle would have left them, and says what that changed.

    Enter it once the battle's record is corrected. Inside the block, count the units again.
    """
    said: list[str] = []
    if played_at(tx, battle.step) is None or battle.history_only:
        yield said
        return
    fought = stored.stored_record(tx, battle)
    was = {it.id: _standing(tx, it) for it in tx.rows(Siege)}
    touched = []
    if _bearing(tx, battle, before) != _bearing(tx, battle, fought):
        touched = _redo(tx, battle, fought)
        for later in _battles_since(tx, battle, touched):
            _follow_on(tx, later, touched)
    for siege in tx.rows(Siege, battle_id=battle.id):
        date_end(siege, battle)
    yield said
    lift_abandoned(tx, battle.id if fought.aftermath else None)
    for siege in touched:
        if not siege.days and not queries.has_battle(tx, siege):
            _strike_missions(tx, siege)
    for siege in tx.rows(Siege):
        if siege in touched or siege.state != was[siege.id][0]:
            said += _changes(tx, siege, battle, *was[siege.id])


def _parts(tx: Reading, battle: Battle, fought: BattleRecord) -> list[SiegePart]:
    meeting = Meeting(fought.forces, fought.place, fought.day, battle.step)
    return siege_parts(tx, meeting) if fought.aftermath else []


def _bearing(tx: Reading, battle: Battle, fought: BattleRecord) -> object:
    """All that a siege can depend on. A correction that leaves it alone changes no siege."""
    if not fought.aftermath:
        return None
    return (
        _parts(tx, battle, fought) or (fought.place, fought.day),
        fought.opening.siege_goes_on,
        [(fought.fate(side), fought.force(side).uids) for side in SIDES],
        {it.army for it in fought.aftermath.units if it.survivors},
    )


def _redo(tx: Change, battle: Battle, fought: BattleRecord) -> list[Siege]:
    """Takes back what the battle did to sieges, and does it again. Gives the sieges touched."""
    touched = {}
    for entry in [it for it in war_entries_of(tx, battle.id) if it.siege_id]:
        fact = decode(Happening, entry.happening)
        siege = touched[fact.siege] = tx.session.get_one(Siege, fact.siege)
        tx.session.delete(entry)
        if fact.kind == "left":
            _come_back(tx, siege, fact)
    for siege in tx.rows(Siege, battle_id=battle.id):
        _reopen(tx, siege, battle.id)
        if siege.state == "open":
            run_on(siege, days_since(tx, battle))
    for part in _parts(tx, battle, fought):
        touched[part.siege.id] = part.siege
        join_siege(tx, battle, fought, part)
    return list(touched.values())


def _battles_since(tx: Reading, battle: Battle, touched: Sequence[Siege]) -> Sequence[Battle]:
    """Those of the armies of these sieges."""
    armies = select(SiegeArmy.army_id).where(col(SiegeArmy.siege_id).in_(it.id for it in touched))
    theirs = select(BattleArmy.battle_id).where(col(BattleArmy.army_id).in_(armies))
    query = select(Battle).filter_by(state="finished", history_only=False)
    query = query.where(Battle.step > battle.step, col(Battle.id).in_(theirs))
    return tx.session.exec(query.order_by(col(Battle.step))).all()


def _follow_on(tx: Change, later: Battle, touched: Sequence[Siege]) -> None:
    """A later battle may now belong to one of these sieges, or no longer be the one to lift it."""
    if any(it.state == "lifted" and it.battle_id == later.id for it in touched):
        _redo(tx, later, stored.stored_record(tx, later))
        return
    told = {it.siege_id for it in war_entries_of(tx, later.id)}
    if missing := [it for it in touched if it.state == "open" and it.id not in told]:
        fought = stored.stored_record(tx, later)
        for part in _parts(tx, later, fought):
            if part.siege in missing:
                join_siege(tx, later, fought, part)


def _standing(tx: Reading, siege: Siege) -> tuple[str, list[int]]:
    return siege.state, [it.army_id for it in queries.present_at(tx, siege)]


def _changes(
    tx: Reading, siege: Siege, battle: Battle, state: str, roll: Sequence[int]
) -> Iterator[str]:
    now = _standing(tx, siege)[1]
    for army in [tx.army(it) for it in (*roll, *now) if (it in roll) != (it in now)]:
        sentence = N_("{army} {army:leaves|leave} the siege of {place}.")
        if army.id in now:
            sentence = N_("{army} {army:is|are} back at the siege of {place}.")
        yield _(sentence, army=army.name, place=siege.place)
    if siege.state == "open":
        if state != "open":
            yield _("The siege of {place} goes on.", place=siege.place)
    elif siege.state != state:
        end = queries.siege_fact(tx, siege, "taken" if siege.state == "taken" else "lifted")
        yield news.happening_text(end, tx.rules)
    elif siege.battle_id != battle.id:
        yield _("The siege of {place} has ended since, and that end stands.", place=siege.place)


def _come_back(tx: Change, siege: Siege, left: Happening) -> None:
    """Unless the army has been brought there again since."""
    (army,) = left.armies
    since = happenings(tx, range(left.step, tx.step), siege.id)
    if any(it.kind == "joined" and it.armies[0].uid == army.uid for it in since):
        return
    query = select(SiegeArmy).filter_by(siege_id=siege.id).join(Army).where(Army.uid == army.uid)
    tx.session.exec(query.order_by(col(SiegeArmy.id))).all()[-1].present = True


def _strike_missions(tx: Change, siege: Siege) -> None:
    for present in queries.present_at(tx, siege):
        if present.mission_id:
            mission = tx.session.get_one(Mission, present.mission_id)
            present.mission_id = None
            if not mission.removed:
                strike_mission(tx, mission)


def _reopen(tx: Change, siege: Siege, battle_id: int) -> None:
    _strike_missions(tx, siege)
    for casualty in tx.rows(Casualty, siege_id=siege.id, kind="wounded"):
        casualty.captor_id = casualty.siege_id = None
    taken = select(HeroEntry.hero_id).filter_by(battle_id=battle_id, kind="captured")
    captives = select(Hero).where(col(Hero.id).in_(taken)).filter_by(state="captive", gone=None)
    for hero in tx.session.exec(captives).all():
        alter_hero(tx, hero, "freed", {"state": "active"}, battle_id=battle_id)
    garrison = queries.armies_at(tx, siege, "defender")
    if queries.rival_of(tx, siege.place, garrison):
        end_siege(tx, siege, "lifted", credited=())  # Another has begun there since.
    else:
        siege.state, siege.end_day, siege.battle_id = "open", None, None
