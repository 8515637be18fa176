"""Sieges, and the armies in them."""

from campaign.store.tables.base import Row, link


class Siege(Row, table=True):
    """`id` is the siege's number."""

    step: int
    day: int
    place: str
    besieger: str
    defender: str
    """The two sides, as they were named at the start."""
    state: str = "open"
    """open, lifted or taken."""
    walls: str | None = None
    """A condition's id; None is a breach."""
    food: int
    days: int = 0
    """How long it has run."""
    hungry_weeks: int = 0
    end_day: int | None = None
    battle_id: int | None = link("battle", default=None)
    """The battle that ended it, if one did."""


class SiegeArmy(Row, table=True):
    __tablename__ = "siege_army"

    siege_id: int = link("siege", index=True)
    army_id: int = link("army")
    side: str
    """attacker for a besieger, defender for the garrison."""
    present: bool = True
    mission_id: int | None = link("mission", default=None)
    """The mission that the siege counted as, once it has ended."""
