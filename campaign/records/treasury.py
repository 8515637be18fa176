"""Purses and their ledgers."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from campaign.rules.war.happenings import Party

LedgerKind = Literal["hand", "transfer", "ransom", "income", "pay", "recruits", "merge"]


@dataclass(frozen=True, kw_only=True)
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


class BillItem(NamedTuple):
    unit: str
    soldiers: int
    cost: Decimal
    """Of one soldier, at the unit's quality."""
    amount: Decimal


@dataclass(frozen=True, kw_only=True)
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


class Payment(NamedTuple):
    """A ledger entry just made or struck out, and the balance that it left."""

    line: LedgerLine
    balance: Decimal
    coin: str

    @property
    def amount(self) -> Decimal:
        return self.line.amount
