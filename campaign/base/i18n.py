"""Messages, in the current language.

Message ids are whole English sentences with `{named}` placeholders. Numbers given as values are
written in the language's style; pass a string for one that must stay bare, such as a seed.
A placeholder with a format spec, `{army:de}`, is a name that grammar.py fits into the sentence.
"""

import gettext
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache
from io import BytesIO
from pathlib import Path

import click

from campaign.base.grammar import inflect
from campaign.base.language import LANGUAGES, LOCALES, language, listed, number
from campaign.base.resources import DATA


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """The .po files are compiled when first needed, which takes a second.

    The result is kept under the checksum of its sources, so it can never be out of date.
    """
    paths = sorted((DATA / "locales" / LOCALES[code]).glob("*.po"))
    if not (source := b"\n".join(it.read_bytes() for it in paths)):
        return gettext.NullTranslations()
    kept = Path(click.get_app_dir("campaign"), f"{code}-{zlib.crc32(source):08x}.mo")
    with suppress(OSError):
        return gettext.GNUTranslations(BytesIO(kept.read_bytes()))
    compiled = _compiled(source)
    with suppress(OSError):  # It will be compiled again the next time.
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_bytes(compiled)
        draft.replace(kept)
    return gettext.GNUTranslations(BytesIO(compiled))


def _compiled(source: bytes) -> bytes:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    write_mo(compiled := BytesIO(), read_po(BytesIO(source)))
    return compiled.getvalue()


def translate(message: str) -> str:
    """The message in the current language, its placeholders left unfilled."""
    return message and catalogue(language()).gettext(message)


def every_language(message: str) -> list[str]:
    """All the wordings of a message, for input, which is understood whatever the language."""
    return [catalogue(code).gettext(message) for code in LANGUAGES]


def translate_plural(singular: str, plural: str, n: int | Decimal) -> str:
    # gettext counts only whole numbers. In both languages, a fraction takes the plural.
    return catalogue(language()).ngettext(singular, plural, 1 if n == 1 else 2)


def _(message: str, /, **values: object) -> str:
    return _fill(translate(message), values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """As `_`, for an English word that translates differently from place to place."""
    return _fill(catalogue(language()).pgettext(context, message), values)


def ngettext(singular: str, plural: str, n: int | Decimal, /, **values: object) -> str:
    """As `_`, choosing the form by `n`, which also fills `{n}`."""
    return _fill(translate_plural(singular, plural, n), {"n": n, **values})


def N_(message: str) -> str:
    """Marks a message that is translated later, once the language is known."""
    return message


def listed_briefly(items: Sequence[str], most: int) -> str:
    """`a, b and 7 more`; but never "1 more", which is no shorter than the item."""
    if len(items) > most + 1:
        items = [*items[:most], _("{count} more", count=len(items) - most)]
    return listed(items)


def _fill(template: str, values: dict[str, object]) -> str:
    if not values:
        return template
    return template.format_map({key: _written(value) for key, value in values.items()})


def _written(value: object) -> object:
    return number(value) if isinstance(value, int | Decimal) else _Name(value)


class _Name(str):
    def __format__(self, spec: str) -> str:
        return inflect(str(self), spec) if spec else str(self)
