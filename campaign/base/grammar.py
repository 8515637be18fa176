"""A name inside a sentence: its article, and the words that agree with it.

A placeholder of a message asks for these in its format spec:

| Spec | For "Liga" | For "Clãs" | For "Avelar" |
|---|---|---|---|
| `{army:o}`; `{army:O}` has a capital | a Liga | os Clãs | Avelar |
| `{army:de}`; also `em`, `a` and `por` | da Liga | dos Clãs | de Avelar |
| `{army:rola|rolam}`, by number | rola | rolam | rola |
| `{army:ferido|ferida|feridos|feridas}` | ferida | feridos | ferido |
| `{army:the}`, in English; also `The` | the Liga | the Clãs | Avelar |

`{hero:ferido/ferida}` goes by a person's gender. All of it is guessed from the name, unless the
GM has corrected the guess.
"""

import re
from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache, lru_cache
from types import MappingProxyType
from typing import NamedTuple

from campaign.base.language import fold, listed
from campaign.base.resources import DATA

corrections: ContextVar[Mapping[str, str]] = ContextVar("corrections", default=MappingProxyType({}))
"""What the GM has said, as keys of ARTICLES by folded name. Set when a campaign is read."""


class Agreement(NamedTuple):
    feminine: bool = False
    plural: bool = False
    takes_article: bool = False

    @property
    def article(self) -> str:
        return ("a" if self.feminine else "o") + "s" * self.plural if self.takes_article else ""


ARTICLES = {
    "o": Agreement(False, False, True),
    "a": Agreement(True, False, True),
    "os": Agreement(False, True, True),
    "as": Agreement(True, True, True),
    "none": Agreement(),
    "plural": Agreement(plural=True),
    "feminine": Agreement(feminine=True),
}
# What a preposition becomes in front of an article: "de" and "a" make "da".
_CONTRACTED = {"de": "d", "em": "n", "por": "pel", "a": "a"}
_CONNECTIVES = {"de", "do", "da", "dos", "das"}


def inflect(name: str, spec: str) -> str:
    if "/" in spec:
        return spec.split("/")[is_feminine_person(name)]
    # The armies of one side are joined by a plus sign.
    names = [name] if fold(name) in corrections.get() else name.split(" + ")
    if spec.lower() == "the":
        return listed(_with_the(it, spec.lower() if at else spec) for at, it in enumerate(names))
    if "|" not in spec:
        first, *rest = names
        return listed(
            [_with_article(first, spec), *(_with_article(it, spec.lower()) for it in rest)]
        )
    nouns = [noun_of(it) for it in names]
    plural, feminine = len(nouns) > 1 or nouns[0].plural, all(it.feminine for it in nouns)
    forms = spec.split("|")
    return forms[plural] if len(forms) == 2 else forms[2 * plural + feminine]


def noun_of(name: str) -> Agreement:
    """What follows in brackets, as in "Guarda (Elfos)", has no say in the grammar."""
    bare, known = name.partition(" (")[0], corrections.get()
    corrected = known.get(fold(name)) or known.get(fold(bare))
    return ARTICLES[corrected] if corrected else _guess(bare)


def is_feminine_person(name: str) -> bool:
    if corrected := corrections.get().get(fold(name)):
        return ARTICLES[corrected].feminine
    first = next(iter(_words(name)), "")
    if first in _lists()["men"]:
        return False
    return first in _lists()["women"] or first.endswith(("a", "ane", "ice", "ine", "ete", "ele"))


def begins_with_a_preposition(name: str) -> bool:
    first, _space, rest = name.partition(" ")
    # With no accent, "À" and "Às" would be articles.
    return bool(rest) and (first.lower() in ("à", "às") or fold(first) in _lists()["prepositions"])


def _with_article(name: str, spec: str) -> str:
    article, preposition = noun_of(name).article, spec.lower()
    first, _space, rest = name.partition(" ")
    if rest and fold(first) == article:  # The GM typed it as part of the name.
        name = rest
    if preposition == "o":
        lead = article
    elif article:
        lead = (_CONTRACTED[preposition] + article).replace("aa", "à")
    else:
        lead = preposition
    return f"{lead if spec.islower() else lead.capitalize()} {name}" if lead else name


def _with_the(name: str, the: str) -> str:
    """A plural takes it, and so does a common noun: the Knights, the Horde. An owner does not."""
    first, _space, rest = name.partition(" ")
    if rest and fold(first) == "the":
        return f"{the} {rest}"
    noun, has_article = noun_of(name), fold(first) in ("o", "a", "os", "as")
    is_common = fold(name) not in corrections.get() and not _lists()["english"].isdisjoint(
        _words(name)
    )
    has_owner = re.search(r"['’]s\b|s['’] ", name)
    takes_it = noun.plural or noun.takes_article or is_common
    return f"{the} {name}" if takes_it and not has_owner and not has_article else name


@lru_cache(maxsize=512)
def _guess(name: str) -> Agreement:
    words, lists = _words(name), _lists()
    if len(words) > 1 and words[0] in ("o", "a", "os", "as"):
        return ARTICLES[words[0]]
    words = [it for it in words if it not in lists["before_the_noun"]] or words or [""]
    head = words[0]
    if known := _known_noun(head):
        return known
    if not _CONNECTIVES.isdisjoint(words):
        if head in lists["men"] | lists["women"]:
            return Agreement(feminine=head in lists["women"])
        return Agreement(_ends_feminine(head), _ends_plural(name, head), takes_article=True)
    if _looks_english(words):
        last = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
        return Agreement(
            plural=last.endswith(("men", "folk", "people")) or _ends_plural(name, last)
        )
    if _ends_plural(name, head):
        return Agreement(_ends_feminine(head), plural=True, takes_article=True)
    return Agreement(feminine=_ends_feminine(head))


def _known_noun(word: str) -> Agreement | None:
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("oes$", "ao", word))
    for form in singulars:
        for gender in ("masculine", "feminine"):
            if form in _lists()[gender]:
                return Agreement(gender == "feminine", plural=form != word, takes_article=True)
    return None


def _looks_english(words: list[str]) -> bool:
    """A Portuguese name puts its noun first, so its plural is never in the last word alone."""
    return (
        not {"the", "of"}.isdisjoint(words)
        or bool(re.search(r"([^aeioun]s|men|folk|people)$", words[-1]))
        or (words[-1].endswith("s") and not words[0].endswith("s"))
    )


def _ends_plural(name: str, word: str) -> bool:
    if not word.endswith("s") or word.endswith(("ss", "us")) or word in _lists()["singular"]:
        return False
    # A stressed last syllable, as in Inês or Goiás, is no plural.
    stressed = (fold(it) for it in re.findall(r"\w+[áéêíóô]s\b", name))
    return word not in stressed and word not in _lists()["men"] | _lists()["women"]


def _ends_feminine(word: str) -> bool:
    return bool(re.search("(a|dade|gem|cao|giao|coe|gioe)s?$", word))


def _words(name: str) -> list[str]:
    """Folded, and without the numbers in "3ª Legião" or "IV Corpo"."""
    words = (it for it in name.split() if not re.fullmatch(r"\d\S*|[IVX]+\.?", it))
    return re.findall(r"[^\W\d_]+", fold(" ".join(words)))


@cache
def _lists() -> dict[str, frozenset[str]]:
    import tomllib

    document = tomllib.loads((DATA / "nouns.toml").read_text(encoding="utf-8"))
    return {name: frozenset(fold(words).split()) for name, words in document.items()}
