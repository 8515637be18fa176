"""Understanding people's own words for columns and values. The words are in vocabulary.toml."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from campaign.base.counts import parse_whole
from campaign.base.errors import Refusal
from campaign.base.i18n import every_language
from campaign.base.language import fold
from campaign.base.text import MAX_NAME, read_yes_no
from campaign.base.vocabulary import WORD, Words, stems_of, word_lists, words_of
from campaign.members.records import EVERY_FIELD, Field
from campaign.rules.ruleset import Trait
from campaign.sheets.cells import Value

Sense = Literal["sure", "weak", "survivors", "current", "full", "possible"]

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*]")
_TIMES = re.compile(r"(?<![^\W\d])[x×*] ?(\d[\d.,]*)|(\d[\d.,]*) ?[x×](?!\w)", re.IGNORECASE)
_LINK = re.compile(r"(?<=\S) +[(<]?https?://\S+$")
_DASHES = " -_.:−"
_LAST = 99

_NUMBER = r"\d+(?:[., ']\d+)*"
_ABOUT = re.compile(r"^(?:'|~|≈|about |approx\.? |cerca de |aprox\.? |uns )+ ?")
_OUT_OF = re.compile(rf"({_NUMBER}) ?(?:/| of | out of | de ) ?({_NUMBER})")
_MULTIPLIED = re.compile(r"(\d{1,6}(?:[.,]\d\d?)?)? ?([a-z]+)(?: (?:e|and) (\d{1,3}))?")
_WITH_A_NOUN = re.compile(r"(.+) ([a-z]+)\.?")
_DECIMAL = re.compile(r"\d{1,9}[.,]\d\d?")
_LONGEST = 60


class Header(NamedTuple):
    field: str
    rank: int
    """Its place in the vocabulary's list."""
    sense: Sense = "sure"


@cache
def _phrases(*path: str) -> frozenset[Words]:
    listed = word_lists()
    for key in path:
        listed = listed[key]
    return frozenset(map(words_of, listed))


@cache
def _stems(*path: str) -> frozenset[str]:
    return frozenset(stem for phrase in _phrases(*path) for stem in phrase)


@cache
def _spellings(name: str) -> frozenset[str]:
    return frozenset(map(fold, word_lists()[name]))


def is_listed(text: str, *path: str) -> bool:
    """Whether the whole text is in one of the vocabulary's lists."""
    return words_of(text) in _phrases(*path)


def begins_with(text: str, name: str) -> bool:
    """Whether its first word is in one of the vocabulary's lists, exactly."""
    return not _spellings(name).isdisjoint(WORD.findall(fold(text[:MAX_NAME]))[:1])


def listed_words(text: str, *path: str) -> list[str]:
    """Those of the text's words that are in one of the vocabulary's lists."""
    return [word for word in WORD.findall(text[:MAX_NAME]) if is_listed(word, *path)]


@cache
def _headers() -> dict[Words, Header]:
    found = {
        words_of(label): Header(name, 0)
        for name, field in EVERY_FIELD.items()
        for label in every_language(field.label)
    }
    for field, spellings in word_lists()["headers"].items():
        for rank, it in reversed(list(enumerate(spellings))):
            found[words_of(it)] = Header(field, rank, "weak" if is_listed(it, "weak") else "sure")
    senses: dict[Sense, int] = {"survivors": -2, "current": -1}
    for sense, rank in senses.items():
        found |= dict.fromkeys(_phrases("soldiers", sense), Header("soldiers", rank, sense))
    return found | dict.fromkeys(_phrases("soldiers", "engines"), Header("engines", 0))


@lru_cache(maxsize=4096)
def read_header(text: str) -> Header | None:
    text = text[:MAX_NAME]
    bare = _BRACKETED.sub(" ", text)
    if not _spellings("false_headers").isdisjoint(fold(bare).split()):
        return None
    rest = _TIMES.sub(" ", bare).split()
    unscaled = " ".join(it for it in rest if not multiple(it) and it.lower() not in ("in", "em"))
    for words in map(words_of, (text, bare, unscaled)):
        if found := _headers().get(words):
            return found
        counted = tuple(word for word in words if word not in _stems("counting", "words"))
        if counted in _phrases("counting", "soldiers"):
            return Header("soldiers", _LAST)
        if (found := _headers().get(counted)) and found.field in (
            "soldiers",
            "missions",
            "engines",
        ):
            return found
    return None


def counts_something_else(text: str) -> bool:
    """A header about losses, costs or the like."""
    others = _stems("soldiers", "others") | _stems("columns", "unrelated")
    return not others.isdisjoint(stems_of(text))


def loose_sense(text: str) -> Sense | None:
    """Of a header that is not the soldiers', but may be: `Total`, `Men each`, `Full strength`."""
    stems = set(stems_of(text))
    if not stems or counts_something_else(text) or read_header(text):
        return None
    is_full = bool(stems & _stems("soldiers", "full"))
    if stems & _stems("soldiers", "nouns") or stems <= _stems("soldiers", "full") | _stems("total"):
        return "full" if is_full else "possible"
    return None


