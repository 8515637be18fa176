"""Types, trainings, qualities, ranks and conditions, by id or by their name in either language."""

import re
from collections.abc import Mapping

from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.rules.ruleset import Rules, Term
from campaign.text import excerpt, fold, not_found


def term_key(text: str) -> str:
    return fold(text.replace("-", " ").replace("_", " "))


def stem(word: str) -> str:
    """A folded word without its plural or gender: `veteranas` is `veteran`."""
    root = re.sub(r"[aeo]?s?$", "", word) or word
    return "ligeir" if root == "lev" else root  # Most Brazilians say "cavalaria leve".


def means_none(typed: str) -> bool:
    return term_key(typed) in ("", "none", "nenhum", "nenhuma")


def spellings(terms: Mapping[str, Term]) -> dict[str, str]:
    """Each term's id, under every folded form that names it."""
    return {
        term_key(spelling): term_id
        for term_id, term in terms.items()
        for spelling in (term.name.en, term.name.pt_br, term_id)
    }


def term_name(terms: Mapping[str, Term], term_id: str) -> str:
    """The name in the current language; the bare id for one that the rules have since dropped."""
    return str(terms[term_id].name) if term_id in terms else term_id


def find_type(rules: Rules, typed: str) -> str:
    return _find(rules.types, typed, _('There is no troop type "{name}".', name=excerpt(typed)))


def find_ranged(rules: Rules, typed: str) -> str | None:
    if means_none(typed):
        return None
    missing = _('There is no ranged training "{name}".', name=excerpt(typed))
    return _find(rules.ranged, typed, missing)


def find_quality(rules: Rules, typed: str) -> str:
    return _find(rules.qualities, typed, _('There is no quality "{name}".', name=excerpt(typed)))


def find_rank(rules: Rules, typed: str) -> str:
    return _find(rules.ranks, typed, _('There is no rank "{name}".', name=excerpt(typed)))


def find_condition(rules: Rules, typed: str) -> str:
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
