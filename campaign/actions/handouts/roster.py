"""Today's armies, with nothing that the reader may not know."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from campaign.actions.handouts.audience import Knowledge
from campaign.records.handouts import Everyone
from campaign.records.roster import ArmyRecord, Roster
from campaign.store import roster
from campaign.store.tables.roster import Army
from campaign.store.transaction import Reading
from campaign.store.war.purses import balances


class RosterView(NamedTuple):
    roster: Roster
    purses: Mapping[str, Decimal]
    """By the army's uid."""


def roster_view(tx: Reading, armies: Sequence[Army], gm: bool) -> RosterView:
    """What a workbook of these armies is made from."""
    knowledge = Knowledge(tx, Everyone(), gm)
    records = tuple(army_in_full(knowledge, army) for army in armies)
    shown = knowledge.knows_purses(armies)
    purses = {uid: balance for uid, balance in balances(tx).items() if uid in shown}
    return RosterView(replace(roster.roster(tx, []), armies=records), purses)


def army_in_full(knowledge: Knowledge, army: Army) -> ArmyRecord:
    """Its secrets are blank, unless the reader is the GM."""
    record = roster.army_record(knowledge.tx, army)
    if knowledge.audience.gm:
        return record
    return replace(
        record,
        secret="",
        units=tuple(replace(it, secret="") if it.secret else it for it in record.units),
        heroes=tuple(replace(it, secret="") if it.secret else it for it in record.heroes),
    )
