"""The geometry of the charts. templates/art.html draws them."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import count
from math import ceil
from typing import NamedTuple

from campaign.i18n import number


class Tick(NamedTuple):
    at: float
    label: str


class Curve(NamedTuple):
    style: str
    points: list[tuple[float, float]]


class LineChart(NamedTuple):
    """Every position runs from 0 to 1: left to right, and bottom to top."""

    across: list[Tick]
    up: list[Tick]
    curves: list[Curve]


def line_chart(
    series: dict[str, Sequence[int | Decimal]], labels: Sequence[str], most_labels: int = 16
) -> LineChart:
    """Each series has one value for each label, and its key is its style."""
    highest = max(max(values) for values in series.values())
    step = _round_step(highest, most_steps=5)
    top = step * max(1, ceil(highest / step))
    last = max(len(labels) - 1, 1)
    every = _round_step(last, most_labels)
    return LineChart(
        across=[
            Tick(at / last, label)
            for at, label in enumerate(labels)
            if at == last or (at % every == 0 and last - at >= every)
        ],
        up=[Tick(it / top, number(it)) for it in range(0, top + 1, step)],
        curves=[
            Curve(style, [(at / last, float(value / top)) for at, value in enumerate(values)])
            for style, values in series.items()
        ],
    )


def _round_step(span: int | Decimal, most_steps: int) -> int:
    """The least of 1, 2, 5, 10, 20... that covers the span in so many steps."""
    return next(
        step
        for power in count()
        for leading in (1, 2, 5)
        if (step := leading * int(10**power)) * most_steps >= span
    )
