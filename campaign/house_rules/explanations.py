"""What each key of the rules means, for `rules show` and for the comments of a rules file."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from campaign.base.i18n import _, pgettext
from campaign.base.language import figure, number
from campaign.base.resources import DATA
from campaign.rules.house.bundled import Document
from campaign.rules.house.draft import catalogues
from campaign.rules.ruleset import Rules

_WIDTH = 100


class Explanation(NamedTuple):
    source: str
    """house, book or default: the header of a rules file explains them."""
    text: str


@cache
def meanings() -> dict[str, Explanation]:
    """By dotted key. Each is the comment above that key in the default rules."""
    found, comment, section = {}, "", ""
    for line in (DATA / "rules.toml").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            comment += line.removeprefix("#")
        elif named := re.match(r"(\[?)(\w+)", line):
            is_header, name = named.groups()
            section = name if is_header else section
            if explained := re.search(r"(.*) \[(house|book|default)\]$", comment):
                key = f"{section}.{name}" if section and not is_header else name
                found[key] = Explanation(explained[2], explained[1].strip())
            comment = ""
    return found


def value_text(value: Any, key: str = "") -> str:
    """A value as the GM would say it, and could type it."""
    if isinstance(value, bool):
        return pgettext("rule", "yes") if value else pgettext("rule", "no")
    if isinstance(value, int | Decimal):
        return figure(Decimal(value)) if key == "cost" else number(value)
    if isinstance(value, tuple):
        return " ".join(value) or pgettext("rule", "none")
    if isinstance(value, dict):
        return ", ".join(f"{leaf} = {value_text(it, leaf)}" for leaf, it in _leaves(value) if it)
    return pgettext("rule", "none") if value is None else str(value)


def _leaves(document: Document, within: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{within}{key}.")
        else:
            yield within + key, value


def rules_toml(rules: Rules) -> str:
    document = rules.model_dump(by_alias=True)
    lines = [*_preamble(document.pop("format"))]
    for name, section in document.items():
        lines += ["", *_comment(_meaning(name))]
        if name in catalogues(rules):
            lines += _catalogue(rules, name)
        elif name == "words":
            lines += ["[words]", *(_pair(_written(word), it) for word, it in section.items())]
        elif isinstance(section, dict):
            lines += [f"[{name}]", *_settings(name, section)]
        else:
            lines.append(_pair(name, section))
    return "\n".join(lines) + "\n"


def in_ascii(toml: str) -> str:
    """The same rules. A comment loses its accents, and a value keeps them as escapes."""
    toml = re.sub("(?m)^#.*", lambda comment: _without_accents(comment[0]), toml)
    return re.sub(r"[^\x00-\x7f]", lambda found: _escape(ord(found[0])), toml)


def _without_accents(text: str) -> str:
    text = text.translate(str.maketrans("×−–", "x--"))
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _preamble(version: int) -> Iterator[str]:
    yield from _comment(
        _(
            "The rules of a campaign. Edit this file and run `campaign rules load FILE`, or "
            "change one key with `campaign rules set KEY VALUE`."
        )
    )
    yield "#"
    yield from _comment(
        _(
            "[house] comes from the house rules, [book] from the rulebook, and [default] is this "
            "program's own choice where neither speaks."
        )
    )
    yield from ("", _pair("format", version), "")
    yield from _comment(
        _(
            "This file replaces all the rules: a type, quality or other entry that you delete "
            "from it is removed. Without the next line, it changes only the keys that it names."
        )
    )
    yield _pair("whole", True)


def _settings(name: str, section: Document) -> Iterator[str]:
    for key, value in section.items():
        yield from _comment(_meaning(f"{name}.{key}"))
        yield _pair(key, value)


def _catalogue(rules: Rules, name: str) -> Iterator[str]:
    terms = catalogues(rules)[name]
    if not terms:
        yield f"[{name}]"
    for term_id, term in terms.items():
        entry = term.model_dump(by_alias=True, exclude_defaults=True)
        if name == "qualities" and "untrained" not in entry:
            entry = {"name": entry["name"], "missions": 0} | entry
        yield from ("", f"[{name}.{term_id}]")
        yield from (_pair(key, value) for key, value in entry.items())


def _meaning(key: str) -> str:
    meaning = meanings().get(key)
    return f"{_(meaning.text)} [{meaning.source}]" if meaning else ""


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="# ", subsequent_indent="# ")


def _pair(key: str, value: Any) -> str:
    return f"{key} = {_written(value)}"


def _written(value: Any) -> str:
    """JSON writes texts, flags and lists of texts as TOML does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*it) for it in value.items())} }}"
    if isinstance(value, str | bool | tuple):
        return json.dumps(value, ensure_ascii=False)
    return '"none"' if value is None else str(value)
