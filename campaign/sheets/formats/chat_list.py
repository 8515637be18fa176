"""A list of troops as it is typed in a chat, laid out as a table.

**Avelar**
- 400 heavy infantry (veteran)
- Scouts: 200 light cavalry, 3 missions
- catapults x3
"""

import re
from collections import Counter
from dataclasses import dataclass, replace

from campaign.i18n import _
from campaign.rules.glossary import Glossary
from campaign.rules.notation import split_troops
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Sheet
from campaign.sheets.formats.markdown import is_title, numbered_lines, plain
from campaign.sheets.headings import could_name_army, is_section
from campaign.text import excerpt, fold

_HEADERS: Cells = {1: "Unit", 2: "Type", 3: "Soldiers", 4: "Missions"}
# What WhatsApp puts before a copied message: "[12/03, 20:15] Ana: ".
_SENDER = re.compile(r"\[[\d/:., APMapm-]{8,30}] [^:]{1,60}: *")
_BULLET = re.compile(r"(?:[-*+] +|\d{1,3}[.)] +|[-–—](?=[^\W\d])|[^\w\s*_~#\[(\"'<+-]+ *)+")
_COUNT = r"~?\d+(?:[.,]\d+| \d{3}\b)*(?: ?(?:k|mil|thousand)\b)?(?: ?/ ?\d[\d.,]*)?"
_COUNT_FIRST = re.compile(rf"(?P<count>{_COUNT})(?: ?[x×] ?| +)(?P<words>[^\W\d_].*)")
_COUNT_LAST = re.compile(
    rf"(?P<words>[^\W\d_]\D*?)(?:: ?|, | [-–—=] | [x×] ?| \(| )(?P<count>{_COUNT})\)?"
    r"(?P<more> \D*)?"
)
_NAMED = re.compile(r"(.+?)(?:: ?| [-–—] | \()(~?\d.*)")
_NAME_AND_TYPE = re.compile(r"(.+?)(?:[:,] | [-–—] | \()(.+)")
_MISSIONS = re.compile(r"(?:[,;] |[,;]? ?\()(\d{1,4}) miss\w+\)?", re.IGNORECASE)
_LONGEST_LINE = 1_000


@dataclass(frozen=True)
class _Troop:
    words: str
    count: str
    name: str = ""
    missions: str = ""


def read(name: str, text: str, glossary: Glossary) -> Sheet | None:
    """None unless the text is such a list."""
    lines = {at: _SENDER.sub("", it[:_LONGEST_LINE], count=1) for at, it in numbered_lines(text)}
    listing = _Listing(name, glossary, has_titles=any(map(is_title, lines.values())))
    for number, line in lines.items():
        listing.add(number, line)
    return listing.sheet if listing.evidence > 1 else None


