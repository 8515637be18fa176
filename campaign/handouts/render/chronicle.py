"""The chronicle, with its roll of honour."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.handouts.records import (
    ArmyHistory,
    ChronicleHandout,
    Emblem,
    Episode,
    FoughtSide,
    Sighting,
)
from campaign.handouts.render.art import LineChart, line_chart
from campaign.handouts.render.report import Report, report_of
from campaign.members.show import promotions_by_army
from campaign.rules import labels
from campaign.rules.labels import hero_rank

_MOST_ROWS = 20


@immutable(kw_only=True)
class TimelineItem:
    kind: str
    mark: str
    """`B3` or `M1`, by which the charts refer to it; empty for what has no number."""
    title: str
    setting: list[str]
    headline: str
    account: str
    details: Sequence[str]
    sides: Sequence[FoughtSide]
    stories: Sequence[str]


class ChapterPage(NamedTuple):
    title: str
    entries: list[TimelineItem]


@immutable(kw_only=True)
class ArmyPage:
    name: str
    emblem: Emblem
    standing: list[str]
    power: Decimal
    chart: LineChart | None


class RollRow(NamedTuple):
    name: str
    army: str
    standing: str
    figures: tuple[int | None, ...]


class HonourList(NamedTuple):
    title: str
    columns: list[str]
    rows: list[RollRow]


@immutable(kw_only=True)
class Chronicle:
    part: str
    span: list[str]
    battles: int
    missions: int
    sieges: int
    chapters: list[ChapterPage]
    armies: list[ArmyPage]
    foes: Sequence[Sighting]
    honour: list[HonourList]


def chronicle_report(handout: ChronicleHandout) -> Report:
    timeline = handout.timeline
    dated = [episode for episode in timeline if episode.date and episode.kind != "secret"]
    by_end = sorted(dated, key=lambda it: (it.day is not None, it.last_day or it.day or 0))
    ends = [dated[0].date, by_end[-1].last_date or by_end[-1].date] if dated else []
    counts = Counter(episode.kind for episode in timeline)
    page = Chronicle(
        part=handout.part,
        span=list(dict.fromkeys(ends)),
        battles=counts["battle"],
        missions=counts["mission"],
        sieges=counts["siege"],
        chapters=[ChapterPage(it.title, list(map(_item, it.episodes))) for it in handout.chapters],
        armies=[_army(history, timeline, not handout.part) for history in handout.armies],
        foes=handout.sightings,
        honour=roll_of_honour(handout),
    )
    return report_of(handout, "chronicle", handout.campaign, page)


def _item(episode: Episode) -> TimelineItem:
    battle, details = episode.battle, list(episode.details)
    sides = battle.sides if battle else []
    if promoted := [(it.army, it.name, it.quality) for side in sides for it in side.promotions]:
        details.append(_("Promotions: {units}.", units=promotions_by_army(promoted)))
    return TimelineItem(
        kind=episode.kind,
        mark=_mark(episode),
        title=episode.title,
        setting=[it for it in (_numbered(episode), episode.place, _dates(episode)) if it],
        headline=battle.headline if battle else "",
        account=episode.account,
        details=details,
        sides=sides,
        stories=battle.stories if battle else (),
    )


def _dates(episode: Episode) -> str:
    return " – ".join(dict.fromkeys(filter(None, [episode.date, episode.last_date])))


def _numbered(episode: Episode) -> str:
    if episode.number is None:
        return _("For the GM's eyes") if episode.kind == "secret" else ""
    if episode.kind == "battle":
        return _("Battle {number}", number=str(episode.number))
    return _("Mission {number}", number=str(episode.number))


def _mark(episode: Episode) -> str:
    return "" if episode.number is None else f"{_numbered(episode)[0]}{episode.number}"


def _army(history: ArmyHistory, timeline: Sequence[Episode], up_to_today: bool) -> ArmyPage:
    army = history.army
    points = [
        (_("Outset"), history.first_power),
        *((_mark(timeline[place]), power) for place, power in history.powers.items()),
        *[(_("Today"), army.power)] * up_to_today,
    ]
    marks, powers = zip(*points, strict=True)
    has_changed = history.powers and len(set(powers)) > 1
    return ArmyPage(
        name=army.name,
        emblem=history.emblem,
        standing=list(filter(None, _standing(history))),
        power=army.power,
        chart=line_chart(powers, marks) if has_changed else None,
    )


def _standing(history: ArmyHistory) -> Iterator[str]:
    army = history.army
    yield army.faction
    if history.is_gone:
        yield _("No longer in the field")
        return
    if army.commander:
        yield _("Led by {commander}", commander=army.commander.name)
    yield labels.soldiers(army.soldiers)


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


def roll_of_honour(handout: ChronicleHandout) -> list[HonourList]:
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
        HonourList(
            _("Commanders and heroes"),
            [_("Hero"), _("Rank"), *fought, _("Best roll"), _("Wounds")],
            [it.row(it.best_roll) for it in _foremost(heroes.values())],
        ),
        HonourList(
            _("The foremost units"),
            [_("Unit"), _("Quality"), *fought, _("Lost")],
            [it.row() for it in _foremost(it for it in units.values() if not it.has_fallen)],
        ),
        HonourList(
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
