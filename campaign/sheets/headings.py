"""Rows with a single cell: which of them name the army of the units below."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from campaign.i18n import _
from campaign.records.sheets import Remark
from campaign.sheets import vocabulary
from campaign.sheets.entries import Layout
from campaign.text import excerpt, fold


@dataclass(frozen=True)
class Line:
    """A title, a note, or the heading of an army."""

    where: str
    text: str
    place: int
    """How many entries come before it."""
    above_headers: bool


def read_headings(
    layout: Layout, lines: Sequence[Line], glossary: vocabulary.Glossary, armies: Collection[str]
) -> None:
    """Gives an army to the entries that no column gave one, and lists the other lines."""
    sure = {it for it in lines if fold(it.text) in armies or vocabulary.labelled_army(it.text)}
    candidates = (it for it in lines if it in sure or not glossary.is_section(it.text))
    headings = {line.place: line for line in _headings(layout, [*candidates], sure)}
    heading, used = None, set()
    for place, entry in enumerate(layout.entries):
        heading = headings.get(place, heading)
        if heading and entry.army is None:
            entry.army = vocabulary.labelled_army(heading.text) or heading.text
            used.add(heading)
    named = {entry.army for entry in layout.entries}
    for line in lines:
        if line in used or line.text not in named:
            kind = "army-heading" if line in used else "skipped-row"
            layout.remarks.append(Remark(kind, line.where, {"text": excerpt(line.text)}))


def _headings(layout: Layout, lines: Sequence[Line], sure: Collection[Line]) -> Iterator[Line]:
    entries = layout.entries
    nearest = {
        line.place: line
        for line in sorted(lines, key=lambda line: line in sure)
        if line.place < len(entries) and entries[line.place].army is None
    }
    for line in nearest.values():
        is_title = len(nearest) == 1 and line.above_headers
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
