"""Stat blocks in text, as the books print them and as people copy them:

Marshal Odra (Wild Card)
Attributes: Agility d6, Smarts d10, Spirit d12+1, Strength d8, Vigor d8
Skills: Battle d10, Fighting d8
Pace: 6; Parry: 8 (2); Toughness: 10 (4)
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.vocabulary import word_lists
from campaign.rules.notation import is_a_skill
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.characters.sheet import UNKNOWN, GivenCharacter

_TRAIT = re.compile(r"([^\W\d][^\d,;|:•]{0,40}?)[\s:]+([dD] ?\d+(?: ?[-+−] ?\d+\b)?)")
_BESIDE_A_NAME = re.compile(r"\s*(?:[(\[]|\s[-–—|]\s|,)\s*")
_SAYS_WILD_CARD = re.compile(r"(?i:wild card|carta selvagem)|\b(?:WC|CS)\b|[★☆♠♦\uf0ab]")
_DECORATION = " .;,|-–—•:★☆♠♦\uf0ab"
_DICE = ("attributes", "skills")
_LISTS = ("edges", "gear", "special", "other")
_LONGEST_NAME = 8  # Words. A longer line describes the character.


class TextLine(NamedTuple):
    number: int
    text: str
    """Without the marks of Markdown."""
    is_title: bool
    """It is a heading, or in bold."""


@dataclass
class _Block:
    heading: list[TextLine] = field(default_factory=list)
    """The lines above its first label."""
    parts: list[tuple[str, str]] = field(default_factory=list)
    """The key of each label, and its text."""

    below: list[TextLine] = field(default_factory=list)
    """Further lines with no label, above its attributes."""

    def text(self, key: str) -> str | None:
        texts = [text for own, text in self.parts if own == key]
        return (", ".join(texts) if key in _DICE else texts[0]) if texts else None


def is_stat_block(text: str) -> bool:
    """Whether three attributes have a die beside them."""
    before_dice = re.findall(
        r"\b(\w{3,9})[*_ :]{1,6}[dD] ?\d", re.sub(r"-\r?\n", "", text[:100_000])
    )
    return len({_attribute(it) for it in before_dice} - {None}) > 2


def read_stat_blocks(
    file: str, lines: Iterable[TextLine], glossary: Glossary
) -> Iterator[GivenCharacter]:
    """`lines` are those that are not blank."""
    for block in _blocks(_paragraphs(_unbroken(lines))):
        character = _named(file, block, glossary)
        for key in _DICE:
            character.take_traits(_dice(block.text(key) or ""))
        for key in ("rank", "parry", "toughness", "bennies", "edges", "played_by"):
            if value := (block.text(key) or "").strip(_DECORATION):
                character.values[key] = value if key == "edges" else _first_value(value)
        if "toughness" not in character.values and (block.text("gear") or block.text("special")):
            character.values["toughness"] = UNKNOWN  # It may include armour.
        yield character


def _first_value(text: str) -> str:
    """Without what follows it on the line: `10 (3)`, of `10 (3)  Mov 5`."""
    value = re.split(r"[;|]|(?<=[\d)]),? +(?=[A-Z])", text)[0].strip()
    return value if "(" in value else value.removesuffix(")")


@cache
def _keys(table: str) -> dict[str, str]:
    return {fold(it): key for key, words in word_lists()[table].items() for it in words}


def _attribute(word: str) -> str | None:
    return _keys("attributes").get(fold(word))


def _unbroken(lines: Iterable[TextLine]) -> list[TextLine]:
    """A PDF breaks words at the end of a line: `Fight-`, and then `ing d10`."""
    whole: list[TextLine] = []
    for line in lines:
        if whole and re.search(r"[^\W\d]-$", whole[-1].text) and line.text[:1].islower():
            whole[-1] = line._replace(text=whole[-1].text[:-1] + line.text)
        else:
            whole.append(line)
    return whole


def _split(line: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the line's first label, and each label's key with the text after it.

    A label ends in a colon, stands alone on its line, or is one such as Parry before a number.
    """
    labels, marks = _keys("stat_block"), []
    if key := labels.get(fold(line.strip(_DECORATION))):
        return "", [(key, "")]
    for end in re.finditer(r":|(?<=[^\W\d]) +(?=\d)", line):
        words = list(re.finditer(r"[^\W\d]+", line[: end.start()]))[-3:]
        for start in (it.start() for it in words):
            key = labels.get(fold(line[start : end.start()]))
            is_first = not line[:start].strip() or line[:start].rstrip()[-1] in ";,|.)0123456789"
            if key and (end[0] == ":" or (is_first and key in ("parry", "toughness", "bennies"))):
                marks.append((start, end.end(), key))
                break
    ends = [*(start for start, _end, _key in marks[1:]), None]
    parts = [(key, line[after:end]) for (_at, after, key), end in zip(marks, ends, strict=False)]
    return line[: marks[0][0]] if marks else line, parts


