"""Types, trainings, qualities, ranks and conditions, by id or by their name in either language."""

from collections.abc import Mapping

from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.rules.glossary import Glossary, Meaning, TroopKind, spellings
from campaign.rules.ruleset import Rules, Term
from campaign.text import excerpt, fold, not_found
from campaign.vocabulary import stem, term_key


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
    return TroopKind(_find(rules.types, typed, missing), None, None)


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
