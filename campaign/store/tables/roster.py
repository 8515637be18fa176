"""Armies, units and heroes. None is ever deleted: `gone` says why it left the roster."""

from sqlalchemy import CheckConstraint, Index, text
from sqlmodel import Field

from campaign.store.tables.base import Row, defaulting, link, new_uid, text_list

_LIVING = text("gone IS NULL")


class Named(Row):
    uid: str = Field(default_factory=new_uid, unique=True)
    name: str
    name_key: str
    """The name with case and accents folded."""
    notes: str = ""
    secret: str = ""
    gone: str | None = None


class Picture(Row, table=True):
    """A coat of arms. It has its own table so that reading an army does not read the picture."""

    media_type: str
    data: str
    """Base64."""


class Faction(Row, table=True):
    """Armies that fight as one side. A faction outlasts its armies, and keeps its colour."""

    name: str
    name_key: str = Field(unique=True)
    colour: str | None = None
    arms: int | None = link("picture", default=None)
    player: bool | None = None
    """The GM's word on whether its armies are the players'. An army's own goes before it."""
    former_names: list[str] = text_list()
    """As an army's."""


class Article(Row, table=True):
    """The article that the GM chose for a name, where the guess was wrong."""

    name_key: str = Field(unique=True)
    article: str


class Army(Named, table=True):
    __table_args__ = (Index("army_name", "name_key", unique=True, sqlite_where=_LIVING),)

    faction: str = ""
    """The name of a `Faction`, or empty. Set it through the roster's actions."""
    conditions: list[str] = text_list()
    """Standing conditions, as typed."""
    colour: str | None = None
    arms: int | None = link("picture", default=None)
    merged_into: int | None = link("army", default=None)
    """The army that took it in, where `gone` is "merged"."""
    player: bool | None = None
    """The GM's word on whether it is the players'. With None, `members.players` works it out."""
    former_names: list[str] = text_list()
    """Oldest first, and written by `changing`. Its shield is still drawn from the first.

    Formats 1 and 2 kept former names only in the log.
    """


class Allegiance(Row, table=True):
    """An army joined a faction, or with an empty `faction` left one. Written by `changing`."""

    step: int
    day: int | None = None
    army_id: int = link("army", index=True)
    faction: str
    name: str
    """The army's name at that step."""


class Unit(Named, table=True):
    __table_args__ = (
        Index("unit_name", "army_id", "name_key", unique=True, sqlite_where=_LIVING),
        CheckConstraint("soldiers >= 0 AND missions >= 0", name="unit_counts"),
    )

    army_id: int = link("army")
    type: str
    ranged: str | None = None
    soldiers: int
    missions: int = 0
    trained: bool = True


class Hero(Named, table=True):
    __table_args__ = (
        Index("hero_name", "army_id", "name_key", unique=True, sqlite_where=_LIVING),
        Index(
            "one_commander", "army_id", unique=True, sqlite_where=text("commander AND gone IS NULL")
        ),
        CheckConstraint("bennies >= 0 AND wounds >= 0", name="hero_counts"),
    )

    army_id: int = link("army")
    commander: bool = False
    player: bool = False
    wild_card: bool = True
    rank: str
    battle: str
    spirit: str
    vigor: str
    fighting: str
    shooting: str | None = None
    arcane: str | None = None
    toughness: int | None = None
    """None follows Vigor."""
    bennies: int
    wounds: int = 0
    fatigue: int = defaulting(0)
    state: str = defaulting("active")
    """active, captive, dead or retired."""
    played_by: str = defaulting("")
    conditions: list[str] = text_list()
    """Standing conditions, as typed."""
    parry: str = defaulting("")
    edges: str = defaulting("")
