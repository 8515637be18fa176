"""Casualties, and the story of the war between battles.

A `day` is a day's number in the calendar, or None for what happened before the clock started.
"""

from sqlalchemy import CheckConstraint, Index, text

from campaign.store.tables.base import Row, link


class Casualty(Row, table=True):
    """An account for soldiers of one unit who left its ranks alive, in one way and on one occasion.

    The `wounded` and the `captured` were among a battle's losses. The `surrendered` were all who
    were left. Only the wounded have no captor, unless their garrison has fallen since.

    `unit_id`, `away`, `returned` and `lost` only repeat what the recount gives, for quick totals.
    """

    __table_args__ = (
        # It holds all that a total needs, since prisoners may be kept for years.
        Index(
            "casualty_away", "unit_id", "captor_id", "due", "away", sqlite_where=text("away > 0")
        ),
        CheckConstraint("away >= 0 AND returned >= 0 AND lost >= 0", name="casualty_counts"),
    )

    kind: str
    battle_id: int | None = link("battle", default=None, index=True)
    siege_id: int | None = link("siege", default=None)
    """The siege at whose end they were taken."""
    first_unit_id: int = link("unit")
    unit_id: int = link("unit")
    """Where they go back to: the first unit, or one that has taken it in."""
    captor_id: int | None = link("army", default=None)
    due: int | None = None
    """When the wounded are back, in days played."""
    soldiers: int
    """How many the battle's own figures give. The unit may have had fewer to lose, or more left."""
    away: int
    returned: int = 0
    lost: int = 0
    """Those who will never come back."""
    percent: int | None = None
    """Of the losses, or of those who were left. Format 2 did not keep this."""
    foe: str | None = None
    """The name of the passing foe that holds them, in place of a captor."""
    moved: bool | None = None
    """The GM handed them to another army, so a correction of the battle leaves their captor."""


class WarEntry(Row, table=True):
    """A dated fact for the story: a `Happening`, as JSON."""

    __tablename__ = "war_entry"

    step: int
    day: int
    siege_id: int | None = link("siege", default=None, index=True)
    battle_id: int | None = link("battle", default=None, index=True)
    happening: str
