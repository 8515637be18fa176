"""Purses and their ledgers. Amounts are in hundredths of the coin."""

from sqlalchemy import Index

from campaign.store.tables.base import Row, link


class Purse(Row, table=True):
    army_id: int = link("army", unique=True)
    income: int = 0


class LedgerEntry(Row, table=True):
    """Money in or out of a purse. `treasury.purses.LedgerKind` lists the kinds."""

    __tablename__ = "ledger_entry"
    __table_args__ = (Index("ledger_balance", "army_id", "struck", "amount"),)

    step: int
    day: int | None = None
    date: str = ""
    """As typed."""
    army_id: int = link("army")
    army_name: str
    faction: str
    """The army's name and faction as they were then."""
    kind: str
    amount: int
    reason: str = ""
    other: str = ""
    """The other army of a transfer or ransom, or the unit that was recruited."""
    twin: int | None = None
    """The id of the same payment's entry in the other purse."""
    struck: bool = False
