"""What a battle leaves behind while the clock runs: wounded, prisoners, and a place taken."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlmodel import func, select

from campaign.base.errors import notify
from campaign.base.i18n import _
from campaign.battles import stored
from campaign.battles.records import BattleRecord
from campaign.casualties.accounts import new_account
from campaign.casualties.totals import back_on
from campaign.members.names import with_uids
from campaign.members.service import give_up
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.battle.events import CommanderChanged
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate
from campaign.rules.war.casualties import Casualties, captor_of, divide_losses, percents
from campaign.rules.war.happenings import Happening, Party, Share
from campaign.sieges import queries
from campaign.sieges.endings import Ending, capture_garrison, end_siege, leave, lift_abandoned
from campaign.sieges.queries import Meeting, SiegePart, SiegeState, parts_in
from campaign.store.clock import clock_of, played_at, running_clock
from campaign.store.happenings import happenings, party_of, record
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.war import Casualty, Siege, WarEntry
from campaign.store.transaction import Change, Reading
from campaign.story.news import News


class _Toll(NamedTuple):
    """Of one unit, under the name and in the army that it had in the battle."""

    unit: Unit
    name: str
    army: Party
    fate: Fate
    captor: Army | None
    foe: str | None
    """The passing foe that its side surrendered to."""
    shares: dict[str, int]
    casualties: Casualties


def after_battle(tx: Change, battle: Battle, fought: BattleRecord | None = None) -> News | None:
    """Once the battle and its losses are saved. Giving its record spares reading it back."""
    if tx.today is None or battle.history_only:
        return None
    fought = fought or stored.stored_record(tx, battle)
    tolls = list(_tolls(tx, fought))
    for unit, account in _open_accounts(tx, battle, fought, tolls):
        if account.kind == "surrendered" and unit.soldiers:
            give_up(tx, unit, account)
        else:
            account.away = account.soldiers
    ending = Ending(record(tx, _toll_facts(tx, battle, tolls)))
    ending.add(join_sieges(tx, battle, fought))
    ending.add(lift_abandoned(tx, battle.id))
    news = _news(tx, battle.id, ending.happenings)
    return news and replace(news, credited=tuple(ending.credited))


def toll_in(tx: Reading, number: int) -> News | None:
    return None if tx.today is None else _news(tx, number, happenings(tx, battle=number))


def correct_casualties(tx: Change, battle: Battle, aftermath: Aftermath | None) -> None:
    """Once a battle is amended or, with no aftermath, struck out.

    No soldier is moved here: each unit is counted again from its record afterwards.
    """
    if played_at(tx, battle.step) is None or battle.history_only:
        return
    fought = stored.stored_record(tx, battle)
    tolls = list(_tolls(tx, fought)) if aftermath else []
    _open_accounts(tx, battle, fought, tolls)
    for entry in entries_of(tx, battle.id):
        if not entry.siege_id:
            tx.session.delete(entry)
    record(tx, _toll_facts(tx, battle, tolls))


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
    units = {it.uid: it for it in with_uids(tx, Unit, uids)}
    for side in SIDES:
        force, fate, captor = fought.force(side), fought.fate(side), captor_in(tx, fought, side)
        assert fate
        foe = fought.force(enemy_of(side)).name if fate == "surrendered" and not captor else None
        armies = {
            it.name: Party(it.uid, it.name, it.faction or "") for it in force.armies if it.uid
        }
        types = {troop.uid: troop.type for troop in force.troops}
        for outcome in fought.aftermath.side(side).units:
            if unit := units.get(outcome.uid or ""):
                troop = fought.rules.types[types[outcome.uid]]
                shares = percents(fought.rules, fate, troop, has_captor=bool(captor or foe))
                casualties = divide_losses(shares, lost=outcome.lost, survivors=outcome.survivors)
                army = armies.get(outcome.army) or party_of(tx.army(unit.army_id))
                yield _Toll(unit, outcome.name, army, fate, captor, foe, shares, casualties)


def _open_accounts(
    tx: Change, battle: Battle, fought: BattleRecord, tolls: Sequence[_Toll]
) -> list[tuple[Unit, Casualty]]:
    """One for each way in which a unit's soldiers may leave this battle alive, even if none do."""
    saved = tx.session.exec(select(Casualty).where(Casualty.battle_id == battle.id))
    rows = {(it.first_unit_id, it.kind): it for it in saved}
    due = (played_at(tx, battle.step) or 0) + fought.rules.casualties.return_days
    opened = []
    for toll in tolls:
        for kind in filter(toll.shares.get, toll.shares):
            account = rows.pop((toll.unit.id, kind), None) or new_account(kind, toll.unit)
            account.battle_id = battle.id
            account.percent, account.soldiers = toll.shares[kind], getattr(toll.casualties, kind)
            if kind == "wounded":
                account.due = due
            elif not account.moved:
                account.captor_id, account.foe = _holder(tx, toll.captor), toll.foe
            opened.append((toll.unit, account))
    for account in rows.values():
        account.percent = account.soldiers = 0
    tx.add(*(account for _unit, account in opened))
    return opened


