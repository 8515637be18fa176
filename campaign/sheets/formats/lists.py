"""A list of troops, as it is sent in a chat or kept among other notes:

**Avelar**
- 400 heavy infantry (veteran)
- Scouts: 200 light cavalry, 3 missions
- catapults x3
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace

from campaign.base.errors import Refusal
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.rules.notation import Leader, split_troops, take_leader
from campaign.rules.own_words import sounds_like_troops
from campaign.rules.terms import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Sheet
from campaign.sheets.formats.markdown import is_title, numbered_lines, without_marks
from campaign.sheets.reading.layout import could_name_army, is_section

_HEADERS: Cells = {1: "Unit", 2: "Type", 3: "Soldiers", 4: "Missions"}
# A column is added only for a list that uses it, since a blank cell would say "none".
_MORE_HEADERS = {"ranged": "Ranged", "quality": "Quality", "notes": "Notes", "power": "Power"}
_COLUMNS = {
    name: at for at, name in enumerate(("name", "type", "soldiers", "missions", *_MORE_HEADERS), 1)
}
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
_SUM = re.compile(r"(.*\d.*[^\d ]) *= *(\d[\d., ]*)")
_BEFORE_A_REMARK = re.compile(r" [-–—] |[,;.:] | \(")
_VALUE = re.compile(r"\[[\d.,]+]")
_LONGEST_LINE = 1_000


@immutable()
class _Troop:
    words: str
    count: str
    name: str = ""
    missions: str = ""
    notes: str = ""
    power: str = ""


def read_list(name: str, text: str, glossary: Glossary) -> Sheet | None:
    """None unless the text is such a list."""
    lines = {at: _SENDER.sub("", it[:_LONGEST_LINE], count=1) for at, it in numbered_lines(text)}
    listing = _Listing(name, glossary, has_titles=any(map(is_title, lines.values())))
    for number, line, block in _with_blocks(lines):
        if block:
            listing.add_block(number, block)
        else:
            listing.add(number, line)
    return listing.sheet if listing.evidence > 1 else None


def _with_blocks(lines: dict[int, str]) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each line; but for a unit that takes several, such as `Type: …`, its values by field."""
    blocks: dict[int, dict[str, str]] = {}
    block: dict[str, str] = {}
    owners = {}
    for number, line in lines.items():
        label, _colon, value = _words(line).partition(":")
        header = vocabulary.read_header(label) if value.strip() else None
        if header and header.field in _COLUMNS:
            if header.field in block or number - 1 not in owners:
                block = blocks[start := number] = {}
            block[header.field], owners[number] = value.strip(), start
        elif value.strip() and number - 1 in owners and not vocabulary.labelled_army(line):
            owners[number] = -start  # "Captain: Ana" is listed as skipped, and ends no block.
    blocks = {
        at: it for at, it in blocks.items() if len(it) > 1 and it.keys() & {"type", "soldiers"}
    }
    titles = set()
    for start, block in blocks.items():
        above = next((it for it in (start - 1, start - 2) if it in lines), None)
        title = _words(lines[above]).strip("#: ") if above and above not in owners else ""
        if title and "name" not in block and not vocabulary.labelled_army(title):
            block["name"] = title
            titles.add(above)
    for number, line in lines.items():
        if number in blocks or (number not in titles and owners.get(number) not in blocks):
            yield number, line, blocks.get(number, {})


def _words(line: str) -> str:
    bullet = _BULLET.match(line)
    return without_marks(line[bullet.end() :] if bullet else line)[0]


