"""The army book."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from campaign.base.i18n import N_, _, ngettext
from campaign.base.immutable import immutable
from campaign.base.language import figure
from campaign.handouts.records import ArmyHandout, ArmyView, Emblem, Honour, Sighting
from campaign.handouts.render.report import Report, report_of
from campaign.members.records import ArmyRecord, HeroRecord, UnitRecord
from campaign.members.show import field_label, hero_state, promotion_progress
from campaign.rules import labels
from campaign.rules.forces import TRAITS, falls_at
from campaign.rules.labels import as_for, hero_rank, stat_block
from campaign.rules.power import ladder
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name

# A card stays in one piece, so it names only the latest battles and leaves long notes for the end.
_MOST_HONOURS = 8
_LONGEST_NOTE = 400
_MOST_BOXES = 24
_RANGED_WEAPONS = {"slinger": N_("sling"), "archer": N_("bow"), "expert-archer": N_("bow")}


class Honours(NamedTuple):
    latest: Sequence[Honour]
    earlier: str


class Box(NamedTuple):
    """One mission of the track. `reaches` is the quality that it earns, if any."""

    number: int
    done: bool
    reaches: str


class PrintedNote(NamedTuple):
    of: str
    text: str
    is_secret: bool

    @property
    def is_long(self) -> bool:
        return len(self.text) + 60 * self.text.count("\n") > _LONGEST_NOTE


@immutable(kw_only=True)
class Card:
    name: str
    kind: str
    honours: Honours
    notes: list[PrintedNote]


@immutable(kw_only=True)
class UnitCard(Card):
    quality: str
    soldiers: int
    missions: int
    power: Decimal
    upkeep: str | None
    working: str
    track: list[Box]
    outlook: str
    archetype: str
    stat_block: list[str]


@immutable(kw_only=True)
class HeroCard(Card):
    traits: list[tuple[str, str]]
    wounds: int
    wound_boxes: int
    fatigue: int
    state: str


@immutable(kw_only=True)
class ArmyBook:
    name: str
    view: ArmyView
    faction: str
    commander: str | None
    notes: list[PrintedNote]
    soldiers: int
    power: Decimal
    upkeep: str | None
    units: list[UnitCard]
    heroes: list[HeroCard]
    long_notes: list[PrintedNote]


class ArmyBooks(NamedTuple):
    """One army's book, or one for each army of a faction."""

    emblem: Emblem
    books: list[ArmyBook]
    sightings: Sequence[Sighting]


def army_report(handout: ArmyHandout) -> Report:
    if not handout.armies and len(handout.sightings) == 1:
        return report_of(handout, "sighting", handout.name, handout.sightings[0])
    books = [_book(handout.rules, view) for view in handout.armies]
    content = ArmyBooks(handout.emblem, books, handout.sightings)
    return report_of(handout, "army", handout.name, content)


def _book(rules: Rules, view: ArmyView) -> ArmyBook:
    army = view.army
    units = [_unit_card(rules, unit, view.honours[unit.uid]) for unit in army.units]
    heroes = [
        _hero_card(rules, hero, view.honours[hero.uid])
        for hero in sorted(army.heroes, key=lambda it: (not it.commander, it.state != "active"))
    ]
    cards: list[Card] = [*heroes, *units]
    return ArmyBook(
        name=army.name,
        view=view,
        faction=army.faction,
        commander=army.commander.name if army.commander else None,
        notes=list(_notes(army)),
        soldiers=army.soldiers,
        power=army.power,
        upkeep=None if army.upkeep is None else figure(army.upkeep),
        units=units,
        heroes=heroes,
        long_notes=[note for card in cards for note in card.notes if note.is_long],
    )


def _unit_card(rules: Rules, unit: UnitRecord, honours: Sequence[Honour]) -> UnitCard:
    archetype = rules.archetypes.get(rules.types[unit.type].archetype or "")
    stats = list(stat_block(archetype)) if archetype else []
    if stats and unit.ranged:
        weapon = _RANGED_WEAPONS.get(unit.ranged)
        name = _(weapon) if weapon else term_name(rules.ranged, unit.ranged)
        stats.append(_("At range: {weapon}", weapon=name))
    return UnitCard(
        name=unit.name,
        kind=labels.troop_kind(rules, unit.type, unit.ranged),
        honours=_honours(honours),
        notes=list(_notes(unit)),
        quality=labels.quality_name(rules, unit.quality),
        soldiers=unit.soldiers,
        missions=unit.missions,
        power=unit.power,
        upkeep=None if unit.upkeep is None else figure(unit.upkeep),
        working=labels.power_sum(rules, unit),
        track=_track(rules, unit.missions),
        outlook=promotion_progress(rules, unit),
        archetype=str(archetype.name) if archetype else "",
        stat_block=stats,
    )


def _track(rules: Rules, missions: int) -> list[Box]:
    """The whole ladder or, where house rules make it long, the stretch that the unit is on."""
    steps = {needed: labels.quality_name(rules, key) for needed, key in ladder(rules)}
    if missions >= max(steps):
        return []  # With no promotion ahead, the track has nothing to show.
    first = max(min(missions - _MOST_BOXES // 3, max(steps) - _MOST_BOXES), 0) + 1
    numbers = range(first, min(first + _MOST_BOXES, max(steps) + 1))
    return [Box(it, it <= missions, steps.get(it, "")) for it in numbers]


def _hero_card(rules: Rules, hero: HeroRecord, honours: Sequence[Honour]) -> HeroCard:
    kind = [
        _("Commander") if hero.commander else "",
        hero_rank(rules, hero.name, hero.rank),
        _("Wild Card") if hero.wild_card else _("Extra"),
        _("played by {player}", player=hero.played_by) if hero.played_by else "",
    ]
    state = as_for(hero.name, _("incapacitated")) if hero.incapacitated else ""
    figures = {field: getattr(hero, field) for field in (*TRAITS, "parry", "toughness", "bennies")}
    return HeroCard(
        name=hero.name,
        kind=" · ".join(filter(None, kind)),
        honours=_honours(honours),
        notes=list(_notes(hero)),
        traits=[(field_label(key), str(it)) for key, it in figures.items() if it not in (None, "")],
        wounds=hero.wounds,
        wound_boxes=falls_at(rules, hero.wild_card),
        fatigue=hero.fatigue,
        state=state if hero.state == "active" else hero_state(hero.name, hero.state),
    )


def _honours(honours: Sequence[Honour]) -> Honours:
    earlier = len(honours) - _MOST_HONOURS
    told = ngettext("and {n} earlier battle", "and {n} earlier battles", earlier)
    return Honours(honours[-_MOST_HONOURS:], told if earlier > 0 else "")


def _notes(record: ArmyRecord | UnitRecord | HeroRecord) -> Iterator[PrintedNote]:
    if isinstance(record, HeroRecord) and record.edges:
        yield PrintedNote(record.name, f"{field_label('edges')}: {record.edges}", is_secret=False)
    if record.notes:
        yield PrintedNote(record.name, record.notes, is_secret=False)
    if record.secret:
        yield PrintedNote(record.name, record.secret, is_secret=True)
