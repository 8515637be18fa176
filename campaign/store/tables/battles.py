"""Battles, each with its own copy of both sides and a record of its moves; and corrections."""

from sqlalchemy import Index, text
from sqlmodel import Field

from campaign.rules.ruleset import FORMAT
from campaign.store.tables.base import Row, defaulting, link


class Battle(Row, table=True):
    """`id` is the battle's number. `opening` and `aftermath` are JSON."""

    __table_args__ = (
        Index("one_open_battle", "state", unique=True, sqlite_where=text("state = 'open'")),
    )

    step: int
    state: str
    """open, finished or aborted. An open one is "decided" when the engine awaits no roll."""
    name: str = ""
    place: str = ""
    date: str = ""
    attacker: str
    defender: str
    winner: str | None = None
    seed: int | None = None
    rule_set_id: int = link("rule_set")
    opening: str
    aftermath: str | None = None
    """As last corrected."""
    forces: str | None = None
    """JSON: who really took part, once an amendment has changed that."""
    history_only: bool = False
    """Its losses and missions were in the roster before it was recorded, so it changes no unit."""
    day: int | None = None
    """The number of its day in the calendar, if it has one. `date` stays as typed."""
    rules_format: int = Field(default=FORMAT, sa_column_kwargs={"server_default": "2"})
    """The newest format of the rules when it began. A rule that a later one mends passes it by."""


class BattleArmy(Row, table=True):
    __tablename__ = "battle_army"

    battle_id: int = link("battle", index=True)
    army_id: int = link("army", index=True)
    side: str
    faction: str = defaulting("")
    """The army's faction on the day of the battle."""


class BattleEntry(Row, table=True):
    """A move and the events that came of it, as JSON."""

    __tablename__ = "battle_entry"

    battle_id: int = link("battle", index=True)
    entry: str


class Engaged(Row, table=True):
    """The uid of an army, unit or hero that is fighting in the open battle."""

    member: str = Field(unique=True)


class Correction(Row, table=True):
    """One thing that was put right in a battle or a mission: an `Amendment`, as JSON."""

    step: int
    battle_id: int | None = link("battle", default=None, index=True)
    mission_id: int | None = link("mission", default=None, index=True)
    amendment: str
