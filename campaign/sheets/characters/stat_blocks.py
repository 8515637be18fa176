"""Stat blocks in text, as the books print them:

Marshal Odra (Wild Card)
Attributes: Agility d6, Smarts d10, Spirit d12+1, Strength d8, Vigor d8
Skills: Battle d10, Fighting d8
Pace: 6; Parry: 8 (2); Toughness: 10 (4)
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.vocabulary import word_lists
from campaign.rules.terms import Glossary
from campaign.sheets.characters.sheet import UNKNOWN, GivenCharacter

_NAME_AND_DIE = re.compile(r"(.+?)[ :]+([dD] ?[\d?].*|\S*\d\S*|[dD]\S?)")
_NEXT_TRAIT = re.compile(r"[,;](?![^()]*\))| (?:and|e) (?=\D+ d\d)")
_BESIDE_A_NAME = re.compile(r"\s*(?:[(\[\])]|\s[-–—|]\s|,)\s*")
_WILD_CARD = ("wild card", "carta selvagem", "wc", "cs")
_DECORATION = " .;-–—•:"
_LISTS = ("attributes", "skills", "edges", "gear", "other")
_LONGEST_NAME = 8  # Words. A longer line describes the character.

Lines = list[tuple[int, str]]


def is_stat_block(text: str) -> bool:
    return bool(re.search(r"(?i)\bat+ribut[eo]s[*_ ]*:[*_\s]*\w+[\s:]+d ?\d", text[:100_000]))


def read_stat_blocks(
    file: str, lines: Iterable[tuple[int, str]], glossary: Glossary
) -> Iterator[GivenCharacter]:
    """`lines` are those that are not blank, by number and without marks."""
    for heading, parts in _blocks(lines):
        character = _named(file, heading, parts, glossary)
        for key in ("attributes", "skills"):
            character.take_traits(_dice(parts.get(key, "")))
        for key in ("rank", "parry", "toughness", "bennies", "edges", "played_by"):
            if value := parts.get(key, "").strip(_DECORATION):
                character.values[key] = value
        if "toughness" not in character.values and ("gear" in parts or "special" in parts):
            character.values["toughness"] = UNKNOWN  # It may include armour.
        yield character


@cache
def _labels() -> dict[str, str]:
    return {fold(it): key for key, words in word_lists()["stat_block"].items() for it in words}


def _split(line: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the line's first label, and each label's key with the text after it."""
    marks = []
    for colon in re.finditer(":", line):
        words = list(re.finditer(r"[^\W\d]+", line[: colon.start()]))[-3:]
        starts = (it.start() for it in words if fold(line[it.start() : colon.start()]) in _labels())
        if (start := next(starts, None)) is not None:
            marks.append((start, colon.end(), _labels()[fold(line[start : colon.start()])]))
    ends = [start for start, _end, _key in marks[1:]]
    parts = [
        (key, line[after:end])
        for (_start, after, key), end in zip(marks, [*ends, None], strict=False)
    ]
    return line[: marks[0][0]] if marks else line, parts


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Lines, dict[str, str]]]:
    """Each character: the lines above its first label, and the text of each label.

    Labels come in any order, so a character ends where a label that it has comes again. The new
    one began at the last lines with no label that could not be the end of a wrapped line.
    """
    paragraphs: list[tuple[Lines, list[tuple[str, str]]]] = [([], [])]
    previous = 0
    for number, line in lines:
        before, parts = _split(line)
        heading, labelled = paragraphs[-1]
        if text := before.strip(_DECORATION):
            if labelled and number == previous + 1 and _goes_on(*labelled[-1], line):
                labelled[-1] = (labelled[-1][0], f"{labelled[-1][1]} {before}")
            elif labelled:
                paragraphs.append(([(number, text)], []))
            else:
                heading.append((number, text))
        paragraphs[-1][1].extend(parts)
        previous = number
    blocks: list[tuple[Lines, dict[str, str]]] = []
    for heading, labelled in paragraphs:
        if not blocks or ("attributes" in dict(labelled) and "attributes" in blocks[-1][1]):
            blocks.append((heading, {}))
        for key, text in labelled:
            if key == "attributes" and key in blocks[-1][1]:
                blocks.append(([], {}))  # It has no name, and is refused for that.
            blocks[-1][1].setdefault(key, text)
    return iter(blocks)


def _goes_on(key: str, text: str, line: str) -> bool:
    """Whether the line is the rest of the label's text, wrapped."""
    if key not in _LISTS or line.startswith(("- ", "•")):
        return False
    is_cut = text.rstrip().endswith(",") or text.count("(") > text.count(")") or not text.strip()
    has_dice = key in ("attributes", "skills") and re.search(r"\bd ?\d", line)
    return bool(is_cut or has_dice or line[0].islower() or ("," in line and "(" not in line))


def _named(file: str, heading: Lines, parts: dict[str, str], glossary: Glossary) -> GivenCharacter:
    """Beside the name there may be a rank, or "Wild Card"; so may there on the next line."""
    short = [it for it in heading if len(it[1].split()) <= _LONGEST_NAME]
    # After a blank line comes the name. What is above that belongs to the text before.
    starts = [it for it in short if it[0] - 1 not in dict(heading)]
    number, title = (heading[0][0] if heading else 1, "")
    if "name" in parts:
        title = parts["name"].strip(_DECORATION)
    elif short:
        number, title = (starts or short)[-1]
    values: dict[str, str] = {}
    name = title
    for place, line in enumerate([title, *(text for at, text in short if at > number)]):
        for piece in (it.strip(_DECORATION) for it in _BESIDE_A_NAME.split(line)[place == 0 :]):
            if fold(piece) in (*_WILD_CARD, "extra"):
                values["wild_card"] = "yes" if fold(piece) in _WILD_CARD else "no"
            elif glossary.rank(piece):
                values["rank"] = piece
            else:
                continue
            name = re.sub(rf"(?:\s*[-–—|,]\s*|\s*[(\[]){re.escape(piece)}[)\]]?", "", name)
    if not name:
        raise Refusal(
            _(
                "{file}: a stat block has no name. Put the name on a line above its attributes.",
                file=file,
            )
        )
    return GivenCharacter(name.strip(_DECORATION), number, values)


def _dice(listing: str) -> Iterator[tuple[str, str]]:
    for item in _NEXT_TRAIT.split(" ".join(listing.split())):
        text = item.strip(_DECORATION)
        if found := _NAME_AND_DIE.fullmatch(text):
            yield found[1], re.sub(r" *\(.*", "", found[2])  # What is in brackets is conditional.
        elif text:
            yield text, ""
            yield text.rpartition(" ")[::2]  # "Fighting good" must be asked, and not left out.
