"""Missions other than battles: counting one, and correcting it later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from campaign.actions.battle.names import pick
from campaign.actions.corrections.apply import correcting
from campaign.actions.corrections.losses import (
    check_not_both,
    lost_when_left,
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
from campaign.store.amendments import amendments_of, append_amendments
from campaign.store.file import Campaign
from campaign.store.names import find_armies, find_unit, members
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.service import Mission, MissionUnit
from campaign.store.transaction import Change, Reading, changing, reading
from campaign.store.war.clock import dated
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
) -> tuple[list[MissionRecord], list[UnitChange]]:
    """For the units named, or for all that have soldiers. A faction's armies get a mission each."""
    with changing(campaign, "mission.add") as tx:
        name, armies = find_armies(tx, army_name)
        going = _going(tx, armies, unit_names)
        troops = {
            army.name: [roster.troop_today(tx.rules, army, unit) for unit in units]
            for army, units in going
        }
        everyone = [troop for own in troops.values() for troop in own]
        typed = read_losses(tx, losses, everyone, {"": everyone, name: everyone, **troops})
        lost = {troop.seniority: soldiers for troop, soldiers in typed.items()}
        title, place, when = clean_name(title), clean_line(place), dated(tx, date)
        records, changes = [], []
        for army, units in going:
            mission, own = missions.count_mission(
                tx, army, units, title, place=place, date=when, losses=lost
            )
            records.append(missions.mission_record(tx, mission))
            changes += own
        tx.describe(army=name, title=title, number=records[0].number)
        return records, changes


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
        earlier = amendments_of(tx, mission)
        after = {it: lost for it, lost in before.items() if it not in leaving}
        after |= {it: lost_when_left(earlier, it) for it in joining if it not in before}
        if not after:
            raise Refusal(
                _(
                    "That would leave nobody on the mission. To strike it out: "
                    "campaign mission remove {number}",
                    number=str(number),
                )
            )
        went = list(after)
        after |= read_losses(tx, edits.losses, went, {"": went, army.name: went}, recorded=after)
        old, new = _outcomes(tx, mission, before), _outcomes(tx, mission, after)
        title = None if edits.title is None else clean_name(edits.title)
        amendments = [
            *retitle(tx, mission, title, edits.place, edits.date),
            *roll_amendments(old, new),
        ]
        append_amendments(tx, mission, amendments)
        with correcting(tx, mission) as settling:
            _save_roll(tx, mission, after)
            settlement = settling.finish(old, new)
        return _described(tx, mission), amendments, settlement


def remove_mission(campaign: Campaign, number: int) -> tuple[MissionRecord, Settlement]:
    """Takes back what it counted and cost. It stays on record, struck out."""
    with changing(campaign, "mission.remove") as tx:
        mission = _standing(tx, number)
        settlement = strike_mission(tx, mission)
        return _described(tx, mission), settlement


def strike_mission(tx: Change, mission: Mission) -> Settlement:
    append_amendments(tx, mission, [Amendment(kind="struck")])
    with correcting(tx, mission) as settling:
        mission.removed = True
        return settling.finish(_outcomes(tx, mission, _roll(tx, mission)), ())


def get_mission(campaign: Campaign, number: int) -> MissionRecord:
    with reading(campaign) as tx:
        return missions.mission_record(tx, missions.find_mission(tx, number))


def list_missions(campaign: Campaign, army_name: str | None = None) -> list[MissionSummary]:
    with reading(campaign) as tx:
        armies = None if army_name is None else find_armies(tx, army_name)[1]
        return missions.mission_summaries(tx, armies)


def _going(
    tx: Reading, armies: Sequence[Army], names: Sequence[str]
) -> list[tuple[Army, list[Unit]]]:
    """Each army that sends anyone, with the units that it sends."""
    units = [unit for army in armies for unit in members(tx, Unit, army)]
    if len(armies) == 1:
        named = {it.id: it for it in (find_unit(tx, armies[0], name) for name in names)}
    else:
        troops = [roster.troop_today(tx.rules, tx.army(it.army_id), it) for it in units]
        chosen = {pick(troops, name, tx).uid for name in names}
        named = {it.id: it for it in units if it.uid in chosen}
    going = [it for it in named.values() or units if it.soldiers]
    if not going or len(going) < len(named):
        raise Refusal(_("Only units with soldiers go on a mission. See them: campaign unit list"))
    by_army = ((army, [it for it in going if it.army_id == army.id]) for army in armies)
    return [(army, own) for army, own in by_army if own]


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


def _outcomes(tx: Reading, mission: Mission, losses: Mapping[Troop, int]) -> list[UnitOutcome]:
    """A mission has its own worth, whatever the house rules make a battle worth."""
    worth = tx.rules.aftermath.model_copy(update={"missions": mission.worth})
    rules = tx.rules.model_copy(update={"aftermath": worth})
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
            figures = {"unit_id": troop.seniority, "soldiers": troop.soldiers, "lost": lost}
            tx.session.add(MissionUnit(mission_id=mission.id, **figures))
    for went in rows.values():
        tx.session.delete(went)
