"""Purses and their ledgers. A balance is never stored: it is the sum of the entries."""

from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypedDict, Unpack, cast

from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from campaign.base.immutable import immutable
from campaign.rules.war.happenings import Party
from campaign.store.tables.roster import Army
from campaign.store.tables.treasury import LedgerEntry, Purse
from campaign.store.transaction import Change, Reading

LedgerKind = Literal["hand", "transfer", "ransom", "income", "pay", "recruits", "merge"]


def to_cents(amount: Decimal) -> int:
    return int(amount * 100)


def from_cents(cents: int) -> Decimal:
    return Decimal(cents) / 100


def purse_of(tx: Reading, army: Army) -> Purse | None:
    return next(iter(tx.rows(Purse, army_id=army.id)), None)


def open_purse(tx: Change, army: Army) -> Purse:
    """The army's purse, which is made if it has none."""
    if not (purse := purse_of(tx, army)):
        tx.add(purse := Purse(army_id=army.id))
    return purse


def balances(tx: Reading) -> dict[str, Decimal]:
    """By the army's uid. An army with no purse is absent."""
    query = select(Army.uid, _balance(Army.id).scalar_subquery()).join_from(Purse, Army)
    return {uid: from_cents(cents) for uid, cents in tx.session.exec(query)}


def balance_of(tx: Reading, army_id: int, before_step: int | None = None) -> Decimal:
    query = _balance(army_id)
    if before_step is not None:
        query = query.where(LedgerEntry.step < before_step)
    return from_cents(tx.session.exec(query).one())


def _balance(army_id: int) -> SelectOfScalar[int]:
    total = func.coalesce(func.sum(LedgerEntry.amount), 0)
    return select(total).select_from(LedgerEntry).filter_by(army_id=army_id, struck=False)


class Details(TypedDict, total=False):
    """What an entry may say beyond its amount. `LedgerEntry` explains each."""

    day: int | None
    date: str
    reason: str


def enter(
    tx: Change,
    army: Army,
    kind: LedgerKind,
    amount: Decimal,
    other: str = "",
    **more: Unpack[Details],
) -> LedgerEntry:
    row = {**ledger_row(tx, army, kind, amount, tx.today), "other": other, **more}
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


@immutable(kw_only=True)
class LedgerLine:
    number: int
    step: int
    day: int | None
    date: str
    army: Party
    kind: LedgerKind
    amount: Decimal
    reason: str
    other: str
    """The other army of a transfer, ransom or merger; or the unit that was recruited."""
    struck: bool


class Payment(NamedTuple):
    """A ledger entry just made or struck out, and the balance that it left."""

    line: LedgerLine
    balance: Decimal
    coin: str

    @property
    def amount(self) -> Decimal:
        return self.line.amount


def move_money(
    tx: Change, payer: Army, payee: Army, kind: LedgerKind, amount: Decimal, **more: Unpack[Details]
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


class BillItem(NamedTuple):
    unit: str
    soldiers: int
    cost: Decimal
    """Of one soldier, at the unit's quality."""
    amount: Decimal


@immutable(kw_only=True)
class PurseRecord:
    army: Party
    balance: Decimal
    income: Decimal
    bill: Decimal
    items: tuple[BillItem, ...]
    pay_day: int | None
    """The next one. None while there is no clock."""
    dry_day: int | None
    """The first pay day that would end in debt, if every bill were as the next."""
