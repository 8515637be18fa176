"""Armies."""

from dataclasses import dataclass
from typing import Any

from campaign.records.roster import ArmyRecord, ArmySummary, Roster
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.service import alter_unit
from campaign.store.tables.roster import Army, Hero, Named, Unit
from campaign.store.transaction import Change, Reading, changing, reading
from campaign.text import clean_line, clean_notes, fold


@dataclass(frozen=True, kw_only=True)
class ArmyFields:
    """What the GM typed; None leaves a field as it is."""

    faction: str | None = None
    notes: str | None = None
    secret: str | None = None


def add_army(campaign: Campaign, name: str, fields: ArmyFields) -> ArmyRecord:
    with changing(campaign, "army.add") as tx:
        army = Army(**roster.free_name(name, roster.army_named(tx, name)), **_values(tx, fields))
        tx.add(army)
        tx.describe(army=army.name)
        return roster.army_record(tx, army)


def edit_army(
    campaign: Campaign, name: str, new_name: str | None, fields: ArmyFields
) -> tuple[ArmyRecord, ArmyRecord]:
    """Gives the army before and after."""
    with changing(campaign, "army.edit") as tx:
        army = roster.find_army(tx, name)
        before = roster.army_record(tx, army)
        values = _values(tx, fields, army)
        if new_name is not None:
            values |= roster.free_name(new_name, roster.army_named(tx, new_name), army)
        describe_edit(tx, army, values)
        army.sqlmodel_update(values)
        tx.describe(army=army.name)
        return before, roster.army_record(tx, army)


def remove_army(campaign: Campaign, name: str) -> ArmyRecord:
    """Its units and heroes go with it. Gives the army as it was."""
    with changing(campaign, "army.remove") as tx:
        army = roster.find_army(tx, name)
        record = roster.army_record(tx, army)
        for unit in roster.members(tx, Unit, army):
            alter_unit(tx, unit, "removed", {"gone": "removed"})
        for hero in roster.members(tx, Hero, army):
            hero.gone = "removed"
        army.gone = "removed"
        tx.describe(army=army.name)
        return record


def list_armies(campaign: Campaign) -> list[ArmySummary]:
    with reading(campaign) as tx:
        return roster.army_summaries(tx)


def get_roster(campaign: Campaign, army: str | None = None) -> Roster:
    """One army, or all of them."""
    with reading(campaign) as tx:
        chosen = roster.living_armies(tx) if army is None else [roster.find_army(tx, army)]
        return roster.roster(tx, chosen)


def notes_given(notes: str | None, secret: str | None) -> dict[str, str]:
    given = {"notes": notes, "secret": secret}
    return {field: clean_notes(text) for field, text in given.items() if text is not None}


def describe_edit(tx: Change, row: Named, values: dict[str, Any]) -> None:
    """Notes in the log each field that is about to change, as [old, new]; but no note's text."""
    tx.describe(
        changes={
            field: None if field in ("notes", "secret") else [getattr(row, field), value]
            for field, value in values.items()
            if field != "name_key" and getattr(row, field) != value
        }
    )


def _values(tx: Reading, fields: ArmyFields, army: Army | None = None) -> dict[str, Any]:
    values = notes_given(fields.notes, fields.secret)
    if fields.faction is not None:
        # A faction keeps the spelling that its other armies already use.
        others = (other.faction for other in roster.living_armies(tx) if other is not army)
        faction = clean_line(fields.faction)
        values["faction"] = next((it for it in others if fold(it) == fold(faction)), faction)
    return values
