"""The names of things."""

import re
from collections.abc import Iterator, Mapping

from campaign.base.grammar import is_feminine_person
from campaign.base.i18n import N_, _, ngettext, pgettext
from campaign.base.language import language, number, signed
from campaign.rules.forces import Condition, Fighter, Side, Skill
from campaign.rules.notation import SKILL_NAMES
from campaign.rules.power import Strength, quality_factor, quality_of
from campaign.rules.ruleset import Archetype, Fate, Rules, Term, Trait
from campaign.rules.terms import Meaning, term_name

SIDE_ROLES: dict[Side, str] = {"attacker": N_("Attacker"), "defender": N_("Defender")}
FATES: dict[Fate, str] = {
    "held": N_("held the field"),
    "disengaged": N_("disengaged"),
    "retreated": N_("retreated"),
    "routed": N_("routed"),
    "surrendered": N_("surrendered"),
    "destroyed": N_("destroyed"),
}
_HELP = {
    "battle": N_("{value} to Battle"),
    "enemy_battle": N_("{value} to the enemy's Battle"),
    "morale": N_("{value} to morale"),
    "enemy_morale": N_("{value} to the enemy's morale"),
}

_TRAIT_NAMES = {
    "agility": N_("Agility"),
    "smarts": N_("Smarts"),
    "spirit": N_("Spirit"),
    "strength": N_("Strength"),
    "vigor": N_("Vigor"),
    "notice": N_("Notice"),
    "stealth": N_("Stealth"),
    "throwing": N_("Throwing"),
}


def troop_kind(rules: Rules, type_id: str, ranged: str | None) -> str:
    name = term_name(rules.types, type_id)
    return f"{name} + {term_name(rules.ranged, ranged)}" if ranged else name


def quality_name(rules: Rules, quality: str) -> str:
    return term_name(rules.qualities, quality)


def power_sum(rules: Rules, unit: Strength) -> str:
    """`500 × (3+2) × 120%`: the working behind a unit's power."""
    value = number(rules.types[unit.type].value)
    if unit.ranged:
        value = f"({value}+{number(rules.ranged[unit.ranged].value)})"
    factor = quality_factor(rules, quality_of(rules, unit.missions, unit.trained))
    return f"{number(unit.soldiers)} × {value} × {number(factor * 100)}%"


def skill_name(name: str) -> str:
    return _(SKILL_NAMES[name]) if name in SKILL_NAMES else name


def skill_with_die(skill: Skill) -> str:
    return f"{skill_name(skill.name)} {skill.trait}"


def character_name(name: str | None) -> str:
    return name or _("Stand-in commander")


def commander_sheet(commander: Fighter) -> str:
    traits = _("Battle {battle}, Spirit {spirit}", battle=commander.battle, spirit=commander.spirit)
    return ", ".join([traits, *_frailties(commander)])


def hero_in_brief(rules: Rules, hero: Fighter) -> str:
    toughness = _("Toughness {toughness}", toughness=hero.toughness)
    sheet = [
        hero_rank(rules, hero.name or "", hero.rank),
        skill_with_die(hero.fights_with),
        toughness,
    ]
    if rules.support.enabled:  # Rank and Toughness play no part in it.
        sheet = [skill_with_die(hero.fights_with)]
    return ", ".join(sheet + _frailties(hero))


def condition_name(rules: Rules, condition: Condition) -> str:
    return condition.name if condition.custom else term_name(rules.conditions, condition.name)


def condition_effect(battle: int, enemy_battle: int, morale: int) -> str:
    effects = {"battle": battle, "enemy_battle": enemy_battle, "morale": morale}
    return ", ".join(help_text(*it) for it in effects.items() if it[1]) or _("no modifier")


def help_text(affects: str, amount: int) -> str:
    """What a condition, a battle effect or a manoeuvre does."""
    if affects == "tokens_back":
        return _("gets back {tokens} lost in an earlier round", tokens=tokens(amount))
    if affects == "tokens_taken":
        return _("the enemy loses {tokens}", tokens=tokens(amount))
    return _(_HELP[affects], value=signed(amount))


