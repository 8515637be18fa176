"""Missions other than battles: counting one, and correcting it later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from campaign.actions.corrections.apply import settle
from campaign.actions.corrections.losses import (
    check_not_both,
    pick_member,
    read_losses,
    retitle,
    roll_amendments,
)
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.amendment import Amendment
from campaign.records.mission import MissionRecord, MissionSummary
from campaign.records.roster import UnitChange
from campaign.records.settlement import Settlement
from campaign.rules.battle.aftermath import UnitOutcome, unit_outcome
from campaign.rules.forces import Troop
from campaign.store import lineage, missions, roster
from campaign.store.amendments import append_amendments
from campaign.store.file import Campaign
from campaign.store.service import alter_unit
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import Mission, MissionUnit
from campaign.store.transaction import Change, Reading, changing, reading
from campaign.text import clean_line, clean_name


@dataclass(frozen=True, kw_only=True)
class MissionEdits:
    """What the GM typed; None leaves a field as it is."""

    title: str | None = None
    place: str | None = None
    date: str | None = None
    joining: Sequence[str] = ()
    leaving: Sequence[str] = ()
    losses: Sequence[str] = ()


def add_mission(
    campaign: Campaign,
    army_name: str,
    title: str,
    unit_names: Sequence[str] = (),
    place: str = "",
    date: str = "",
    losses: Sequence[str] = (),
) -> tuple[MissionRecord, tuple[UnitChange, ...]]:
    """For the units named, or for every unit of the army that has soldiers."""
    with changing(campaign, "mission.add") as tx:
        army = roster.find_army(tx, army_name)
        named = {unit.id: unit for unit in (roster.find_unit(tx, army, it) for it in unit_names)}
        units = [it for it in named.values() or roster.members(tx, Unit, army) if it.soldiers]
        if not units or len(units) < len(named):
            raise Refusal(
                _("Only units with soldiers go on a mission. See them: campaign unit list")
            )
        troops = [roster.troop_today(tx.rules, army, unit) for unit in units]
        lost = _read_losses(tx, army, losses, troops)
        mission = Mission(
            step=tx.step,
            army_id=army.id,
            title=clean_name(title),
            place=clean_line(place),
            date=clean_line(date),
        )
        tx.add(mission)
        outcomes = _outcomes(tx, {troop: lost.get(troop, 0) for troop in troops})
        changes = []
        for unit, outcome in zip(units, outcomes, strict=True):
            tx.session.add(_went(mission, unit.id, outcome.soldiers, outcome.lost))
            values = {
                "soldiers": outcome.survivors,
                "missions": outcome.missions,
                "trained": unit.trained or outcome.survivors > 0,
            }
            changes.append(alter_unit(tx, unit, "mission", values, mission_id=mission.id))
        return _described(tx, mission), tuple(changes)


def edit_mission(
    campaign: Campaign, number: int, edits: MissionEdits
) -> tuple[MissionRecord, Sequence[Amendment], Settlement]:
    """Gives the mission as corrected, the corrections just made, and what they changed today."""
    with changing(campaign, "mission.edit") as tx:
        mission = _standing(tx, number)
        army = tx.army(mission.army_id)
        before = _roll(tx, mission)
        could_go = [*before, *(_absentees(tx, mission, before) if edits.joining else ())]
        joining = [pick_member(tx, could_go, name) for name in edits.joining]
        leaving = [pick_member(tx, could_go, name) for name in edits.leaving]
        check_not_both(joining, leaving)
        after = {it: before.get(it, 0) for it in (*before, *joining) if it not in leaving}
        if not after:
            raise Refusal(
                _(
                    "That would leave nobody on the mission. To strike it out: "
                    "campaign mission remove {number}",
                    number=str(number),
                )
            )
        after |= _read_losses(tx, army, edits.losses, [*after])
        old, new = _outcomes(tx, before), _outcomes(tx, after)
        title = None if edits.title is None else clean_name(edits.title)
        amendments = [
            *retitle(mission, title, edits.place, edits.date),
            *roll_amendments(old, new),
        ]
        _save_roll(tx, mission, after)
        append_amendments(tx, mission, amendments)
        settlement = settle(tx, mission, old, new)
        return _described(tx, mission), amendments, settlement


def remove_mission(campaign: Campaign, number: int) -> tuple[MissionRecord, Settlement]:
    """Takes back what it counted and cost. It stays on record, struck out."""
    with changing(campaign, "mission.remove") as tx:
        mission = _standing(tx, number)
        mission.removed = True
        append_amendments(tx, mission, [Amendment(kind="struck")])
        settlement = settle(tx, mission, _outcomes(tx, _roll(tx, mission)), ())
        return _described(tx, mission), settlement


def get_mission(campaign: Campaign, number: int) -> MissionRecord:
    with reading(campaign) as tx:
        return missions.mission_record(tx, missions.find_mission(tx, number))


def list_missions(campaign: Campaign, army_name: str | None = None) -> list[MissionSummary]:
    with reading(campaign) as tx:
        army = None if army_name is None else roster.find_army(tx, army_name)
        return missions.mission_summaries(tx, army)


def _standing(tx: Reading, number: int) -> Mission:
    mission = missions.find_mission(tx, number)
    if mission.removed:
        raise Refusal(
            _(
                "Mission {number} has been struck out. To count it again: campaign mission add",
                number=str(number),
            )
        )
    return mission


def _described(tx: Change, mission: Mission) -> MissionRecord:
    record = missions.mission_record(tx, mission)
    tx.describe(army=record.army, title=record.title, number=record.number)
    return record


def _read_losses(
    tx: Reading, army: Army, typed: Sequence[str], troops: Sequence[Troop]
) -> dict[Troop, int]:
    return read_losses(tx, typed, troops, {"": troops, army.name: troops})


def _outcomes(tx: Reading, losses: Mapping[Troop, int]) -> list[UnitOutcome]:
    """A mission counts as one, whatever the house rules make a battle worth."""
    worth_one = tx.rules.aftermath.model_copy(update={"missions": 1})
    rules = tx.rules.model_copy(update={"aftermath": worth_one})
    return [
        unit_outcome(rules, troop, lost=lost, lost_by_rules=lost, counts_mission=True)
        for troop, lost in losses.items()
    ]


def _roll(tx: Reading, mission: Mission) -> dict[Troop, int]:
    """Each unit as it set out, and what it lost."""
    return {
        it.troop: went.lost
        for went, unit in missions.roll_of(tx, mission)
        for it in lineage.troops_at(tx, tx.rules, [unit], mission.step)
    }


def _absentees(tx: Reading, mission: Mission, roll: Mapping[Troop, int]) -> list[Troop]:
    units = lineage.ever_in(tx, [mission.army_id])
    return [
        it.troop
        for it in lineage.troops_at(tx, tx.rules, units, mission.step)
        if it.army.id == mission.army_id and it.troop not in roll
    ]


def _save_roll(tx: Change, mission: Mission, roll: Mapping[Troop, int]) -> None:
    rows = {unit.uid: went for went, unit in missions.roll_of(tx, mission)}
    for troop, lost in roll.items():
        if went := rows.pop(str(troop.uid), None):
            went.lost = lost
        else:
            tx.session.add(_went(mission, troop.seniority, troop.soldiers, lost))
    for went in rows.values():
        tx.session.delete(went)


def _went(mission: Mission, unit_id: int, soldiers: int, lost: int) -> MissionUnit:
    return MissionUnit(mission_id=mission.id, unit_id=unit_id, soldiers=soldiers, lost=lost)
