"""Each army's power around each of its battles and missions, from the service records."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlmodel import col, select

from campaign.records.handouts import Episode
from campaign.store.tables.roster import Army
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Reading


class PowerHistory(NamedTuple):
    first: Decimal
    after: dict[int, Decimal]
    """By place in the timeline."""


class _Change(NamedTuple):
    place: int
    before: Decimal
    after: Decimal


def power_histories(
    tx: Reading, armies: Collection[Army], timeline: Sequence[Episode]
) -> dict[str, PowerHistory]:
    """By uid, for the armies that have something in the timeline."""
    ids, ledger = {army.uid: army.id for army in armies}, _Ledger(tx)
    changes: dict[str, list[_Change]] = defaultdict(list)
    for place, episode in sorted(enumerate(timeline), key=lambda it: it[1].step):
        ledger.advance_to(episode.step - 1)
        before = {uid: ledger.power[ids[uid]] for uid in episode.armies if uid in ids}
        ledger.advance_to(episode.step)
        for uid, power in before.items():
            changes[uid].append(_Change(place, power, ledger.power[ids[uid]]))
    return {uid: _by_day(entered) for uid, entered in changes.items()}


def _by_day(entered: list[_Change]) -> PowerHistory:
    """A battle that was entered late takes its gain or loss with it to its own day."""
    after, moved = {}, Decimal(0)
    for slot, change in zip(entered, sorted(entered), strict=True):
        moved += (change.after - change.before) - (slot.after - slot.before)
        after[change.place] = max(slot.after + moved, Decimal(0))
    return PowerHistory(entered[0].before, after)


class _Ledger:
    """Each army's power, by its id, as of a step."""

    def __init__(self, tx: Reading) -> None:
        self.power: dict[int, Decimal] = defaultdict(Decimal)
        self._units: dict[int, tuple[int, Decimal]] = {}
        entry = ServiceEntry
        query = select(entry.step, entry.unit_id, entry.army_id, entry.power)
        self._ahead = list(tx.session.exec(query.order_by(col(entry.id).desc())))

    def advance_to(self, step: int) -> None:
        while self._ahead and self._ahead[-1][0] <= step:
            _step, unit_id, army_id, power = self._ahead.pop()
            former_army, former_power = self._units.get(unit_id, (army_id, Decimal(0)))
            self.power[former_army] -= former_power
            self.power[army_id] += Decimal(power)
            self._units[unit_id] = (army_id, Decimal(power))
