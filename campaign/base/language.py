"""The current language: how it writes numbers and lists, and how names are compared in any."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, lru_cache

from babel import Locale
from babel.lists import format_list
from babel.numbers import NumberPattern, format_decimal, parse_pattern

# Our English puts no comma before "and", as British English does.
LOCALES = {"en": "en_GB", "pt-BR": "pt_BR"}
LANGUAGES = tuple(LOCALES)

_language: ContextVar[str] = ContextVar("language", default="en")
_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_QUOTES_AND_DASHES = str.maketrans("‘’“”–—", "''\"\"--")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def number(value: int | Decimal, places: int | None = None) -> str:
    """`4,800.5` or `4.800,5`: exact, unless a number of decimal places is given."""
    return _written(str(Decimal(value)), places, language())


@lru_cache(maxsize=1024)  # A table or a battle repeats its numbers, and Babel is slow.
def _written(digits: str, places: int | None, code: str) -> str:
    return format_decimal(Decimal(digits), _pattern(places), _locale(code), places is not None)


def figure(amount: Decimal, in_cents: bool = False) -> str:
    """The one way to write money: `1,166.40`, or `1,166` if it is whole and not `in_cents`."""
    rounded = to_the_cent(amount)
    return number(rounded, places=2 if in_cents or rounded % 1 else 0)


def to_the_cent(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


@cache
def _pattern(places: int | None) -> NumberPattern:
    return parse_pattern("#,##0." + "0" * places if places else "#,##0")


@cache
def _locale(code: str) -> Locale:
    return Locale.parse(LOCALES[code])


def signed(value: int | Decimal) -> str:
    return ("-" if value < 0 else "+") + number(abs(Decimal(value)))


def listed(items: Iterable[str]) -> str:
    """`a, b and c`."""
    return format_list(list(items), "standard", _locale(language()))


def alternatives(items: Iterable[str]) -> str:
    """`a, b or c`."""
    return format_list(list(items), "or", _locale(language()))


@lru_cache(maxsize=1024)  # A large roster repeats its armies and its types on every row.
def fold(name: str) -> str:
    """The form in which names are compared: no case, accents or odd spaces."""
    if not name.isascii():
        name = _ACCENTS_AND_INVISIBLES.sub("", unicodedata.normalize("NFKD", name))
        name = name.translate(_QUOTES_AND_DASHES)
    return " ".join(name.casefold().split())
