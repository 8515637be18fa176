"""The standing armies as they are today, and the fields that a GM can set on them.

Options, checks, JSON, labels, splitting and spreadsheets all take their lists from here.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from campaign.base.counts import MAX_BENNIES, MAX_MISSIONS, MAX_SOLDIERS, MAX_TOUGHNESS
from campaign.base.i18n import N_
from campaign.base.immutable import immutable
from campaign.rules.forces import Character, Side, falls_at
from campaign.rules.power import Strength
from campaign.rules.ruleset import Rules

Kind = Literal["army", "unit", "hero"]
HERO_STATES = {
    "active": N_("Active"),
    "captive": N_("Captive"),
    "dead": N_("Dead"),
    "retired": N_("Retired"),
}
MAX_FATIGUE = 3

NO_BLANK: Any = object()

AmendmentKind = Literal[
    "name",
    "place",
    "date",
    "winner",
    "fate",
    "counts",
    "raid",
    "losses",
    "joined",
    "left",
    "struck",
    "story",
]


@immutable(kw_only=True)
class UnitRecord(Strength):
    uid: str
    army_uid: str
    army: str
    name: str
    notes: str
    secret: str
    quality: str
    power: Decimal
    upkeep: Decimal | None
    missions_to_promotion: int | None
    next_quality: str | None
    wounded: int = 0
    """Out of the ranks, and due to come back."""
    gone: str | None = None
    """Why it left the roster, if it has: "removed" or "merged". It then has no power."""


@immutable()
class UnitChange:
    before: UnitRecord
    after: UnitRecord

    @property
    def changed_quality(self) -> bool:
        return self.before.quality != self.after.quality

    @property
    def demoted(self) -> bool:
        before, after = ((unit.trained, unit.missions) for unit in (self.before, self.after))
        return self.changed_quality and after < before


@immutable(kw_only=True)
class HeroRecord(Character):
    uid: str
    army_uid: str
    army: str
    name: str
    commander: bool
    player: bool
    played_by: str = ""
    parry: str = ""
    edges: str = ""
    state: str = "active"
    conditions: tuple[str, ...] = ()
    toughness_given: bool
    """False where Toughness follows from Vigor."""
    incapacitated: bool
    notes: str
    secret: str


@immutable()
class HeroChange:
    before: HeroRecord | None
    after: HeroRecord
    relieved: str | None = None
    """The former commander, where this hero has just taken command."""


@immutable(kw_only=True)
class ArmyRecord:
    uid: str
    name: str
    faction: str
    notes: str
    secret: str
    conditions: tuple[str, ...] = ()
    colour: str | None = None
    arms: int | None = None
    """The id of the GM's own picture."""
    units: tuple[UnitRecord, ...]
    heroes: tuple[HeroRecord, ...]

    @property
    def soldiers(self) -> int:
        return sum(unit.soldiers for unit in self.units)

    @property
    def power(self) -> Decimal:
        return sum((unit.power for unit in self.units), Decimal(0))

    @property
    def upkeep(self) -> Decimal | None:
        costs = [unit.upkeep for unit in self.units if unit.upkeep is not None]
        return sum(costs, Decimal(0)) if costs else None

    @property
    def commander(self) -> HeroRecord | None:
        return next((hero for hero in self.heroes if hero.commander), None)


class IncomeChange(NamedTuple):
    army: str
    before: Decimal
    after: Decimal


@immutable(kw_only=True)
class FactionRecord:
    name: str
    colour: str | None
    arms: int | None


@immutable(kw_only=True)
class ArmySummary:
    uid: str
    name: str
    faction: str
    player: bool
    commander: str | None
    units: int
    soldiers: int
    power: Decimal


@immutable(kw_only=True)
class Roster:
    campaign: str
    campaign_uid: str
    rules: Rules
    armies: tuple[ArmyRecord, ...]
    faction: str | None = None
    """Its name, where the armies were asked for as a faction."""

    @property
    def units(self) -> list[UnitRecord]:
        return [unit for army in self.armies for unit in army.units]

    @property
    def heroes(self) -> list[HeroRecord]:
        return [hero for army in self.armies for hero in army.heroes]


@immutable()
class Field:
    """`name` is that of the column, the record's attribute, the JSON key and the option.

    What it `holds` is a "term" of the rules, a "choice" of ours, a "count", a "flag", a "trait",
    one "line" of text, or a longer "text". `label` and `help` are message ids.
    """

    name: str
    label: str
    holds: Literal["term", "choice", "count", "flag", "trait", "line", "text"]
    help: str
    _: KW_ONLY
    blank: Any = NO_BLANK
    """What an empty cell stands for. A field whose blank is None can be cleared with "none"."""
    terms: str = ""
    """For a term, the table of the rules that it comes from."""
    choices: dict[str, str] | None = None
    """For a choice, the message id of each value's name."""
    lowest: int = 0
    highest: int | Callable[[Rules], int] = 0
    opposite: str = ""
    """For a flag, the option that turns it off, where that is not --no-NAME."""

    def limits(self, rules: Rules) -> tuple[int, int]:
        return self.lowest, self.highest(rules) if callable(self.highest) else self.highest


