"""What format 2 added to the rules, and how rules in format 1 come to have it."""

from copy import deepcopy

from campaign.rules.house.bundled import default_rules
from campaign.rules.house.documents import Document, document_of, look_up
from campaign.rules.ruleset import FORMAT, Rules
from campaign.vocabulary import term_key

_NEW_SECTIONS = (
    *("opposed", "support", "leading", "effects", "manoeuvres"),
    *("healing", "casualties", "treasury", "siege", "words"),
)
_NEW_SETTINGS = {
    "dice": ("fatigue_penalty",),
    "battle": ("most_tokens_taken", "most_token_bonus", "most_help"),
    "morale": ("tokens_per_penalty",),
    "aftermath": ("losses_percent",),
}
_NEW_IN_ENTRIES = {"types": "tags", "qualities": "die"}


def upgraded(stored: Document) -> Document:
    """The GM's own entries stay as they are, and those that he removed do not come back."""
    document, defaults = deepcopy(stored), document_of(default_rules())
    try:
        copy_new_settings(defaults, document)
        complete_entries(defaults, document)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("These are not rules in format 1.") from error
    return document | {"format": FORMAT}


def copy_new_settings(source: Document, into: Document) -> None:
    for section in _NEW_SECTIONS:
        into[section] = deepcopy(source[section])
    for section, names in _NEW_SETTINGS.items():
        into[section] |= {name: source[section][name] for name in names if name in source[section]}


def strip_entries(document: Document) -> None:
    """Takes out all that `complete_entries` puts in."""
    for catalogue, name in _NEW_IN_ENTRIES.items():
        for entry in document[catalogue].values():
            entry.pop(name, None)
    conditions = document["conditions"]
    document["conditions"] = {key: it for key, it in conditions.items() if "power" not in it}


def complete_entries(source: Document, into: Document) -> None:
    """Gives each entry the new key that it has in `source`, and adds the walls."""
    defaults = document_of(default_rules())
    for catalogue, name in _NEW_IN_ENTRIES.items():
        known = defaults[catalogue] | source[catalogue]
        for term_id, entry in into[catalogue].items():
            if value := look_up(known, (term_id, name)):
                entry.setdefault(name, value)
    conditions = into["conditions"]
    taken = {it for key, own in conditions.items() for it in _spellings(key, own)}
    for term_id, entry in source["conditions"].items():
        if "power" in entry and not look_up(conditions, (term_id, "power")):
            for key, walls in ((term_id, deepcopy(entry)), _renamed(term_id, entry)):
                if taken.isdisjoint(_spellings(key, walls)):
                    conditions[key] = walls
                    break


def standard_rules(rules: Rules) -> Rules:
    """The defaults as this campaign received them: what differs from these is the GM's doing."""
    document = document_of(default_rules())
    for term_id in default_rules().walls:
        key, walls = _renamed(term_id, document["conditions"][term_id])
        if key in rules.conditions:
            del document["conditions"][term_id]
            document["conditions"][key] = walls
    return Rules.model_validate(document)


def _renamed(term_id: str, entry: Document) -> tuple[str, Document]:
    """For standard walls whose id or name the GM already uses for a condition of his own."""
    name = entry["name"]
    marked = {"en": f"{name['en']} (standard)", "pt-BR": f"{name['pt-BR']} (padrão)"}
    return f"{term_id}-standard", entry | {"name": marked}


def _spellings(term_id: str, entry: Document) -> set[str]:
    return {term_key(it) for it in (term_id, *entry.get("name", {}).values())}
