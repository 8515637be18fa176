"""The current language: messages, numbers and lists.

Message ids are whole English sentences with `{named}` placeholders. Numbers given as values are
written in the language's style; pass a string for one that must stay bare, such as a seed.
A placeholder with a format spec, `{army:de}`, is a name that grammar.py fits into the sentence.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache

from campaign.base.resources import DATA

LANGUAGES = ("en", "pt-BR")

_language: ContextVar[str] = ContextVar("language", default="en")
_PO_FIELD = re.compile(r'^(msgctxt|msgid|msgstr)(?:\[\d])? ((?:".*"\n)+)', re.MULTILINE)
_BRAZILIAN_SEPARATORS = str.maketrans(",.", ".,")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


@cache
def catalogue(code: str) -> dict[tuple[str, str], list[str]]:
    """Translations by (context, id): one form, or the singular and the plural.

    The .po files are read as they are. Compiled ones could go stale, and Babel's reader alone
    takes longer than `--help` may; a test holds this reader to Babel's result.
    """
    messages: dict[tuple[str, str], list[str]] = {}
    for path in sorted((DATA / "locales" / code.replace("-", "_")).glob("*.po")):
        context = ""
        forms: list[str] = []
        for field, quoted in _PO_FIELD.findall(path.read_text(encoding="utf-8") + "\n"):
            joined = quoted.replace('"\n"', "")
            text = json.loads(joined) if "\\" in joined else joined[1:-2]
            if field == "msgctxt":
                context = text
            elif field == "msgid":
                forms = messages[context, text] = []
                context = ""
            else:
                forms.append(text)
    messages.pop(("", ""), None)
    return messages


def translate(message: str, context: str = "") -> str:
    """The message in the current language, its placeholders left unfilled."""
    forms = catalogue(language()).get((context, message))
    return forms[0] if forms else message


def every_language(message: str) -> list[str]:
    """All the wordings of a message, for input, which is understood whatever the language."""
    return [catalogue(code).get(("", message), [message])[0] for code in LANGUAGES]


def translate_plural(singular: str, plural: str, n: int | Decimal) -> str:
    forms = catalogue(language()).get(("", singular)) or (singular, plural)
    return forms[0] if n == 1 else forms[-1]


def _(message: str, /, **values: object) -> str:
    return _fill(translate(message), values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """As `_`, for an English word that translates differently from place to place."""
    return _fill(translate(message, context), values)


def ngettext(singular: str, plural: str, n: int | Decimal, /, **values: object) -> str:
    """As `_`, choosing the form by `n`, which also fills `{n}`."""
    return _fill(translate_plural(singular, plural, n), {"n": n, **values})


def N_(message: str) -> str:
    """Marks a message that is translated later, once the language is known."""
    return message


def number(value: int | Decimal, places: int | None = None) -> str:
    """`4,800.5` or `4.800,5`: exact, unless a number of decimal places is given."""
    exact = Decimal(value).normalize()
    text = f"{exact:,f}" if places is None else f"{exact:,.{places}f}"
    return text.translate(_BRAZILIAN_SEPARATORS) if language() == "pt-BR" else text


def signed(value: int | Decimal) -> str:
    return ("-" if value < 0 else "+") + number(abs(Decimal(value)))


def listed(items: Iterable[str]) -> str:
    """`a, b and c`."""
    *rest, last = [*items] or [""]
    return _("{list} and {last}", list=", ".join(rest), last=last) if rest else last


def listed_briefly(items: Sequence[str], most: int) -> str:
    """`a, b and 7 more`; but never "1 more", which is no shorter than the item."""
    if len(items) > most + 1:
        items = [*items[:most], _("{count} more", count=len(items) - most)]
    return listed(items)


def alternatives(items: Iterable[str]) -> str:
    """`a, b or c`."""
    *rest, last = [*items] or [""]
    return _("{list} or {last}", list=", ".join(rest), last=last) if rest else last


def _fill(template: str, values: dict[str, object]) -> str:
    if not values:
        return template
    return template.format_map({key: _written(value) for key, value in values.items()})


def _written(value: object) -> object:
    return number(value) if isinstance(value, int | Decimal) else _Name(value)


class _Name(str):
    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        from campaign.base.grammar import inflect

        return inflect(str(self), spec)
