"""Mending a past battle, without undoing the games played since."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from sqlmodel import col, delete, select

from campaign.actions.battle.fight import describe_battle
from campaign.actions.battle.record import (
    read_battle_losses,
    read_winner,
    recorded_ending,
    unharmed,
)
from campaign.actions.corrections.apply import correcting
from campaign.actions.corrections.heroes import characters, note_participation, take_back_harm
from campaign.actions.corrections.losses import lost_when_left, retitle, roll_amendments
from campaign.actions.corrections.participants import Participants, corrected_forces
from campaign.actions.war.assaults import correcting_sieges
from campaign.actions.war.battles import correct_casualties, toll_in
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.amendment import Amendment
from campaign.records.battle import BattleRecord, Forces
from campaign.records.settlement import Settlement
from campaign.rules.battle.aftermath import Aftermath, SideAftermath, unit_outcome
from campaign.rules.forces import SIDES, Banner, Force, Opening, Side, Troop, enemy_of
from campaign.store import battles
from campaign.store.amendments import append_amendments
from campaign.store.codec import decode, encode
from campaign.store.file import Campaign
from campaign.store.tables.battles import Battle, BattleArmy, BattleEntry
from campaign.store.tables.roster import Army
from campaign.store.transaction import Change, changing

Amended = tuple[BattleRecord, Sequence[Amendment], Settlement]
"""The battle as corrected, the corrections just made, and what they changed today."""


@dataclass(frozen=True, kw_only=True)
class BattleEdits(Participants):
    """What the GM typed; None leaves a field as it is."""

    name: str | None = None
    place: str | None = None
    date: str | None = None
    losses: Sequence[str] = ()
    counts_mission: bool | None = None
    siege_goes_on: bool | None = None
    winner: str | None = None
    fate: str | None = None


def amend_battle(campaign: Campaign, number: int, edits: BattleEdits) -> Amended:
    with changing(campaign, "battle.amend") as tx:
        battle = battles.find_battle(tx, number)
        was = battles.battle_record(tx, battle) if battle.state == "finished" else None
        amendments = [*retitle(tx, battle, edits.name, edits.place, edits.date)]
        amendments += _mark_as_raid(battle, edits.siege_goes_on)
        settlement = Settlement()
        the_rest = replace(edits, name=None, place=None, date=None)
        # Its casualties are dated too, and its part in a siege depends on where and when it was.
        if the_rest != BattleEdits() or (was and any(it.kind != "name" for it in amendments)):
            made, settlement = _amend_record(tx, battle, was or _finished(tx, battle)[0], edits)
            amendments += made
        append_amendments(tx, battle, amendments)
        describe_battle(tx, battle)
        record = replace(battles.battle_record(tx, battle), toll=toll_in(tx, battle.id))
        return record, amendments, settlement


def strike_battle(campaign: Campaign, number: int) -> Amended:
    """Takes back its losses, missions and wounds. Its story stays on record."""
    with changing(campaign, "battle.strike") as tx:
        battle = battles.find_battle(tx, number)
        record, aftermath = _finished(tx, battle)
        with correcting(tx, battle) as settling:
            battle.state, battle.winner, battle.aftermath = "aborted", None, None
            tx.session.flush()
            with correcting_sieges(tx, battle, record) as of_sieges:
                correct_casualties(tx, battle, None)
                settlement = settling.finish(aftermath.units, ())
        heroes = tuple(take_back_harm(tx, battle))
        settlement = replace(settlement, heroes=heroes, remarks=(*settlement.remarks, *of_sieges))
        amendments = [Amendment(kind="struck")]
        append_amendments(tx, battle, amendments)
        describe_battle(tx, battle)
        return battles.battle_record(tx, battle), amendments, settlement


def _mark_as_raid(battle: Battle, goes_on: bool | None) -> Iterator[Amendment]:
    if goes_on is None or goes_on == (opening := decode(Opening, battle.opening)).siege_goes_on:
        return
    battle.opening = encode(replace(opening, siege_goes_on=goes_on))
    yield Amendment(kind="raid", before=not goes_on, after=goes_on)


def _amend_record(
    tx: Change, battle: Battle, was: BattleRecord, edits: BattleEdits
) -> tuple[list[Amendment], Settlement]:
    record, before = _finished(tx, battle)
    forces = corrected_forces(tx, battle, record, edits)
    with correcting(tx, battle) as settling:
        amendments = [*_amend_result(tx, battle, record, forces, edits)]
        after = _corrected_aftermath(tx, record, before, forces, edits)
        amendments += _differences(record, forces, before, after, edits)
        _save(tx, battle, record, forces, after)
        tx.session.flush()
        with correcting_sieges(tx, battle, was) as of_sieges:
            correct_casualties(tx, battle, after)
            settlement = settling.finish(before.units, after.units)
    note_participation(tx, battle, record.forces, forces)
    return amendments, replace(settlement, remarks=(*settlement.remarks, *of_sieges))


def _finished(tx: Change, battle: Battle) -> tuple[BattleRecord, Aftermath]:
    if battle.state == "open":
        raise Refusal(
            _(
                "Battle {number} is still open, so only its name, place and date can be amended. "
                "Go on with it: campaign battle play",
                number=str(battle.id),
            )
        )
    record = battles.battle_record(tx, battle)
    if not record.aftermath:
        raise Refusal(
            _(
                "Battle {number} was called off or struck out, and counts for nothing. To put a "
                "battle on record: campaign battle record",
                number=str(battle.id),
            )
        )
    return record, record.aftermath


def _amend_result(
    tx: Change, battle: Battle, record: BattleRecord, forces: Forces, edits: BattleEdits
) -> Iterator[Amendment]:
    if edits.winner is None and edits.fate is None:
        return
    if not record.recorded:
        raise Refusal(
            _(
                "The dice decided battle {number}, so its result stands. For another result, "
                "strike it out with --strike, then: campaign battle record",
                number=str(battle.id),
            )
        )
    winner = record.winner if edits.winner is None else read_winner(edits.winner, forces)
    fate = (record.fate(enemy_of(record.winner)) if record.winner else None) or "retreated"
    entry = recorded_ending(winner, edits.fate, fate)
    battle.winner = winner
    tx.session.exec(select(BattleEntry).filter_by(battle_id=battle.id)).one().entry = encode(entry)
    if winner != record.winner:
        yield Amendment(kind="winner", before=record.winner, after=winner)
    if winner and (now := replace(record, events=entry.events).fate(enemy_of(winner))) != fate:
        yield Amendment(kind="fate", before=fate, after=now)


def _corrected_aftermath(
    tx: Change, record: BattleRecord, before: Aftermath, forces: Forces, edits: BattleEdits
) -> Aftermath:
    if edits.counts_mission and record.history_only:
        raise Refusal(
            _(
                "Battle {number} is history alone, and changes no unit. To change a unit's "
                "missions: campaign unit edit",
                number=str(record.number),
            )
        )
    counts = record.counts_mission if edits.counts_mission is None else edits.counts_mission
    losses = {}
    for side in SIDES:
        for troop in forces.side(side).troops:
            losses[troop] = lost_when_left(record.amendments, troop, side)
        for troop, outcome in zip(record.force(side).troops, before.side(side).units, strict=True):
            losses[troop] = outcome.lost
    losses |= read_battle_losses(tx, edits.losses, forces, recorded=losses)
    attacker, defender = (
        _corrected_side(record, side, before.side(side), forces.side(side), losses, counts)
        for side in SIDES
    )
    return Aftermath(attacker=attacker, defender=defender)


def _corrected_side(
    record: BattleRecord,
    side: Side,
    before: SideAftermath,
    force: Force,
    losses: dict[Troop, int],
    counts_mission: bool,
) -> SideAftermath:
    outcomes = dict(zip(record.force(side).troops, before.units, strict=True))
    units = []
    for troop in force.troops:
        old, lost = outcomes.get(troop), losses[troop]
        by_rules = old.lost_by_rules if old and not record.recorded else lost
        units.append(
            unit_outcome(
                record.rules,
                troop,
                lost=lost,
                lost_by_rules=by_rules,
                counts_mission=counts_mission,
                manoeuvres=old.manoeuvres if old else (),
                risk=old.risk if old else Decimal(0),
            )
        )
    if not record.recorded:
        return replace(before, units=tuple(units))
    return replace(
        before,
        units=tuple(units),
        heroes=tuple(map(unharmed, force.heroes)),
        share=Fraction(sum(unit.lost for unit in units), force.soldiers),
    )


def _differences(
    record: BattleRecord, forces: Forces, before: Aftermath, after: Aftermath, edits: BattleEdits
) -> Iterator[Amendment]:
    if edits.counts_mission not in (None, record.counts_mission):
        yield Amendment(kind="counts", before=record.counts_mission, after=edits.counts_mission)
    for side in SIDES:
        yield from roll_amendments(before.side(side).units, after.side(side).units, side)
        old, new = characters(record.force(side)), characters(forces.side(side))
        for hero in (*old, *new):
            if hero not in old or hero not in new:
                joined = hero in new
                yield Amendment(
                    kind="joined" if joined else "left", side=side, army=hero.army, who=hero.name
                )


def _save(
    tx: Change, battle: Battle, record: BattleRecord, forces: Forces, aftermath: Aftermath
) -> None:
    if aftermath != record.aftermath:
        battle.aftermath = encode(aftermath)
    if forces != record.forces:
        battle.forces = encode(forces)
        corrected = replace(record, corrected_forces=forces)
        battle.attacker, battle.defender = map(corrected.side_name, SIDES)
        for side in SIDES:
            _enlist_anew(tx, battle, side, record.force(side).armies, forces.side(side).armies)


def _enlist_anew(
    tx: Change, battle: Battle, side: Side, before: Sequence[Banner], after: Sequence[Banner]
) -> None:
    """Touches no other row: an army that left the field early is on neither list, and stays."""
    left = select(Army.id).where(col(Army.uid).in_([it.uid for it in before if it not in after]))
    own = delete(BattleArmy).filter_by(battle_id=battle.id, side=side)
    tx.session.exec(own.where(col(BattleArmy.army_id).in_(left)))
    battles.enlist(tx, battle, side, (it for it in after if it not in before))
