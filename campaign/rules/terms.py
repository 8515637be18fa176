"""The one troop vocabulary: what people's words mean under a campaign's rules.

It serves spreadsheets, options and lists of troops alike. It never guesses: a miss is None.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from campaign.base.errors import Refusal, notify_taken_for
from campaign.base.i18n import _
from campaign.base.language import alternatives, fold
from campaign.base.text import MAX_NAME, excerpt, not_found, read_yes_no
from campaign.base.vocabulary import WORD, Words, stem, stems_of, term_key, word_lists, words_of
from campaign.rules.ruleset import Rules, Term

# The house rules write a term with its figure: "Infantaria Média [4]", "Veterano [50%]".
_VALUE = re.compile(r"[(\[] *\+?(\d{1,6}(?:[.,]\d\d?)?) *[)\]]")
_SHARE = re.compile(r"[(\[][-+−–x×\d.,% ]*[%x×][\d., ]*[)\]]")


class TroopKind(NamedTuple):
    type: str
    ranged: str | None
    quality: str | None


class Meaning(NamedTuple):
    """What one of the GM's own words stands for. With nothing in it, it is "no training"."""

    type: str | None = None
    ranged: str | None = None
    quality: str | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, self)) or "none"


def spellings(terms: Mapping[str, Term]) -> dict[str, str]:
    """Each term's id, under every folded form that names it."""
    return {
        term_key(spelling): term_id
        for term_id, term in terms.items()
        for spelling in (term.name.en, term.name.pt_br, term_id)
    }


class Glossary:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._types = _Terms("types", rules.types)
        self._trainings = _Terms("ranged", rules.ranged)
        self._qualities = _Terms("qualities", rules.qualities)
        self._kinds: dict[str, TroopKind | None] = {}
        self.standard_kind = cache(self._read_standard_kind)
        """As `kind`, without the GM's own words."""

    def kind(self, text: str) -> TroopKind | None:
        """A type, with the training or the quality that the same words may name."""
        if text not in self._kinds:
            self._kinds[text] = self._read_kind(text) or self._kind_with_figures(text)
        return self._kinds[text]

    def training(self, text: str) -> Meaning | None:
        """A training alone, or the word that there is none."""
        own = self._own.get(words_of(text))
        if own and not self._trainings.exact(text) and (own.ranged or not own.type):
            return Meaning(ranged=own.ranged)
        if found := self._trainings.whole(text):
            return Meaning(ranged=found)
        found = self._trainings.whole(_VALUE.sub(" ", text[:MAX_NAME]))
        if found and _figures(text) == {self.rules.ranged[found].value}:
            return Meaning(ranged=found)
        return Meaning() if read_yes_no(text) is False else None

    def means_nothing(self, text: str) -> bool:
        """Whether the GM has said that the word stands for none."""
        return bool(self._own) and self._own.get(words_of(text)) == Meaning()

    def type_among(self, text: str) -> str | None:
        return self._types.take(Counter(_plain(text)))

    def training_among(self, text: str) -> str | None:
        """The training that some of the words name: `sword and longbow`."""
        return self._trainings.take(Counter(_plain(text)))

    def quality(self, text: str) -> str | None:
        """Its share of power may stand beside it: `Veteran (+50%)`."""
        return self._qualities.whole(text) or self._qualities.whole(_without_share(text))

    def rank(self, text: str) -> str | None:
        return _Terms("ranks", self.rules.ranks).whole(text)

    def meaning(self, text: str) -> Meaning | None:
        """What a word is said to mean, which is never by way of another of the GM's words."""
        if kind := self.standard_kind(text):
            return Meaning(*kind)
        if training := self._trainings.whole(text):
            return Meaning(ranged=training)
        return Meaning() if term_key(text) in ("none", "nenhum", "nenhuma") else None

    def unit_name(self, text: str) -> str:
        """For a unit known only by these words. The quality is left out, since it will change."""
        if not (kind := self.standard_kind(_without_figures(text))):
            valued = _VALUE.search(text[:MAX_NAME]) if "[" in text else None
            name = text[: valued.start()].strip() if valued else self.without_quality(text)
            return name[:1].upper() + name[1:]
        name = str(self.rules.types[kind.type].name)
        return f"{name} ({self.rules.ranged[kind.ranged].name})" if kind.ranged else name

    def without_quality(self, text: str) -> str:
        """`Spearmen`, of `Veteran Spearmen`."""
        words = Counter(_plain(text))
        self._take_quality_beside_own_word(words)
        return _typed_among(text, words) if 0 < words.total() < len(_plain(text)) else text

    def words_beside_a_type(self, text: str) -> str:
        """What is left over where the words do hold a type."""
        words = Counter(_plain(text))
        if not self._types.take(words):
            return ""
        self._trainings.take(words)
        self._qualities.take(words)
        return _typed_among(text, words)

    @cached_property
    def _own(self) -> dict[Words, Meaning]:
        """The GM's words, but for those whose type or training the rules have dropped."""
        meanings = {words_of(word): self.meaning(it) for word, it in self.rules.words.items()}
        return {words: meaning for words, meaning in meanings.items() if words and meaning}

    def _read_kind(self, text: str) -> TroopKind | None:
        if exact := self._types.exact(text):
            return TroopKind(exact, None, None)
        if (own := self._own.get(words_of(text))) and own.type:
            return TroopKind(own.type, own.ranged, own.quality)
        return self.standard_kind(text) or self._kind_with_own_word(text)

    def _read_standard_kind(self, text: str) -> TroopKind | None:
        if whole := self._types.whole(text):
            return TroopKind(whole, None, None)
        stems = _plain(text)
        terms = self._types.longest(Counter(stems))
        if len(terms) > 1:  # In "light infantry irregular", the type's words stand together.
            terms = [it for it in terms if it in _runs(stems, len(it))]
        kinds = set()
        for term in terms:
            rest = Counter(stems) - Counter(term)
            ranged, quality = self._trainings.take(rest), self._qualities.take(rest)
            if not rest:
                kinds.add(TroopKind(self._types.loose[term], ranged, quality))
        return kinds.pop() if len(kinds) == 1 else None

    def _kind_with_own_word(self, text: str) -> TroopKind | None:
        typed = Counter(words_of(text))
        for words in sorted(self._own, key=len, reverse=True):
            if Counter(words) <= typed:
                own, rest = self._own[words], Counter(map(_synonym, typed - Counter(words)))
                type_id = own.type or self._types.take(rest)
                ranged = self._trainings.take(rest) or own.ranged
                quality = self._take_quality_beside_own_word(rest) or own.quality
                if type_id and not rest:
                    return TroopKind(type_id, ranged, quality)
        return None

    def _take_quality_beside_own_word(self, words: Counter[str]) -> str | None:
        """In "Medium Spearmen" the first word is about armour, though it also names a quality."""
        if words.keys() & {_synonym(it) for it in stems_of("medium irregular")}:
            return None
        return self._qualities.take(words)

    def _kind_with_figures(self, text: str) -> TroopKind | None:
        """Only the term's own figure is passed over: another may be a count, or another type."""
        bare = _without_figures(text)
        if bare == text or not (kind := self._read_kind(bare)):
            return None
        value = self.rules.types[kind.type].value
        added = self.rules.ranged[kind.ranged].value if kind.ranged else value
        return kind if _figures(text) <= {value, added} else None


