"""Each kind of value that a rule can hold, read from TOML or from what the GM typed."""

import re
from dataclasses import dataclass
from decimal import Decimal

from campaign.counts import parse_whole
from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.rules.house.keys import in_english, tag_in_english
from campaign.rules.terms import means_none
from campaign.rules.traits import Trait
from campaign.text import clean_name, excerpt, fold
from campaign.yes_no import read_yes_no

MAX_ID = 60
MAX_TAGS = 20

_WITH_CENTS = re.compile(r"\+?([0-9][0-9., ]*)?([.,])([0-9]{1,2})")


@dataclass(frozen=True)
class Whole:
    """`unit` is what may be typed beside the number: the d of `d8`, the % of `25%`."""

    lowest: int
    highest: int
    unit: str = ""

    def read(self, value: object) -> int:
        count = parse_whole(str(value).lower().strip(self.unit))
        # TOML's 1.000 is one, and a Brazilian's is a thousand.
        ambiguous = isinstance(value, Decimal) and value != count
        if count is None or ambiguous or not self.lowest <= count <= self.highest:
            wanted = _("a whole number from {lowest} to {highest}", **vars(self))
            raise will_not_do(value, wanted)
        return count


@dataclass(frozen=True)
class Amount:
    lowest: int
    highest: int

    def read(self, value: object) -> Decimal:
        amount = _parse_amount(str(value).strip())
        ambiguous = isinstance(value, Decimal) and value != amount
        if amount is None or ambiguous or not self.lowest <= amount <= self.highest:
            wanted = _(
                "a number from {lowest} to {highest}, with at most two decimal places",
                lowest=self.lowest,
                highest=str(self.highest),
            )
            raise will_not_do(value, wanted)
        return Decimal(f"{amount.normalize():f}")


@dataclass(frozen=True)
class Flag:
    def read(self, value: object) -> bool:
        if (flag := read_yes_no(str(value))) is None:
            raise will_not_do(value, _("true or false"))
        return flag


@dataclass(frozen=True)
class Choice:
    choices: tuple[str | int, ...]

    def read(self, value: object) -> str | int:
        for choice in self.choices:
            if in_english(str(value)) == in_english(str(choice)):
                return choice
        raise will_not_do(value, alternatives(f'"{choice}"' for choice in self.choices))


@dataclass(frozen=True)
class Die:
    def read(self, value: object) -> str:
        return str(Trait.parse(written(value)))


@dataclass(frozen=True)
class Text:
    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise will_not_do(value, _("a text between quotes"))
        return clean_name(value)


@dataclass(frozen=True)
class Id:
    def read(self, value: object) -> str:
        """`Elefante de Guerra` is `elefante-de-guerra`."""
        made = re.sub(r"[\W_]+", "-", fold(Text().read(value))).strip("-")
        if not made or not made.isascii() or len(made) > MAX_ID:
            wanted = _(
                'an id of up to {limit} letters (a-z) and digits, such as "war-elephant"',
                limit=MAX_ID,
            )
            raise will_not_do(value, wanted)
        return made


@dataclass(frozen=True)
class Tags:
    def read(self, value: object) -> tuple[str, ...]:
        """A TOML list, or words with commas or spaces between them."""
        words = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
        if not isinstance(words, list) or len(words) > MAX_TAGS:
            wanted = _('up to {limit} tags, such as "cavalry, light"', limit=MAX_TAGS)
            raise will_not_do(value, wanted)
        tags = (Id().read(word) for word in words)
        return tuple(dict.fromkeys(tag_in_english(it) for it in tags if not means_none(it)))


Value = Whole | Amount | Flag | Choice | Die | Text | Id | Tags


def will_not_do(value: object, wanted: str) -> Refusal:
    return Refusal(
        _('"{value}" will not do. Give {wanted}.', value=excerpt(written(value)), wanted=wanted)
    )


def written(value: object) -> str:
    """Near enough to how the GM wrote it to be recognised."""
    if isinstance(value, dict | list):
        return "{...}" if isinstance(value, dict) else "[...]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse_amount(text: str) -> Decimal | None:
    """`1.000` and `1,000` are a thousand; `1,5` and `1.50` are one and a half."""
    if (whole := parse_whole(text)) is not None:
        return Decimal(whole)
    found = _WITH_CENTS.fullmatch(text)
    if not found or found[2] in (found[1] or ""):
        return None
    whole = parse_whole(found[1] or "0")
    return None if whole is None else Decimal(f"{whole}.{found[3]}")
