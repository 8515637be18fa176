"""Rules as nested dictionaries, under the keys of the rules file."""

from typing import Any

from campaign.rules.ruleset import Rules

Document = dict[str, Any]


def document_of(rules: Rules) -> Document:
    return rules.model_dump(by_alias=True, exclude_none=True)


def look_up(document: Document, key: tuple[str, ...]) -> Any:
    """None where the document has no such key."""
    found: Any = document
    for word in key:
        found = found.get(word) if isinstance(found, dict) else None
    return found
