"""Changes that are allowed, but look like a slip of the hand."""

from collections import defaultdict
from collections.abc import Iterator

from campaign.actions.importing.plan import Plan
from campaign.records.sheets import Remark
from campaign.text import fitting, fold

# A count that falls to less than one part in so many, or grows by more than so many times.
_TIMES = 20
_SHORTEST_NAME = 4


def slips_in(plan: Plan) -> Iterator[Remark]:
    for match, changes in plan.changes.items():
        if match.known and "soldiers" in changes:
            old, new = match.known.values["soldiers"], changes["soldiers"]
            if min(old, new) and max(old, new) > _TIMES * min(old, new):
                details = {"name": match.row.name, "before": old, "after": new}
                kind = "tiny-count" if new < old else "huge-count"
                yield Remark(kind, match.row.cell("soldiers"), details)
    yield from _misspelt_armies(plan)


def _misspelt_armies(plan: Plan) -> Iterator[Remark]:
    new = [it.row for it in plan.changes if it.row.kind == "army" and not it.known]
    names: dict[str, list[str]] = defaultdict(list)
    standing = [it.name for it in plan.known.values() if new and it.kind == "army" and not it.gone]
    for name in standing:
        for form in _with_a_letter_less(name):
            names[form].append(name)
    for row in new:
        forms = _with_a_letter_less(row.name)
        alike = (it for form in forms for it in names[form] if _is_a_typo(row.name, it))
        if other := next(alike, None) or next(iter(fitting(row.name, standing)), None):
            yield Remark("like-army", row.cell(), {"name": row.name, "other": other})
        for form in forms:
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
