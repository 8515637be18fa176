"""Understanding people's own words for columns and values. The words are in vocabulary.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from campaign.resources import DATA
from campaign.rules import terms
from campaign.rules.ruleset import Rules, Term
from campaign.text import MAX_NAME, fold

Words = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*]")
_SHARE = re.compile(r"\([-+−–x×\d.,% ]*[%x×][\d., ]*\)")
_DASHES = " -_.:−"


class Header(NamedTuple):
    field: str
    rank: int
    """The lower, the surer."""


class TroopKind(NamedTuple):
    type: str
    ranged: str | None
    quality: str | None


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((DATA / "vocabulary.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4096)
def words_of(text: str) -> Words:
    """Sorted stems, so that word order does not matter either."""
    found = _WORD.findall(fold(text[:MAX_NAME]))
    return tuple(sorted(terms.stem(word) for word in found if word not in _data()["filler"]))


@cache
def _phrases(name: str) -> frozenset[Words]:
    return frozenset(map(words_of, _data()[name]))


@cache
def _spellings(name: str) -> frozenset[str]:
    return frozenset(map(fold, _data()[name]))


@cache
def _headers() -> dict[Words, Header]:
    return {
        words_of(spelling): Header(field, rank)
        for field, spellings in _data()["headers"].items()
        for rank, spelling in reversed(list(enumerate(spellings)))
    }


@lru_cache(maxsize=4096)
def header(text: str) -> Header | None:
    for words in (words_of(text), words_of(_BRACKETED.sub(" ", text[:MAX_NAME]))):
        if found := _headers().get(words):
            return found
        counting = {stem for word in _data()["counting"]["words"] for stem in words_of(word)}
        counted = tuple(word for word in words if word not in counting)
        if counted in map(words_of, _data()["counting"]["soldiers"]):
            return Header("soldiers", rank=99)
        if (found := _headers().get(counted)) and found.field in ("soldiers", "missions"):
            return found
    return None


def is_dash(text: str) -> bool:
    return not fold(text).strip(_DASHES)


def is_nothing(text: str) -> bool:
    return is_dash(text) or fold(text) in _spellings("nothing")


def truth(text: str) -> bool | None:
    return True if fold(text) in _spellings("yes") else False if is_no(text) else None


def is_no(text: str) -> bool:
    return fold(text) in _spellings("no") or is_nothing(text)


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


class Glossary:
    """The terms of one set of rules. A miss is a Refusal that names the nearest."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._same = {
            stem: words_of(word)[0]
            for word, others in _data()["words"].items()
            for other in others
            for stem in words_of(other)
        }
        tables: dict[str, Mapping[str, Term]] = {
            "types": rules.types,
            "ranged": rules.ranged,
            "qualities": rules.qualities,
            "ranks": rules.ranks,
        }
        self._exact = {name: terms.spellings(table) for name, table in tables.items()}
        self._loose = {name: self._index(name, table) for name, table in tables.items()}
        self._kinds: dict[str, TroopKind | None] = {}

    def kind(self, text: str) -> TroopKind | None:
        """A type, with the training or the quality that its cell may hold as well."""
        if text not in self._kinds:
            self._kinds[text] = self._read_kind(text)
        return self._kinds[text]

    def troop(self, text: str) -> TroopKind:
        return self.kind(text) or TroopKind(terms.find_type(self._rules, text), None, None)

    def ranged(self, text: str) -> str | None:
        found = self._whole("ranged", text)
        return found or (None if is_no(text) else terms.find_ranged(self._rules, text))

    def quality(self, text: str) -> str:
        """Its share of power may stand beside it: `Veteran (+50%)`."""
        found = self._whole("qualities", text) or self._whole("qualities", _SHARE.sub("", text))
        return found or terms.find_quality(self._rules, text)

    def rank(self, text: str) -> str:
        return self._whole("ranks", text) or terms.find_rank(self._rules, text)

    def field_of(self, text: str) -> str | None:
        """The column in which a value belongs, if it is a training or a quality."""
        if self._whole("ranged", text):
            return "ranged"
        return "quality" if self._whole("qualities", text) else None

    def is_section(self, text: str) -> bool:
        terms_too = self.kind(text) or self._whole("ranged", text)
        return words_of(text) in _phrases("sections") or bool(terms_too)

    def _words(self, text: str) -> Words:
        return tuple(sorted(self._same.get(word, word) for word in words_of(text)))

    def _index(self, name: str, table: Mapping[str, Term]) -> dict[Words, str]:
        """Words that two of a campaign's own terms share mean neither."""
        index = {
            self._words(other): key
            for key, others in _data()[name].items()
            for other in others
            if key in table
        }
        own = {(self._words(spelling), key) for spelling, key in self._exact[name].items()}
        shared = Counter(words for words, _key in own)
        return {it: key for it, key in (index | dict(own)).items() if it and shared[it] < 2}

    def _whole(self, name: str, text: str) -> str | None:
        exact = self._exact[name].get(terms.term_key(text))
        return exact or self._loose[name].get(self._words(text))

    def _read_kind(self, text: str) -> TroopKind | None:
        if whole := self._whole("types", text):
            return TroopKind(whole, None, None)
        words = Counter(self._words(text))
        found = [self._take(name, words) for name in ("types", "ranged", "qualities")]
        return TroopKind(found[0], found[1], found[2]) if found[0] and not +words else None

    def _take(self, name: str, words: Counter[str]) -> str | None:
        """Removes the longest term that is among the words, unless two are as long."""
        within = [it for it in self._loose[name] if Counter(it) <= words]
        longest = [it for it in within if len(it) == max(map(len, within))]
        if len({self._loose[name][it] for it in longest}) != 1:
            return None
        words -= Counter(longest[0])
        return self._loose[name][longest[0]]
