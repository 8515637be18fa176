"""The picture of the field, laid out. templates/field.html draws it.

Its units are points. The reader's side is at the foot, and y runs from the middle of the field.
"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaign.base.i18n import _
from campaign.handouts.field import ARMS
from campaign.handouts.records import Arm, FieldBlock, FoughtSide

WIDTH = 510.0
DEPTH = 24.0
"""Of a block."""
_WIDEST_LINE = 440.0
_NARROWEST_BLOCK = 24.0
_ROOM_FOR_A_NAME = 54.0
_ROOM_FOR_A_SIGN = 19.0
_BETWEEN_BLOCKS = 6.0
_WIDTH_OF_A_LETTER = 4.4
_BETWEEN_HATCHES = 3.6
_BETWEEN_ARROWS = 13.0


class DrawnBlock(NamedTuple):
    block: FieldBlock
    number: int
    """On a phone, it stands in place of the name."""
    left: float
    width: float
    name: list[str]
    signs: list[tuple[float, Arm]]
    hatching: str
    """A path, over the share that was lost."""
    arrows: list[tuple[float, int]]
    """Where each starts, and its manoeuvre's place in the rules."""


class DrawnLine(NamedTuple):
    side: FoughtSide
    facing: float
    """1 for the side at the foot, and -1 for the one at the top."""
    blocks: list[DrawnBlock]
    left: float
    right: float


class FieldPicture(NamedTuple):
    lines: list[DrawnLine]
    arms: list[tuple[Arm, str]]
    manoeuvres: list[tuple[int, str]]
    has_losses: bool


def field_picture(sides: Sequence[FoughtSide]) -> FieldPicture:
    near, far = sorted(
        sides, key=lambda it: (not it.known, not any(hero.is_players for hero in it.feats))
    )
    blocks = [*near.blocks, *far.blocks]
    manoeuvres = sorted({made for it in blocks for made in it.manoeuvres.items()})
    most_tokens = max(near.tokens_had, far.tokens_had)
    lines = []
    for side, facing, first in ((near, 1.0, 1), (far, -1.0, len(near.blocks) + 1)):
        # The two sides are sized by their tokens, which is all that each knows of the other.
        drawn = list(_line(_in_line(side.blocks), side.tokens_had / most_tokens, first))
        lines.append(
            DrawnLine(side, facing, drawn, drawn[0].left, drawn[-1].left + drawn[-1].width)
        )
    shown = {arm for line in lines for it in line.blocks for _x, arm in it.signs}
    return FieldPicture(
        lines=lines,
        arms=[(arm, _(name)) for arm, name in ARMS.items() if arm in shown],
        manoeuvres=manoeuvres,
        has_losses=any(it.share_lost for it in blocks),
    )


def _in_line(blocks: Sequence[FieldBlock]) -> list[FieldBlock]:
    """With the horse on the wings, as such pictures have it."""
    horse = [it for it in blocks if it.arms == ["horse"]]
    return [*horse[::2], *(it for it in blocks if it.arms != ["horse"]), *horse[1::2]]


def _line(blocks: Sequence[FieldBlock], size: float, first: int) -> Iterator[DrawnBlock]:
    whole, length = sum(it.strength for it in blocks) or 1, _WIDEST_LINE * 0.85 * size
    while True:
        widths = [max(length * it.strength / whole, _NARROWEST_BLOCK) for it in blocks]
        slots = [max(it + _BETWEEN_BLOCKS, _ROOM_FOR_A_NAME) for it in widths]
        if sum(slots) <= _WIDEST_LINE:
            break
        length *= 0.95
    left = (WIDTH - sum(slots)) / 2
    for number, (block, width, slot) in enumerate(zip(blocks, widths, slots, strict=True), first):
        middle, arms = left + slot / 2, block.arms[: int(width // _ROOM_FOR_A_SIGN)]
        made = list(block.manoeuvres)
        pitch = min(_BETWEEN_ARROWS, slot / max(len(made), 1))
        yield DrawnBlock(
            block=block,
            number=number,
            left=middle - width / 2,
            width=width,
            name=textwrap.wrap(
                block.name, int(slot / _WIDTH_OF_A_LETTER), max_lines=3, placeholder="…"
            ),
            signs=list(zip(_spread(middle, len(arms), _ROOM_FOR_A_SIGN), arms, strict=True)),
            hatching=_hatching(middle + width / 2, width * block.share_lost),
            arrows=list(zip(_spread(middle, len(made), pitch), made, strict=True)),
        )
        left += slot


def _spread(middle: float, count: int, pitch: float) -> list[float]:
    return [middle + (at - (count - 1) / 2) * pitch for at in range(count)]


def _hatching(right: float, width: float) -> str:
    """Slanting lines over this much of a block, up to its right end."""
    strokes = []
    for at in range(1, int((width + DEPTH) / _BETWEEN_HATCHES) + 1 if width else 0):
        reach = at * _BETWEEN_HATCHES
        x, y = min(reach, width), min(reach, DEPTH)
        strokes.append(
            f"M{right - width + x:.1f} {reach - x:.1f}L{right - width + reach - y:.1f} {y:.1f}"
        )
    return "".join(strokes)
