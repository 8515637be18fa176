"""Mending a past mission, or striking it out."""

from collections.abc import Mapping, Sequence

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.text import clean_name
from campaign.battles.names import pick_member, read_losses
from campaign.corrections.settling import (
    Settlement,
    check_not_both,
    correcting,
    lost_when_left,
    retitle,
    roll_amendments,
)
from campaign.members import deeds
from campaign.members.amendments import amendments_of, append_amendments
from campaign.members.deeds import MissionRecord
from campaign.members.records import Amendment
from campaign.roster import history
from campaign.rules.battle.aftermath import UnitOutcome, unit_outcome
from campaign.rules.forces import Troop
from campaign.store.tables.missions import Mission, MissionUnit
from campaign.store.transaction import Campaign, Change, Reading, changing


@immutable(kw_only=True)
class MissionEdits:
    """What the GM typed; None leaves a field as it is."""

    title: str | None = None
    place: str | None = None
    date: str | None = None
    joining: Sequence[str] = ()
    leaving: Sequence[str] = ()
    losses: Sequence[str] = ()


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


def _standing(tx: Reading, number: int) -> Mission:
    mission = deeds.find_mission(tx, number)
    if mission.removed:
        raise Refusal(
            _(
                "Mission {number} has been struck out. To count it again: campaign mission add",
                number=str(number),
            )
        )
    return mission


def _described(tx: Change, mission: Mission) -> MissionRecord:
    record = deeds.mission_record(tx, mission)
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
        for went, unit in deeds.units_sent(tx, mission)
        for it in history.troops_at(tx, tx.rules, [unit], mission.step)
    }


def _absentees(tx: Reading, mission: Mission, roll: Mapping[Troop, int]) -> list[Troop]:
    units = history.ever_in(tx, [mission.army_id])
    return [
        it.troop
        for it in history.troops_at(tx, tx.rules, units, mission.step)
        if it.army.id == mission.army_id and it.troop not in roll
    ]


def _save_roll(tx: Change, mission: Mission, roll: Mapping[Troop, int]) -> None:
    rows = {unit.uid: went for went, unit in deeds.units_sent(tx, mission)}
    for troop, lost in roll.items():
        if went := rows.pop(str(troop.uid), None):
            went.lost = lost
        else:
            figures = {"unit_id": troop.seniority, "soldiers": troop.soldiers, "lost": lost}
            tx.session.add(MissionUnit(mission_id=mission.id, **figures))
    for went in rows.values():
        tx.session.delete(went)