_TEXTS = (
    Field("notes", N_("Notes"), "text", N_("Notes that anyone may read."), blank=""),
    Field(
        "secret", N_("Secret"), "text", N_("The GM's own notes, shown only with --gm."), blank=""
    ),
)

# fmt: off
_ARMY = (
    Field("faction", N_("Faction"), "line", N_("Armies of one faction can fight as one side."),
          blank=""),
)
_UNIT = (
    Field("type", N_("Type"), "term",
          N_('The troop type, such as "heavy cavalry". See: campaign rules show'), terms="types"),
    Field("ranged", N_("Ranged"), "term", N_("Slinger, archer, expert archer or none."),
          terms="ranged", blank=None),
    Field("soldiers", N_("Soldiers"), "count", N_("How many soldiers, or how many siege engines."),
          highest=MAX_SOLDIERS),
    Field("missions", N_("Missions"), "count", N_("Missions completed so far."),
          highest=MAX_MISSIONS),
    Field("trained", N_("Trained"), "flag",
          N_("Untrained civilians are irregular, whatever their missions."), opposite="untrained"),
)
_HERO = (
    Field("commander", N_("Commander"), "flag", N_("Leads the army, in place of whoever did."),
          blank=False),
    Field("player", N_("Player"), "flag",
          N_("A player's character, whom automatic battles keep out of the fray."), blank=False),
    Field("wild_card", N_("Wild Card"), "flag",
          N_("An Extra has no wild die, and falls at the first wound."), opposite="extra"),
    Field("rank", N_("Rank"), "term", N_("Novice, seasoned, veteran, heroic or legendary."),
          terms="ranks"),
    Field("battle", N_("Battle"), "trait", N_("Knowledge (Battle), such as d8 or d10+1.")),
    Field("spirit", N_("Spirit"), "trait", N_("Spirit, rolled for morale.")),
    Field("vigor", N_("Vigor"), "trait", N_("Vigor, rolled to soak wounds.")),
    Field("fighting", N_("Fighting"), "trait", N_("Fighting.")),
    Field("shooting", N_("Shooting"), "trait", N_("Shooting, or none."), blank=None),
    Field("arcane", N_("Arcane"), "trait", N_("An arcane skill, or none."), blank=None),
    Field("toughness", N_("Toughness"), "count",
          N_("Armour included. With none, it follows Vigor."),
          lowest=1, highest=MAX_TOUGHNESS, blank=None),
    Field("bennies", N_("Bennies"), "count", N_("Bennies in each battle."), highest=MAX_BENNIES),
    Field("wounds", N_("Wounds"), "count", N_("Wounds carried now."),
          highest=lambda rules: falls_at(rules, wild_card=True), blank=0),
    Field("fatigue", N_("Fatigue"), "count", N_("Levels of Fatigue carried now."),
          highest=MAX_FATIGUE, blank=0),
    Field("state", N_("State"), "choice",
          N_("Active, captive, dead or retired. Only the active take the field."),
          choices=HERO_STATES, blank="active"),
    Field("played_by", N_("Played by"), "line", N_("The player's name."), blank=""),
    Field("parry", N_("Parry"), "line", N_("Shown on the hero's card. It changes no roll."),
          blank=""),
    Field("edges", N_("Edges"), "text", N_("Shown on the hero's card. They change no roll."),
          blank=""),
)
# fmt: on

FIELDS: dict[Kind, dict[str, Field]] = {
    "army": {it.name: it for it in (*_ARMY, *_TEXTS)},
    "unit": {it.name: it for it in (*_UNIT, *_TEXTS)},
    "hero": {it.name: it for it in (*_HERO, *_TEXTS)},
}
EVERY_FIELD = {name: it for fields in FIELDS.values() for name, it in fields.items()}


def values_of(source: object, kind: Kind, **changes: object) -> dict[str, Any]:
    """The fields of a row or a record, by name, with any `changes` laid over them."""
    return {name: getattr(source, name) for name in FIELDS[kind]} | changes


@immutable(kw_only=True)
class Amendment:
    """One correction. `who` is the unit or hero for "losses", "joined" and "left".

    `before` and `after` are texts for a name, place, date or story; sides (or None) for the winner;
    the loser's fate; the soldiers lost; and for "counts" and "raid", whether the battle counts as
    a mission, or was a raid.
    """

    kind: AmendmentKind
    side: Side | None = None
    army: str | None = None
    who: str | None = None
    before: str | bool | int | None = None
    after: str | bool | int | None = None
    lost: int | None = None
    """For "left": what the unit had lost, which it loses again if it is put back."""