def _holder(tx: Reading, captor: Army | None) -> int | None:
    """The id of the captor, or of the army that has taken it in since."""
    while captor and captor.merged_into:
        captor = tx.army(captor.merged_into)
    return captor.id if captor else None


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
                    other_name=own[0].foe or "" if kind in ("captured", "surrendered") else "",
                    units=units,
                    battle=battle.id,
                    fate=own[0].fate,
                )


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


def join_sieges(tx: Change, battle: Battle, fought: BattleRecord) -> Ending:
    """Makes a battle that has just ended a part of the story of its sieges."""
    meeting = Meeting(fought.forces, fought.place, fought.day)
    ending, parts = Ending(), parts_in(tx, meeting)
    for part in parts:
        ending.add(join_siege(tx, battle, fought, part))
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


def join_siege(tx: Change, battle: Battle, fought: BattleRecord, part: SiegePart) -> Ending:
    """An assault that is won takes the place. Besiegers who are beaten in the field leave."""
    siege, ending = part.siege, Ending()
    own, enemies = fought.force(part.side).uids, fought.force(enemy_of(part.side)).uids
    is_beaten = fought.winner == enemy_of(part.side)
    if part.side == "attacker" and not part.has_garrison and not is_beaten:
        return ending  # The besiegers had business of their own with someone else.
    for side, other_side in zip(SIDES, (enemies, own), strict=True):
        present = queries.armies_at(tx, siege, side)
        turncoats = [it for it in present if it.uid in other_side and part.has_garrison]
        for army in turncoats if siege.state == "open" and turncoats != present else ():
            ending.happenings += leave(tx, siege, army, battle)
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
        besiegers = queries.armies_at(tx, siege, "attacker")
        beaten = [it for it in besiegers if it.uid in own]
        if beaten == besiegers:
            has_fallen = fought.fate(part.side) in ("surrendered", "destroyed")
            ending.add(_end(tx, siege, "lifted", battle, SIDES[1:] if has_fallen else SIDES))
        else:
            for army in beaten:
                ending.happenings += leave(tx, siege, army, battle)
    return ending


def _fact(tx: Reading, fought: BattleRecord, part: SiegePart) -> Happening:
    fate = fought.fate(enemy_of(part.side))
    fact = replace(queries.siege_fact(tx, part.siege, part.role), battle=fought.number, fate=fate)
    if part.role != "relief":
        return fact
    armies = tuple(Party(it.uid, it.name, it.faction or "") for it in part.outsiders if it.uid)
    return replace(fact, armies=armies, name=" + ".join(it.name for it in part.outsiders))


def _end(
    tx: Change, siege: Siege, state: SiegeState, battle: Battle, credited: tuple[Side, ...]
) -> Ending:
    run_on(siege, -days_since(tx, battle))
    return end_siege(tx, siege, state, battle.id, credited)


def days_since(tx: Reading, battle: Battle) -> int:
    """Those played since the battle was entered, so none unless it is being corrected."""
    return running_clock(tx).played - (played_at(tx, battle.step) or 0)


def run_on(siege: Siege, days: int) -> None:
    """Counts days, or takes them back. No roll is made, and none is taken back."""
    siege.days = max(siege.days + days, 0)
    siege.food = siege.food and max(siege.food - days, 0)


def entries_of(tx: Reading, number: int) -> Sequence[WarEntry]:
    return tx.session.exec(select(WarEntry).where(WarEntry.battle_id == number)).all()
