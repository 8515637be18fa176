"""Missions in and out of their tables."""

from collections.abc import Sequence

from sqlmodel import col, func, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.mission import MissionMember, MissionRecord, MissionSummary
from campaign.store.amendments import amendments_of
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import Mission, MissionUnit
from campaign.store.transaction import Reading


def find_mission(tx: Reading, number: int) -> Mission:
    if mission := tx.session.get(Mission, number):
        return mission
    raise Refusal(
        _("There is no mission {number}. See them all: campaign mission list", number=str(number))
    )


def roll_of(tx: Reading, mission: Mission) -> Sequence[tuple[MissionUnit, Unit]]:
    query = select(MissionUnit, Unit).join(Unit).where(MissionUnit.mission_id == mission.id)
    return tx.session.exec(query.order_by(col(Unit.id))).all()


def mission_record(tx: Reading, mission: Mission) -> MissionRecord:
    units = tuple(
        MissionMember(uid=unit.uid, name=unit.name, soldiers=went.soldiers, lost=went.lost)
        for went, unit in roll_of(tx, mission)
    )
    return MissionRecord(
        **vars(_summary(tx, mission, len(units), sum(unit.lost for unit in units))),
        removed=mission.removed,
        units=units,
        amendments=amendments_of(tx, mission),
    )


def mission_summaries(tx: Reading, army: Army | None) -> list[MissionSummary]:
    """Those that stand, of one army or of all, oldest first."""
    query = (
        select(Mission, func.count(), func.sum(MissionUnit.lost))
        .join(MissionUnit)
        .where(~col(Mission.removed))
        .group_by(col(Mission.id))
        .order_by(col(Mission.id))
    )
    rows = tx.session.exec(query.where(Mission.army_id == army.id) if army else query)
    return [_summary(tx, mission, count, lost) for mission, count, lost in rows.all()]


def _summary(tx: Reading, mission: Mission, unit_count: int, soldiers_lost: int) -> MissionSummary:
    return MissionSummary(
        number=mission.id,
        army=tx.army(mission.army_id).name,
        title=mission.title,
        place=mission.place,
        date=mission.date,
        unit_count=unit_count,
        soldiers_lost=soldiers_lost,
    )
