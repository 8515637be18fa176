"""The one reader of whole numbers, and the limits on them."""

import re

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.text import excerpt

MAX_SOLDIERS = 10_000_000
MAX_MISSIONS = 9_999
MAX_MODIFIER = 20
MAX_TOUGHNESS = 99
MAX_BENNIES = 20
MAX_SEED = 10**15

# Thousands come in threes behind one kind of separator; "12,00" is twelve with empty decimals.
_WHOLE = re.compile(
    r"(?P<sign>[+-]?) ?"
    r"(?P<digits>[0-9]{1,18}|[1-9][0-9]{0,2}(?P<mark>[., '])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,4})"
    r"(?:(?!(?P=mark))[.,]00?)?"
)


def parse_whole(text: str) -> int | None:
    """The whole number that the text spells, with either thousands separator, if it spells one."""
    found = _WHOLE.fullmatch(" ".join(text.replace("−", "-").split()))
    return int(found["sign"] + re.sub(r"\D", "", found["digits"])) if found else None


def read_count(value: str | int, what: str, lowest: int, highest: int) -> int:
    """A whole number within limits; `what` names it in the refusal."""
    count = parse_whole(value) if isinstance(value, str) else value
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
