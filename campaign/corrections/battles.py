"""Mending a past battle, without undoing the games played since."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from sqlmodel import col, delete, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.battles import stored
from campaign.battles.fight import (
    describe_battle,
    read_battle_losses,
    read_story,
    read_winner,
    recorded_ending,
    unharmed,
)
from campaign.battles.names import called, pick_member
from campaign.battles.records import BattleRecord
from campaign.battles.setup import against_itself, fighter_of
from campaign.battles.toll import correct_casualties, toll_in
from campaign.corrections.settling import (
    Settlement,
    check_not_both,
    correcting,
    lost_when_left,
    named_fighters,
    note_participation,
    retitle,
    roll_amendments,
    take_back_harm,
)
from campaign.corrections.sieges import correcting_sieges
from campaign.members import names as members_names
from campaign.members.amendments import append_amendments
from campaign.members.names import faction_at, find_army, with_uids
from campaign.members.records import Amendment
from campaign.roster import history
from campaign.rules.battle.aftermath import Aftermath, SideAftermath, unit_outcome
from campaign.rules.forces import (
    SIDES,
    Banner,
    Fighter,
    Force,
    Forces,
    Opening,
    Side,
    Troop,
    enemy_of,
    stand_in,
)
from campaign.rules.power import knows
from campaign.store.codec import decode, encode
from campaign.store.tables.battles import Battle, BattleArmy, BattleEntry
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Campaign, Change, Reading, changing

Amended = tuple[BattleRecord, Sequence[Amendment], Settlement]
"""The battle as corrected, the corrections just made, and what they changed today."""

_Participant = Troop | Fighter


@immutable(kw_only=True)
class Participants:
    """The names that the GM typed. One that leaves, or comes back, may be a whole army."""

    joining: Sequence[str] = ()
    leaving: Sequence[str] = ()
    attacker_allies: Sequence[str] = ()
    defender_allies: Sequence[str] = ()


@immutable(kw_only=True)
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
    stories: Sequence[str] = ()


def amend_battle(campaign: Campaign, number: int, edits: BattleEdits) -> Amended:
    with changing(campaign, "battle.amend") as tx:
        battle = stored.find_battle(tx, number)
        was = stored.battle_record(tx, battle) if battle.state == "finished" else None
        amendments = [*retitle(tx, battle, edits.name, edits.place, edits.date)]
        amendments += _mark_as_raid(battle, edits.siege_goes_on)
        settlement = Settlement()
        the_rest = replace(edits, name=None, place=None, date=None, stories=())
        # Its casualties are dated too, and its part in a siege depends on where and when it was.
        if the_rest != BattleEdits() or (was and any(it.kind != "name" for it in amendments)):
            made, settlement = _amend_record(tx, battle, was or _finished(tx, battle)[0], edits)
            amendments += made
        amendments += [Amendment(kind="story", after=read_story(it)) for it in edits.stories]
        append_amendments(tx, battle, amendments)
        describe_battle(tx, battle)
        record = replace(stored.battle_record(tx, battle), toll=toll_in(tx, battle.id))
        return record, amendments, settlement


def strike_battle(campaign: Campaign, number: int) -> Amended:
    """Takes back its losses, missions and wounds. Its story stays on record."""
    with changing(campaign, "battle.strike") as tx:
        battle = stored.find_battle(tx, number)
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
        return stored.battle_record(tx, battle), amendments, settlement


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
    record = stored.battle_record(tx, battle)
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
        old, new = named_fighters(record.force(side)), named_fighters(forces.side(side))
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
    """Updates which armies are listed on a side.

    Only the differences are written. An army that left the field early is in neither `before` nor
    `after`, and its row must stay.
    """
    left = select(Army.id).where(col(Army.uid).in_([it.uid for it in before if it not in after]))
    own = delete(BattleArmy).filter_by(battle_id=battle.id, side=side)
    tx.session.exec(own.where(col(BattleArmy.army_id).in_(left)))
    stored.enlist(tx, battle, side, (it for it in after if it not in before))


def corrected_forces(
    tx: Reading, battle: Battle, record: BattleRecord, typed: Participants
) -> Forces:
    """A unit that joins is as it stood on the day of the battle."""
    first = replace(record, corrected_forces=None).forces
    allies = {
        "attacker": [find_army(tx, name) for name in typed.attacker_allies],
        "defender": [find_army(tx, name) for name in typed.defender_allies],
    }
    banners = {side: _banners(tx, battle, record.force(side), allies[side]) for side in SIDES}
    for side in SIDES:
        # An army that was left out can come back, unless it has been put on the other side.
        known = [_identity(it) for own in banners.values() for it in own]
        banners[side] += (it for it in first.side(side).armies if _identity(it) not in known)
    for banner in banners["attacker"]:
        if banner.uid and banner.uid in (it.uid for it in banners["defender"]):
            raise against_itself(banner)
    present = {side: _members(record.force(side)) for side in SIDES}
    on_field = [*present["attacker"], *present["defender"]]
    absent: dict[Side, list[_Participant]] = {
        side: _absentees(tx, battle, record, banners[side], on_field, first.side(side))
        if typed.joining or allies[side]
        else []
        for side in SIDES
    }
    everyone = [*on_field, *absent["attacker"], *absent["defender"]]
    on_record = [it for side in SIDES for it in _members(first.side(side))]
    joining = [it for name in typed.joining for it in _named(tx, everyone, name, on_record)]
    leaving = [it for name in typed.leaving for it in _named(tx, everyone, name, everyone)]
    check_not_both(joining, leaving)

    def corrected(side: Side) -> Force:
        coming = joining.copy()
        for ally in allies[side]:
            coming += _brought_by(tx, battle, record, ally, absent[side])
        members = present[side] + [it for it in absent[side] if it in coming]
        staying = [it for it in members if it not in leaving]
        # An army's heroes go with its last unit, and come back with its first.
        had, has = _manned(present[side]), _manned(staying)
        staying = [it for it in staying if it.army not in had - has]
        back = (it for it in first.side(side).heroes if it.army in has - had)
        staying += [it for it in back if it not in staying and it not in leaving]
        if not record.recorded:
            moved = (it for it in members if (it in staying) != (it in present[side]))
            on_record = first.side(side).heroes
            _check_no_hero([it for it in moved if it.army not in had ^ has or it not in on_record])
        return _force(record, first.side(side), banners[side], staying)

    return Forces(corrected("attacker"), corrected("defender"))


def _members(force: Force) -> list[_Participant]:
    return [*force.troops, *force.heroes]


def _manned(members: Sequence[_Participant]) -> set[str | None]:
    """The names of the armies that have troops among them."""
    return {it.army for it in members if isinstance(it, Troop)}


def _identity(banner: Banner) -> str:
    return banner.uid or banner.name


def _banners(tx: Reading, battle: Battle, force: Force, allies: Sequence[Army]) -> list[Banner]:
    known = {banner.uid for banner in force.armies}
    fresh = (
        Banner(uid=army.uid, name=army.name, faction=faction_at(tx, army.id, battle.step) or None)
        for army in allies
        if army.uid not in known
    )
    return [*force.armies, *dict.fromkeys(fresh)]


def _absentees(
    tx: Reading,
    battle: Battle,
    record: BattleRecord,
    banners: Sequence[Banner],
    on_field: Sequence[_Participant],
    first: Force,
) -> list[_Participant]:
    """The units and heroes of these armies that are not on record as having taken part.

    Whoever is in the `first` record comes back as written there, a passing foe's troops too.
    """
    armies_here = {banner.name for banner in banners}
    returning = [it for it in _members(first) if it not in on_field and it.army in armies_here]
    names = {banner.uid: banner.name for banner in banners}
    armies = with_uids(tx, Army, names)
    units = history.ever_in(tx, [army.id for army in armies])
    members: list[_Participant] = [
        replace(troop, army=names[army.uid])
        for army, troop, _later in history.troops_at(tx, record.rules, units, battle.step)
        if army.uid in names and knows(record.rules, troop)
    ]
    members += (
        replace(fighter_of(record.rules, army, it), army=names[army.uid], wounds=0, fatigue=0)
        for army in armies
        for it in members_names.members(tx, Hero, army)
        if it.rank in record.rules.ranks
    )
    commanders = (record.force(side).commander for side in SIDES)
    taken = {it.uid for it in (*on_field, *returning, *commanders)}
    here = {it.uid for it in on_field} - {None}
    return [it for it in returning if it.uid not in here] + [
        it for it in members if it.uid not in taken
    ]


def _brought_by(
    tx: Reading, battle: Battle, record: BattleRecord, ally: Army, absent: Sequence[_Participant]
) -> list[_Participant]:
    """The units that the army had on the day; if it was only entered later, all its first ones."""
    units = history.ever_in(tx, [ally.id])
    own = [it for it in history.troops_at(tx, record.rules, units, battle.step) if it.army is ally]
    uids = {it.troop.uid for it in [it for it in own if not it.raised_later] or own}
    troops = [member for member in absent if member.uid in uids]
    if not troops:
        raise Refusal(
            _(
                "{army} had no other troops to bring to that battle. See who took part: "
                "campaign battle show",
                army=ally.name,
            )
        )
    return troops


def _named(
    tx: Reading, members: Sequence[_Participant], typed: str, of_armies: Sequence[_Participant]
) -> list[_Participant]:
    """One unit or hero of the `members`; or for an army's name, all of it among `of_armies`."""
    army = [it for it in of_armies if fold(it.army or "") == fold(typed)]
    return army if army and not called(members, typed) else [pick_member(tx, members, typed)]


