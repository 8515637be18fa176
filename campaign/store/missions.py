"""Missions in and out of their tables."""

from collections.abc import Mapping, Sequence

from sqlmodel import col, func, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.mission import MissionMember, MissionRecord, MissionSummary
from campaign.records.roster import UnitChange
from campaign.rules.war.calendar import Date
from campaign.store.amendments import amendments_of
from campaign.store.deeds import mission_part
from campaign.store.service import after_missions, alter_unit
from campaign.store.subjects import with_merged
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import Mission, MissionUnit
from campaign.store.transaction import Change, Reading
from campaign.store.war.clock import calendar_of, date_label


def count_mission(
    tx: Change,
    army: Army,
    units: Sequence[Unit],
    title: str,
    *,
    place: str = "",
    date: tuple[str, int | None] | None = None,
    gained: int = 1,
    losses: Mapping[int, int] | None = None,
) -> tuple[Mission, list[UnitChange]]:
    """`date` is the text and the day, or None for today. `losses` go by unit id."""
    text, day = date or ("", tx.today)
    mission = Mission(
        step=tx.step, army_id=army.id, title=title, place=place, date=text, day=day, worth=gained
    )
    tx.add(mission)
    changes = []
    for unit in units:
        lost = (losses or {}).get(unit.id, 0)
        tx.session.add(
            MissionUnit(mission_id=mission.id, unit_id=unit.id, soldiers=unit.soldiers, lost=lost)
        )
        values = after_missions(unit, mission_part(mission, unit.soldiers, lost).missions)
        values["soldiers"] = unit.soldiers - lost
        changes.append(alter_unit(tx, unit, "mission", values, mission_id=mission.id, day=day))
    return mission, changes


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


def mission_summaries(tx: Reading, armies: Sequence[Army] | None) -> list[MissionSummary]:
    """Those that stand, of some armies or of all, in the order of the calendar."""
    query = (
        select(Mission, func.count(), func.sum(MissionUnit.lost))
        .join(MissionUnit)
        .where(~col(Mission.removed))
        .group_by(col(Mission.id))
        .order_by(col(Mission.day), col(Mission.id))
    )
    if armies is not None:
        query = query.where(col(Mission.army_id).in_([it.id for it in with_merged(tx, armies)]))
    rows = tx.session.exec(query)
    return [_summary(tx, mission, count, lost) for mission, count, lost in rows.all()]


def calendar_date(tx: Reading, day: int | None) -> Date | None:
    calendar = None if day is None else calendar_of(tx)
    return calendar.date_of(day) if calendar and day is not None else None


def _summary(tx: Reading, mission: Mission, unit_count: int, soldiers_lost: int) -> MissionSummary:
    return MissionSummary(
        number=mission.id,
        army=tx.army(mission.army_id).name,
        title=mission.title,
        place=mission.place,
        date=mission.date,
        day=calendar_date(tx, mission.day),
        shown_date=date_label(tx, mission.date, mission.day),
        unit_count=unit_count,
        soldiers_lost=soldiers_lost,
    )
