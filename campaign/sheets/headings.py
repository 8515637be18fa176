"""Rows with a single cell: which of them name the army of the units below."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from campaign.i18n import _
from campaign.records.doubts import HeadingDoubt
from campaign.records.sheets import Remark
from campaign.rules.glossary import Glossary
from campaign.sheets import vocabulary
from campaign.sheets.typed_rows import Layout
from campaign.text import excerpt, fold

_DECORATION = " :-–—=*_#~>•"
_COUNT_IN_BRACKETS = re.compile(r"\s*\([^()]*\d[^()]*\)$")
# "Player: Ana", "(to be painted)", a motto in quotes, a whole sentence.
_REMARK = re.compile(r""".*:|[("“'«]|.*[.!?]$|.{80}""")


@dataclass(frozen=True)
class Line:
    """A title, a note, or the heading of an army."""

    where: str
    text: str
    place: int
    """How many entries come before it."""
    above_headers: bool

    @property
    def army(self) -> str:
        return _bare(vocabulary.labelled_army(self.text) or self.text)


def could_name_army(text: str) -> bool:
    is_plain = bool(_bare(text)) and not _REMARK.match(_bare(text))
    return is_plain or bool(vocabulary.labelled_army(text))


def read_headings(
    layout: Layout,
    lines: Sequence[Line],
    names_a_part: Callable[[str], bool],
    armies: Collection[str],
    titles_are_armies: bool,
) -> None:
    """Gives an army to the entries that no column gave one, and lists the other lines."""
    sure = {it for it in lines if fold(it.army) in armies or vocabulary.labelled_army(it.text)}
    likely = [it for it in lines if could_name_army(it.text) and not names_a_part(it.army)]
    nearest = _one_for_each_place(layout, likely) | _one_for_each_place(
        layout, [it for it in lines if it in sure]
    )
    sections = [it for it in lines if it not in sure and names_a_part(it.army)]
    unsure = [it for it in nearest.values() if it not in sure]
    for line, other in _among_sections(layout, unsure, sections):
        layout.doubts.append(HeadingDoubt(line.where, line.army, other.army))
        sure.add(line)  # Until the GM answers, so that it causes no other problem.
    headings = {it.place: it for it in _headings(layout, nearest, sure, titles_are_armies)}
    heading, used = None, set()
    for place, entry in enumerate(layout.entries):
        heading = headings.get(place, heading)
        if heading and entry.army is None:
            entry.army = heading.army
            used.add(heading)
    named = {entry.army for entry in layout.entries}
    for line in lines:
        if line in used:
            layout.remarks.append(Remark("army-heading", line.where, {"text": excerpt(line.army)}))
        elif line.text not in named:
            layout.remarks.append(Remark("skipped-row", line.where, {"text": excerpt(line.text)}))


def is_section(glossary: Glossary, text: str) -> bool:
    return bool(
        vocabulary.is_listed(text, "sections") or glossary.kind(text) or glossary.training(text)
    )


def _among_sections(
    layout: Layout, lines: Sequence[Line], sections: Sequence[Line]
) -> Iterator[tuple[Line, Line]]:
    """Those that head units just as a section does, each with such a section."""
    peers = {
        place: line
        for place, line in _one_for_each_place(layout, sections).items()
        if layout.entries[place].table.kind == "unit"
    }
    for line in lines if peers else ():
        if line.place not in peers and not line.above_headers:
            yield line, next(iter(peers.values()))


def _one_for_each_place(layout: Layout, lines: Sequence[Line]) -> dict[int, Line]:
    """The last line before the units or, where every army has a subtitle, the one above that."""
    groups: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        if line.place < len(layout.entries) and layout.entries[line.place].army is None:
            groups[line.place].append(line)
    depth = min(map(len, groups.values())) if len(groups) > 1 else 1
    return {place: group[-depth] for place, group in groups.items()}


def _headings(
    layout: Layout, nearest: dict[int, Line], sure: Collection[Line], titles_are_armies: bool
) -> Iterator[Line]:
    for line in nearest.values():
        is_title = len(nearest) == 1 and line.above_headers and not titles_are_armies
        if line in sure or (0 in nearest and not is_title):
            yield line
        elif not is_title:
            # The units above have no heading, so this one may be a unit left half typed.
            layout.problems.append(
                _(
                    '{cell}: "{text}" stands alone in its row. If it is an army, write '
                    '"Army: {text}"; if it is a unit, give its type and soldiers.',
                    cell=line.where,
                    text=excerpt(line.text),
                )
            )


def _bare(text: str) -> str:
    return _COUNT_IN_BRACKETS.sub("", text.strip(_DECORATION)).strip(_DECORATION)
