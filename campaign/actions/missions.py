"""Missions other than battles."""

from collections.abc import Sequence

from campaign.counts import MAX_MISSIONS
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.mission import MissionRecord
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.service import alter_unit
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import Mission
from campaign.store.transaction import changing
from campaign.text import clean_line, clean_name


def add_mission(
    campaign: Campaign,
    army_name: str,
    title: str,
    unit_names: Sequence[str] = (),
    place: str = "",
    date: str = "",
) -> MissionRecord:
    """For the units named, or for every unit of the army that has soldiers."""
    with changing(campaign, "mission.add") as tx:
        army = roster.find_army(tx, army_name)
        named = {unit.id: unit for unit in (roster.find_unit(tx, army, it) for it in unit_names)}
        units = [it for it in named.values() or roster.members(tx, Unit, army) if it.soldiers]
        if not units or len(units) < len(named):
            raise Refusal(
                _("Only units with soldiers go on a mission. See them: campaign unit list")
            )
        mission = Mission(
            step=tx.step,
            army_id=army.id,
            title=clean_name(title),
            place=clean_line(place),
            date=clean_line(date),
        )
        tx.add(mission)
        changes = tuple(
            alter_unit(
                tx,
                unit,
                "mission",
                {"missions": min(unit.missions + 1, MAX_MISSIONS), "trained": True},
                mission_id=mission.id,
            )
            for unit in units
        )
        tx.describe(army=army.name, title=mission.title, number=mission.id)
        return MissionRecord(
            number=mission.id,
            army=army.name,
            title=mission.title,
            place=mission.place,
            date=mission.date,
            changes=changes,
        )
