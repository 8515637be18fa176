"""The fields of armies, units and heroes, as a spreadsheet shows them."""

from typing import Any

from campaign.i18n import N_, _
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name

_LABELS = {
    "army": N_("Army"),
    "name": N_("Name"),
    "faction": N_("Faction"),
    "type": N_("Type"),
    "ranged": N_("Ranged"),
    "soldiers": N_("Soldiers"),
    "missions": N_("Missions"),
    "quality": N_("Quality"),
    "power": N_("Power"),
    "trained": N_("Trained"),
    "notes": N_("Notes"),
    "secret": N_("Secret"),
    "commander": N_("Commander"),
    "player": N_("Player"),
    "wild_card": N_("Wild Card"),
    "rank": N_("Rank"),
    "battle": N_("Battle"),
    "spirit": N_("Spirit"),
    "vigor": N_("Vigor"),
    "fighting": N_("Fighting"),
    "shooting": N_("Shooting"),
    "arcane": N_("Arcane"),
    "toughness": N_("Toughness"),
    "bennies": N_("Bennies"),
    "wounds": N_("Wounds"),
    "id": N_("ID (do not edit)"),
}
_TERMS = {"type": "types", "ranged": "ranged", "quality": "qualities", "rank": "ranks"}


def field_label(field: str) -> str:
    return _(_LABELS[field])


def field_value(rules: Rules, field: str, value: Any) -> Any:
    """A term by its name, and a flag as a word. Numbers and texts stay as they are."""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return term_name(getattr(rules, _TERMS[field]), value) if field in _TERMS and value else value
