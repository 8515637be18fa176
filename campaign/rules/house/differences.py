"""What differs between two sets of rules, key by key."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from campaign.rules.house.documents import Document, document_of
from campaign.rules.house.keys import Key
from campaign.rules.ruleset import Rules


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
