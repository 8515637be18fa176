"""The parts of a page that must stay short."""

from collections.abc import Iterator, Sequence

from campaign.cli.terminal import Block, Line, heading
from campaign.i18n import _


def section(title: str, lines: Sequence[str]) -> Iterator[Block]:
    if lines:
        yield ""
        yield heading(title)
        yield from (Line(line, indent=2) for line in lines)


def more(count: int, command: str) -> Iterator[Block]:
    if count > 0:
        yield Line(_("And {count} more: {command}", count=count, command=command), "dim", indent=2)
