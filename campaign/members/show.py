"""Armies, units and heroes, as tables and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from campaign.base.i18n import N_, _, listed_briefly, ngettext
from campaign.base.language import figure, listed, number
from campaign.members.records import (
    EVERY_FIELD,
    HERO_STATES,
    ArmyRecord,
    ArmySummary,
    FactionRecord,
    HeroRecord,
    Kind,
    Roster,
    UnitChange,
    UnitRecord,
    values_of,
)
from campaign.rules import labels
from campaign.rules.forces import TRAITS, is_felled, is_worn_out
from campaign.rules.labels import as_for, hero_rank, missions, quality_change
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.terminal.output import Block, Cell, Grid, Line, heading, hint

_LABELS = {name: it.label for name, it in EVERY_FIELD.items()} | {
    "army": N_("Army"),
    "name": N_("Name"),
    "quality": N_("Quality"),
    "power": N_("Power"),
    "upkeep": N_("Upkeep"),
    "purse": N_("Purse"),
    "id": N_("ID (do not edit)"),
}
_TERMS = {name: it.terms for name, it in EVERY_FIELD.items() if it.terms} | {"quality": "qualities"}
_CHOICES = {name: it.choices for name, it in EVERY_FIELD.items() if it.choices}

_MOST_OF_AN_ARMY = 4

Facts = dict[str, Cell]

Document = dict[str, Any]


def field_label(field: str) -> str:
    return _(_LABELS[field])


def field_value(rules: Rules, field: str, value: Any) -> Any:
    """A term or a choice by its name, and a flag as a word. Numbers and texts stay as they are."""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if field in _CHOICES and value:
        return _(_CHOICES[field][value])
    return term_name(getattr(rules, _TERMS[field]), value) if field in _TERMS and value else value


def hero_state(name: str, state: str) -> str:
    return as_for(name, _(HERO_STATES[state]).lower())


def promotions_by_army(promoted: Iterable[tuple[str, str, str]]) -> str:
    """Each is an army, a unit and its new quality. A unit that rose twice is named once."""
    armies: dict[str, dict[str, str]] = defaultdict(dict)
    for army, unit, quality in promoted:
        armies[army][unit] = f"{unit} → {quality}"
    return "; ".join(
        f"{listed_briefly(list(units.values()), _MOST_OF_AN_ARMY)} ({army})"
        for army, units in armies.items()
    )


def army_table(armies: Sequence[ArmySummary]) -> Iterator[Block]:
    if not armies:
        yield from no_armies()
        return
    yield Grid(
        [_("Army"), _("Faction"), _("Commander"), _("Units"), _("Soldiers"), _("Power")],
        [(it.name, it.faction, it.commander, it.units, it.soldiers, it.power) for it in armies],
    )


def players_among(armies: Sequence[ArmySummary]) -> Iterator[Block]:
    if players := [army.name for army in armies if army.player]:
        yield _("The players' armies: {armies}.", armies=listed(players))
    elif armies:
        yield _("No army is the players'.")


def no_armies() -> Iterator[Block]:
    yield from hint(_("There are no armies yet. Add one:"), _('campaign army add "Avelar"'))
    yield from hint(_("Or read them from a spreadsheet:"), _("campaign import roster.xlsx"))


def no_units(army: str) -> Iterator[Block]:
    yield from hint(
        _("{army} {army:has|have} no units yet. Add one:", army=army),
        _(
            'campaign unit add "{army}" "Guard" --type light-infantry --soldiers 500',
            army=army,
        ),
    )


def army_sheet(rules: Rules, army: ArmyRecord, gm: bool) -> Iterator[Block]:
    yield heading(f"{army.name} ({army.faction})" if army.faction else army.name)
    yield from notes_and_secret(army, gm)
    if army.conditions:
        yield Line(f"{_('Conditions')}: {conditions_text(rules, army.conditions)}", indent=2)
    yield ""
    for unit in army.units:
        yield from unit_lines(rules, unit, gm)
    if army.units:
        soldiers = labels.soldiers(army.soldiers)
        yield heading(_("In all: {soldiers}, power {power}.", soldiers=soldiers, power=army.power))
        if army.upkeep is not None:
            yield _("Upkeep: {cost}.", cost=figure(army.upkeep))
    else:
        yield from no_units(army.name)
    if army.heroes:
        yield ""
        yield hero_table(rules, army.heroes)


def faction_sheet(roster: Roster, gm: bool) -> Iterator[Block]:
    for army in roster.armies:
        yield from army_sheet(roster.rules, army, gm)
        yield ""
    yield heading(
        _(
            "{faction}, in all: {soldiers}, power {power}.",
            faction=roster.faction,
            soldiers=labels.soldiers(sum(army.soldiers for army in roster.armies)),
            power=sum(army.power for army in roster.armies),
        )
    )


def army_members(rules: Rules, army: ArmyRecord) -> Iterator[Block]:
    if army.units:
        yield unit_table(rules, army.units)
    if army.heroes:
        yield ""
        yield hero_table(rules, army.heroes)


def unit_lines(rules: Rules, unit: UnitRecord, gm: bool = False) -> Iterator[Block]:
    yield heading(f"{unit.name}: {labels.troop_kind(rules, unit.type, unit.ranged)}")
    yield Line(
        _("Power: {sum} = {power}", sum=labels.power_sum(rules, unit), power=unit.power), indent=2
    )
    quality = labels.quality_name(rules, unit.quality)
    yield Line(f"{quality}, {promotion_progress(rules, unit)}", indent=2)
    if unit.wounded:
        away = ngettext(
            "{n} wounded soldier will come back.",
            "{n} wounded soldiers will come back.",
            unit.wounded,
        )
        yield Line(away, indent=2)
    if unit.upkeep is not None:
        yield Line(_("Upkeep: {cost}.", cost=figure(unit.upkeep)), indent=2)
    yield from notes_and_secret(unit, gm)


def unit_table(rules: Rules, units: Sequence[UnitRecord]) -> Grid:
    soldiers, power = sum(it.soldiers for it in units), sum(it.power for it in units)
    return Grid(
        [
            _("Unit"),
            _("Type"),
            _("Soldiers"),
            _("Wounded"),
            _("Missions"),
            _("Quality"),
            _("Power"),
        ],
        [
            (
                unit.name,
                labels.troop_kind(rules, unit.type, unit.ranged),
                unit.soldiers,
                unit.wounded or None,
                unit.missions,
                labels.quality_name(rules, unit.quality),
                unit.power,
            )
            for unit in units
        ],
        total=(_("Total"), None, soldiers, sum(it.wounded for it in units), None, None, power),
    )


def hero_table(rules: Rules, heroes: Sequence[HeroRecord]) -> Grid:
    return Grid(
        [_("Hero"), _("Role"), _("Rank"), _("Best at"), _("Wounds"), _("Fatigue")],
        [
            (
                f"{hero.name} ({hero.played_by})" if hero.played_by else hero.name,
                _role(hero),
                hero_rank(rules, hero.name, hero.rank),
                _best_at(hero),
                _wounds(rules, hero),
                _fatigue(rules, hero),
            )
            for hero in heroes
        ],
    )


def hero_sheet(rules: Rules, hero: HeroRecord, gm: bool = False) -> Iterator[Block]:
    yield heading(f"{hero.name} ({hero.army})")
    facts = hero_facts(rules, hero)
    del facts[_("Army")]
    shown = (
        f"{label}:\u00a0{cell_text(value)}" for label, value in facts.items() if value is not None
    )
    yield Line(" · ".join(shown), indent=2)
    yield from notes_and_secret(hero, gm)


def notes_and_secret(record: ArmyRecord | UnitRecord | HeroRecord, gm: bool) -> Iterator[Block]:
    if record.notes:
        yield Line(record.notes, "italic", indent=2)
    if record.secret:
        secret = (
            _("Secret: {text}", text=record.secret) if gm else _("Has a secret; see it with --gm.")
        )
        yield Line(secret, "magenta", indent=2)


def secrets(records: Sequence[UnitRecord | HeroRecord]) -> Iterator[Block]:
    yield from (Line(f"{it.name}: {it.secret}", "magenta", indent=2) for it in records if it.secret)


def army_facts(rules: Rules, army: ArmyRecord) -> Facts:
    return {_("Faction"): army.faction, _("Conditions"): conditions_text(rules, army.conditions)}


def unit_facts(rules: Rules, unit: UnitRecord) -> Facts:
    return {
        _("Army"): unit.army,
        _("Type"): labels.troop_kind(rules, unit.type, unit.ranged),
        _("Soldiers"): unit.soldiers,
        _("Missions"): unit.missions,
        _("Quality"): labels.quality_name(rules, unit.quality),
        _("Power"): unit.power,
    }


def hero_facts(rules: Rules, hero: HeroRecord) -> Facts:
    traits = {
        _("Battle"): hero.battle,
        _("Spirit"): hero.spirit,
        _("Vigor"): hero.vigor,
        _("Fighting"): hero.fighting,
        _("Shooting"): hero.shooting,
        _("Arcane"): hero.arcane,
    }
    return {
        _("Army"): hero.army,
        _("Role"): _role(hero),
        _("Rank"): hero_rank(rules, hero.name, hero.rank),
        **{label: str(trait) if trait else None for label, trait in traits.items()},
        _("Toughness"): hero.toughness,
        _("Parry"): hero.parry or None,
        _("Bennies"): hero.bennies,
        _("Wounds"): _wounds(rules, hero),
        _("Fatigue"): _fatigue(rules, hero),
        _("Played by"): hero.played_by or None,
        _("Conditions"): conditions_text(rules, hero.conditions) or None,
        _("Edges"): hero.edges or None,
    }


def promotions(rules: Rules, changes: Sequence[UnitChange]) -> Iterator[Block]:
    several_armies = len({it.after.army for it in changes}) > 1
    for it in changes:
        if it.changed_quality:
            name = with_army(it.after) if several_armies else it.after.name
            sentence = quality_change(rules, name, it.before.quality, it.after.quality)
            yield Line(sentence, "bold yellow" if it.demoted else "bold green")


def with_army(unit: UnitRecord) -> str:
    return f"{unit.name} ({unit.army})"


def conditions_text(rules: Rules, conditions: Sequence[str]) -> str:
    return ", ".join(term_name(rules.conditions, it) for it in conditions)


def cell_text(value: Cell) -> str:
    if value is None or value == "":
        return "—"
    return value if isinstance(value, str) else number(value)


def _role(hero: HeroRecord) -> str:
    role = [_("commander")] * hero.commander + [_("player's")] * hero.player
    if hero.state != "active":
        role.insert(0, hero_state(hero.name, hero.state))
    return ", ".join([*role, _("Wild Card") if hero.wild_card else _("Extra")])


def _best_at(hero: HeroRecord) -> str:
    if hero.commander and hero.battle.worth >= hero.best_skill.trait.worth:
        return _("Battle {battle}, Spirit {spirit}", battle=hero.battle, spirit=hero.spirit)
    return labels.skill_with_die(hero.best_skill)


def _wounds(rules: Rules, hero: HeroRecord) -> str:
    return as_for(hero.name, _("incapacitated")) if is_felled(rules, hero) else str(hero.wounds)


def _fatigue(rules: Rules, hero: HeroRecord) -> str | int | None:
    if is_worn_out(rules, hero):
        return as_for(hero.name, _("incapacitated"))
    return hero.fatigue or None


def promotion_progress(rules: Rules, unit: UnitRecord) -> str:
    """`3 missions; 1 more to reach Average`."""
    if not unit.next_quality or not unit.missions_to_promotion:
        return missions(unit.missions)
    ahead = _(
        "{missions} more to reach {quality}",
        missions=unit.missions_to_promotion,
        quality=labels.quality_name(rules, unit.next_quality),
    )
    return f"{missions(unit.missions)}; {ahead}"


def unit_json(unit: UnitRecord, gm: bool = False) -> Document:
    return {
        "uid": unit.uid,
        "army": unit.army,
        "name": unit.name,
        **_fields(unit, "unit", gm),
        "quality": unit.quality,
        "power": unit.power,
        "upkeep": unit.upkeep,
        "wounded": unit.wounded,
        "next_quality": unit.next_quality,
        "missions_to_promotion": unit.missions_to_promotion,
    }


def unit_change_json(change: UnitChange) -> Document:
    return unit_json(change.after) | {"promotions": promotions_json((change,))}


def changes_json(changes: Sequence[UnitChange]) -> Document:
    return {
        "units": [unit_json(it.after) for it in changes],
        "promotions": promotions_json(changes),
    }


def promotions_json(changes: Sequence[UnitChange]) -> list[Document]:
    return [
        promotion_json(it.after.army, it.after.name, it.before.quality, it.after.quality)
        for it in changes
        if it.changed_quality
    ]


def promotion_json(army: str, unit: str, before: str, after: str) -> Document:
    return {"army": army, "unit": unit, "from": before, "to": after}


def hero_json(hero: HeroRecord, gm: bool = False) -> Document:
    return {
        "uid": hero.uid,
        "army": hero.army,
        "name": hero.name,
        **_fields(hero, "hero", gm),
        **{name: str(trait) for name in TRAITS if (trait := getattr(hero, name))},
        "incapacitated": hero.incapacitated,
        "conditions": hero.conditions,
    }


def army_json(army: ArmyRecord, gm: bool = False) -> Document:
    return {
        **_fields(army, "army", gm),
        **_army(army),
        "commander": army.commander.name if army.commander else None,
        "upkeep": army.upkeep,
        "conditions": army.conditions,
        **heraldry_json(army),
        "units": [unit_json(unit, gm) for unit in army.units],
        "heroes": [hero_json(hero, gm) for hero in army.heroes],
    }


def faction_json(roster: Roster, gm: bool = False) -> Document:
    return {
        "faction": roster.faction,
        "soldiers": sum(army.soldiers for army in roster.armies),
        "power": sum(army.power for army in roster.armies),
        "armies": [army_json(army, gm) for army in roster.armies],
    }


def heraldry_json(bearer: ArmyRecord | FactionRecord) -> Document:
    return {"colour": bearer.colour, "own_arms": bearer.arms is not None}


def army_summary_json(army: ArmySummary) -> Document:
    return {
        **_army(army),
        "player": army.player,
        "commander": army.commander,
        "unit_count": army.units,
    }


def _army(army: ArmyRecord | ArmySummary) -> Document:
    return {
        "uid": army.uid,
        "name": army.name,
        "faction": army.faction or None,
        "soldiers": army.soldiers,
        "power": army.power,
    }


def _fields(record: object, kind: Kind, gm: bool) -> Document:
    return {it: value for it, value in values_of(record, kind).items() if gm or it != "secret"}
