"""Purses and their ledgers. A balance is never stored: it is the sum of the entries."""

from collections import defaultdict
from collections.abc import Callable, Collection
from decimal import Decimal
from functools import cache
from typing import Any, cast

from sqlmodel import col, select

from campaign.records.treasury import BillItem, LedgerKind, LedgerLine, Payment, PurseRecord
from campaign.rules.power import Strength, upkeep_of
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import days_until
from campaign.rules.war.happenings import Party
from campaign.rules.war.treasury import pay_days_covered, to_the_cent
from campaign.store.file import driver
from campaign.store.tables.roster import Army
from campaign.store.tables.war import LedgerEntry, Purse
from campaign.store.transaction import Change, Reading
from campaign.store.war.clock import clock_of

_PURSES = (
    "SELECT army.id, uid, name, faction, income, (SELECT coalesce(sum(amount), 0) "
    "FROM ledger_entry WHERE ledger_entry.army_id = army.id AND struck = 0) "
    "FROM purse JOIN army ON army.id = purse.army_id WHERE gone IS NULL"
)


def to_cents(amount: Decimal) -> int:
    return int(amount * 100)


def from_cents(cents: int) -> Decimal:
    return Decimal(cents) / 100


def purse_of(tx: Reading, army: Army) -> Purse | None:
    return tx.session.exec(select(Purse).where(Purse.army_id == army.id)).first()


def open_purse(tx: Change, army: Army) -> Purse:
    """The army's purse, which is made if it has none."""
    if not (purse := purse_of(tx, army)):
        tx.add(purse := Purse(army_id=army.id))
    return purse


def balances(tx: Reading) -> dict[str, Decimal]:
    """By the army's uid. An army with no purse is absent."""
    tx.session.flush()
    return {row[1]: from_cents(row[-1]) for row in driver(tx.session).execute(_PURSES)}


def balance_of(tx: Reading, army_id: int) -> Decimal:
    tx.session.flush()
    query = "SELECT coalesce(sum(amount), 0) FROM ledger_entry WHERE army_id = ? AND struck = 0"
    return from_cents(driver(tx.session).execute(query, (army_id,)).fetchone()[0])


def soldier_costs(rules: Rules) -> Callable[[str, int, bool], Decimal]:
    """Gives what one soldier costs on a pay day, by type, missions and training."""

    @cache
    def cost(type_id: str, missions: int, trained: bool) -> Decimal:
        one = Strength(type=type_id, ranged=None, soldiers=1, missions=missions, trained=trained)
        return upkeep_of(rules, one) or Decimal(0)

    return cost


def purses(tx: Reading, uids: Collection[str] | None = None) -> list[PurseRecord]:
    """Of these armies, or of all that have one."""
    tx.session.flush()
    rows = driver(tx.session).execute(_PURSES + " ORDER BY army.id").fetchall()
    if not rows:
        return []
    bills, clock = _bills(tx), clock_of(tx)
    every = tx.rules.treasury.every_days
    pay_day = clock.today + days_until(every, clock.played) if clock else None
    records = []
    for army_id, uid, name, faction, income, balance in rows:
        if uids is None or uid in uids:
            bill = sum((item.amount for item in bills[army_id]), Decimal(0))
            covered = pay_days_covered(from_cents(balance), from_cents(income), bill)
            dry_day = None
            if pay_day is not None and covered is not None:
                dry_day = pay_day + covered * every
            records.append(
                PurseRecord(
                    army=Party(uid, name, faction),
                    balance=from_cents(balance),
                    income=from_cents(income),
                    bill=bill,
                    items=tuple(bills[army_id]),
                    pay_day=pay_day,
                    dry_day=dry_day,
                )
            )
    return records


def enter(tx: Change, army: Army, kind: LedgerKind, amount: Decimal, **more: Any) -> LedgerEntry:
    """`more` are further fields of the entry, such as its reason."""
    row = ledger_row(tx, army, kind, amount, tx.today) | more
    tx.add(entry := LedgerEntry(**row))
    return entry


def ledger_row(
    tx: Change, army: Army, kind: LedgerKind, amount: Decimal, day: int | None
) -> dict[str, Any]:
    return {
        "step": tx.step,
        "day": day,
        "date": "",
        "army_id": army.id,
        "army_name": army.name,
        "faction": army.faction,
        "kind": kind,
        "amount": to_cents(amount),
        "reason": "",
        "other": "",
        "struck": False,
    }


def move_money(
    tx: Change, payer: Army, payee: Army, kind: LedgerKind, amount: Decimal, **more: Any
) -> list[Payment]:
    """An army with no purse records none of it."""
    entries = [
        enter(tx, army, kind, signed, other=other.name, **more)
        for army, other, signed in ((payer, payee, -amount), (payee, payer, amount))
        if purse_of(tx, army)
    ]
    if len(entries) == 2:
        entries[0].twin, entries[1].twin = entries[1].id, entries[0].id
    return [payment_of(tx, entry) for entry in entries]


def payment_of(tx: Reading, entry: LedgerEntry) -> Payment:
    return Payment(_line(tx, entry), balance_of(tx, entry.army_id), str(tx.rules.treasury.coin))


def ledger(
    tx: Reading, army_id: int | None = None, steps: range | None = None, last: int | None = None
) -> list[LedgerLine]:
    """Oldest first, those struck out included."""
    newest_first = (col(LedgerEntry.day).desc(), col(LedgerEntry.id).desc())
    query = select(LedgerEntry).order_by(*newest_first).limit(last)
    if army_id is not None:
        query = query.where(LedgerEntry.army_id == army_id)
    if steps is not None:
        query = query.where(LedgerEntry.step >= steps.start, LedgerEntry.step < steps.stop)
    return [_line(tx, entry) for entry in reversed(tx.session.exec(query).all())]


def _line(tx: Reading, entry: LedgerEntry) -> LedgerLine:
    return LedgerLine(
        number=entry.id,
        step=entry.step,
        day=entry.day,
        date=entry.date,
        army=Party(tx.army(entry.army_id).uid, entry.army_name, entry.faction),
        kind=cast(LedgerKind, entry.kind),
        amount=from_cents(entry.amount),
        reason=entry.reason,
        other=entry.other,
        struck=entry.struck,
    )


def _bills(tx: Reading) -> dict[int, list[BillItem]]:
    cost_of = soldier_costs(tx.rules)
    bills: dict[int, list[BillItem]] = defaultdict(list)
    rows = driver(tx.session).execute(
        "SELECT army_id, name, soldiers, type, missions, trained FROM unit WHERE gone IS NULL "
        "AND soldiers > 0 AND army_id IN (SELECT army_id FROM purse) ORDER BY id"
    )
    for army_id, name, soldiers, type_id, missions, trained in rows:
        if cost := cost_of(type_id, missions, trained):
            bills[army_id].append(BillItem(name, soldiers, cost, to_the_cent(soldiers * cost)))
    return bills
