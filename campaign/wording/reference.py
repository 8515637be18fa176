"""The rules' own tables, for the terminal and for the handouts."""

from collections.abc import Iterator
from typing import NamedTuple

from campaign.i18n import N_, _, signed
from campaign.rules.ruleset import Archetype, Rules
from campaign.rules.traits import Trait
from campaign.wording import labels
from campaign.wording.battle_tables import HERO_RESULTS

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


class HeroOutcomeRow(NamedTuple):
    key: str
    result: str
    bonus: str
    damage: str


def hero_table(rules: Rules) -> Iterator[HeroOutcomeRow]:
    for key, name in HERO_RESULTS.items():
        it = getattr(rules.heroes, key)
        damage = f"{it.damage}d{rules.heroes.damage_die}" if it.damage else "—"
        yield HeroOutcomeRow(key, _(name), signed(it.bonus), damage)


def stat_block(it: Archetype) -> Iterator[str]:
    yield from filter(None, (_traits(it.attributes), _traits(it.skills)))
    yield _(
        "Charisma {charisma}, Pace {pace}, Parry {parry}, Toughness {toughness}",
        **it.model_dump(include={"charisma", "pace", "parry", "toughness"}),
    )
    yield _("Gear: {gear}", gear=it.gear)


def _traits(traits: dict[str, Trait]) -> str:
    return ", ".join(
        f"{_(_TRAIT_NAMES[key]) if key in _TRAIT_NAMES else labels.skill_name(key)}\u00a0{die}"
        for key, die in traits.items()
    )