def _check_no_hero(members: Sequence[_Participant]) -> None:
    for member in members:
        if isinstance(member, Fighter):
            raise Refusal(
                _(
                    "The heroes' rolls are part of this battle's story, so {name} cannot be added "
                    "or left out. To mend the wounds: campaign hero heal",
                    name=member.name,
                )
            )


def _force(
    record: BattleRecord, force: Force, banners: Sequence[Banner], members: Sequence[_Participant]
) -> Force:
    """`force` is the side as first recorded."""
    if set(members) == set(_members(force)):
        return force
    troops = tuple(it for it in members if isinstance(it, Troop))
    if not troops:
        raise Refusal(
            _(
                "That would leave {side} with no troops. To strike the battle out: "
                "campaign battle amend {number} --strike",
                side=force.name,
                number=str(record.number),
            )
        )
    heroes = tuple(it for it in members if isinstance(it, Fighter))
    never_manned = {it.name for it in force.armies} - {it.army for it in _members(force)}
    commander = force.commander
    if commander.army in _manned(force.troops) - _manned(troops):
        commander = stand_in(record.rules)
    here = never_manned | {it.army for it in (*members, commander)}
    ordered = dict.fromkeys([*(it for it in force.armies if it in banners), *banners])
    armies = tuple(banner for banner in ordered if banner.name in here)
    corrected = replace(force, armies=armies, troops=troops, heroes=heroes, commander=commander)
    for gone in [it for it in force.armies if it not in armies]:
        corrected = replace(corrected, name=corrected.without(gone).name)
    return corrected
