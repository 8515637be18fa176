"""Armies, units and heroes."""

from collections.abc import Iterator, Sequence

from campaign.cli.terminal import Block, Cell, Grid, Line, heading, hint
from campaign.i18n import _, listed, number
from campaign.records.roster import (
    ArmyRecord,
    ArmySummary,
    HeroRecord,
    Roster,
    UnitChange,
    UnitRecord,
)
from campaign.rules.forces import is_felled, is_worn_out
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.wording import labels
from campaign.wording.fields import as_for, hero_rank, hero_state

Facts = dict[str, Cell]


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
    yield from notes(army, gm)
    if army.conditions:
        yield Line(f"{_('Conditions')}: {conditions_text(rules, army.conditions)}", indent=2)
    yield ""
    for unit in army.units:
        yield from unit_lines(rules, unit, gm)
    if army.units:
        soldiers = labels.soldiers(army.soldiers)
        yield heading(_("In all: {soldiers}, power {power}.", soldiers=soldiers, power=army.power))
        if army.upkeep is not None:
            yield _("Upkeep: {cost}.", cost=army.upkeep)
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
    yield Line(f"{quality}, {labels.progress(rules, unit)}", indent=2)
    if unit.wounded:
        yield Line(_("Wounded, who will come back: {count}.", count=unit.wounded), indent=2)
    if unit.upkeep is not None:
        yield Line(_("Upkeep: {cost}.", cost=unit.upkeep), indent=2)
    yield from notes(unit, gm)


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
        f"{label}:\u00a0{written(value)}" for label, value in facts.items() if value is not None
    )
    yield Line(" · ".join(shown), indent=2)
    yield from notes(hero, gm)


def notes(record: ArmyRecord | UnitRecord | HeroRecord, gm: bool) -> Iterator[Block]:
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
        _("Bennies"): hero.bennies,
        _("Wounds"): _wounds(rules, hero),
        _("Fatigue"): _fatigue(rules, hero),
        _("Played by"): hero.played_by or None,
        _("Conditions"): conditions_text(rules, hero.conditions) or None,
    }


def promotions(rules: Rules, changes: Sequence[UnitChange]) -> Iterator[Block]:
    from campaign.wording.aftermath import quality_change  # Late: it brings in the engine.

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


def written(value: Cell) -> str:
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
