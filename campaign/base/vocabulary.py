"""The word lists of data/vocabulary.toml, and the form in which words are compared."""

import re
from functools import cache, lru_cache
from typing import Any

from campaign.base.language import fold
from campaign.base.resources import DATA
from campaign.base.text import MAX_NAME

Words = tuple[str, ...]

WORD = re.compile(r"[^\W_]+")


@cache
def word_lists() -> dict[str, Any]:
    import tomllib

    return tomllib.loads((DATA / "vocabulary.toml").read_text(encoding="utf-8"))


def term_key(text: str) -> str:
    return fold(text.replace("-", " ").replace("_", " "))


def stem(word: str) -> str:
    """A folded word without its plural or gender: `veteranas` is `veteran`."""
    root = re.sub(r"[aeo]?s?$", "", word) or word
    return "ligeir" if root == "lev" else root  # Most Brazilians say "cavalaria leve".


@lru_cache(maxsize=4096)
def stems_of(text: str) -> Words:
    """The stems of the words that carry meaning, in the order in which they were typed."""
    found = WORD.findall(fold(text[:MAX_NAME]))
    return tuple(stem(word) for word in found if word not in word_lists()["filler"])


def words_of(text: str) -> Words:
    """Sorted stems, so that word order does not matter either."""
    return tuple(sorted(stems_of(text)))
