"""Deeds: what a unit takes part in, and what a GM can correct later. Today, battles and missions.

A further kind needs a row in `_KINDS`, and a column named after its table (as `battle_id` is) in
`ServiceEntry` and in `Correction`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sqlmodel import col, func, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.members.amendments import amendments_of
from campaign.members.names import with_merged
from campaign.members.records import Amendment, UnitChange
from campaign.members.service import after_missions, alter_unit
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.war.calendar import Date
from campaign.store.clock import calendar_of, date_label
from campaign.store.codec import decode
from campaign.store.tables.battles import Battle
from campaign.store.tables.missions import Mission, MissionUnit
from campaign.store.tables.roster import Army, Unit
from campaign.store.transaction import Change, Reading

Deed = Battle | Mission


class DeedKey(NamedTuple):
    kind: str
    number: int


class Part(NamedTuple):
    """What a deed cost one unit, and what it earned it."""

    lost: int = 0
    missions: int = 0
    wounded: Fraction = Fraction(0)
    captured: Fraction = Fraction(0)
    """Shares of the losses."""
    surrendered: bool = False
    """Whether all who were left gave themselves up."""

    @property
    def dead(self) -> int:
        return self.lost - int(self.lost * self.wounded) - int(self.lost * self.captured)


class _Kind(NamedTuple):
    table: type[Deed]
    parts: Callable[[Reading, Any], dict[str, Part]]
    heading: Callable[[Any], dict[str, Any]]


def key_of(deed: Deed) -> DeedKey:
    return DeedKey(str(deed.__tablename__), deed.id)


def linked_key(entry: object) -> DeedKey | None:
    """The deed that a service entry points at, if any."""
    return key_among(getattr(entry, column, None) for column in LINK_COLUMNS)


def key_among(links: Iterable[int | None]) -> DeedKey | None:
    """`links` are the values of the `LINK_COLUMNS`."""
    for kind, number in zip(_KINDS, links, strict=True):
        if number:
            return DeedKey(kind, number)
    return None


def find_deed(tx: Reading, key: DeedKey) -> Deed:
    return cast(Deed, tx.session.get_one(_KINDS[key.kind].table, key.number))


def parts_in(tx: Reading, deed: Deed) -> dict[str, Part]:
    """By unit uid, as last corrected. Empty for a deed that counts for nothing."""
    tx.session.flush()
    return _KINDS[key_of(deed).kind].parts(tx, deed)


def heading_of(deed: Deed) -> dict[str, Any]:
    """What names a deed in a service record: its title, and whatever else its kind has."""
    return _KINDS[key_of(deed).kind].heading(deed)


def _battle_parts(tx: Reading, battle: Battle) -> dict[str, Part]:
    if not battle.aftermath or battle.history_only:
        return {}
    parts = dict(_aftermath_parts(battle.aftermath))
    accounts = tx.connection.execute(
        "SELECT uid, kind, percent, casualty.soldiers FROM casualty "
        "JOIN unit ON unit.id = first_unit_id WHERE battle_id = ?",
        (battle.id,),
    )
    for uid, kind, percent, soldiers in accounts:
        if part := parts.get(uid):
            share = Fraction(*((soldiers, part.lost or 1) if percent is None else (percent, 100)))
            terms: dict[str, Any] = {kind: bool(share) if kind == "surrendered" else share}
            parts[uid] = part._replace(**terms)
    return parts


@lru_cache(maxsize=1024)
def _aftermath_parts(stored: str) -> dict[str, Part]:
    units = decode(Aftermath, stored).units
    return {it.uid: Part(it.lost, it.missions_gained) for it in units if it.uid}


def _mission_parts(tx: Reading, mission: Mission) -> dict[str, Part]:
    if mission.removed:
        return {}
    query = select(Unit.uid, MissionUnit.soldiers, MissionUnit.lost).join_from(MissionUnit, Unit)
    went = tx.session.exec(query.where(MissionUnit.mission_id == mission.id))
    return {uid: mission_part(mission, soldiers, lost) for uid, soldiers, lost in went}


def mission_part(mission: Mission, soldiers: int, lost: int) -> Part:
    """Only a unit with survivors gains the mission."""
    return Part(lost, mission.worth if lost < soldiers else 0)


def _battle_heading(battle: Battle) -> dict[str, Any]:
    return {
        "title": battle.name,
        "sides": (battle.attacker, battle.defender),
        "history_only": battle.history_only,
        "struck_out": battle.state == "aborted",
    }


def _mission_heading(mission: Mission) -> dict[str, Any]:
    return {"title": mission.title, "struck_out": mission.removed}


_KINDS = {
    "battle": _Kind(Battle, _battle_parts, _battle_heading),
    "mission": _Kind(Mission, _mission_parts, _mission_heading),
}
LINK_COLUMNS = tuple(f"{kind}_id" for kind in _KINDS)


@immutable(kw_only=True)
class MissionSummary:
    number: int
    army: str
    title: str
    place: str
    date: str
    """As typed."""
    day: Date | None
    shown_date: str
    unit_count: int
    soldiers_lost: int


@immutable(kw_only=True)
class MissionMember:
    """A unit that went, under the name that it has today."""

    uid: str
    name: str
    soldiers: int
    """As it set out."""
    lost: int


@immutable(kw_only=True)
class MissionRecord(MissionSummary):
    """As last corrected."""

    removed: bool
    units: tuple[MissionMember, ...]
    amendments: tuple[Amendment, ...]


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


def units_sent(tx: Reading, mission: Mission) -> Sequence[tuple[MissionUnit, Unit]]:
    query = select(MissionUnit, Unit).join(Unit).where(MissionUnit.mission_id == mission.id)
    return tx.session.exec(query.order_by(col(Unit.id))).all()


def mission_record(tx: Reading, mission: Mission) -> MissionRecord:
    units = tuple(
        MissionMember(uid=unit.uid, name=unit.name, soldiers=went.soldiers, lost=went.lost)
        for went, unit in units_sent(tx, mission)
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
