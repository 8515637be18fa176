"""Armies, units and heroes. A secret is in a document only where `gm` is true."""

from typing import Any

from campaign.records.roster import ArmyRecord, ArmySummary, HeroRecord, UnitChange, UnitRecord
from campaign.rules.forces import TRAITS

Document = dict[str, Any]


def unit_json(unit: UnitRecord, gm: bool = False) -> Document:
    return {
        "uid": unit.uid,
        "army": unit.army,
        "name": unit.name,
        "type": unit.type,
        "ranged": unit.ranged,
        "soldiers": unit.soldiers,
        "missions": unit.missions,
        "trained": unit.trained,
        "quality": unit.quality,
        "power": unit.power,
        "upkeep": unit.upkeep,
        "next_quality": unit.next_quality,
        "missions_to_promotion": unit.missions_to_promotion,
        **_notes(unit, gm),
    }


def unit_change_json(change: UnitChange) -> Document:
    return unit_json(change.after) | {"promotions": promotions_json((change,))}


def promotions_json(changes: tuple[UnitChange, ...]) -> list[Document]:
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
        "commander": hero.commander,
        "player": hero.player,
        "wild_card": hero.wild_card,
        "rank": hero.rank,
        **{name: str(trait) if (trait := getattr(hero, name)) else None for name in TRAITS},
        "toughness": hero.toughness,
        "bennies": hero.bennies,
        "wounds": hero.wounds,
        "incapacitated": hero.incapacitated,
        **_notes(hero, gm),
    }


def army_json(army: ArmyRecord, gm: bool = False) -> Document:
    return {
        **_army(army),
        "commander": army.commander.name if army.commander else None,
        "upkeep": army.upkeep,
        **_notes(army, gm),
        "units": [unit_json(unit, gm) for unit in army.units],
        "heroes": [hero_json(hero, gm) for hero in army.heroes],
    }


def army_summary_json(army: ArmySummary) -> Document:
    return {**_army(army), "commander": army.commander, "unit_count": army.units}


def _army(army: ArmyRecord | ArmySummary) -> Document:
    return {
        "uid": army.uid,
        "name": army.name,
        "faction": army.faction or None,
        "soldiers": army.soldiers,
        "power": army.power,
    }


def _notes(record: ArmyRecord | UnitRecord | HeroRecord, gm: bool) -> Document:
    return {"notes": record.notes} | ({"secret": record.secret} if gm else {})
