"""From the bytes of a rules file to its keys and values."""

import re
import tomllib
from decimal import Decimal
from typing import NamedTuple

from campaign.decoding import decode
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.house.documents import Document
from campaign.rules.house.values import Flag
from campaign.rules.ruleset import FORMAT
from campaign.text import excerpt

MAX_BYTES = 1_000_000
# The cost of reading a dotted key grows with the square of its length.
_MAX_DOTS_IN_A_LINE = 1000


class RulesFile(NamedTuple):
    whole: bool
    """Whether the file replaces the rules, or changes only the keys that it names."""
    given: Document
    format: int = FORMAT
    """The first release did not ask for one, so a file that gives none is in format 1."""


def parse(content: bytes, name: str) -> RulesFile:
    """`name` is the file's, for the refusals."""
    if len(content) > MAX_BYTES:
        raise Refusal(
            _("{path} is over 1 MB, too large for a rules file. Check its name.", path=name)
        )
    if (text := decode(content)) is None:
        raise _not_rules(name)
    given = _toml(re.sub("\r\n?", "\n", text), name)
    version = given.get("format", 1)
    if isinstance(version, int) and version > FORMAT:
        raise Refusal(
            _(
                "{path} is in format {format}, from a newer release. "
                "Upgrade this program to load it.",
                path=name,
                format=excerpt(str(version)),
            )
        )
    older = next((it for it in range(1, FORMAT) if str(it) == str(version)), None)
    if older:
        given.pop("format", None)
    try:
        return RulesFile(Flag().read(given.pop("whole", False)), given, older or FORMAT)
    except Refusal as refusal:
        raise Refusal(f"{name}: whole: {refusal.message}") from refusal


def _toml(text: str, name: str) -> Document:
    lines = text.split("\n")
    if any(line.count(".") > _MAX_DOTS_IN_A_LINE for line in lines):
        raise _not_rules(name)
    try:
        document = tomllib.loads(text, parse_float=Decimal)
        repr(document)  # Fails on a number too long to be written out.
    except tomllib.TOMLDecodeError as error:
        raise _bad_toml(error, lines, name) from error
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise _not_rules(name) from error
    return document


def _bad_toml(error: tomllib.TOMLDecodeError, lines: list[str], name: str) -> Refusal:
    place = re.search(r"at line (\d+), column \d+\)$", str(error))
    line = int(place[1]) if place else len("\n".join(lines).rstrip().split("\n"))
    if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", str(error)):
        way_out = _("This key is given twice. Keep one.")
    else:
        way_out = _(
            'Write key = value, with text between straight quotes ("like this"), decimals '
            "with a point (1.5), and true or false in lower case."
        )
    return Refusal(
        _("{path} is not valid TOML, at line {line}:", path=name, line=str(line)),
        [excerpt(lines[line - 1].strip()), way_out],
    )


def _not_rules(name: str) -> Refusal:
    return Refusal(
        _(
            "{path} is not a rules file, which is plain text in TOML. For one to start from: "
            "campaign rules export rules.toml",
            path=name,
        )
    )
