"""The colours, the shields and the charts of a report. templates/art.html draws them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from hashlib import sha256
from itertools import count
from math import ceil
from typing import NamedTuple

from campaign.base.i18n import every_language
from campaign.base.language import fold, number
from campaign.handouts.records import Emblem
from campaign.roster.fields import COLOURS

Spot = tuple[float, float, float]
"""Where a charge stands on the 40 × 48 shield, and its scale."""

# What is painted on the shield, then the spots for the charges beside it and upon it.
_ORDINARIES: list[tuple[str, list[Spot], list[Spot]]] = [
    ("M0 34 20 15 40 34V45L20 26 0 45Z", [(10, 11, 0.9), (30, 11, 0.9), (20, 36, 0.8)], []),
    ("M0 0H9L40 33V48L0 7Z", [(30, 10, 0.95), (12, 31, 0.85)], []),
    ("M0 0H40V16H0Z", [(20, 29, 1.6)], [(10, 9, 0.7), (20, 9, 0.7), (30, 9, 0.7)]),
    ("M0 17H40V28H0Z", [(11, 9.5, 0.85), (29, 9.5, 0.85), (20, 36, 0.95)], []),
    ("M13 0H27V48H13Z", [], [(20, 10, 0.9), (20, 22, 0.9), (20, 34, 0.9)]),
    ("M0 0H20V48H40V22H0Z", [(29, 12, 1), (13, 30, 0.9)], [(11, 12, 1), (27, 30, 0.9)]),
    ("M16 0H24V17H40V25H24V48H16V25H0V17H16Z", [(9, 9.5, 0.85), (31, 9.5, 0.85)], []),
    ("M0 0H20V48H0Z", [(29, 19, 1.25)], [(11, 19, 1.25)]),
    ("M3 0H37L20 42Z", [], [(20, 12, 1.45)]),
    (
        "M0 0H40V26L33.3 20 26.7 26 20 20 13.3 26 6.7 20 0 26Z",
        [(20, 34, 1.1)],
        [(12, 11, 1), (28, 11, 1)],
    ),
    (
        "M0 48V24H6V18H12V24H17V18H23V24H28V18H34V24H40V48Z",
        [(12, 10, 0.8), (28, 10, 0.8)],
        [(20, 34, 1.1)],
    ),
    ("M0 0H40V48H0Z", [], [(11.5, 13, 1.1), (28.5, 13, 1.1), (20, 31, 1.2)]),
]
_CHARGES = (
    "M0-5.5 1.5-1.7 5.4-1.5 2.4 1 3.4 4.9 0 2.7-3.4 4.9-2.4 1-5.4-1.5-1.5-1.7Z",  # star
    "M0-5.5 4 0 0 5.5-4 0Z",  # lozenge
    "M-2.6-4.2A4.9 4.9 0 1 0 2.6-4.2A3.7 3.7 0 1 1-2.6-4.2Z",  # crescent
    "M-4-5H-2.3V-3.4H-.9V-5H.9V-3.4H2.3V-5H4V-2L2.8-1 3.8 5H1.2V2L0 .8-1.2 2V5H-3.8L-2.8-1-4-2Z",
    "M-2.3-5H2.3L.9-.9 5-2.3V2.3L.9 .9 2.3 5H-2.3L-.9 .9-5 2.3V-2.3L-.9-.9Z",  # cross
    "M-4.4 4-5.3-3.4-2.3-.4 0-5 2.3-.4 5.3-3.4 4.4 4Z",  # crown
    "M0-6 1.3-4V1.4H3.6V2.8H.8V5L1.3 6H-1.3L-.8 5V2.8H-3.6V1.4H-1.3V-4Z",  # sword
)
# For an army with no colour of its own. All are dark enough for text.
_PALETTE = (
    "#7b1d16", "#1f3a56", "#2b6a35", "#5b2d86", "#9a4a12", "#17707a",
    "#4a6b1a", "#1f4a8f", "#6b4423", "#8f2a6b", "#3d4a52",
)  # fmt: skip
# Words for a colour that are common in armies' names, besides the colours' own.
_OTHER_WORDS = {
    "red": ("crimson", "scarlet", "rubro", "escarlate", "carmesim"),
    "black": ("negro",),
    "blue": ("azuis",),
    "gold": ("golden",),
    "grey": ("gray", "cinzento"),
}
_DARK_FIELD = "#26211c"
# Of white paper: at most this, a colour has the contrast of 4.5 that text needs.
_LIGHTEST_INK = 0.18
_LIGHTEST_ON_WHITE = 0.35
# More than these would touch each other under a chart on a phone.
_MOST_LABELS = 11


class Arms(NamedTuple):
    colour: str
    ink: str
    """The colour, darkened if need be, for text and lines."""
    field: str
    ordinary: str
    charge: str
    beside: list[Spot]
    upon: list[Spot]


def arms_of(emblem: Emblem) -> Arms:
    first, second, third, *_rest = sha256(fold(emblem.name).encode()).digest()
    colour = emblem.colour or _colour_in(emblem.name) or _PALETTE[third % len(_PALETTE)]
    ordinary, beside, upon = _ORDINARIES[first % len(_ORDINARIES)]
    channels = list(bytes.fromhex(colour[1:]))
    field = "#fff" if _brightness(channels) <= _LIGHTEST_ON_WHITE else _DARK_FIELD
    while _brightness(channels) > _LIGHTEST_INK:
        channels = [it * 9 // 10 for it in channels]
    ink = "#" + bytes(channels).hex()
    return Arms(colour, ink, field, ordinary, _CHARGES[second % len(_CHARGES)], beside, upon)


def _colour_in(name: str) -> str | None:
    """The Red Legion is red, and so is the Legião Vermelha."""
    words = {_stem(word) for word in re.findall(r"\w+", fold(name))}
    for code, colour in COLOURS.items():
        spellings = (*every_language(colour), *_OTHER_WORDS.get(colour, ()))
        if any(_stem(fold(it)) in words for it in spellings):
            return code
    return None


def _stem(word: str) -> str:
    """With no ending for gender or number."""
    return re.sub(r"[ao]?s?$", "", word) if len(word) > 4 else word


def _brightness(channels: list[int]) -> float:
    weights = (0.2126, 0.7152, 0.0722)
    return float(sum(w * (it / 255) ** 2.2 for w, it in zip(weights, channels, strict=True)))


class Tick(NamedTuple):
    at: float
    label: str


class LineChart(NamedTuple):
    """Every position runs from 0 to 1: left to right, and bottom to top."""

    across: list[Tick]
    up: list[Tick]
    points: list[tuple[float, float]]


def line_chart(values: Sequence[Decimal], labels: Sequence[str]) -> LineChart:
    """There is one value for each label."""
    highest = max(values)
    step = _round_step(highest, most_steps=5)
    top = step * max(1, ceil(highest / step))
    last = max(len(labels) - 1, 1)
    every = _round_step(last, _MOST_LABELS)
    return LineChart(
        across=[
            Tick(at / last, label)
            for at, label in enumerate(labels)
            if at == last or (at % every == 0 and last - at >= every)
        ],
        up=[Tick(it / top, number(it)) for it in range(0, top + 1, step)],
        points=[(at / last, float(value / top)) for at, value in enumerate(values)],
    )


def _round_step(span: int | Decimal, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in so many steps."""
    return next(
        step
        for power in count()
        for leading in (1, 2, 5)
        if (step := leading * int(10**power)) * most_steps >= span
    )
