"""The keys of the rules that hold one value each, with what they mean."""

from collections.abc import Iterable, Iterator
from typing import Any

from campaign.cli.terminal import Cell, Grid
from campaign.i18n import _
from campaign.records.house_rules import Rulebook
from campaign.rules.house.keys import Key, dotted
from campaign.wording.battle_tables import HERO_RESULTS
from campaign.wording.settings import MEANINGS, value_text

OF_BATTLE = (
    *("tokens", "dice", "character", "battle", "opposed"),
    *("heroes", "support", "leading", "morale", "aftermath"),
)
OF_WAR = ("healing", "casualties", "treasury", "siege")


def settings_grid(book: Rulebook, sections: Iterable[str]) -> Grid:
    document = book.rules.model_dump(by_alias=True)
    rows: list[list[Cell]] = []
    for key, value in _leaves({name: document[name] for name in sections}):
        meaning = MEANINGS.get(dotted(key))
        if not meaning and not (rows and str(rows[-1][0]).startswith(dotted(key[:-1]))):
            meaning = MEANINGS.get(dotted(key[:-1]))
        text = _(meaning.text) if meaning else None
        rows.append([dotted(key), value_text(value) + star(book, key), text])
    return Grid([_("Key"), _("Value"), _("Meaning")], rows)


def star(book: Rulebook, key: Key) -> str:
    """The mark of what this campaign has changed."""
    return " *" if any(it.key[: len(key)] == key for it in book.house_rules) else ""


def _leaves(document: dict[str, Any], within: Key = ()) -> Iterator[tuple[Key, object]]:
    """Of an option that is off, only its switch. The heroes' results have a table of their own."""
    for name in ["enabled"] if document.get("enabled") is False else document:
        if not isinstance(document[name], dict):
            yield (*within, name), document[name]
        elif name not in HERO_RESULTS:
            yield from _leaves(document[name], (*within, name))
