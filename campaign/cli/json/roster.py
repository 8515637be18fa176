"""Armies, units and heroes. A secret is in a document only where `gm` is true."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from campaign.records.fields import Kind, values_of
from campaign.records.roster import (
    ArmyRecord,
    ArmySummary,
    FactionRecord,
    HeroRecord,
    Roster,
    UnitChange,
    UnitRecord,
)
from campaign.rules.forces import TRAITS

if TYPE_CHECKING:
    from campaign.records.treasury import Payment

Document = dict[str, Any]


def unit_json(unit: UnitRecord, gm: bool = False) -> Document:
    return {
        "uid": unit.uid,
        "army": unit.army,
        "name": unit.name,
        **_fields(unit, "unit", gm),
        "quality": unit.quality,
        "power": unit.power,
        "upkeep": unit.upkeep,
        "wounded": unit.wounded,
        "next_quality": unit.next_quality,
        "missions_to_promotion": unit.missions_to_promotion,
    }


def unit_change_json(change: UnitChange) -> Document:
    return unit_json(change.after) | {"promotions": promotions_json((change,))}


def changes_json(changes: Sequence[UnitChange]) -> Document:
    return {
        "units": [unit_json(it.after) for it in changes],
        "promotions": promotions_json(changes),
    }


def paid_json(*payments: "Payment | None") -> Document:
    return {"paid": -sum(it.amount for it in payments if it)}


def promotions_json(changes: Sequence[UnitChange]) -> list[Document]:
    return [
        promotion_json(it.after.army, it.after.name, it.before.quality, it.after.quality)
        for it in changes
        if it.changed_quality
    ]


def promotion_json(army: str, unit: str, before: str, after: str) -> Document:
    return {"army": army, "unit": unit, "from": before, "to": after}


def hero_json(hero: HeroRecord, gm: bool = False) -> Document:
    return {
        "uid": hero.uid,
        "army": hero.army,
        "name": hero.name,
        **_fields(hero, "hero", gm),
        **{name: str(trait) for name in TRAITS if (trait := getattr(hero, name))},
        "incapacitated": hero.incapacitated,
        "conditions": hero.conditions,
    }


def army_json(army: ArmyRecord, gm: bool = False) -> Document:
    return {
        **_fields(army, "army", gm),
        **_army(army),
        "commander": army.commander.name if army.commander else None,
        "upkeep": army.upkeep,
        "conditions": army.conditions,
        **heraldry_json(army),
        "units": [unit_json(unit, gm) for unit in army.units],
        "heroes": [hero_json(hero, gm) for hero in army.heroes],
    }


def faction_json(roster: Roster, gm: bool = False) -> Document:
    return {
        "faction": roster.faction,
        "soldiers": sum(army.soldiers for army in roster.armies),
        "power": sum(army.power for army in roster.armies),
        "armies": [army_json(army, gm) for army in roster.armies],
    }


def heraldry_json(bearer: ArmyRecord | FactionRecord) -> Document:
    return {"colour": bearer.colour, "own_arms": bearer.arms is not None}


def army_summary_json(army: ArmySummary) -> Document:
    return {
        **_army(army),
        "player": army.player,
        "commander": army.commander,
        "unit_count": army.units,
    }


def _army(army: ArmyRecord | ArmySummary) -> Document:
    return {
        "uid": army.uid,
        "name": army.name,
        "faction": army.faction or None,
        "soldiers": army.soldiers,
        "power": army.power,
    }


def _fields(record: object, kind: Kind, gm: bool) -> Document:
    return {it: value for it, value in values_of(record, kind).items() if gm or it != "secret"}
