"""The names and values of the fields of armies, units and heroes."""

import re
from typing import Any

from campaign.grammar import is_feminine_person
from campaign.i18n import N_, _, language
from campaign.records.fields import EVERY_FIELD, HERO_STATES
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name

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


def hero_rank(rules: Rules, name: str, rank: str) -> str:
    return as_for(name, term_name(rules.ranks, rank))


def as_for(person: str, adjective: str) -> str:
    """One Portuguese word in the person's gender: "Veterano" becomes "Veterana"."""
    if language() == "pt-BR" and re.fullmatch(r"\w+o", adjective) and is_feminine_person(person):
        return adjective[:-1] + "a"
    return adjective
