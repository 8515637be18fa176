"""Bringing older rules up to date, one format at a time.

What each format added is kept in data/added-rules, so a change to the defaults changes no upgrade.
"""

from copy import deepcopy

from campaign.base.resources import DATA
from campaign.base.vocabulary import term_key
from campaign.rules.house.bundled import (
    Document,
    default_rules,
    document_of,
    look_up,
    read_document,
)
from campaign.rules.ruleset import FORMAT, Rules

# Format 2 added whole lists, a key to the entries of two older lists, and the walls.
_NEW_LISTS = ("effects", "manoeuvres", "words")
_NEW_IN_ENTRIES = {"types": "tags", "qualities": "die"}
_OLDER_LISTS = (*_NEW_IN_ENTRIES, "conditions")

_NEVER = 100
_PLAYED_BEFORE: dict[int, Document] = {
    3: {
        "dice": {"wounds_counted": _NEVER},
        "character": {"fatigue_falls": _NEVER},
        "opposed": {"critical_stands": False},
    },
}
"""For each format that changed how the game is played, the values that give the earlier game."""


def upgraded(stored: Document) -> Rules:
    """The GM's own entries stay as they are, and those that he removed do not come back."""
    try:
        document = stored if stored["format"] == FORMAT else deepcopy(stored)
        for version in range(document["format"] + 1, FORMAT + 1):
            added = _added_in(version)
            copy_new_settings(version, added, document)
            if version == 2:
                complete_entries(added, document)
            document["format"] = version
    except (KeyError, TypeError, AttributeError, OSError) as error:
        raise ValueError("These are not rules of any format.") from error
    return Rules.model_validate(document)


def as_played_in(version: int, rules: Rules) -> Rules:
    """These rules as the release that wrote this format played them, for its battles."""
    for later in range(FORMAT, version, -1):
        sections = {
            name: getattr(rules, name).model_copy(update=values)
            for name, values in _PLAYED_BEFORE.get(later, {}).items()
        }
        rules = rules.model_copy(update=sections)
    return rules


def copy_new_settings(version: int, source: Document, into: Document) -> None:
    """Gives each key that this format added the value that it has in `source`."""
    for section, names in _added_in(version).items():
        if section in _NEW_LISTS:
            into[section] = deepcopy(source[section])
        elif section not in _OLDER_LISTS:
            values = {name: source[section][name] for name in names if name in source[section]}
            into[section] = into.get(section, {}) | deepcopy(values)


def strip_entries(document: Document) -> None:
    """Takes out all that `complete_entries` puts in."""
    for catalogue, name in _NEW_IN_ENTRIES.items():
        for entry in document[catalogue].values():
            entry.pop(name, None)
    conditions = document["conditions"]
    document["conditions"] = {key: it for key, it in conditions.items() if "power" not in it}


def complete_entries(source: Document, into: Document) -> None:
    """Gives each entry the new key that it has in `source`, and adds the walls."""
    for catalogue, name in _NEW_IN_ENTRIES.items():
        known = _added_in(2)[catalogue] | source[catalogue]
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


def _added_in(version: int) -> Document:
    return read_document(DATA / "added-rules" / f"format-{version}.toml")


def _renamed(term_id: str, entry: Document) -> tuple[str, Document]:
    """For standard walls whose id or name the GM already uses for a condition of his own."""
    name = entry["name"]
    marked = {"en": f"{name['en']} (standard)", "pt-BR": f"{name['pt-BR']} (padrão)"}
    return f"{term_id}-standard", entry | {"name": marked}


def _spellings(term_id: str, entry: Document) -> set[str]:
    return {term_key(it) for it in (term_id, *entry.get("name", {}).values())}