class _Terms:
    """One table of the rules, by its terms' names and by the vocabulary's other words for them."""

    def __init__(self, name: str, terms: Mapping[str, Term]) -> None:
        self._name = name
        self._terms = terms
        self._spellings = spellings(terms)

    def exact(self, text: str) -> str | None:
        return self._spellings.get(term_key(text))

    def whole(self, text: str) -> str | None:
        return self.exact(text) or self.loose.get(_sorted(text))

    @cached_property
    def loose(self) -> dict[Words, str]:
        """Words that two of a campaign's own terms share mean neither."""
        listed = word_lists()[self._name]
        index = {_sorted(other): key for key in self._terms for other in listed.get(key, ())}
        own = {(_sorted(spelling), key) for spelling, key in self._spellings.items()}
        shared = Counter(words for words, _key in own)
        return {it: key for it, key in (index | dict(own)).items() if it and shared[it] < 2}

    def longest(self, words: Counter[str]) -> list[Words]:
        within = [it for it in self.loose if it[0] in words and Counter(it) <= words]
        return [it for it in within if len(it) == max(map(len, within))]

    def take(self, words: Counter[str]) -> str | None:
        """Removes the longest term that is among the words, unless two are as long."""
        longest = self.longest(words)
        if len({self.loose[it] for it in longest}) != 1:
            return None
        words -= Counter(longest[0])
        return self.loose[longest[0]]


@cache
def _synonyms() -> dict[str, str]:
    return {
        stem: stems_of(word)[0]
        for word, others in word_lists()["words"].items()
        for other in others
        for stem in stems_of(other)
    }


def _synonym(stem: str) -> str:
    return _synonyms().get(stem, stem)


def _plain(text: str) -> Words:
    """The stems as typed, with one standing for all the words that mean the same."""
    return tuple(map(_synonym, stems_of(text)))


def _sorted(text: str) -> Words:
    return tuple(sorted(_plain(text)))


def _runs(stems: Words, length: int) -> Iterator[Words]:
    return (tuple(sorted(stems[at : at + length])) for at in range(len(stems)))


