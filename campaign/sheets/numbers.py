"""Numbers as people write them in a cell: `1.200`, `1,2 mil`, `2k`, `400 men`, `800/1000`."""

import re
from decimal import Decimal
from functools import lru_cache

from campaign.counts import parse_whole
from campaign.sheets import vocabulary
from campaign.sheets.cells import Value
from campaign.text import fold
from campaign.vocabulary import word_lists

_NUMBER = r"\d+(?:[., ']\d+)*"
_ABOUT = re.compile(r"^(?:'|~|≈|about |approx\.? |cerca de |aprox\.? |uns )+ ?")
_OUT_OF = re.compile(rf"({_NUMBER}) ?(?:/| of | out of | de ) ?({_NUMBER})")
_MULTIPLIED = re.compile(r"(\d{1,6}(?:[.,]\d\d?)?)? ?([a-z]+)(?: (?:e|and) (\d{1,3}))?")
_WITH_A_NOUN = re.compile(r"(.+) ([a-z]+)\.?")
_DECIMAL = re.compile(r"\d{1,9}[.,]\d\d?")
_LONGEST = 60


def amount_in(value: Value | None) -> Decimal | None:
    """The number that the cell holds or spells, whole or not."""
    if isinstance(value, str):
        return _spelled(_ABOUT.sub("", fold(value))) if len(value) < _LONGEST else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return Decimal(f"{value:.12g}") if abs(value) < 1e15 else None


def count_in(value: Value | None) -> int | None:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    amount = amount_in(value)
    return int(amount) if amount is not None and amount == int(amount) else None


def is_part_of_a_whole(value: Value) -> bool:
    """`800/1000`, of which the first number is read."""
    return isinstance(value, str) and bool(_OUT_OF.match(fold(value[:_LONGEST])))


@lru_cache(maxsize=4096)
def _spelled(text: str) -> Decimal | None:
    if (whole := parse_whole(text)) is not None:
        return Decimal(whole)
    if _DECIMAL.fullmatch(text):
        return Decimal(text.replace(",", "."))
    if found := _OUT_OF.fullmatch(text):
        left, full = map(parse_whole, found.groups())
        return Decimal(left) if left is not None and full is not None and left <= full else None
    if (found := _MULTIPLIED.fullmatch(text)) and (times := vocabulary.multiple(found[2])):
        if not found[1] and found[2] != "mil":  # "Hundreds" alone is no count.
            return None
        return Decimal((found[1] or "1").replace(",", ".")) * times + int(found[3] or 0)
    if (found := _WITH_A_NOUN.fullmatch(text)) and _is_counted(found[2]):
        return _spelled(found[1].removesuffix(" de"))
    return None


def _is_counted(noun: str) -> bool:
    """Soldiers, missions or engines; but not companies, whose size is not known."""
    header = vocabulary.header(noun)
    engines = word_lists()["types"]["siege-engine"]
    is_engine = noun.removesuffix("s") in engines
    is_header = header is not None and header.field in ("soldiers", "missions")
    return is_header or is_engine or vocabulary.is_listed(noun, "counted")
