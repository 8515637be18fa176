"""What `check` verifies of the clock, the purses, the casualties and the sieges."""

from collections.abc import Iterator

from campaign.records.safety import Problem
from campaign.store.file import driver
from campaign.store.transaction import Reading
from campaign.store.war.clock import clock_of
from campaign.store.war.happenings import happenings

# Each query gives the name of what is at fault.
_FAULTS = {
    "clock": (
        "SELECT '' WHERE (SELECT count(*) FROM calendar) != (SELECT count(*) > 0 FROM clock)"
    ),
    "ledger": (
        "SELECT DISTINCT army_name FROM ledger_entry "
        "WHERE army_id NOT IN (SELECT army_id FROM purse)"
    ),
    "ledger-twin": (
        "SELECT own.id FROM ledger_entry AS own LEFT JOIN ledger_entry AS other "
        "ON other.id = own.twin WHERE own.twin IS NOT NULL "
        "AND (other.id IS NULL OR other.amount != -own.amount OR other.struck != own.struck)"
    ),
    "casualties": (
        "SELECT DISTINCT name FROM casualty JOIN unit ON unit.id = unit_id "
        "WHERE away > 0 AND (gone IS NOT NULL OR coalesce(captor_id, foe, due) IS NULL)"
    ),
    "siege": (
        "SELECT place FROM siege WHERE state = 'open' AND 2 > "
        "(SELECT count(DISTINCT side) FROM siege_army WHERE siege_id = siege.id AND present)"
    ),
}


def problems(tx: Reading) -> Iterator[Problem]:
    """Stored text that cannot be read raises `Garbled`, as it does everywhere."""
    for kind, query in _FAULTS.items():
        for (name,) in driver(tx.session).execute(query).fetchall():
            yield Problem(kind=kind, details={"name": str(name)})
    if clock_of(tx):
        happenings(tx)
