"""Setting the roster and its accounts beside what the recount gives."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import col, select

from campaign.store.file import driver
from campaign.store.recount import Account, Books, Count, Recount
from campaign.store.tables.roster import Unit
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading


class Disagreements(NamedTuple):
    """Each row that is not what its record gives, with what it does give."""

    units: list[tuple[Unit, Count]]
    accounts: list[tuple[Casualty, Account]]


def disagreements(tx: Reading, unit_ids: Iterable[int] | None = None) -> Disagreements:
    """Among these units and their kin, or among all."""
    connection = driver(tx.session)
    query = "SELECT id, soldiers, missions, trained FROM unit WHERE gone IS NULL"
    today = {row[0]: Count(row[1], row[2], bool(row[3])) for row in connection.execute(query)}
    books = Recount(tx, today if unit_ids is None else unit_ids).everyone()
    query = "SELECT id, unit_id, away FROM casualty WHERE away > 0"
    absent = {number: (unit_id, away) for number, unit_id, away in connection.execute(query)}
    return Disagreements(
        [
            (tx.session.get_one(Unit, unit), count)
            for unit, count in sorted(books.counts.items())
            if today.get(unit, count) != count
        ],
        [
            (tx.session.get_one(Casualty, number), it)
            for number, it in sorted(books.accounts.items())
            if absent.get(number, (it.unit_id, 0)) != (it.unit_id, it.away)
        ],
    )


def post(tx: Change, books: Books) -> list[tuple[Account, Account]]:
    """Writes the recount's figures into the accounts. Gives each that changed, as it was and is."""
    changed = []
    for row in tx.session.exec(select(Casualty).where(col(Casualty.id).in_(books.accounts))).all():
        was = Account(*(getattr(row, name) for name in Account.__match_args__))
        if was != (now := books.accounts[row.id]):
            row.unit_id, row.away = now.unit_id, now.away
            row.returned, row.lost = now.returned, now.lost
            changed.append((was, now))
    return changed