class _Listing:
    def __init__(self, name: str, glossary: Glossary, has_titles: bool) -> None:
        self._lines: dict[int, int] = {}
        self.sheet = Sheet(
            name, {1: dict(_HEADERS)}, is_text=True, titles_are_armies=True, lines=self._lines
        )
        self.evidence = 0
        """That the text is a list: one line with a bullet or a known type, or any two."""
        self._glossary = glossary
        self._has_titles = has_titles
        self._is_aside = False
        self._names: Counter[str] = Counter()

    def add(self, number: int, line: str) -> None:
        bullet = _BULLET.match(line)
        body = line[bullet.end() :] if bullet else line
        text, is_struck = without_marks(body)
        if self._is_passed_over(text, is_heading=is_title(body), is_item=bool(bullet)):
            self.sheet.asides[self._next_row(number)] = text
            return
        text, leader = self._without_leader(text)
        if text:
            self._add(number, line, text, is_title(body), is_struck)
        if leader and not is_struck:
            self._leader(number, leader)

    def _is_passed_over(self, text: str, is_heading: bool, is_item: bool) -> bool:
        """A heading such as `Losses:` or `Loot`, and the lines up to the next heading."""
        # Only alone is "TODO" a heading: in Portuguese, a name may begin with that word.
        is_errands = fold(text).strip("#: ") == "todo" or vocabulary.is_listed(text, "no_roster")
        if is_errands or vocabulary.begins_with(text, "no_roster"):
            self._is_aside = not re.search(r": *\d", text)
            return True
        is_plain_title = not (is_item or self._has_titles or re.search(r"\d", text))
        self._is_aside &= not (is_heading or is_plain_title or vocabulary.labelled_army(text))
        return self._is_aside

    def _without_leader(self, text: str) -> tuple[str, Leader | None]:
        """Only one who has a die is a hero. `Commander: Ana` may be a player."""
        with suppress(Refusal):
            if re.search(r"\b[dD]\d", text):
                return take_leader(self._glossary.rules, text)
        return text, None

    def _leader(self, line: int, leader: Leader) -> None:
        """As a small table of heroes, after which that of the units goes on."""
        hero = {"Hero": leader.name, "Commander": "yes"}
        hero |= {"Battle": str(leader.battle), "Spirit": str(leader.spirit)}
        for cells in (hero.keys(), hero.values()):
            self.sheet.rows[self._next_row(line)] = dict(enumerate(cells, 1))
        self.sheet.rows[self._next_row(line)] = self.sheet.rows[1]

    def _add(self, number: int, line: str, text: str, is_heading: bool, is_struck: bool) -> None:
        bullet = _BULLET.match(line)
        label, troops = self._with_extras(text.rstrip(".;"), is_item=bool(bullet))
        if is_heading and not any(self._is_known(it) for it in troops):
            self._title(number, text.lstrip("# "))
        elif not any(map(self._is_known, troops)) and _is_other_business(text, troops):
            self.sheet.asides[self._next_row(number)] = text
        elif any(self._is_unclear(it) for it in troops):
            self._unclear(number, text, is_struck)
            self.evidence += 1
        elif troops:
            if label:
                self._title(number, label)
            for troop in troops:
                self._unit(number, troop, is_struck)
            is_known = any(map(self._is_known, troops))
            self.evidence += 2 if bullet or is_known or (label and troops[1:]) else 1
        elif self._may_be_troops(text, is_item=bool(bullet)):
            self._unclear(number, text, is_struck)
            self.evidence += bool(self._glossary.type_among(text))
        elif vocabulary.heads_the_fallen(text) or vocabulary.labelled_army(text):
            self._title(number, text)
        elif self._has_titles or line.startswith(("- ", "* ", "•")):
            self.sheet.asides[self._next_row(number)] = text
        elif text:
            self._title(number, text)

    def add_block(self, number: int, values: dict[str, str]) -> None:
        if "name" not in values:
            values["name"] = self._name_for(values.get("type", ""))
        self._add_row(number, values)
        self.evidence += 2

    def _with_extras(self, text: str, is_item: bool) -> tuple[str, list[_Troop]]:
        """As `_troops`, for a line that may end in a unit's power, or in a remark about it."""
        label, troops = self._troops(text, is_item)
        if troops and all(map(self._is_known, troops)):
            return label, troops
        found = _SUM.fullmatch(text) if "=" in text else None
        readings = [(found[1], "", found[2])] if found else []
        for mark in reversed(list(_BEFORE_A_REMARK.finditer(text))[:10]):
            remark = text[mark.end() :].removesuffix(")" if "(" in mark[0] else "")
            if self._is_a_remark(remark):
                readings.append((text[: mark.start()], remark, ""))
        for start, notes, power in readings:
            own_label, own = self._troops(start, is_item)
            if len(own) == 1 and (power or self._is_known(own[0])):
                return own_label, [replace(own[0], notes=notes, power=power)]
        return label, troops

    def _is_a_remark(self, text: str) -> bool:
        """One word may be a misspelt quality, and words about troops may change the unit."""
        glossary, words = self._glossary, text.split()
        is_about_troops = sounds_like_troops(glossary, text) or any(map(glossary.quality, words))
        is_count = words and words[0][0].isdigit()
        return len(words) > 1 and not (is_about_troops or is_count or vocabulary.says_fallen(text))

    def _is_known(self, troop: _Troop) -> bool:
        """It names a type, or brings one with its value."""
        is_valued = _VALUE.search(troop.words) and not self._is_unclear(troop)
        return bool(is_valued or self._glossary.kind(troop.words))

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
            if not is_item and not self._is_known(troops[0]):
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
        return any(map(str.isdigit, _VALUE.sub("", troop.words))) and not self._glossary.kind(
            troop.words
        )

    def _unclear(self, number: int, text: str, is_struck: bool) -> None:
        lines = self.sheet.asides if is_struck else self.sheet.unclear
        lines[self._next_row(number)] = text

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
        name = troop.name or self._name_for(troop.words)
        values = asdict(troop) | {"name": name, "type": troop.words, "soldiers": troop.count}
        row = self._add_row(number, values)
        if is_struck:
            self.sheet.struck.add((row, 1))

    def _name_for(self, words: str) -> str:
        name = self._glossary.unit_name(words)
        self._names[fold(name)] += 1
        return name + (f" ({self._names[fold(name)]})" if self._names[fold(name)] > 1 else "")

    def _add_row(self, number: int, values: dict[str, str]) -> int:
        said = {name: text for name, text in values.items() if text and name in _COLUMNS}
        self.sheet.rows[1] |= {
            _COLUMNS[it]: _MORE_HEADERS[it] for it in said.keys() & _MORE_HEADERS
        }
        row = self._next_row(number)
        self.sheet.rows[row] = {_COLUMNS[name]: text for name, text in said.items()}
        return row

    def _next_row(self, line: int) -> int:
        self._lines[row := len(self._lines) + 2] = line
        return row


def _is_other_business(text: str, troops: list[_Troop]) -> bool:
    """`Supplies: 30 days`, or `buy 200 horses`."""
    errand = re.match(r"(\w+) (?:\w+ )?\d", text)
    label, colon, _value = text.partition(":")
    return bool(
        (errand and vocabulary.is_listed(errand[1], "errands"))
        or (colon and vocabulary.is_listed(label, "no_troops"))
        or (troops and all(vocabulary.is_listed(it.words, "no_troops") for it in troops))
    )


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
