"""Counting a mission other than a battle, and looking missions up."""

from collections.abc import Sequence

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.text import clean_line, clean_name
from campaign.battles.names import pick, read_losses
from campaign.members import deeds, queries
from campaign.members.deeds import MissionRecord, MissionSummary
from campaign.members.names import find_armies, find_unit, members
from campaign.members.records import UnitChange
from campaign.store.clock import dated
from campaign.store.tables.roster import Army, Unit
from campaign.store.transaction import Campaign, Reading, changing, reading


def add_mission(
    campaign: Campaign,
    army_name: str,
    title: str,
    unit_names: Sequence[str] = (),
    place: str = "",
    date: str = "",
    losses: Sequence[str] = (),
) -> tuple[list[MissionRecord], list[UnitChange]]:
    """For the units named, or for all that have soldiers. A faction's armies get a mission each."""
    with changing(campaign, "mission.add") as tx:
        name, armies = find_armies(tx, army_name)
        going = _going(tx, armies, unit_names)
        troops = {
            army.name: [queries.troop_today(tx.rules, army, unit) for unit in units]
            for army, units in going
        }
        everyone = [troop for own in troops.values() for troop in own]
        typed = read_losses(tx, losses, everyone, {"": everyone, name: everyone, **troops})
        lost = {troop.seniority: soldiers for troop, soldiers in typed.items()}
        title, place, when = clean_name(title), clean_line(place), dated(tx, date)
        records, changes = [], []
        for army, units in going:
            mission, own = deeds.count_mission(
                tx, army, units, title, place=place, date=when, losses=lost
            )
            records.append(deeds.mission_record(tx, mission))
            changes += own
        tx.describe(army=name, title=title, number=records[0].number)
        return records, changes


def get_mission(campaign: Campaign, number: int) -> MissionRecord:
    with reading(campaign) as tx:
        return deeds.mission_record(tx, deeds.find_mission(tx, number))


def list_missions(campaign: Campaign, army_name: str | None = None) -> list[MissionSummary]:
    with reading(campaign) as tx:
        armies = None if army_name is None else find_armies(tx, army_name)[1]
        return deeds.mission_summaries(tx, armies)


def _going(
    tx: Reading, armies: Sequence[Army], names: Sequence[str]
) -> list[tuple[Army, list[Unit]]]:
    """Each army that sends anyone, with the units that it sends."""
    units = [unit for army in armies for unit in members(tx, Unit, army)]
    if len(armies) == 1:
        named = {it.id: it for it in (find_unit(tx, armies[0], name) for name in names)}
    else:
        troops = [queries.troop_today(tx.rules, tx.army(it.army_id), it) for it in units]
        chosen = {pick(troops, name, tx).uid for name in names}
        named = {it.id: it for it in units if it.uid in chosen}
    going = [it for it in named.values() or units if it.soldiers]
    if not going or len(going) < len(named):
        raise Refusal(_("Only units with soldiers go on a mission. See them: campaign unit list"))
    by_army = ((army, [it for it in going if it.army_id == army.id]) for army in armies)
    return [(army, own) for army, own in by_army if own]
