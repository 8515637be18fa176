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
    for key, value in _rows({name: document[name] for name in sections}):
        meaning = MEANINGS.get(dotted(key))
        if not meaning and not (rows and str(rows[-1][0]).startswith(key[0])):
            meaning = MEANINGS.get(key[0]) if len(key) == 2 else None
        # The third word of a key stands under the first two, or the key would not fit the screen.
        name = f"  .{key[-1]}" if len(key) > 2 else dotted(key)
        shown = None if isinstance(value, dict) else value_text(value) + star(book, key)
        rows.append([name, shown, _(meaning.text) if meaning else None])
    return Grid([_("Key"), _("Value"), _("Meaning")], rows)


def star(book: Rulebook, key: Key) -> str:
    """The mark of what this campaign has changed."""
    return " *" if any(it.key[: len(key)] == key for it in book.house_rules) else ""


def _rows(document: dict[str, Any], within: Key = ()) -> Iterator[tuple[Key, object]]:
    """Of an option that is off, only its switch. The heroes' results have a table of their own."""
    for name in ["enabled"] if document.get("enabled") is False else document:
        key, value = (*within, name), document[name]
        if name in HERO_RESULTS:
            continue
        if within or not isinstance(value, dict):
            yield key, value
        if isinstance(value, dict):
            yield from _rows(value, key)
