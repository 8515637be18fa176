"""Rules as commented TOML, in the current language. data/rules.toml is the defaults, so written."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import Any

from campaign.i18n import _
from campaign.rules.house.checks import catalogues
from campaign.rules.house.documents import Document
from campaign.rules.ruleset import Rules
from campaign.wording.settings import MEANINGS

_WIDTH = 100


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
    meaning = MEANINGS.get(key)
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