def _typed_among(text: str, words: Counter[str]) -> str:
    return " ".join(it for it in WORD.findall(text) if words.keys() & set(_plain(it)))


def _without_share(text: str) -> str:
    return _SHARE.sub(" ", text[:MAX_NAME])


def _without_figures(text: str) -> str:
    return _VALUE.sub(" ", _without_share(text))


def _figures(text: str) -> set[Decimal]:
    return {Decimal(it.replace(",", ".")) for it in _VALUE.findall(text[:MAX_NAME])}


def means_none(typed: str) -> bool:
    return term_key(typed) in ("", "none", "nenhum", "nenhuma")


def term_name(terms: Mapping[str, Term], term_id: str) -> str:
    """The name in the current language; the bare id for one that the rules have since dropped."""
    return str(terms[term_id].name) if term_id in terms else term_id


def find_troop(rules: Rules, typed: str) -> TroopKind:
    """A type, with the training and the quality that the same words name, if any."""
    if kind := Glossary(rules).kind(typed):
        return kind
    missing = _('There is no troop type "{name}".', name=excerpt(typed))
    try:
        return TroopKind(_find(rules.types, typed, missing), None, None)
    except Refusal as refusal:
        own = _(
            'For a type of your own, add what one of them is worth: "{name} [8]".',
            name=excerpt(_VALUE.sub("", typed[:MAX_NAME]).strip()),
        )
        raise Refusal(f"{refusal.message} {own}") from refusal


def find_type(rules: Rules, typed: str) -> str:
    kind = find_troop(rules, typed)
    if kind.ranged or kind.quality:
        raise Refusal(
            _(
                '"{name}" says more than a type. Give the type alone: {type}.',
                name=excerpt(typed),
                type=rules.types[kind.type].name,
            )
        )
    return kind.type


def find_ranged(rules: Rules, typed: str) -> str | None:
    if means_none(typed):
        return None
    if meaning := Glossary(rules).training(typed):
        return meaning.ranged
    missing = _('There is no ranged training "{name}".', name=excerpt(typed))
    return _find(rules.ranged, typed, missing)


def find_quality(rules: Rules, typed: str) -> str:
    missing = _('There is no quality "{name}".', name=excerpt(typed))
    return Glossary(rules).quality(typed) or _find(rules.qualities, typed, missing)


def find_rank(rules: Rules, typed: str) -> str:
    missing = _('There is no rank "{name}".', name=excerpt(typed))
    return Glossary(rules).rank(typed) or _find(rules.ranks, typed, missing)


def find_meaning(rules: Rules, typed: str) -> str:
    """What one of the GM's own words is said to mean, in the form that the rules keep."""
    meaning = Glossary(rules).meaning(typed) or Meaning(*find_troop(rules, typed))
    if meaning.type:
        check_ranged(rules, meaning.type, meaning.ranged)
    return str(meaning)


def find_condition(rules: Rules, typed: str) -> str:
    """By its name, or by a few of its words that fit no other."""
    known = spellings(rules.conditions)
    if found := known.get(term_key(typed)):
        return found
    words = set(stems_of(typed))
    fits = list({key: None for it, key in known.items() if words and words <= set(stems_of(it))})
    names = [str(rules.conditions[it].name) for it in fits]
    if len(fits) == 1:
        notify_taken_for(excerpt(typed), names[0])
        return fits[0]
    if fits:
        message = _('"{name}" fits more than one condition.', name=excerpt(typed))
        raise Refusal(f"{message} " + _("Choose from {names}.", names=alternatives(names)))
    missing = _('There is no condition "{name}".', name=excerpt(typed))
    return _find(rules.conditions, typed, missing)


def check_ranged(rules: Rules, type_id: str, ranged: str | None) -> None:
    if ranged and not rules.types[type_id].takes_ranged:
        raise Refusal(
            _(
                '{type} takes no ranged training. Leave the training out, or give "none".',
                type=rules.types[type_id].name,
            )
        )


def _find(terms: Mapping[str, Term], typed: str, missing: str) -> str:
    if found := spellings(terms).get(term_key(typed)):
        return found
    alike = {key for spelling, key in spellings(terms).items() if _stems(spelling) == _stems(typed)}
    if len(alike) == 1:
        return alike.pop()
    names = [str(term.name) for term in terms.values()]
    # One suggestion a term: the spelling that the person came closest to, so in their language.
    closest = [
        max((str(term.name), term.name.en, term.name.pt_br, key), key=lambda it: _match(it, typed))
        for key, term in terms.items()
    ]
    raise not_found(missing, typed, closest, _("Choose from {names}.", names=alternatives(names)))


def _stems(text: str) -> list[str]:
    return [stem(word) for word in term_key(text).split()]


def _match(spelling: str, typed: str) -> float:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, fold(spelling), fold(excerpt(typed))).ratio()