def effect_name(rules: Rules, effect: str) -> str:
    return term_name(rules.effects, effect)


def manoeuvre_name(rules: Rules, manoeuvre: str) -> str:
    return term_name(rules.manoeuvres, manoeuvre)


def condition_in_full(rules: Rules, condition: Condition) -> str:
    effect = condition_effect(condition.battle, condition.enemy_battle, condition.morale)
    if condition.power:
        effect = _("power ×{factor}, {effect}", factor=condition.power, effect=effect)
    return f"{condition_name(rules, condition)} ({effect})"


def side_role(side: Side) -> str:
    return _(SIDE_ROLES[side])


def fate_name(fate: Fate) -> str:
    return _(FATES[fate])


def matchup(attacker: str, defender: str) -> str:
    return _("{attacker} against {defender}", attacker=attacker, defender=defender)


def tokens(count: int) -> str:
    return ngettext("{n} token", "{n} tokens", count)


def soldiers(count: int) -> str:
    return ngettext("{n} soldier", "{n} soldiers", count)


def prisoners(count: int) -> str:
    return ngettext("{n} prisoner", "{n} prisoners", count)


def imported(file: str, added: int, changed: int, removed: int) -> str:
    return _(
        "Import of {file}: {added}, {changed}, {removed}.",
        file=file,
        added=ngettext("{n} added", "{n} added", added),
        changed=ngettext("{n} changed", "{n} changed", changed),
        removed=ngettext("{n} removed", "{n} removed", removed),
    )


def missions(count: int) -> str:
    return ngettext("{n} mission", "{n} missions", count)


def wounds(count: int) -> str:
    return ngettext("{n} wound", "{n} wounds", count)


def fatigue(levels: int) -> str:
    return ngettext("{n} level of Fatigue", "{n} levels of Fatigue", levels)


def harm(wound_count: int, fatigue_levels: int) -> list[str]:
    """Those of the two that are not nil."""
    both = ((wound_count, wounds), (fatigue_levels, fatigue))
    return [word(count) for count, word in both if count]


def _frailties(fighter: Fighter) -> list[str]:
    extra = [] if fighter.wild_card else [_("Extra")]
    return extra + harm(fighter.wounds, fighter.fatigue)


def stat_block(it: Archetype) -> Iterator[str]:
    yield from filter(None, (_traits(it.attributes), _traits(it.skills)))
    yield _(
        "Charisma {charisma}, Pace {pace}, Parry {parry}, Toughness {toughness}",
        **it.model_dump(include={"charisma", "pace", "parry", "toughness"}),
    )
    yield _("Gear: {gear}", gear=it.gear)


def _traits(traits: dict[str, Trait]) -> str:
    return ", ".join(
        f"{_(_TRAIT_NAMES[key]) if key in _TRAIT_NAMES else skill_name(key)}\u00a0{die}"
        for key, die in traits.items()
    )


def hero_rank(rules: Rules, name: str, rank: str) -> str:
    return as_for(name, term_name(rules.ranks, rank))


def as_for(person: str, adjective: str) -> str:
    """One Portuguese word in the person's gender: "Veterano" becomes "Veterana"."""
    if language() == "pt-BR" and re.fullmatch(r"\w+o", adjective) and is_feminine_person(person):
        return adjective[:-1] + "a"
    return adjective


def quality_change(rules: Rules, unit: str, before: str, after: str) -> str:
    names = {
        "unit": unit,
        "before": quality_name(rules, before),
        "after": quality_name(rules, after),
    }
    old, new = (rules.qualities.get(quality) for quality in (before, after))
    if old and new and (not new.untrained, new.missions) < (not old.untrained, old.missions):
        return _("{unit}: demotion from {before} to {after}.", **names)
    return _("{unit}: promotion from {before} to {after}.", **names)


def meaning_text(rules: Rules, meaning: Meaning) -> str:
    """As the GM would type it."""
    tables: list[Mapping[str, Term]] = [rules.types, rules.ranged, rules.qualities]
    names = [str(table[key].name) for key, table in zip(meaning, tables, strict=True) if key]
    return " + ".join(names) or pgettext("rule", "none")