class _Listing:
    def __init__(self, name: str, glossary: Glossary, has_titles: bool) -> None:
        self._lines: dict[int, int] = {}
        self.sheet = Sheet(
            name, {1: _HEADERS}, is_text=True, titles_are_armies=True, lines=self._lines
        )
        self.evidence = 0
        """That the text is a list: one line with a bullet or a known type, or any two."""
        self._glossary = glossary
        self._has_titles = has_titles
        self._names: Counter[str] = Counter()

    def add(self, number: int, line: str) -> None:
        bullet = _BULLET.match(line)
        body = line[bullet.end() :] if bullet else line
        text, is_struck = plain(body)
        label, troops = self._troops(text.rstrip(".;"), is_item=bool(bullet))
        if is_title(body) and not any(self._glossary.kind(it.words) for it in troops):
            self._title(number, text.lstrip("# "))
        elif any(self._is_unclear(it) for it in troops):
            self._unclear(number, text, is_struck)
            self.evidence += 1
        elif troops:
            if label:
                self._title(number, label)
            for troop in troops:
                self._unit(number, troop, is_struck)
            is_known = any(self._glossary.kind(it.words) for it in troops)
            self.evidence += 2 if bullet or is_known else 1
        elif self._may_be_troops(text, is_item=bool(bullet)):
            self._unclear(number, text, is_struck)
        elif vocabulary.heads_the_fallen(text) or vocabulary.labelled_army(text):
            self._title(number, text)
        elif self._has_titles or line.startswith(("- ", "* ", "•")):
            self.sheet.asides[self._next_row(number)] = text
        elif text:
            self._title(number, text)

    def _troops(self, text: str, is_item: bool) -> tuple[str, list[_Troop]]:
        """The line's troops; and the label before them, where there are several."""
        missions = _MISSIONS.findall(text)
        bare = _MISSIONS.sub("", text) if len(missions) == 1 else text
        named = None if _COUNT_FIRST.fullmatch(bare) else _NAMED.fullmatch(bare)
        if named and self._glossary.kind(named[1]) and not self._names_a_type(named[2]):
            named = None
        label, troops = named[1] if named else "", _listed(named[2] if named else bare)
        if not troops and (found := _COUNT_LAST.fullmatch(bare)):
            label, troops = "", [_Troop(found["words"] + (found["more"] or ""), found["count"])]
            parts = _NAME_AND_TYPE.fullmatch(troops[0].words)
            if parts and not self._glossary.kind(parts[0]) and self._glossary.kind(parts[2]):
                label, troops = parts[1], [replace(troops[0], words=parts[2])]
            if not is_item and not self._glossary.kind(troops[0].words):
                return "", []
        if vocabulary.is_bare_total(label or (troops[0].words if troops else ""), ()):
            return "", []
        if len(troops) == 1:
            is_army = vocabulary.labelled_army(label)
            troops = [replace(troops[0], name="" if is_army else label, missions="".join(missions))]
            return label if is_army else "", troops
        return label, troops if bare == text else []

    def _is_unclear(self, troop: _Troop) -> bool:
        """A second number is no word that the GM could explain."""
        return any(map(str.isdigit, troop.words)) and not self._glossary.kind(troop.words)

    def _unclear(self, number: int, text: str, is_struck: bool) -> None:
        row = self._next_row(number)
        if is_struck:
            self.sheet.asides[row] = text
            return
        self.sheet.problems.append(
            _(
                '{cell}: "{text}" is not understood. Give one number and a type: '
                '"Scouts: 200 light cavalry (veteran)".',
                cell=self.sheet.origin.cell(row, 1),
                text=excerpt(text),
            )
        )

    def _may_be_troops(self, text: str, is_item: bool) -> bool:
        """It shows two of three signs: a bullet, a number, a type."""
        has_number = bool(re.search(r"\b\d+\b", text)) and not vocabulary.is_total(text)
        return is_item + has_number + bool(self._glossary.type_among(text)) > 1

    def _names_a_type(self, listing: str) -> bool:
        return any(self._glossary.kind(it.words) for it in _listed(listing))

    def _title(self, number: int, text: str) -> None:
        self.sheet.rows[self._next_row(number)] = {1: text}
        if could_name_army(text) and not is_section(self._glossary, text):
            self._names.clear()

    def _unit(self, number: int, troop: _Troop, is_struck: bool) -> None:
        name = troop.name
        if not name:
            name = self._glossary.unit_name(troop.words)
            self._names[fold(name)] += 1
            name += f" ({self._names[fold(name)]})" if self._names[fold(name)] > 1 else ""
        row = self._next_row(number)
        cells = enumerate((name, troop.words, troop.count, troop.missions), 1)
        self.sheet.rows[row] = {column: text for column, text in cells if text}
        if is_struck:
            self.sheet.struck.add((row, 1))

    def _next_row(self, line: int) -> int:
        self._lines[row := len(self._lines) + 2] = line
        return row


def _listed(text: str) -> list[_Troop]:
    """`400 heavy infantry, veteran, 200 light cavalry`: words with no count go with the last."""
    troops: list[_Troop] = []
    for part in split_troops(text):
        if found := _COUNT_FIRST.fullmatch(part):
            troops.append(_Troop(found["words"], found["count"]))
        elif troops and not any(map(str.isdigit, part)):
            troops[-1] = replace(troops[-1], words=f"{troops[-1].words} {part}")
        else:
            return []
    return troops
