"""Understanding people's own words for columns and values. The words are in vocabulary.toml."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from campaign.i18n import every_language
from campaign.records.fields import EVERY_FIELD
from campaign.text import MAX_NAME, fold
from campaign.vocabulary import Words, word_lists, words_of
from campaign.yes_no import read_yes_no

_WORD = re.compile(r"[^\W_]+")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*]")
_DASHES = " -_.:−"


class Header(NamedTuple):
    field: str
    rank: int
    """The lower, the surer."""


@cache
def _phrases(name: str) -> frozenset[Words]:
    return frozenset(map(words_of, word_lists()[name]))


@cache
def _spellings(name: str) -> frozenset[str]:
    return frozenset(map(fold, word_lists()[name]))


@cache
def _headers() -> dict[Words, Header]:
    labels = {
        words_of(label): Header(name, 0)
        for name, field in EVERY_FIELD.items()
        for label in every_language(field.label)
    }
    return labels | {
        words_of(spelling): Header(field, rank)
        for field, spellings in word_lists()["headers"].items()
        for rank, spelling in reversed(list(enumerate(spellings)))
    }


@lru_cache(maxsize=4096)
def header(text: str) -> Header | None:
    for words in (words_of(text), words_of(_BRACKETED.sub(" ", text[:MAX_NAME]))):
        if found := _headers().get(words):
            return found
        counting = {stem for word in word_lists()["counting"]["words"] for stem in words_of(word)}
        counted = tuple(word for word in words if word not in counting)
        if counted in map(words_of, word_lists()["counting"]["soldiers"]):
            return Header("soldiers", rank=99)
        if (found := _headers().get(counted)) and found.field in ("soldiers", "missions"):
            return found
    return None


def is_dash(text: str) -> bool:
    return not fold(text).strip(_DASHES)


def is_nothing(text: str) -> bool:
    return is_dash(text) or fold(text) in _spellings("nothing")


def truth(text: str) -> bool | None:
    """As anywhere else, and a cell that has nothing to say is a no."""
    return False if is_nothing(text) else read_yes_no(text)


def is_total(text: str, at_either_end: bool = True) -> bool:
    found = _WORD.findall(fold(text))
    return not _spellings("total").isdisjoint(found[:1] + found[-1:] * at_either_end)


def is_legend(text: str) -> bool:
    return not words_of(text) or words_of(text) in _phrases("legends")


def without_unit(text: str) -> str:
    """`1200 men` is `1200`."""
    count, _space, word = text.strip().rpartition(" ")
    found = header(word)
    return count if count and found and found.field in ("soldiers", "missions") else text


def is_generic_sheet(name: str) -> bool:
    words = words_of(re.sub(r"\d+", " ", name))
    return not words or words in _phrases("sheets")


def labelled_army(text: str) -> str | None:
    """The name in `Army: Avelar`."""
    label, _colon, name = text.partition(":")
    found = header(label)
    return name.strip() or None if found and found.field == "army" else None


def is_section(text: str) -> bool:
    return words_of(text) in _phrases("sections")
