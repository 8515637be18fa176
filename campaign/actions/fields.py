"""From what the GM typed for an army, a unit or a hero to the values that are stored."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlmodel import select

from campaign import grammar
from campaign.counts import read_count
from campaign.errors import Refusal
from campaign.i18n import _, alternatives, every_language
from campaign.records.fields import FIELDS, Field, Kind
from campaign.rules import terms
from campaign.rules.ruleset import Rules
from campaign.rules.traits import Trait
from campaign.store.tables.roster import Article, Named
from campaign.store.transaction import Change
from campaign.text import clean_line, clean_notes, excerpt, fold
from campaign.vocabulary import stem

Typed = Mapping[str, Any]
"""By field. One that is absent or None stays as it is."""

_FINDERS = {"types": terms.find_type, "ranged": terms.find_ranged, "ranks": terms.find_rank}


def read_fields(rules: Rules, kind: Kind, typed: Typed, now: object = None) -> dict[str, Any]:
    """An edit gives the unit or hero as it is `now`, whose counts a number with a sign changes."""
    values = {
        name: _read(rules, field, typed[name], getattr(now, name, None))
        for name, field in FIELDS[kind].items()
        if typed.get(name) is not None
    }
    if typed.get("conditions"):
        values["conditions"] = _standing_conditions(rules, typed["conditions"])
    return values


def set_article(tx: Change, name: str, typed: str | None) -> None:
    """Keeps the GM's word on a name's article or gender, wherever that name is written."""
    if typed is None:
        return
    key, article = fold(name), grammar.read_article(typed)
    row = tx.session.exec(select(Article).filter_by(name_key=key)).first()
    others = {it: value for it, value in grammar.corrections.get().items() if it != key}
    if article:
        row = row or Article(name_key=key, article=article)
        row.article = others[key] = article
        tx.add(row)
    elif row:
        tx.session.delete(row)
    grammar.corrections.set(others)


def describe_edit(tx: Change, row: Named, values: dict[str, Any]) -> None:
    """Notes in the log each field that is about to change, as [old, new]; but no note's text."""
    tx.describe(
        changes={
            field: None if field in ("notes", "secret") else [getattr(row, field), value]
            for field, value in values.items()
            if field != "name_key" and getattr(row, field) != value
        }
    )


def _read(rules: Rules, field: Field, typed: Any, now: Any) -> Any:
    if field.blank is None and terms.means_none(str(typed)):
        return None
    match field.holds:
        case "term":
            return _FINDERS[field.terms](rules, typed)
        case "choice":
            return _choice(field, typed)
        case "count":
            return read_count(typed, _(field.label), *field.limits(rules), now)
        case "trait":
            return str(Trait.parse(typed))
        case "line":
            return clean_line(typed)
        case "text":
            return clean_notes(typed)
        case "flag":
            return typed


def _choice(field: Field, typed: str) -> str:
    choices = field.choices or {}
    for value, label in choices.items():
        if stem(fold(typed)) in (stem(fold(it)) for it in every_language(label)):
            return value
    raise Refusal(
        _(
            '{what}: "{value}" will not do. Choose from {names}.',
            what=_(field.label),
            value=excerpt(typed),
            names=alternatives(_(label).lower() for label in choices.values()),
        )
    )


def _standing_conditions(rules: Rules, typed: Iterable[str]) -> list[str]:
    """One of the rules is kept by its id, and the GM's own as it was typed."""
    from campaign.rules.notation import parse_condition

    parsed = {text: parse_condition(rules, text) for text in typed if not terms.means_none(text)}
    for text, condition in parsed.items():
        if condition.power:
            raise Refusal(
                _(
                    '"{name}" is for one battle or siege, and cannot be carried. Give it with -d, '
                    "or with: campaign siege start",
                    name=excerpt(text),
                )
            )
    kept = (clean_line(text) if it.custom else it.name for text, it in parsed.items())
    return list(dict.fromkeys(kept))
