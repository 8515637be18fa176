"""How the enemy looks from across the field."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from campaign.i18n import N_, _
from campaign.rules.forces import Condition

# Words, since a rounded figure would often be the exact one.
_ROUGHLY = (
    (1, N_("no one")),
    (12, N_("a handful")),
    (90, N_("dozens")),
    (400, N_("a few hundred")),
    (800, N_("several hundred")),
    (1_600, N_("about a thousand")),
    (4_000, N_("a few thousand")),
    (15_000, N_("several thousand")),
    (150_000, N_("tens of thousands")),
    (1_500_000, N_("hundreds of thousands")),
    (inf, N_("millions")),
)


def roughly(soldiers: int) -> str:
    return _(next(words for below, words in _ROUGHLY if soldiers < below))


def count_seen(soldiers: int, known: bool) -> int | str:
    return soldiers if known else roughly(soldiers)


def conditions_felt(conditions: Iterable[Condition]) -> list[Condition]:
    """Of the enemy's conditions, only walls and what touches our own rolls: never the plan."""
    felt = (it for it in conditions if it.enemy_battle or it.power)
    return [it if it.power else replace(it, battle=0, morale=0) for it in felt]
