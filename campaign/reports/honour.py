"""The chronicle's roll of honour: the units and heroes that did most, and the units that fell."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.battle_view import FoughtSide
from campaign.records.handouts import ChronicleHandout
from campaign.wording import labels
from campaign.wording.fields import hero_rank

_MOST_ROWS = 20


class RollRow(NamedTuple):
    name: str
    army: str
    standing: str
    figures: tuple[int | None, ...]


class Roll(NamedTuple):
    title: str
    columns: list[str]
    rows: list[RollRow]


@dataclass
class _Tally:
    name: str = ""
    army: str = ""
    battles: int = 0
    victories: int = 0
    lost: int = 0
    """A unit's soldiers, or a hero's wounds."""
    best_roll: int | None = None
    standing: str = ""
    """A unit's quality or a hero's rank; for a unit that fell, its last battle."""
    has_fallen: bool = False

    def count(self, name: str, army: str, standing: str, won: bool, lost: int) -> None:
        self.name, self.army, self.standing = name, army, standing
        self.battles += 1
        self.victories += won
        self.lost += lost

    def row(self, *between: int | None) -> RollRow:
        figures = (self.battles, self.victories, *between, self.lost)
        return RollRow(self.name, self.army, self.standing, figures)


def roll_of_honour(handout: ChronicleHandout) -> list[Roll]:
    """Those of its three tables that have anyone in them."""
    units: dict[str, _Tally] = {}
    heroes: dict[str, _Tally] = {}
    for battle in (episode.battle for episode in handout.timeline if episode.battle):
        for side in battle.sides:
            _count_units(side, battle.title, units)
            _count_heroes(side, heroes)
    _bring_up_to_date(handout, units, heroes)
    fought = [_("Battles"), _("Victories")]
    rolls = [
        Roll(
            _("Commanders and heroes"),
            [_("Hero"), _("Rank"), *fought, _("Best roll"), _("Wounds")],
            [it.row(it.best_roll) for it in _foremost(heroes.values())],
        ),
        Roll(
            _("The foremost units"),
            [_("Unit"), _("Quality"), *fought, _("Lost")],
            [it.row() for it in _foremost(it for it in units.values() if not it.has_fallen)],
        ),
        Roll(
            _("The fallen"),
            [_("Unit"), _("Last battle"), *fought, _("Lost")],
            [it.row() for it in units.values() if it.has_fallen],
        ),
    ]
    return [roll for roll in rolls if roll.rows]


def _count_units(side: FoughtSide, battle: str, tallies: dict[str, _Tally]) -> None:
    for unit in side.units:
        if unit.uid:
            tally = tallies.setdefault(unit.uid, _Tally())
            standing = unit.quality if unit.left else battle
            tally.count(unit.name, unit.army, standing, side.won, int(unit.lost or 0))
            tally.has_fallen = not unit.left


def _count_heroes(side: FoughtSide, tallies: dict[str, _Tally]) -> None:
    for hero in (side.command, *side.heroes):
        if hero.uid:
            tally = tallies.setdefault(hero.uid, _Tally())
            tally.count(hero.hero, hero.army, hero.rank, side.won, hero.wounds)
            rolls = (it for it in (tally.best_roll, hero.best_roll) if it is not None)
            tally.best_roll = max(rolls, default=None)


def _bring_up_to_date(
    handout: ChronicleHandout, units: dict[str, _Tally], heroes: dict[str, _Tally]
) -> None:
    """Those who still serve go by today's name and standing. A unit may have been raised again."""
    for army in (history.army for history in handout.armies):
        for unit in (it for it in army.units if it.uid in units and it.soldiers):
            tally = units[unit.uid]
            tally.name, tally.army, tally.has_fallen = unit.name, army.name, False
            tally.standing = labels.quality_name(handout.rules, unit.quality)
        for hero in (it for it in army.heroes if it.uid in heroes):
            tally = heroes[hero.uid]
            tally.name, tally.army = hero.name, army.name
            tally.standing = hero_rank(handout.rules, hero.name, hero.rank)


def _foremost(tallies: Iterable[_Tally]) -> list[_Tally]:
    return sorted(tallies, key=lambda it: (-it.victories, -it.battles))[:_MOST_ROWS]
