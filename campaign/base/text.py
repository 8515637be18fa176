"""People's text: what is accepted, how names are compared, and what is safe to print."""

import re
import unicodedata
from collections.abc import Iterable

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import alternatives, fold

MAX_NAME = 200
MAX_NOTES = 10_000

_LINE_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_NOT_TEXT = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
_UNSTORABLE = re.compile(f"[{_NOT_TEXT}]")
_UNPRINTABLE = re.compile(f"[{_NOT_TEXT}\u202a-\u202e\u2066-\u2069]")

_YES = ("yes", "y", "true", "on", "sim", "s", "verdadeiro", "ligado", "1", "x", "✓", "✔")
_NO = ("no", "n", "false", "off", "nao", "falso", "desligado", "0")


def clean_line(text: str) -> str:
    """One line, possibly empty: a place, a date, a faction."""
    return _storable(" ".join(text.split()), MAX_NAME)


def clean_name(text: str) -> str:
    name = clean_line(text)
    if not fold(name):
        raise Refusal(_("A name cannot be empty. Type at least one letter."))
    return name


def clean_notes(text: str) -> str:
    return _storable(_LINE_BREAKS.sub("\n", text).strip(), MAX_NOTES)


def printable(text: str) -> str:
    """The text with whatever could act on a terminal made visible instead."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def excerpt(text: str) -> str:
    """Enough of a refused value to recognise it by."""
    return printable(text if len(text) <= 60 else text[:57] + "...")


def nearest(typed: str, names: Iterable[str]) -> list[str]:
    """Up to three names that the typed one may have meant, the likeliest first."""
    from difflib import get_close_matches

    wanted = fold(typed)[:MAX_NAME]
    known = {fold(name): name for name in names}
    containing = [key for key in known if len(wanted) > 2 and wanted in key]
    close = get_close_matches(wanted, known, n=3, cutoff=0.6)
    return [known[key] for key in dict.fromkeys(containing + close)][:3]


def fitting(typed: str, names: Iterable[str]) -> list[str]:
    """The names that a short form may stand for: by the whole name, else its start or a word."""
    wanted = fold(typed)
    known = {name: fold(name) for name in names}
    if whole := [name for name, key in known.items() if key == wanted]:
        return whole
    if len(wanted) < 2:
        return []
    word = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")
    return [name for name, key in known.items() if key.startswith(wanted) or word.search(key)]


def not_found(message: str, typed: str, names: Iterable[str], otherwise: str) -> Refusal:
    """A refusal that suggests the nearest names, or gives `otherwise` as the way out."""
    if close := nearest(typed, names):
        otherwise = _("Did you mean {names}?", names=alternatives(f'"{name}"' for name in close))
    return Refusal(f"{message} {otherwise}")


def _storable(text: str, limit: int) -> str:
    text = unicodedata.normalize("NFC", text)
    if len(text) > limit:
        raise Refusal(
            _(
                '"{text}" is too long. Shorten it to {limit} characters.',
                text=excerpt(text),
                limit=limit,
            )
        )
    if _UNSTORABLE.search(text):
        raise Refusal(
            _('"{text}" holds a control character. Type it again without it.', text=excerpt(text))
        )
    return text


def read_yes_no(text: str) -> bool | None:
    """None for anything else, a blank included."""
    word = fold(text)
    return True if word in _YES else False if word in _NO else None


def as_option(text: str) -> str:
    """Without the signs that a shell would act on, even inside quotes."""
    return " ".join(re.sub(r'["$`!]', " ", text).split())
