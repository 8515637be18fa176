"""The army book."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from campaign.i18n import _, ngettext
from campaign.records.handouts import ArmyHandout, Honour, SightingHandout
from campaign.records.roster import HeroRecord, UnitRecord
from campaign.reports.forces import seen
from campaign.reports.report import Report, report_of, with_minus
from campaign.rules.forces import TRAITS, falls_at
from campaign.rules.power import ladder
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.fields import field_label
from campaign.wording.reference import stat_block

# A card stays in one piece, so it names only the latest battles and leaves long notes for the end.
_MOST_HONOURS = 8
_LONGEST_NOTE = 400
_MOST_BOXES = 24


class Honours(NamedTuple):
    latest: Sequence[Honour]
    earlier: str


class Box(NamedTuple):
    """One mission of the track. `reaches` is the quality that it earns, if any."""

    number: int
    done: bool
    reaches: str


class Note(NamedTuple):
    of: str
    text: str
    is_secret: bool

    @property
    def is_long(self) -> bool:
        return len(self.text) + 60 * self.text.count("\n") > _LONGEST_NOTE


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    kind: str
    honours: Honours
    notes: list[Note]


@dataclass(frozen=True, kw_only=True)
class UnitCard(Card):
    quality: str
    soldiers: int
    missions: int
    power: Decimal
    upkeep: Decimal | None
    working: str
    track: list[Box]
    outlook: str
    archetype: str
    stat_block: list[str]


@dataclass(frozen=True, kw_only=True)
class HeroCard(Card):
    traits: list[tuple[str, str]]
    wounds: int
    wound_boxes: int
    incapacitated: bool


@dataclass(frozen=True, kw_only=True)
class ArmyBook:
    faction: str
    commander: str | None
    notes: list[Note]
    soldiers: int
    power: Decimal
    upkeep: Decimal | None
    battles: Sequence[Honour]
    units: list[UnitCard]
    heroes: list[HeroCard]
    long_notes: list[Note]


def army_report(handout: ArmyHandout | SightingHandout) -> Report:
    if isinstance(handout, SightingHandout):
        return report_of(handout, "sighting", handout.sighting.name, seen(handout.sighting))
    army = handout.army
    units = [_unit_card(handout, unit) for unit in army.units]
    heroes = [
        _hero_card(handout, it) for it in sorted(army.heroes, key=lambda it: not it.commander)
    ]
    cards: list[Card] = [*heroes, *units]
    book = ArmyBook(
        faction=army.faction,
        commander=army.commander.name if army.commander else None,
        notes=list(_notes(handout, army.uid, army.name, army.notes)),
        soldiers=army.soldiers,
        power=army.power,
        upkeep=army.upkeep,
        battles=handout.battles,
        units=units,
        heroes=heroes,
        long_notes=[note for card in cards for note in card.notes if note.is_long],
    )
    return report_of(handout, "army", army.name, book)


def _unit_card(handout: ArmyHandout, unit: UnitRecord) -> UnitCard:
    rules = handout.rules
    archetype = rules.archetypes.get(rules.types[unit.type].archetype or "")
    return UnitCard(
        name=unit.name,
        kind=labels.troop_kind(rules, unit.type, unit.ranged),
        honours=_honours(handout.honours[unit.uid]),
        notes=list(_notes(handout, unit.uid, unit.name, unit.notes)),
        quality=labels.quality_name(rules, unit.quality),
        soldiers=unit.soldiers,
        missions=unit.missions,
        power=unit.power,
        upkeep=unit.upkeep,
        working=labels.power_sum(rules, unit),
        track=_track(rules, unit.missions),
        outlook=labels.progress(rules, unit),
        archetype=str(archetype.name) if archetype else "",
        stat_block=[with_minus(line) for line in stat_block(archetype)] if archetype else [],
    )


def _track(rules: Rules, missions: int) -> list[Box]:
    """The whole ladder or, where house rules make it long, the stretch that the unit is on."""
    steps = {needed: labels.quality_name(rules, key) for needed, key in ladder(rules)}
    first = max(min(missions - _MOST_BOXES // 3, max(steps) - _MOST_BOXES), 0) + 1
    numbers = range(first, min(first + _MOST_BOXES, max(steps) + 1))
    return [Box(it, it <= missions, steps.get(it, "")) for it in numbers]


def _hero_card(handout: ArmyHandout, hero: HeroRecord) -> HeroCard:
    rules = handout.rules
    kind = [_("Commander")] * hero.commander + [labels.rank_name(rules, hero.rank)]
    figures = {field: getattr(hero, field) for field in (*TRAITS, "toughness", "bennies")}
    return HeroCard(
        name=hero.name,
        kind=" · ".join([*kind, _("Wild Card") if hero.wild_card else _("Extra")]),
        honours=_honours(handout.honours[hero.uid]),
        notes=list(_notes(handout, hero.uid, hero.name, hero.notes)),
        traits=[
            (field_label(key), with_minus(str(it))) for key, it in figures.items() if it is not None
        ],
        wounds=hero.wounds,
        wound_boxes=falls_at(rules, hero.wild_card),
        incapacitated=hero.incapacitated,
    )


def _honours(honours: Sequence[Honour]) -> Honours:
    earlier = len(honours) - _MOST_HONOURS
    told = ngettext("and {n} earlier battle", "and {n} earlier battles", earlier)
    return Honours(honours[-_MOST_HONOURS:], told if earlier > 0 else "")


def _notes(handout: ArmyHandout, uid: str, name: str, public: str) -> Iterator[Note]:
    if public:
        yield Note(name, public, is_secret=False)
    if uid in handout.secrets:
        yield Note(name, handout.secrets[uid], is_secret=True)
