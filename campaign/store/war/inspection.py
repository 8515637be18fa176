"""What `check` verifies of the clock, the purses, the casualties and the sieges."""

from collections.abc import Iterator

from campaign.i18n import N_, _
from campaign.store.file import driver
from campaign.store.transaction import Reading
from campaign.store.war.clock import clock_of
from campaign.store.war.happenings import happenings

# Each query gives the name that its sentence is about.
_FAULTS = {
    N_("The clock and its calendar do not agree."): (
        "SELECT '' WHERE (SELECT count(*) FROM calendar) != (SELECT count(*) > 0 FROM clock)"
    ),
    N_("The ledger of {name} belongs to no purse."): (
        "SELECT DISTINCT army_name FROM ledger_entry "
        "WHERE army_id NOT IN (SELECT army_id FROM purse)"
    ),
    N_("Ledger entry {name} does not match its other half."): (
        "SELECT own.id FROM ledger_entry AS own LEFT JOIN ledger_entry AS other "
        "ON other.id = own.twin WHERE own.twin IS NOT NULL "
        "AND (other.id IS NULL OR other.amount != -own.amount OR other.struck != own.struck)"
    ),
    N_("The wounded and the prisoners of {name} do not add up."): (
        "SELECT DISTINCT name FROM casualty JOIN unit ON unit.id = unit_id "
        "WHERE away != max(0, casualty.soldiers - returned - lost) "
        "OR (away > 0 AND (gone IS NOT NULL OR (captor_id IS NULL AND due IS NULL)))"
    ),
    N_("The siege of {name} lacks one of its sides."): (
        "SELECT place FROM siege WHERE state = 'open' AND 2 > "
        "(SELECT count(DISTINCT side) FROM siege_army WHERE siege_id = siege.id AND present)"
    ),
}


def problems(tx: Reading) -> Iterator[str]:
    """Stored text that cannot be read raises `Garbled`, as it does everywhere."""
    for sentence, query in _FAULTS.items():
        for (name,) in driver(tx.session).execute(query).fetchall():
            yield _(sentence, name=str(name))
    if clock_of(tx):
        happenings(tx)
