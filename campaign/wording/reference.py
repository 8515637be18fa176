"""An archetype's stat block, for the terminal and for the handouts."""

from collections.abc import Iterator

from campaign.i18n import N_, _
from campaign.rules.ruleset import Archetype
from campaign.rules.traits import Trait
from campaign.wording import labels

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
