"""The rules that come with the program, and how any rules differ from them, key by key."""

import tomllib
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from campaign.base.i18n import N_
from campaign.base.language import fold
from campaign.base.resources import DATA
from campaign.rules.ruleset import Rules

PRESETS = {
    "swade": N_("The Adventure Edition: an opposed Battle roll, Support and battle effects."),
    "epic": N_("A battle of three to five rounds, in which each player leads a unit."),
    "wages": N_("Every soldier costs his value on pay day, and the unpaid desert."),
    "house": N_("The default way to fight again: takes back swade and epic."),
}
_OTHER_NAMES = {
    **dict.fromkeys(("adventure", "aventura"), "swade"),
    **dict.fromkeys(("epica", "epico"), "epic"),
    **dict.fromkeys(("soldo", "soldos"), "wages"),
    **dict.fromkeys(("casa", "caseiras"), "house"),
}

Document = dict[str, Any]

Key = tuple[str, ...]


@cache
def default_rules() -> Rules:
    document = read_document(DATA / "rules.toml")
    return Rules.model_validate({key: it for key, it in document.items() if key != "whole"})


@cache
def read_document(path: Path) -> Document:
    """Every caller is given the same one, so none may change it."""
    return tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def preset_named(typed: str) -> str | None:
    name = _OTHER_NAMES.get(fold(typed), fold(typed))
    return name if name in PRESETS else None


def preset_path(name: str) -> Path:
    return DATA / "presets" / f"{name}.toml"


def document_of(rules: Rules) -> Document:
    return rules.model_dump(by_alias=True, exclude_none=True)


def look_up(document: Document, key: tuple[str, ...]) -> Any:
    """None where the document has no such key."""
    found: Any = document
    for word in key:
        found = found.get(word) if isinstance(found, dict) else None
    return found


class Difference(NamedTuple):
    """`before` is None for what was added, and `after` for what was removed."""

    key: Key
    before: Any
    after: Any


def differences(before: Rules, after: Rules) -> tuple[Difference, ...]:
    return tuple(_compare(document_of(before), document_of(after), ()))


def _compare(before: Document, after: Document, at: Key) -> Iterator[Difference]:
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _compare(old, new, (*at, name))
        elif old != new:
            yield Difference((*at, name), old, new)
