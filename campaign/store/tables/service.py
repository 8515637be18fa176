"""The service record of each unit and hero."""

from sqlalchemy import Index, text

from campaign.store.tables.base import Row, defaulting, link


class ServiceEntry(Row, table=True):
    """One change to a unit, and the unit as it stood afterwards. Entries are never edited.

    | kind | the unit | `related_unit_id` |
    |---|---|---|
    | raised, imported | is new | |
    | detached | is new, split from another | the one that it left |
    | split | gave up soldiers to a new one | the new one |
    | absorbed | took in another | the one taken in |
    | merged | joined another, and left the roster | the one that it joined |
    | battle, mission | took part | |
    | enrolled | took part after all, says a correction | |
    | withdrawn | took no part after all, or the whole was struck out | |
    | corrected | bears a correction's difference | the one corrected, if another |
    | edited, import, rules | was changed by hand, by a sheet, by new rules | |
    | returned, released | got back its wounded, or prisoners | the one that lost them, if another |
    | forsaken | will never get back some of its prisoners | |
    | captured, deserted, sickness, hunger | lost soldiers that way | |
    | difference | was found, at an upgrade, to differ from its record | |
    | reinforced, moved, trained, losses, removed | as the word says | |
    """

    __tablename__ = "service_entry"
    # Most entries lack each of these links, and this is the largest table.
    __table_args__ = tuple(
        Index(f"ix_service_entry_{it}", it, sqlite_where=text(f"{it} IS NOT NULL"))
        for it in ("battle_id", "mission_id", "related_unit_id")
    )

    step: int
    unit_id: int = link("unit", index=True)
    kind: str
    battle_id: int | None = link("battle", default=None)
    mission_id: int | None = link("mission", default=None)
    related_unit_id: int | None = link("unit", default=None)
    reason: str | None = None
    """The GM's words."""
    kept_missions: bool | None = None
    """True where soldiers joined and the GM kept the count, in place of the mean."""

    army_id: int = link("army")
    name: str
    type: str
    ranged: str | None
    soldiers: int
    soldiers_change: int
    missions: int
    missions_change: int
    quality: str
    quality_before: str | None
    """None on a unit's first entry. Empty for "the same", which saves a long war megabytes."""
    power: str
    """An exact decimal; 0 once the unit has left the roster."""
    day: int | None = None
    """None before the clock started. An entry of a battle or mission is shown on that one's day."""
    date: str | None = None
    """As typed, where the GM gave one for this entry."""
    trained: bool = defaulting(1)
    joined_missions: int | None = None
    """The missions of the soldiers who reinforced it. Format 1 did not keep this."""
    extra_soldiers: int | None = None
    extra_missions: int | None = None
    """On a "difference": how many more the unit had than its record gave."""
    signed: bool | None = None
    """True on an "edited" whose soldiers were typed as a change, and not as a new count."""
    casualty_id: int | None = None
    """The account that soldiers came back from, or that `away_change` is about."""
    away_change: int | None = None
    """On a "forsaken" or a "difference": the change to those who are away."""


class HeroEntry(Row, table=True):
    """One change to a hero, and the hero as they stood afterwards. Entries are never edited.

    | kind | the hero |
    |---|---|
    | raised, imported | is new |
    | recorded | was there before heroes had a service record |
    | battle | took part |
    | enrolled, withdrawn | took part after all, or did not, says a correction |
    | corrected | loses the wounds and Fatigue of a battle that was struck out |
    | edited, import, rules | was changed by hand, by a sheet, by new rules |
    | healed, worsened, rested, captured, freed, moved, removed | as the word says |
    """

    __tablename__ = "hero_entry"

    step: int
    day: int | None = None
    hero_id: int = link("hero", index=True)
    kind: str
    battle_id: int | None = link("battle", default=None, index=True)
    reason: str | None = None
    """The GM's words."""

    army_id: int = link("army")
    name: str
    rank: str
    state: str
    wounds: int
    wounds_change: int
    fatigue: int
    fatigue_change: int
    player: bool | None = None
    """Whether the hero was marked as a player's, or had one. Formats 1 and 2 did not keep this."""