def _paragraphs(lines: Iterable[TextLine]) -> list[_Block]:
    """Each run of lines with no label, with the labels that follow it."""
    found, previous = [_Block()], 0
    for line in lines:
        before, parts = _split(line.text)
        last = found[-1].parts[-1] if found[-1].parts else None
        trait = _TRAIT.match(before.strip(_DECORATION))
        if not before.strip(_DECORATION):
            pass
        elif last and _goes_on(*last, before, is_next=line.number == previous + 1):
            found[-1].parts[-1] = (last[0], f"{last[1]} {before}")
        elif trait and (_attribute(trait[1]) or is_a_skill(trait[1])):
            parts.insert(0, ("attributes" if _attribute(trait[1]) else "skills", before))
        else:
            found += [_Block()] if last else []
            found[-1].heading.append(line._replace(text=before.strip()))
        found[-1].parts += parts
        previous = line.number
    return found


def _goes_on(key: str, text: str, line: str, is_next: bool) -> bool:
    """Whether the line is the rest of the label's text."""
    if not text.strip():
        return True
    if key in _DICE:
        return bool(re.search(r"\b[dD] ?\d", line)) or (is_next and text.rstrip().endswith(","))
    is_cut = text.rstrip().endswith(",") or text.count("(") > text.count(")")
    is_bullet = line.startswith(("- ", "•", "* "))
    is_more = is_cut or is_bullet or line[0].islower() or ("," in line and "(" not in line)
    return key in _LISTS and is_next and is_more


def _blocks(paragraphs: Iterable[_Block]) -> list[_Block]:
    """Labels come in any order, so the next character begins where attributes come again."""
    blocks: list[_Block] = []
    for paragraph in paragraphs:
        if not blocks or (paragraph.text("attributes") and blocks[-1].text("attributes")):
            blocks.append(_Block(paragraph.heading))
        elif not blocks[-1].text("attributes"):
            blocks[-1].below += paragraph.heading
        for key, text in paragraph.parts:
            if key in ("name", "attributes") and blocks[-1].text(key):
                blocks.append(_Block())
            blocks[-1].parts.append((key, text))
    return blocks


def _named(file: str, block: _Block, glossary: Glossary) -> GivenCharacter:
    """Beside the name there may be a rank, or "Wild Card"; so may there on the lines below it."""
    names = [it for it in block.heading if _may_be_a_name(it.text, glossary)]
    marked = [it for it in names if it.is_title or _SAYS_WILD_CARD.search(it.text)]
    numbers = {it.number for it in names}
    # Of several lines in a row, the first is the name, and the others describe.
    title = next(reversed(marked or [it for it in names if it.number - 1 not in numbers]), None)
    if given := block.text("name"):
        title = TextLine(title.number if title else 1, given.strip(), is_title=True)
    if not title:
        raise Refusal(
            _(
                "{file}: a stat block has no name. Put the name on a line above its attributes.",
                file=file,
            )
        )
    name, rest = _name_and_rest(title.text, glossary)
    below = [it.text for it in block.heading if it.number > title.number]
    below += (it.text for it in block.below)
    about = " ".join([rest, *(it for it in below if not _is_a_sentence(it))])
    ranks = [it for it in re.findall(r"\w+", about) if glossary.rank(it)]
    values = {"rank": ranks[0]} if ranks else {}
    if _SAYS_WILD_CARD.search(f"{title.text} {about}"):
        values["wild_card"] = "yes"
    elif re.search(r"(?i)\bextra\b", about):
        values["wild_card"] = "no"
    return GivenCharacter(name, title.number, values)


def _name_and_rest(title: str, glossary: Glossary) -> tuple[str, str]:
    """`Zefa`, and the rest of `Zefa — a cleric, Seasoned`. A nickname stays in the name."""
    for mark in _BESIDE_A_NAME.finditer(title):
        piece = _BESIDE_A_NAME.split(title[mark.end() :])[0].rstrip(")] ")
        words = piece.split()
        is_no_name = not any(it[0].isupper() for it in words) or fold(piece) == "extra"
        if is_no_name or _SAYS_WILD_CARD.search(piece) or any(map(glossary.rank, words)):
            return title[: mark.start()].strip(_DECORATION), title[mark.start() :]
    return title.strip(_DECORATION), ""


def _is_a_sentence(line: str) -> bool:
    return len(line.split()) > _LONGEST_NAME or (line.endswith((".", "!")) and " " in line)


def _may_be_a_name(line: str, glossary: Glossary) -> bool:
    name = _name_and_rest(line, glossary)[0]
    words = name.split()
    if not words or words[0][0].islower() or ":" in name or _is_a_sentence(name):
        return False
    is_description = line.endswith(".") or line.startswith(("- ", "•"))
    is_description |= vocabulary.is_listed(name, "above_stats") or not _SAYS_WILD_CARD.sub("", name)
    has_capitals = len(words) < 4 or 2 * sum(it[0].isupper() for it in words) >= len(words)
    return has_capitals and not is_description and not (len(words) < 2 and glossary.rank(name))


def _dice(listing: str) -> Iterator[tuple[str, str]]:
    """A die in brackets is for one situation only, and is left out."""
    for item in re.split(r"[,;|•]| - ", re.sub(r"\([^()]*\d[^()]*\)", " ", listing)):
        pairs = _TRAIT.findall(text := " ".join(item.split()).strip(_DECORATION))
        # "Fighting good" must be asked about, and not left out.
        for name, die in pairs or [(text, ""), text.rpartition(" ")[::2]]:
            yield _attribute(name) or name, die
