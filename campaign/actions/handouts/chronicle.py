"""Reading what the chronicle is made from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlmodel import col, select

from campaign.actions.handouts import audience as readers
from campaign.records.battle import BattleRecord
from campaign.records.handouts import ArmyHistory, Audience, ChronicleHandout
from campaign.records.mission import MissionRecord
from campaign.store import battles, missions, roster
from campaign.store.file import Campaign
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army
from campaign.store.tables.service import Mission, ServiceEntry
from campaign.store.transaction import Reading, reading


class _Event(NamedTuple):
    step: int
    record: BattleRecord | MissionRecord
    armies: Collection[str | None]


def chronicle_handout(
    campaign: Campaign, reader: str | None = None, gm: bool = False
) -> ChronicleHandout:
    with reading(campaign) as tx:
        audience = readers.find_audience(tx, reader, gm)
        friends, foes = readers.acquaintance(tx, audience)
        events = sorted(_events(tx, audience, friends), key=lambda event: event.step)
        fought = {
            it.record.number: it.record for it in events if isinstance(it.record, BattleRecord)
        }
        armies = tx.session.exec(select(Army).order_by(col(Army.id))).all()
        return ChronicleHandout(
            campaign=tx.info.name,
            audience=audience,
            secrets=readers.secrets_for(tx, audience),
            rules=tx.rules,
            timeline=tuple(event.record for event in events),
            armies=tuple(_histories(tx, [it for it in armies if it.uid in friends], events)),
            sightings=tuple(readers.sighting(fought[at], uid) for uid, at in foes.items()),
        )


def _events(tx: Reading, audience: Audience, friends: Collection[str]) -> Iterator[_Event]:
    for number, lineup in readers.battles_known(tx, audience).items():
        battle = tx.session.get_one(Battle, number)
        armies = [uid for side in lineup.values() for uid in side]
        yield _Event(battle.step, battles.battle_record(tx, battle), armies)
    for mission in tx.session.exec(select(Mission).filter_by(removed=False)).all():
        if (uid := tx.army(mission.army_id).uid) in friends:
            yield _Event(mission.step, missions.mission_record(tx, mission), [uid])


def _histories(
    tx: Reading, armies: Sequence[Army], events: Sequence[_Event]
) -> Iterator[ArmyHistory]:
    """Replays the service records, noting each army's power around each of its events."""
    ids = {army.uid: army.id for army in armies}
    ledger = _Ledger(tx)
    first: dict[int, Decimal] = {}
    powers: dict[int, dict[int, Decimal]] = defaultdict(dict)
    for place, event in enumerate(events):
        own = [ids[uid] for uid in event.armies if uid in ids]
        ledger.advance_to(event.step - 1)
        first |= {it: ledger.power[it] for it in own if it not in first}
        ledger.advance_to(event.step)
        for army_id in own:
            powers[army_id][place] = ledger.power[army_id]
    for army in armies:
        record = roster.army_record(tx, army)
        if not army.gone or army.id in first:
            yield ArmyHistory(
                army=record,
                is_gone=bool(army.gone),
                first_power=first.get(army.id, record.power),
                powers=powers[army.id],
            )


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
