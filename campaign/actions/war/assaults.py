"""What a battle does to the siege that it is a part of, and taking that back."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import col, select

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.rules.battle.events import CommanderChanged
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.war.casualties import captor_of
from campaign.rules.war.happenings import Happening
from campaign.store.codec import decode
from campaign.store.service import alter_hero
from campaign.store.tables.roster import Army, Hero
from campaign.store.tables.service import HeroEntry, Mission
from campaign.store.tables.war import Casualty, Siege, WarEntry
from campaign.store.transaction import Change, Reading
from campaign.store.war import sieges
from campaign.store.war.happenings import record
from campaign.store.war.siege_end import Ending, capture_garrison, end_siege, leave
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


def join_siege(tx: Change, fought: BattleRecord, siege: Siege, role: sieges.Role) -> Ending:
    """Makes the battle a part of the siege's story. An assault that is won takes the place."""
    fate = fought.fate("defender" if role == "assault" else "attacker")
    ending = Ending()
    for side in SIDES:
        enemies = fought.force(enemy_of(side) if role == "assault" else side).uids
        for turncoat in [it for it in sieges.armies_at(tx, siege, side) if it.uid in enemies]:
            ending.happenings += leave(tx, siege, turncoat)
    fact = sieges.siege_fact(tx, siege, role, battle=fought.number, fate=fate)
    ending.happenings += record(tx, [fact])
    if role == "assault" and fought.winner == "attacker":
        has_fallen = fate in ("surrendered", "destroyed")
        if has_fallen and (captor := captor_in(tx, fought, "defender")):
            ending.happenings += capture_garrison(
                tx, siege, captor, fought.number, heroes=fate == "surrendered"
            )
        credited = SIDES[:1] if has_fallen else SIDES
        ending.add(end_siege(tx, siege, "taken", fought.number, credited))
    return ending


def correct_siege(tx: Change, fought: BattleRecord, struck: bool) -> list[str]:
    """Takes back what the battle did to a siege, and does it again by the new result."""
    entries = [it for it in entries_of(tx, fought.number) if it.siege_id]
    facts = (decode(Happening, it.happening) for it in entries)
    part = next((it for it in facts if it.kind in ("assault", "sortie")), None)
    role: sieges.Role = "sortie" if part and part.kind == "sortie" else "assault"
    fate = fought.fate("defender" if role == "assault" else "attacker")
    if not struck and (not part or part.fate == fate):
        return []
    for entry in entries:
        tx.session.delete(entry)
    ended = tx.session.exec(select(Siege).where(Siege.battle_id == fought.number)).all()
    for siege in ended:
        _reopen(tx, siege, fought.number)
    facts_now: list[Happening] = []
    if part and not struck:
        siege = tx.session.get_one(Siege, part.siege)
        if siege.state == "open":
            facts_now = join_siege(tx, fought, siege, role).happenings
        else:
            record(tx, [replace(part, fate=fate)])
    # Where a side has surrendered, it has no soldiers left, and the siege is about to lift.
    lifts = not struck and "surrendered" in map(fought.fate, SIDES)
    going_on = [it for it in ended if it.state == "open" and not lifts]
    return [
        *(_("The siege of {place} goes on.", place=it.place) for it in going_on),
        *(wording.tell(it, tx.rules) for it in facts_now if it.kind == "taken"),
    ]


def _reopen(tx: Change, siege: Siege, battle_id: int) -> None:
    from campaign.actions.missions import strike_mission  # Late: the corrections import us.

    for present in sieges.roll_of(tx, siege):
        if present.mission_id:
            mission = tx.session.get_one(Mission, present.mission_id)
            present.mission_id = None
            if not mission.removed:
                strike_mission(tx, mission)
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
