"""Where the war stands, and what falls due next."""

from collections.abc import Iterator, Sequence

from sqlmodel import col, select

from campaign.records.clock import Clock
from campaign.records.war import Due, Outlook, SiegeRecord
from campaign.rules.war.calendar import days_until
from campaign.store.file import Campaign, driver
from campaign.store.story import reminders
from campaign.store.tables.roster import Hero
from campaign.store.transaction import Reading, reading
from campaign.store.war.clock import clock_of, last_wounded
from campaign.store.war.totals import away_by_army
from campaign.store.war.world import forecast


def get_outlook(campaign: Campaign) -> Outlook:
    with reading(campaign) as tx:
        return outlook(tx)


def outlook(tx: Reading) -> Outlook:
    money = tuple(forecast(tx))
    if not (clock := clock_of(tx)):
        return Outlook(purses=money)
    returns, prisoners = away_by_army(tx, clock)
    besieged = _open_sieges(tx)
    pay_days = {it.pay_day for it in money if it.pay_day and (it.bill or it.income)}
    due = [
        *_healing(tx, clock),
        *returns,
        *(Due(day, "pay") for day in pay_days),
        *_siege_days(tx, clock, besieged),
        *(Due(it.day or 0, "reminder", it.text) for it in reminders(tx, clock.today)),
    ]
    return Outlook(
        clock=clock,
        due=tuple(sorted(due, key=lambda it: it.day)),
        purses=money,
        sieges=tuple(besieged),
        prisoners=tuple(prisoners),
    )


def _open_sieges(tx: Reading) -> list[SiegeRecord]:
    if not driver(tx.session).execute("SELECT 1 FROM siege WHERE state = 'open'").fetchone():
        return []
    from campaign.store.war.sieges import open_sieges, siege_record

    return [siege_record(tx, siege, with_story=False) for siege in open_sieges(tx)]


def _healing(tx: Reading, clock: Clock) -> Iterator[Due]:
    hurt = select(Hero.id, Hero.uid, Hero.name).where(Hero.wounds > 0, Hero.state != "dead")
    for hero_id, uid, name in tx.session.exec(hurt.where(col(Hero.gone).is_(None))).all():
        days = days_until(tx.rules.healing.every_days, clock.played - last_wounded(tx, hero_id))
        yield Due(clock.today + days, "healing", name, uid=uid)


def _siege_days(tx: Reading, clock: Clock, besieged: Sequence[SiegeRecord]) -> Iterator[Due]:
    every = tx.rules.siege.every_days
    for siege in besieged:
        if siege.food:
            yield Due(clock.today + siege.food, "last-food", siege.place)
        yield Due(clock.today + days_until(every, siege.days), "siege-week", siege.place)
