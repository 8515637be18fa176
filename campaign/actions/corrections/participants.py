"""Correcting who took part in a past battle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import col, select

from campaign.actions.battle.names import called
from campaign.actions.battle.setup import against_itself, fighter_of
from campaign.actions.corrections.losses import check_not_both, pick_member
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord, Forces
from campaign.rules.forces import SIDES, Banner, Fighter, Force, Side, Troop, stand_in
from campaign.rules.power import knows
from campaign.store import lineage
from campaign.store.factions import faction_at
from campaign.store.names import find_army
from campaign.store.names import members as living_members
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Reading
from campaign.text import fold

Member = Troop | Fighter


@dataclass(frozen=True, kw_only=True)
class Participants:
    """The names that the GM typed. One that leaves, or comes back, may be a whole army."""

    joining: Sequence[str] = ()
    leaving: Sequence[str] = ()
    attacker_allies: Sequence[str] = ()
    defender_allies: Sequence[str] = ()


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
    absent: dict[Side, list[Member]] = {
        side: _absentees(tx, battle, record, banners[side], on_field, first.side(side))
        if typed.joining or allies[side]
        else []
        for side in SIDES
    }
    everyone = [*on_field, *absent["attacker"], *absent["defender"]]
    joining = [member for name in typed.joining for member in _joiners(tx, everyone, first, name)]
    leaving = [member for name in typed.leaving for member in _leavers(tx, everyone, name)]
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


def _members(force: Force) -> list[Member]:
    return [*force.troops, *force.heroes]


def _manned(members: Sequence[Member]) -> set[str | None]:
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
    on_field: Sequence[Member],
    first: Force,
) -> list[Member]:
    """The units and heroes of these armies that are not on record as having taken part.

    Whoever is in the `first` record comes back as written there, a passing foe's troops too.
    """
    armies_here = {banner.name for banner in banners}
    returning = [it for it in _members(first) if it not in on_field and it.army in armies_here]
    names = {banner.uid: banner.name for banner in banners}
    armies = tx.session.exec(select(Army).where(col(Army.uid).in_(names))).all()
    units = lineage.ever_in(tx, [army.id for army in armies])
    members: list[Member] = [
        replace(troop, army=names[army.uid])
        for army, troop, _later in lineage.troops_at(tx, record.rules, units, battle.step)
        if army.uid in names and knows(record.rules, troop)
    ]
    members += (
        replace(fighter_of(record.rules, army, it), army=names[army.uid], wounds=0, fatigue=0)
        for army in armies
        for it in living_members(tx, Hero, army)
        if it.rank in record.rules.ranks
    )
    commanders = (record.force(side).commander for side in SIDES)
    taken = {it.uid for it in (*on_field, *returning, *commanders)}
    here = {it.uid for it in on_field} - {None}
    return [it for it in returning if it.uid not in here] + [
        it for it in members if it.uid not in taken
    ]


def _brought_by(
    tx: Reading, battle: Battle, record: BattleRecord, ally: Army, absent: Sequence[Member]
) -> list[Member]:
    """The units that the army had on the day; if it was only entered later, all its first ones."""
    units = lineage.ever_in(tx, [ally.id])
    own = [it for it in lineage.troops_at(tx, record.rules, units, battle.step) if it.army is ally]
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


def _joiners(tx: Reading, members: Sequence[Member], first: Forces, typed: str) -> list[Member]:
    """One unit or hero; or for an army's name, all of it that was first on record."""
    on_record = [it for side in SIDES for it in _members(first.side(side))]
    army = [it for it in on_record if fold(it.army or "") == fold(typed)]
    return army if army and not called(members, typed) else [pick_member(tx, members, typed)]


def _leavers(tx: Reading, members: Sequence[Member], typed: str) -> list[Member]:
    army = [it for it in members if fold(it.army or "") == fold(typed)]
    return army if army and not called(members, typed) else [pick_member(tx, members, typed)]


def _check_no_hero(members: Sequence[Member]) -> None:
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
    record: BattleRecord, force: Force, banners: Sequence[Banner], members: Sequence[Member]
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
