"""Reading one cell as a field's value. What cannot be read is a Refusal."""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Any

from campaign.counts import parse_whole, read_count
from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.records.fields import EVERY_FIELD, Field
from campaign.records.sheets import FIELDS
from campaign.rules import terms
from campaign.rules.glossary import Glossary, TroopKind
from campaign.rules.traits import Trait
from campaign.sheets import vocabulary
from campaign.sheets.cells import Value
from campaign.sheets.numbers import count_in
from campaign.text import clean_line, clean_name, clean_notes, excerpt
from campaign.vocabulary import words_of
from campaign.wording.fields import field_label

CellReader = Callable[[Value], Any]


class UnknownWord(Exception):
    """The cell holds a word that the GM can explain."""

    def __init__(self, word: str) -> None:
        self.word = word


def cell_readers(glossary: Glossary) -> dict[str, CellReader]:
    return {
        **{name: _reader(glossary, EVERY_FIELD[name]) for it in FIELDS.values() for name in it},
        **dict.fromkeys(("army", "name"), lambda it: clean_name(_text(it))),
        "quality": lambda it: terms.find_quality(glossary.rules, _text(it)),
    }


def _reader(glossary: Glossary, field: Field) -> CellReader:
    finders: dict[str, Callable[[str], Any]] = {
        "types": partial(_type, glossary),
        "ranged": partial(_training, glossary),
        "ranks": partial(terms.find_rank, glossary.rules),
    }
    readers: dict[str, CellReader] = {
        "term": lambda it: finders[field.terms](_text(it)),
        "choice": lambda it: _choice(field, _text(it)),
        "count": partial(_count, field_label(field.name), *field.limits(glossary.rules)),
        "flag": _truth,
        "trait": lambda it: str(Trait.parse(_text(it))),
        "line": lambda it: clean_line(_text(it)),
        "text": _notes,
    }
    return readers[field.holds]


def _type(glossary: Glossary, text: str) -> TroopKind:
    if kind := glossary.kind(text):
        return kind
    if not words_of(text) or vocabulary.is_nothing(text):
        return terms.find_troop(glossary.rules, text)
    raise UnknownWord(glossary.without_quality(clean_name(text)))


def _training(glossary: Glossary, text: str) -> str | None:
    if meaning := glossary.training(text):
        return meaning.ranged
    if not words_of(text) or vocabulary.is_nothing(text):
        return terms.find_ranged(glossary.rules, text)
    raise UnknownWord(clean_name(text))


def _choice(field: Field, text: str) -> str:
    if found := vocabulary.choice(field, text):
        return found
    raise Refusal(
        _(
            '"{text}" is not understood. Type {choices}.',
            text=excerpt(text),
            choices=alternatives(map(_, (field.choices or {}).values())),
        )
    )


def _text(value: Value) -> str:
    if isinstance(value, str | int | float):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    raise Refusal(_("The cell holds a date or a time. Format it as text, and type it again."))


def _notes(value: Value) -> str:
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return clean_notes(_text(value))


def _truth(value: Value) -> bool:
    if (truth := vocabulary.truth(_text(value))) is None:
        raise Refusal(_('"{text}" is neither yes nor no. Type one.', text=excerpt(_text(value))))
    return truth


def _count(what: str, lowest: int, highest: int, value: Value) -> int:
    if isinstance(value, float) and abs(value) < 1e15 and abs(value - round(value)) < 1e-9:
        return read_count(round(value), what, lowest, highest)
    if isinstance(value, float) and abs(value) < 1e15:  # As text, 1.234 would pass for thousands.
        raise Refusal(
            _(
                "{what}: {value} is a fraction. Give a whole number.",
                what=what,
                value=Decimal(f"{value:.15g}"),
            )
        )
    if not isinstance(value, str | int | float):
        raise Refusal(
            _("The cell holds a date or a time. Format it as a number, and type it again.")
        )
    if (text := str(value).lstrip("' ")).startswith("+"):
        raise Refusal(_('"{text}" looks like an addition. Type the new total.', text=excerpt(text)))
    count = count_in(text)
    return read_count(text if count is None else count, what, lowest, highest)


def amounts(value: Value) -> list[Decimal]:
    """Each number that the cell could mean, whichever mark its writer uses for decimals."""
    if not isinstance(value, str):
        is_number = isinstance(value, int | float) and abs(value) < 1e15
        return [Decimal(f"{value:.15g}")] if is_number else []
    if (whole := parse_whole(value)) is not None:
        return [Decimal(whole)]
    digits = "".join(value.split())
    styles = (digits.replace(",", ""), digits.replace(".", "").replace(",", "."))
    return [Decimal(it) for it in styles if it.replace(".", "", 1).isdecimal()]
