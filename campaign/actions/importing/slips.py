"""Changes that are allowed, but look like a slip of the hand."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from campaign.actions.importing.identity import Identities, Match
from campaign.records.sheets import LONG_TEXTS, Remark, Values
from campaign.store.bulk import Known, ever_had
from campaign.store.transaction import Reading
from campaign.text import fitting, fold

# A count that falls to one part in so many, or grows so many times.
_TIMES = 20
_SHORTEST_NAME = 4
_FIGURES = ("type", "ranged", "soldiers", "missions")


def odd_count(match: Match, known: Known, changes: Values) -> Remark | None:
    old, new = known.values.get("soldiers", 0), changes.get("soldiers", 0)
    if not min(old, new) or max(old, new) < _TIMES * min(old, new):
        return None
    details = {"name": match.row.name, "before": old, "after": new}
    return Remark("tiny-count" if new < old else "huge-count", match.row.cell("soldiers"), details)


def never_so_here(tx: Reading, match: Match) -> bool:
    """Whether a unit was exported as it has never been in this campaign."""
    if not (match.stamp and match.known and match.known.kind == "unit"):
        return False
    figures = {it: match.stamp.values[it] for it in _FIGURES if it in match.stamp.values}
    is_as_now = figures.items() <= match.known.values.items()
    return not is_as_now and not ever_had(tx, match.known, figures)


def renamed_rows(
    identities: Identities, matches: Sequence[Match], absent: Sequence[Known]
) -> Iterator[tuple[Match, Known]]:
    """Each new row that has taken the place of a like unit or hero, the likest first."""
    places: dict[tuple[str, str, object], list[Known]] = defaultdict(list)
    for known in absent:
        places[known.kind, known.army, known.values.get("type")].append(known)
    # A sheet of newcomers alone lacks all the others, and that says nothing.
    kept = {(it.row.kind, it.army) for it in matches if it.known}
    new = [it for it in matches if not it.known and not it.row.stamp] if absent else []
    for only_sure in (True, False):
        for match in list(new):
            row = match.row
            place = places[row.kind, match.army, row.values.get("type")]
            like = (
                it
                for it in place
                if (not only_sure and (row.kind, match.army) in kept)
                or _is_alike(match, it, identities.last_read(it.uid) or {})
            )
            if found := next(like, None):
                place.remove(found)
                new.remove(match)
                yield match, found


def _is_alike(match: Match, known: Known, last_read: Values) -> bool:
    figures = {it: value for it, value in match.row.values.items() if it not in LONG_TEXTS}
    is_as_read = bool(figures) and figures.items() <= last_read.items()
    words, old = (set(fold(it).split()) for it in (match.row.name, known.name))
    is_same_size = known.kind == "unit" and figures.get("soldiers") == known.values["soldiers"]
    return is_as_read or (is_same_size and not words.isdisjoint(old))


def misspelt_armies(
    known: Mapping[str, Known], matches: Sequence[Match]
) -> Iterator[tuple[Match, Remark]]:
    new = [it for it in matches if it.row.kind == "army" and not it.known]
    names: dict[str, list[str]] = defaultdict(list)
    standing = [it.name for it in known.values() if new and it.kind == "army" and not it.gone]
    for name in standing:
        for form in _with_a_letter_less(name):
            names[form].append(name)
    for match in new:
        row, forms = match.row, _with_a_letter_less(match.row.name)
        alike = (it for form in forms for it in names[form] if _is_a_typo(row.name, it))
        if other := next(alike, None) or next(iter(fitting(row.name, standing)), None):
            yield match, Remark("like-army", row.cell(), {"name": row.name, "other": other})
        # The armies of an export have the names that the GM gave them.
        for form in () if match.stamp else forms:
            names[form].append(row.name)


def _with_a_letter_less(name: str) -> list[str]:
    """And whole. Two names that are one typo apart have one of these forms in common."""
    key = fold(name)
    return [
        key,
        *(
            key[:at] + key[at + 1 :]
            for at in range(len(key))
            if key[at].isalpha() or key[at] == " "
        ),
    ]


def _is_a_typo(typed: str, other: str) -> bool:
    """A short word tells armies apart on purpose: "Legion I" and "Legion II"."""
    differing = set(fold(typed).split()) ^ set(fold(other).split())
    return any(len(word) >= _SHORTEST_NAME for word in differing)
