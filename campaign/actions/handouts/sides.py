"""One side of a battle, in full or as seen across the field."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.emblems import banner_emblem, side_emblem
from campaign.actions.handouts.enemy_view import conditions_felt, count_seen
from campaign.i18n import _
from campaign.records.battle_view import ArmyRow, SideView, TroopRow, UnitRow
from campaign.records.handouts import Secret
from campaign.rules.battle.aftermath import SideAftermath, UnitOutcome
from campaign.rules.forces import Force, Side, Troop, total_power
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.aftermath import manoeuvres_made

Outcomes = Mapping[Troop, UnitOutcome | None] | None
"""None before the battle is decided."""


def side_view(
    knowledge: Knowledge,
    rules: Rules,
    side: Side,
    force: Force,
    *,
    known: bool,
    tokens: int,
    aftermath: SideAftermath | None = None,
) -> SideView:
    outcomes = outcomes_of(force, aftermath)
    conditions = force.conditions if known else conditions_felt(force.conditions)

    def army_row(name: str) -> TroopRow:
        return troop_row(name, [it for it in force.troops if it.army == name], outcomes, known)

    return SideView(
        side=side,
        role=labels.side_role(side),
        name=force.name,
        emblem=side_emblem(knowledge, force),
        known=known,
        commander=labels.character_name(force.commander.name),
        commander_sheet=labels.commander_sheet(force.commander) if known else "",
        conditions=[labels.condition_in_full(rules, it) for it in conditions],
        tokens=tokens,
        total=troop_row(_("Total"), force.troops, outcomes, known),
        armies=[
            ArmyRow(**vars(army_row(it.name)), uid=it.uid, emblem=banner_emblem(knowledge, it))
            for it in force.armies
        ],
        kinds=troops_by_kind(rules, force.troops, outcomes, known),
        units=[_unit_row(rules, troop, outcomes) for troop in force.troops if known],
    )


def outcomes_of(force: Force, aftermath: SideAftermath | None) -> Outcomes:
    if aftermath is None:
        return None
    found = {unit.uid or (unit.army, unit.name): unit for unit in aftermath.units}
    return {it: found.get(it.uid or (it.army, it.name)) for it in force.troops}


def troops_by_kind(
    rules: Rules, troops: Iterable[Troop], outcomes: Outcomes, known: bool
) -> list[TroopRow]:
    """In the rules' order, since the roster's would hint at which units are older."""
    kinds: dict[str, list[Troop]] = {}
    places = {type_id: place for place, type_id in enumerate(rules.types)}
    for troop in sorted(troops, key=lambda it: (places.get(it.type, 0), it.type, it.ranged or "")):
        kinds.setdefault(labels.troop_kind(rules, troop.type, troop.ranged), []).append(troop)
    return [troop_row(kind, alike, outcomes, known) for kind, alike in kinds.items()]


def troop_row(name: str, troops: Sequence[Troop], outcomes: Outcomes, known: bool) -> TroopRow:
    soldiers, lost = sum(troop.soldiers for troop in troops), None
    if outcomes is not None:
        lost = sum(outcome.lost for troop in troops if (outcome := outcomes.get(troop)))
    return TroopRow(
        name=name,
        soldiers=count_seen(soldiers, known),
        power=total_power(troops) if known else None,
        lost=None if lost is None else count_seen(lost, known),
        left=soldiers - lost if known and lost is not None else None,
    )


def secrets_of_forces(knowledge: Knowledge, forces: Iterable[Force]) -> list[Secret]:
    return knowledge.secrets_of(
        (it.uid, it.name)
        for force in forces
        for group in (force.armies, [force.commander], force.heroes, force.troops)
        for it in group
    )


def _unit_row(rules: Rules, troop: Troop, outcomes: Outcomes) -> UnitRow:
    outcome = outcomes[troop] if outcomes else None
    before = labels.quality_name(rules, troop.quality)
    made = manoeuvres_made(rules, outcome) if outcome else ""
    kind = labels.troop_kind(rules, troop.type, troop.ranged)
    detail = " · ".join(filter(None, [kind, before, made]))
    return UnitRow(
        **vars(replace(troop_row(troop.name, [troop], outcomes, known=True), detail=detail)),
        uid=troop.uid,
        army=troop.army,
        quality_before=before,
        quality=labels.quality_name(rules, outcome.quality) if outcome else before,
    )
