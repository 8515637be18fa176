"""How a siege ends: lifted, or with the place taken and its garrison captive."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sqlmodel import col, select

from campaign.base.i18n import _
from campaign.casualties.accounts import WOUNDED, new_account
from campaign.members.deeds import count_mission
from campaign.members.names import members
from campaign.members.queries import strength_of
from campaign.members.records import UnitChange
from campaign.members.service import alter_hero, give_up
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.power import power_of
from campaign.rules.war.happenings import Happening, Share
from campaign.sieges.queries import (
    SiegeState,
    armies_at,
    army_fact,
    has_battle,
    open_sieges,
    present_at,
    siege_fact,
)
from campaign.store.clock import running_clock
from campaign.store.happenings import party_of, record
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.tables.sieges import Siege
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change, Reading


@dataclass
class Ending:
    """What the end of one siege or more brought."""

    happenings: list[Happening] = field(default_factory=list)
    credited: list[UnitChange] = field(default_factory=list)

    def add(self, other: "Ending") -> None:
        self.happenings += other.happenings
        self.credited += other.credited


def end_siege(
    tx: Change,
    siege: Siege,
    state: SiegeState,
    battle_id: int | None = None,
    credited: tuple[Side, ...] = SIDES,
) -> Ending:
    """It counts as a mission for every unit of the `credited` sides that still has soldiers.

    One that has seen no day and no battle counts for nobody.
    """
    siege.state, siege.end_day, siege.battle_id = state, tx.today, battle_id
    battle = tx.session.get_one(Battle, battle_id) if battle_id else None
    if battle:
        date_end(siege, battle)
    fact = _in(battle, siege_fact(tx, siege, "taken" if state == "taken" else "lifted"))
    ending = Ending(record(tx, [fact]))
    title = _("Siege of {place}", place=siege.place)
    counts = tx.rules.siege.missions and (siege.days or has_battle(tx, siege))
    for present in present_at(tx, siege) if counts else ():
        army = tx.army(present.army_id)
        if present.side in credited and (units := _ranks(tx, army)):
            mission, changes = count_mission(
                tx, army, units, title, place=siege.place, gained=tx.rules.siege.missions
            )
            present.mission_id = mission.id
            ending.credited += changes
    return ending


def date_end(siege: Siege, battle: Battle) -> None:
    if battle.day is not None and battle.day >= siege.day:
        siege.end_day = battle.day


def surrender(tx: Change, siege: Siege) -> Ending:
    """The whole garrison is taken prisoner, with its wounded and its heroes."""
    captor = _captor(tx, siege)
    ending = Ending(capture_garrison(tx, siege, captor, battle_id=None))
    ending.add(end_siege(tx, siege, "taken"))
    return ending


def capture_garrison(
    tx: Change, siege: Siege, captor: Army, battle_id: int | None, heroes: bool = True
) -> list[Happening]:
    """After an assault, the battle has already dealt with those in the ranks."""
    facts = []
    # An empty account is taken too while it runs, in case a correction fills it.
    running = (col(Casualty.away) > 0) | (col(Casualty.due) > running_clock(tx).played)
    healing = select(Casualty, Unit).join(Unit, col(Casualty.unit_id) == Unit.id)
    healing = healing.where(WOUNDED, running)
    for army in armies_at(tx, siege, "defender"):
        taken = {} if battle_id else _capture_ranks(tx, siege, army, captor)
        for casualty, unit in tx.session.exec(healing.where(Unit.army_id == army.id)).all():
            casualty.captor_id, casualty.siege_id = captor.id, siege.id
            if casualty.away:
                taken[unit.name] = taken.get(unit.name, 0) + casualty.away
        captives = [it for it in members(tx, Hero, army) if heroes and it.state == "active"]
        for hero in captives:
            alter_hero(tx, hero, "captured", {"state": "captive"}, battle_id=battle_id)
        if taken or captives:
            facts.append(
                replace(
                    army_fact(tx, siege, "surrendered", party_of(army)),
                    others=(party_of(captor),),
                    units=tuple(Share(*it) for it in taken.items()),
                    heroes=tuple(hero.name for hero in captives),
                    battle=battle_id,
                )
            )
    return record(tx, facts)


def lift_abandoned(
    tx: Change, battle_id: int | None = None, turned: Collection[int] = ()
) -> Ending:
    """An army that is gone, or has joined its enemy's faction, leaves its siege.

    A siege lifts once a side has no army left, or no soldiers. `turned` are the ids of the armies
    that have just changed faction.
    """
    ending = Ending()
    for siege in open_sieges(tx):
        sides = {side: armies_at(tx, siege, side) for side in SIDES}
        staying = {side: _staying(sides[side], sides[enemy_of(side)], turned) for side in SIDES}
        if not all(any(_ranks(tx, army) for army in staying[side]) for side in SIDES):
            ending.add(end_siege(tx, siege, "lifted", battle_id))
            continue
        for side in SIDES:
            for army in sides[side]:
                if army not in staying[side]:
                    ending.happenings += leave(tx, siege, army)
    return ending


def leave(tx: Change, siege: Siege, army: Army, battle: Battle | None = None) -> list[Happening]:
    next(it for it in present_at(tx, siege) if it.army_id == army.id).present = False
    return record(tx, [_in(battle, army_fact(tx, siege, "left", party_of(army)))])


def _in(battle: Battle | None, fact: Happening) -> Happening:
    """What comes of a battle belongs to the battle's step, even after a later correction."""
    return replace(fact, battle=battle.id, step=battle.step) if battle else fact


def _staying(armies: list[Army], enemies: list[Army], turned: Collection[int]) -> list[Army]:
    hostile = {army.faction for army in enemies if army.faction and not army.gone}
    return [it for it in armies if not it.gone and not (it.id in turned and it.faction in hostile)]


def _ranks(tx: Reading, army: Army) -> list[Unit]:
    return [unit for unit in members(tx, Unit, army) if unit.soldiers]


def _captor(tx: Reading, siege: Siege) -> Army:
    """The army of the besiegers' commander, else their strongest."""
    besiegers = armies_at(tx, siege, "attacker")
    for army in besiegers:
        if any(it.commander and it.state == "active" for it in members(tx, Hero, army)):
            return army
    return max(
        besiegers, key=lambda it: sum(power_of(tx.rules, strength_of(u)) for u in _ranks(tx, it))
    )


def _capture_ranks(tx: Change, siege: Siege, army: Army, captor: Army) -> dict[str, int]:
    """An empty unit is taken too, in case a correction gives it soldiers."""
    living = [it for it in members(tx, Unit, army) if tx.rules.types[it.type].is_alive]
    taken = {unit.name: unit.soldiers for unit in living if unit.soldiers}
    for unit in living:
        account = new_account("surrendered", unit)
        account.siege_id, account.captor_id = siege.id, captor.id
        give_up(tx, unit, account)
    return taken
