"""Corrections to a past battle or mission."""

from dataclasses import dataclass
from typing import Literal

from campaign.rules.forces import Side

AmendmentKind = Literal[
    "name",
    "place",
    "date",
    "winner",
    "fate",
    "counts",
    "raid",
    "losses",
    "joined",
    "left",
    "struck",
]


@dataclass(frozen=True, kw_only=True)
class Amendment:
    """One correction. `who` is the unit or hero for "losses", "joined" and "left".

    `before` and `after` are texts for a name, place or date; sides (or None) for the winner; the
    loser's fate; the soldiers lost; and for "counts" and "raid", whether the battle counts as a
    mission, or was a raid.
    """

    kind: AmendmentKind
    side: Side | None = None
    army: str | None = None
    who: str | None = None
    before: str | bool | int | None = None
    after: str | bool | int | None = None
    lost: int | None = None
    """For "left": what the unit had lost, which it loses again if it is put back."""
