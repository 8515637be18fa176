"""The one reader of numbers, and the limits on them."""

import re
from decimal import Decimal
from typing import TypeVar

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.text import excerpt

MAX_SOLDIERS = 10_000_000
MAX_MISSIONS = 9_999
MAX_MODIFIER = 20
MAX_TOUGHNESS = 99
MAX_BENNIES = 20
MAX_SEED = 10**15

Figure = TypeVar("Figure", int, Decimal)

# Thousands come in threes behind one kind of separator, and the decimals behind another.
_NUMBER = re.compile(
    r"(?P<sign>[+-]?) ?"
    r"(?P<whole>[0-9]{1,18}|[1-9][0-9]{0,2}(?P<mark>[., '])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,5})"
    r"(?:(?!(?P=mark))[.,](?P<cents>[0-9]{1,2}))?"
)


def parse_number(text: str) -> Decimal | None:
    """The number that the text spells, in either language's style, with up to two decimals."""
    if not (found := _NUMBER.fullmatch(" ".join(text.replace("−", "-").split()))):
        return None
    whole = re.sub(r"\D", "", found["whole"])
    return Decimal(f"{found['sign']}{whole}.{found['cents'] or 0}")


def parse_whole(text: str) -> int | None:
    """As `parse_number`, if it is whole: "12,00" is twelve."""
    number = parse_number(text)
    return None if number is None or number % 1 else int(number)


def without_armour(toughness: str) -> str:
    """The 8 of "8 (3)". The armour in brackets is already part of it."""
    return re.sub(r"(?<=\d) ?\( ?[+-]?\d+ ?\) *$", "", toughness)


def read_count(
    value: str | int, what: str, lowest: int, highest: int, now: int | None = None
) -> int:
    """A whole number within limits; `what` names it in the refusal.

    An edit gives the count as it is `now`, and a number with a sign is then a change to that.
    """
    count = parse_whole(value) if isinstance(value, str) else value
    if count is not None and now is not None and is_change(value):
        return changed_by(count, now, what, lowest, highest)
    if count is None or not lowest <= count <= highest:
        raise Refusal(
            _(
                '{what}: "{value}" will not do. Give a whole number from {lowest} to {highest}.',
                what=what,
                value=excerpt(str(value)),
                lowest=lowest,
                highest=highest,
            )
        )
    return count


def is_change(typed: str | int) -> bool:
    return isinstance(typed, str) and typed.strip().startswith(("+", "-", "−"))


def changed_by(change: Figure, now: Figure, what: str, lowest: int, highest: int) -> Figure:
    if not lowest <= now + change <= highest:
        raise Refusal(
            _(
                "{what}: a number with a sign is a change, and this one would turn {now} into "
                "{result}. The result must be from {lowest} to {highest}.",
                what=what,
                now=now,
                result=now + change,
                lowest=lowest,
                highest=highest,
            )
        )
    return now + change
