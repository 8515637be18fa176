"""What a battle does to the siege that it is a part of, and taking that back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sqlmodel import col, select

from campaign.errors import notify
from campaign.i18n import N_, _
from campaign.records.battle import BattleRecord
from campaign.records.war import SiegeState
from campaign.rules.battle.events import CommanderChanged
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.war.casualties import captor_of
from campaign.rules.war.happenings import Happening, Party
from campaign.store import battles
from campaign.store.codec import decode
from campaign.store.service import alter_hero
from campaign.store.tables.battles import Battle, BattleArmy
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.service import HeroEntry, Mission
from campaign.store.tables.war import Casualty, Siege, SiegeArmy, WarEntry
from campaign.store.transaction import Change, Reading
from campaign.store.war import sieges
from campaign.store.war.clock import played_at, running_clock
from campaign.store.war.happenings import happenings, record
from campaign.store.war.siege_battles import Meeting, Part, parts_in
from campaign.store.war.siege_end import (
    Ending,
    capture_garrison,
    date_end,
    end_siege,
    leave,
    lift_abandoned,
)
from campaign.wording import war as wording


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
    return tx.session.exec(select(Army).where(Army.uid == uid)).one()


def join_sieges(tx: Change, battle: Battle, fought: BattleRecord) -> Ending:
    """Makes a battle that has just ended a part of the story of its sieges."""
    meeting = Meeting(fought.forces, fought.place, fought.day)
    ending, parts = Ending(), parts_in(tx, meeting)
    for part in parts:
        ending.add(_join(tx, battle, fought, part))
    for missed in () if parts else parts_in(tx, Meeting(fought.forces, "", None)):
        notify(
            _(
                "This battle was fought earlier or elsewhere, so it is no part of the siege of "
                "{place}. If it was, correct its --date or --place: campaign battle amend {number}",
                place=missed.siege.place,
                number=str(battle.id),
            )
        )
    return ending


def _join(tx: Change, battle: Battle, fought: BattleRecord, part: Part) -> Ending:
    """An assault that is won takes the place. Besiegers who are beaten in the field leave."""
    siege, ending, when = part.siege, Ending(), {"battle": battle.id, "step": battle.step}
    own, enemies = fought.force(part.side).uids, fought.force(enemy_of(part.side)).uids
    is_beaten = fought.winner == enemy_of(part.side)
    if part.side == "attacker" and not part.has_garrison and not is_beaten:
        return ending  # The besiegers had business of their own with someone else.
    for side, other_side in zip(SIDES, (enemies, own), strict=True):
        present = sieges.armies_at(tx, siege, side)
        turncoats = [it for it in present if it.uid in other_side and part.has_garrison]
        for army in turncoats if siege.state == "open" and turncoats != present else ():
            ending.happenings += leave(tx, siege, army, **when)
    ending.happenings += record(tx, [replace(_fact(tx, fought, part), step=battle.step)])
    if fought.opening.siege_goes_on or siege.state != "open":
        return ending
    if part.role == "assault" and fought.winner == "attacker":
        fate = fought.fate("defender")
        has_fallen = fate in ("surrendered", "destroyed")
        if has_fallen and (captor := captor_in(tx, fought, "defender")):
            ending.happenings += capture_garrison(
                tx, siege, captor, fought.number, heroes=fate == "surrendered"
            )
        credited = SIDES[:1] if has_fallen else SIDES
        ending.add(_end(tx, siege, "taken", battle, credited))
    elif part.role != "assault" and is_beaten:
        besiegers = sieges.armies_at(tx, siege, "attacker")
        beaten = [it for it in besiegers if it.uid in own]
        if beaten == besiegers:
            has_fallen = fought.fate(part.side) in ("surrendered", "destroyed")
            ending.add(_end(tx, siege, "lifted", battle, SIDES[1:] if has_fallen else SIDES))
        else:
            for army in beaten:
                ending.happenings += leave(tx, siege, army, **when)
    return ending


def _fact(tx: Reading, fought: BattleRecord, part: Part) -> Happening:
    fate = fought.fate(enemy_of(part.side))
    fact = sieges.siege_fact(tx, part.siege, part.role, battle=fought.number, fate=fate)
    if part.role != "relief":
        return fact
    armies = tuple(Party(it.uid, it.name, it.faction or "") for it in part.outsiders if it.uid)
    return replace(fact, armies=armies, name=" + ".join(it.name for it in part.outsiders))


def _end(
    tx: Change, siege: Siege, state: SiegeState, battle: Battle, credited: tuple[Side, ...]
) -> Ending:
    _run_on(siege, -_days_since(tx, battle))
    return end_siege(tx, siege, state, battle.id, credited)


def _days_since(tx: Reading, battle: Battle) -> int:
    """Those played since the battle was entered, so none unless it is being corrected."""
    return running_clock(tx).played - (played_at(tx, battle.step) or 0)


def _run_on(siege: Siege, days: int) -> None:
    """Counts days, or takes them back. No roll is made, and none is taken back."""
    siege.days = max(siege.days + days, 0)
    siege.food = siege.food and max(siege.food - days, 0)


@contextmanager
def correcting_sieges(tx: Change, battle: Battle, before: BattleRecord) -> Iterator[list[str]]:
    """Puts the sieges as the corrected battle would have left them, and says what that changed.

    Enter it once the battle's record is corrected. Inside the block, count the units again.
    """
    said: list[str] = []
    if played_at(tx, battle.step) is None or battle.history_only:
        yield said
        return
    fought = battles.stored_record(tx, battle)
    was = {it.id: _standing(tx, it) for it in tx.session.exec(select(Siege))}
    touched = []
    if _bearing(tx, battle, before) != _bearing(tx, battle, fought):
        touched = _redo(tx, battle, fought)
        for later in _battles_since(tx, battle, touched):
            _follow_on(tx, later, touched)
    for siege in tx.session.exec(select(Siege).filter_by(battle_id=battle.id)):
        date_end(siege, battle)
    yield said
    lift_abandoned(tx, battle.id if fought.aftermath else None)
    for siege in touched:
        if not siege.days and not sieges.has_battle(tx, siege):
            _strike_missions(tx, siege)
    for siege in tx.session.exec(select(Siege).order_by(col(Siege.id))).all():
        if siege in touched or siege.state != was[siege.id][0]:
            said += _changes(tx, siege, battle, *was[siege.id])


def _parts(tx: Reading, battle: Battle, fought: BattleRecord) -> list[Part]:
    meeting = Meeting(fought.forces, fought.place, fought.day, battle.step)
    return parts_in(tx, meeting) if fought.aftermath else []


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
    for entry in [it for it in entries_of(tx, battle.id) if it.siege_id]:
        fact = decode(Happening, entry.happening)
        siege = touched[fact.siege] = tx.session.get_one(Siege, fact.siege)
        tx.session.delete(entry)
        if fact.kind == "left":
            _come_back(tx, siege, fact)
    for siege in tx.session.exec(select(Siege).filter_by(battle_id=battle.id)).all():
        _reopen(tx, siege, battle.id)
        if siege.state == "open":
            _run_on(siege, _days_since(tx, battle))
    for part in _parts(tx, battle, fought):
        touched[part.siege.id] = part.siege
        _join(tx, battle, fought, part)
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
        _redo(tx, later, battles.stored_record(tx, later))
        return
    told = {it.siege_id for it in entries_of(tx, later.id)}
    if missing := [it for it in touched if it.state == "open" and it.id not in told]:
        fought = battles.stored_record(tx, later)
        for part in _parts(tx, later, fought):
            if part.siege in missing:
                _join(tx, later, fought, part)


def _standing(tx: Reading, siege: Siege) -> tuple[str, list[int]]:
    return siege.state, [it.army_id for it in sieges.roll_of(tx, siege)]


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
        end = sieges.siege_fact(tx, siege, "taken" if siege.state == "taken" else "lifted")
        yield wording.tell(end, tx.rules)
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
    from campaign.actions.missions import strike_mission  # Late: the corrections import us.

    for present in sieges.roll_of(tx, siege):
        if present.mission_id:
            mission = tx.session.get_one(Mission, present.mission_id)
            present.mission_id = None
            if not mission.removed:
                strike_mission(tx, mission)


def _reopen(tx: Change, siege: Siege, battle_id: int) -> None:
    _strike_missions(tx, siege)
    for casualty in tx.session.exec(select(Casualty).filter_by(siege_id=siege.id, kind="wounded")):
        casualty.captor_id = casualty.siege_id = None
    taken = select(HeroEntry.hero_id).filter_by(battle_id=battle_id, kind="captured")
    captives = select(Hero).where(col(Hero.id).in_(taken)).filter_by(state="captive", gone=None)
    for hero in tx.session.exec(captives).all():
        alter_hero(tx, hero, "freed", {"state": "active"}, battle_id=battle_id)
    garrison = sieges.armies_at(tx, siege, "defender")
    if sieges.rival_of(tx, siege.place, garrison):
        end_siege(tx, siege, "lifted", credited=())  # Another has begun there since.
    else:
        siege.state, siege.end_day, siege.battle_id = "open", None, None


def entries_of(tx: Reading, number: int) -> Sequence[WarEntry]:
    return tx.session.exec(select(WarEntry).where(WarEntry.battle_id == number)).all()
