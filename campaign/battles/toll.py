"""What a battle leaves behind while the clock runs: wounded, prisoners, and a place taken."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlmodel import func, select

from campaign.battles import stored
from campaign.battles.records import BattleRecord
from campaign.battles.setup import any_siege_is_open
from campaign.casualties.accounts import new_account
from campaign.casualties.totals import back_on
from campaign.members.names import with_uids
from campaign.members.service import give_up
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.forces import SIDES, enemy_of
from campaign.rules.ruleset import Fate
from campaign.rules.war.casualties import Casualties, divide_losses, percents
from campaign.rules.war.happenings import Happening, Party, Share
from campaign.store.clock import clock_of, played_at, running_clock
from campaign.store.happenings import happenings, party_of, record
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.war import Casualty, WarEntry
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
    facts = record(tx, _toll_facts(tx, battle, tolls))
    if not any_siege_is_open(tx):
        return _news(tx, battle.id, facts)
    from campaign.battles.sieges import settle_sieges

    ending = settle_sieges(tx, battle, fought)
    news = _news(tx, battle.id, facts + ending.happenings)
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
    for entry in war_entries_of(tx, battle.id):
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
        force, fate = fought.force(side), fought.fate(side)
        captor = stored.captor_in(tx, fought, side)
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
    rows = {(it.first_unit_id, it.kind): it for it in tx.rows(Casualty, battle_id=battle.id)}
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


def war_entries_of(tx: Reading, number: int) -> Sequence[WarEntry]:
    return tx.rows(WarEntry, battle_id=number)
