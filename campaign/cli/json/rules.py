"""The rules, and a change of them."""

from collections.abc import Iterable

from campaign.cli.json.roster import Document, promotions_json
from campaign.records.house_rules import Rulebook, RulesChange
from campaign.rules.house.differences import Difference
from campaign.rules.house.keys import dotted


def rulebook_json(book: Rulebook) -> Document:
    """The keys of the rules file, and `changes`: how they differ from the defaults."""
    return book.rules.model_dump(by_alias=True) | {"changes": _changes(book.house_rules)}


def rules_change_json(change: RulesChange) -> Document:
    return {
        "changes": _changes(change.differences),
        "units": [
            {
                "army": it.after.army,
                "name": it.after.name,
                **_moved(it.before, it.after, "quality", "power", "upkeep"),
            }
            for it in change.units
        ],
        "heroes": [
            {
                "army": it.after.army,
                "name": it.after.name,
                **_moved(it.before, it.after, "toughness", "incapacitated"),
            }
            for it in change.heroes
        ],
        "armies": [vars(it) for it in change.armies],
        "promotions": promotions_json(change.units),
    }


def _changes(differences: Iterable[Difference]) -> list[Document]:
    return [{"key": dotted(it.key), "from": it.before, "to": it.after} for it in differences]


def _moved(before: object, after: object, *facts: str) -> Document:
    return {
        fact + suffix: getattr(record, fact)
        for fact in facts
        for suffix, record in (("_before", before), ("", after))
    }