def multiple(word: str) -> int | None:
    """1000, for `mil`."""
    return next(
        (int(it) for it in word_lists()["multiples"] if is_listed(word, "multiples", it)), None
    )


def scale(text: str) -> int | None:
    """What a header says that its numbers are multiplied by: `Soldiers (x100)`."""
    if times := _TIMES.search(text[:MAX_NAME]):
        return parse_whole(times[1] or times[2])
    words = re.findall(r"[^\W_][\w.,]*", text[:MAX_NAME])
    return next(filter(None, map(multiple, words)), None)


@lru_cache(maxsize=256)
def is_dash(text: str) -> bool:
    return not fold(text).strip(_DASHES)


def is_nothing(text: str) -> bool:
    return is_dash(text) or fold(text) in _spellings("nothing")


def truth(text: str) -> bool | None:
    """As anywhere else, and a cell that has nothing to say is a no."""
    return False if is_nothing(text) else read_yes_no(text)


def choice(field: Field, text: str) -> str | None:
    """Which of a field's choices the text names, in either language."""
    for key, label in (field.choices or {}).items():
        if words_of(text) in map(words_of, (key, *every_language(label))):
            return key
    return None


@lru_cache(maxsize=256)
def is_total(text: str) -> bool:
    """It begins or ends with a word for a total, as a unit's name may too."""
    found = WORD.findall(fold(text))
    return not _spellings("total").isdisjoint(found[:1] + found[-1:])


def is_bare_total(text: str, others: Iterable[str]) -> bool:
    """It says that it is a total, and nothing but of what. `others` are its army and type."""
    known = _stems("total") | _stems("beside_total") | {it for o in others for it in stems_of(o)}
    return is_total(text) and known.issuperset(stems_of(text))


def says_fallen(text: str, as_status: bool = False) -> bool:
    """`Destroyed`, or `Wiped out at the ford`."""
    known = _phrases("fallen", "words") | (_phrases("fallen", "status") if as_status else set())
    return any(tuple(sorted(stems_of(text)[:length])) in known for length in (1, 2))


def heads_the_fallen(text: str) -> bool:
    """`Destroyed units`, or `Lost at the ford`; but not `Fallen Knights`."""
    stems = stems_of(_BRACKETED.sub(" ", text[:MAX_NAME]))
    said = set(takewhile(lambda it: it not in _stems("fallen", "places"), stems))
    said -= _stems("fallen", "beside")
    return bool(said) and said <= _stems("fallen", "words") | _stems("fallen", "status")


def is_legend(text: str) -> bool:
    return not words_of(text) or is_listed(text, "legends")


def names_any_troops(heading: str) -> bool:
    """`Vanguard`, or `Our standing forces`: it would fit the troops of any army."""
    stems, beside = stems_of(heading), _stems("beside_sections")
    rest = tuple(sorted(it for it in stems if it not in beside))
    is_general = not rest or rest in _phrases("sections")
    return (
        begins_with(heading, "occasions")
        or is_listed(heading, "sections")
        or (bool(stems) and is_general)
    )


def is_generic_sheet(name: str) -> bool:
    bare = re.sub(r"\d+", " ", name)
    return not words_of(bare) or is_listed(bare, "sheets")


def labelled_army(text: str) -> str | None:
    """The name in `Army: Avelar`."""
    label, _colon, name = text.partition(":")
    found = read_header(label)
    return name.strip() or None if found and found.field == "army" else None


def begins_as_an_army(title: str) -> bool:
    """`Army of the Queen`, or `Reino de Avelar`."""
    found = re.fullmatch(r"(\w+) (?:of|d[aeo]s?) \D+", fold(title))
    return bool(found and (header := read_header(found[1])) and header.field == "army")


def without_link(name: str) -> str:
    """Notion writes a page's address after its name."""
    return _LINK.sub("", name) if "://" in name else name


def worth_of(die: str) -> int:
    """Orders dice. One that cannot be read comes first, so that it is not passed over."""
    with suppress(Refusal):
        return Trait.parse(die).worth
    return 99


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
    if (found := _MULTIPLIED.fullmatch(text)) and (times := multiple(found[2])):
        if not found[1] and found[2] != "mil":  # "Hundreds" alone is no count.
            return None
        return Decimal((found[1] or "1").replace(",", ".")) * times + int(found[3] or 0)
    if (found := _WITH_A_NOUN.fullmatch(text)) and _is_counted(found[2]):
        return _spelled(found[1].removesuffix(" de"))
    return None


def _is_counted(noun: str) -> bool:
    """Soldiers, missions or engines; but not companies, whose size is not known."""
    header = read_header(noun)
    engines = word_lists()["types"]["siege-engine"]
    is_engine = noun.removesuffix("s") in engines
    is_header = header is not None and header.field in ("soldiers", "missions")
    return is_header or is_engine or is_listed(noun, "counted")
