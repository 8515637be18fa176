"""The chronicle's roll of honour: the units and heroes that did most, and the units that fell."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaign.records.battle import BattleRecord
from campaign.records.handouts import ChronicleHandout, lineup_of
from campaign.reports.feats import doings
from campaign.rules.forces import Fighter, Side, Troop
from campaign.wording import labels

_MOST_ROWS = 20


@dataclass
class Tally:
    name: str
    army: str
    battles: int = 0
    victories: int = 0
    lost: int = 0
    """A unit's soldiers, or a hero's wounds."""
    best_roll: int | None = None
    standing: str = ""
    """A unit's quality or a hero's rank; for a unit that fell, its last battle."""


class RollOfHonour(NamedTuple):
    units: list[Tally]
    heroes: list[Tally]
    fallen: list[Tally]


def roll_of_honour(handout: ChronicleHandout) -> RollOfHonour:
    units: dict[str, Tally] = {}
    heroes: dict[str, Tally] = {}
    fallen: dict[str, Tally] = {}
    for battle in (it for it in handout.timeline if isinstance(it, BattleRecord)):
        for side in handout.audience.sides_known(lineup_of(battle)):
            _count_units(battle, side, units, fallen)
            _count_heroes(battle, side, heroes)
    for army in (history.army for history in handout.armies):
        for unit in (it for it in army.units if it.uid in units and it.soldiers):
            fallen.pop(unit.uid, None)  # Raised again since.
            tally = units[unit.uid]
            tally.name, tally.army = unit.name, army.name
            tally.standing = labels.quality_name(handout.rules, unit.quality)
        for hero in (it for it in army.heroes if it.uid in heroes):
            tally = heroes[hero.uid]
            tally.name, tally.army = hero.name, army.name
            tally.standing = labels.rank_name(handout.rules, hero.rank)
    standing = (it for uid, it in units.items() if uid not in fallen)
    return RollOfHonour(_foremost(standing), _foremost(heroes.values()), list(fallen.values()))


def _count_units(
    battle: BattleRecord, side: Side, units: dict[str, Tally], fallen: dict[str, Tally]
) -> None:
    assert battle.aftermath
    for troop, outcome in zip(
        battle.force(side).troops, battle.aftermath.side(side).units, strict=True
    ):
        if troop.uid:
            tally = _fought(units, troop, battle.winner == side)
            tally.lost += outcome.lost
            tally.standing = labels.quality_name(battle.rules, outcome.quality)
            fallen.pop(troop.uid, None)
            if not outcome.survivors:
                tally.standing, fallen[troop.uid] = labels.battle_title(battle), tally


def _count_heroes(battle: BattleRecord, side: Side, heroes: dict[str, Tally]) -> None:
    assert battle.aftermath
    force = battle.force(side)
    wounds = {it.uid: it.wounds - it.wounds_before for it in battle.aftermath.side(side).heroes}
    for hero in (it for it in (force.commander, *force.heroes) if it.uid):
        tally = _fought(heroes, hero, battle.winner == side)
        rolls, _blows = doings(battle, side, hero)
        totals = [roll.check.total for roll in rolls] + [tally.best_roll]
        tally.best_roll = max((it for it in totals if it is not None), default=None)
        tally.lost += wounds.get(hero.uid, 0)
        tally.standing = labels.rank_name(battle.rules, hero.rank)


def _fought(tallies: dict[str, Tally], member: Troop | Fighter, won: bool) -> Tally:
    tally = tallies.setdefault(str(member.uid), Tally("", ""))
    tally.name, tally.army = member.name or "", member.army or ""
    tally.battles += 1
    tally.victories += won
    return tally


def _foremost(tallies: Iterable[Tally]) -> list[Tally]:
    return sorted(tallies, key=lambda it: (-it.victories, -it.battles))[:_MOST_ROWS]
