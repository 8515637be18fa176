"""What a battle leaves behind while the clock runs: wounded, prisoners, and a place taken."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlmodel import col, func, select

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.war import News
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.battle.events import CommanderChanged
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate
from campaign.rules.war.casualties import Casualties, captor_of, divide_losses
from campaign.rules.war.happenings import Happening, Party, Share
from campaign.store import battles
from campaign.store.codec import decode
from campaign.store.file import Campaign
from campaign.store.service import alter_hero, alter_unit
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.tables.service import HeroEntry, Mission
from campaign.store.tables.war import Casualty, Siege, WarEntry
from campaign.store.transaction import Change, Reading, reading
from campaign.store.war import sieges
from campaign.store.war.casualties import back_on
from campaign.store.war.clock import clock_of, played_at, running_clock
from campaign.store.war.happenings import happenings, party_of, record
from campaign.store.war.siege_end import Ending, capture_garrison, end_siege, lift_abandoned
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
    uids = ([army.uid for army in fought.force(side).armies] for side in SIDES)
    if found := sieges.siege_of_battle(tx, *uids):
        ending.add(_join_siege(tx, fought, *found))
    ending.add(lift_abandoned(tx, battle.id))
    news = _news(tx, battle.id, ending.happenings)
    return news and replace(news, credited=tuple(ending.credited))


def toll_of(campaign: Campaign, number: int) -> News | None:
    with reading(campaign) as tx:
        return toll_in(tx, number)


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
    said = _correct_siege(tx, fought, struck=not aftermath)
    said = [*_save_casualties(tx, battle, fought, tolls), *said]
    for entry in _entries(tx, battle.id):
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
        force, fate, captor = fought.force(side), fought.fate(side), _captor(tx, fought, side)
        assert fate
        armies = {
            it.name: Party(it.uid, it.name, it.faction or "") for it in force.armies if it.uid
        }
        types = {troop.uid: fought.rules.types[troop.type] for troop in force.troops}
        for outcome in fought.aftermath.side(side).units:
            if unit := units.get(outcome.uid or ""):
                casualties = divide_losses(
                    fought.rules,
                    fate,
                    lost=outcome.lost,
                    survivors=outcome.survivors,
                    is_engine=types[outcome.uid].is_engine,
                    has_captor=captor is not None,
                )
                army = armies.get(outcome.army) or party_of(tx.army(unit.army_id))
                yield _Toll(unit, outcome.name, army, fate, captor, casualties)


def _captor(tx: Reading, fought: BattleRecord, side: Side) -> Army | None:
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
    return list(_resize(tx, [(rows[key], count) for key, count in wanted.items()]))


def _resize(tx: Change, wanted: Sequence[tuple[Casualty, int]]) -> Iterator[str]:
    """Says, for each army, how many are away now, and for how many it is too late."""
    totals: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for casualty, soldiers in wanted:
        before, settled = casualty.away, casualty.returned + casualty.lost
        too_late = max(settled - soldiers, 0) if soldiers < casualty.soldiers else 0
        casualty.soldiers, casualty.away = soldiers, max(soldiers - settled, 0)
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


def _join_siege(tx: Change, fought: BattleRecord, siege: Siege, role: sieges.Role) -> Ending:
    """Makes the battle a part of the siege's story. An assault that is won takes the place."""
    fate = fought.fate("defender" if role == "assault" else "attacker")
    fact = sieges.siege_fact(tx, siege, role, battle=fought.number, fate=fate)
    ending = Ending(record(tx, [fact]))
    if role == "assault" and fought.winner == "attacker":
        has_fallen = fate in ("surrendered", "destroyed")
        if has_fallen and (captor := _captor(tx, fought, "defender")):
            ending.happenings += capture_garrison(
                tx, siege, captor, fought.number, heroes=fate == "surrendered"
            )
        credited = SIDES[:1] if has_fallen else SIDES
        ending.add(end_siege(tx, siege, "taken", fought.number, credited))
    return ending


def _correct_siege(tx: Change, fought: BattleRecord, struck: bool) -> list[str]:
    """Takes back what the battle did to a siege, and does it again by the new result."""
    entries = [it for it in _entries(tx, fought.number) if it.siege_id]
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
            facts_now = _join_siege(tx, fought, siege, role).happenings
        else:
            record(tx, [replace(part, fate=fate)])
    return [
        *(_("The siege of {place} goes on.", place=it.place) for it in ended if it.state == "open"),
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


def _entries(tx: Reading, number: int) -> Sequence[WarEntry]:
    return tx.session.exec(select(WarEntry).where(WarEntry.battle_id == number)).all()
