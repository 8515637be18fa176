"""The GM's own words for troops: suggesting what one means, and adding it to the rules."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.questions import Answer, choose
from campaign.base.text import clean_name, excerpt
from campaign.base.vocabulary import term_key, word_lists, words_of
from campaign.rules import terms
from campaign.rules.house.shape import MAX_ID, Amount
from campaign.rules.notation import split_troops, words_of_troop
from campaign.rules.ruleset import Rules, Term, TroopType, Words
from campaign.rules.terms import Glossary, Meaning, spellings

_VALUE = Amount(0, 100_000)
_VALUED = re.compile(r"([^\W\d_][^\d\[\]:;,]{0,100}?) *\[ *(\d[\d.,]*) *]")


def with_words(rules: Rules, typed: Iterable[str]) -> Rules:
    """Each is `Spearmen=medium infantry`; or `Ogres=12`, for a type of its own with that value."""
    for text in typed:
        word, _equals, meant = text.rpartition("=")
        if not words_of(word) or not meant.strip():
            raise Refusal(
                _(
                    '"{text}" does not say what a word means. Write it like this: '
                    '--word "Spearmen=medium infantry"',
                    text=excerpt(text),
                )
            )
        word = clean_name(word)
        if term_key(word) in spellings(rules.types) | spellings(rules.ranged):
            _check_says_the_same(rules, word, meant)
            continue
        words = {it: was for it, was in rules.words.items() if words_of(it) != words_of(word)}
        if meant.strip()[0].isdigit():
            rules = _with_type(rules, word, _VALUE.read(meant))
        else:
            words[word] = terms.find_meaning(rules, meant)
        rules = rules.model_copy(update={"words": words})
    return rules


def valued_types(rules: Rules, text: str, where: str = "") -> tuple[dict[str, Decimal], str]:
    """The types that the text gives a value to, as in `Dragon [800]`; and the text to read.

    `text` is a type, or a list of troops. A value that is not the known type's own is asked about.
    """
    types: dict[str, Decimal] = {}

    def learn(found: re.Match[str]) -> str:
        glossary = Glossary(with_types(rules, types))
        name, quality = _apart_from_quality(rules, clean_name(found[1]))
        if glossary.kind(found[0]) or glossary.training(found[0]):
            return found[0]
        value = _VALUE.read(found[2])
        if not (kind := glossary.kind(name)):
            types[name[0].upper() + name[1:]] = value
            return f"{name} [{found[2]}] {quality}".strip()
        known = glossary.rules.types[kind.type]
        if _takes_the_new_value(known, found[0], value, where):
            types[str(known.name)] = value
        return found[1]

    for part in map(words_of_troop, split_troops(text) if "[" in text else []):
        text = text.replace(part, _VALUED.sub(learn, part))
    return types, text


def _apart_from_quality(rules: Rules, name: str) -> tuple[str, str]:
    """In `veteran trolls` the first word is a quality. In `Elite Guard` it is part of the name."""
    qualities = {words_of(it) for it in spellings(rules.qualities)} - {words_of("médio")}
    words = name.split()
    for word in (words[0], words[-1]) if words[1:] else ():
        if word.islower() and words_of(word) in qualities:
            words.remove(word)
            return " ".join(words).removesuffix(" de"), word
    return name, ""


def _takes_the_new_value(known: TroopType, typed: str, value: Decimal, where: str) -> bool:
    told = {"type": known.name, "value": known.value, "new": value}
    question = _('"{text}" is not the known value: {type} is worth {value}.', text=typed, **told)
    return choose(
        f"{where}: {question}" if where else question,
        Answer(False, _("Keep {value}", **told), f'"{known.name}"'),
        Answer(
            True,
            _("Make it {new}, for every unit of this type", **told),
            f'campaign rules set "types.{known.name}.value" {value}',
        ),
    )


def with_types(rules: Rules, values: Mapping[str, Decimal]) -> Rules:
    """Each type, by name, gets its value. One that the rules lack is added."""
    for name, value in values.items():
        if key := spellings(rules.types).get(term_key(name)):
            changed = rules.types[key].model_copy(update={"value": value})
            rules = rules.model_copy(update={"types": rules.types | {key: changed}})
        else:
            rules = _with_type(rules, name, value, is_monster=True)
    return rules


def sounds_like_troops(glossary: Glossary, text: str) -> bool:
    """Whether some of its words name troops, even if not which type they are."""
    if glossary.kind(text) or glossary.type_among(text) or glossary.training_among(text):
        return True
    is_general = not {"infantry", "infantaria"}.isdisjoint(term_key(text).split())
    return is_general or bool(_VALUED.fullmatch(text)) or (len(text) > 3 and bool(_hints(text)))


def suggested_type(rules: Rules, word: str) -> Meaning:
    """Only ever offered to the GM. It is never read without his answer."""
    glossary, hints = Glossary(rules), _hints(word)
    ranged = glossary.training_among(word) or _first(hints, rules.ranged)
    likely = [
        glossary.type_among(word),
        misspelt_term(rules.types, word),
        *(hint for hint in hints if hint.endswith("cavalry")),
        *hints,
        "light-infantry" if ranged else "medium-infantry",
        *rules.types,
    ]
    type_id = _first(likely, rules.types)
    assert type_id
    return Meaning(type_id, ranged if rules.types[type_id].takes_ranged else None)


def suggested_training(rules: Rules, word: str) -> Meaning:
    found = Glossary(rules).training_among(word) or misspelt_term(rules.ranged, word)
    return Meaning(ranged=found or _first(_hints(word), rules.ranged))


def misspelt_term(table: Mapping[str, Term], word: str) -> str | None:
    """The id of the term that the word is nearly the name of."""
    from difflib import get_close_matches

    known = spellings(table)
    close = get_close_matches(term_key(word), known, n=1, cutoff=0.85)
    return known[close[0]] if close else None


def _check_says_the_same(rules: Rules, name: str, meant: str) -> None:
    """So that a command which made a type can be run again."""
    own = Glossary(rules).meaning(name)
    if own and own.type and meant.strip()[0].isdigit():
        is_same = _VALUE.read(meant) == rules.types[own.type].value
    else:
        is_same = Glossary(rules).meaning(meant) == own
    if not is_same:
        raise Refusal(
            _(
                '"{name}" is already a name in the rules, and cannot mean anything else. To change '
                "its value, use: campaign rules set",
                name=name,
            )
        )


def _with_type(rules: Rules, name: str, value: Decimal, is_monster: bool = False) -> Rules:
    """In all but its name and value, the new type is like the one that would be suggested.

    A monster does not take that type's stat block, which is a human soldier's.
    """
    key = "-".join(re.findall(r"[a-z0-9]+", term_key(name)))[: MAX_ID - 4].strip("-") or "type"
    free = next(it for it in (key, *(f"{key}-{n}" for n in range(2, 999))) if it not in rules.types)
    like = rules.types[str(suggested_type(rules, name).type)]
    names = Words.model_validate({"en": name, "pt-BR": name})
    new = like.model_copy(update={"name": names, "value": value, "gear": None, "cost": None})
    new = new.model_copy(update={"archetype": None}) if is_monster else new
    return rules.model_copy(update={"types": rules.types | {free: new}})


def _hints(word: str) -> list[str]:
    typed = set(words_of(word))
    return [key for key, others in _suggestions().items() if any(map(typed.issuperset, others))]


@cache
def _suggestions() -> dict[str, list[tuple[str, ...]]]:
    return {key: list(map(words_of, it)) for key, it in word_lists()["suggestions"].items()}


def _first(keys: Iterable[str | None], table: Mapping[str, Term]) -> str | None:
    return next((key for key in keys if key in table), None)
