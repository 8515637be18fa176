"""Reading armies, units and heroes out as records."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial

from sqlmodel import col, select

from campaign.members import names
from campaign.members.names import living_armies
from campaign.members.players import players_armies
from campaign.members.records import (
    ArmyRecord,
    ArmySummary,
    HeroRecord,
    Roster,
    UnitRecord,
    values_of,
)
from campaign.rules.forces import TRAITS, Troop, default_toughness, is_incapacitated
from campaign.rules.power import (
    Strength,
    next_promotion,
    power_of,
    quality_factor,
    quality_of,
    soldier_value,
    upkeep_of,
)
from campaign.rules.ruleset import Rules, Trait
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Campaign, Reading, reading


def strength_of(unit: Unit) -> Strength:
    return Strength(
        type=unit.type,
        ranged=unit.ranged,
        soldiers=unit.soldiers,
        missions=unit.missions,
        trained=unit.trained,
    )


def unit_record(rules: Rules, army: Army, unit: Unit, wounded: int = 0) -> UnitRecord:
    strength, gone = strength_of(unit), unit.gone
    # The rules may since have dropped the type of a unit that is gone.
    promotion = None if gone else next_promotion(rules, strength.missions, strength.trained)
    missions_left, next_quality = promotion or (None, None)
    return UnitRecord(
        **values_of(unit, "unit"),
        uid=unit.uid,
        army_uid=army.uid,
        army=army.name,
        name=unit.name,
        quality=quality_of(rules, strength.missions, strength.trained),
        power=Decimal(0) if gone else power_of(rules, strength),
        upkeep=None if gone else upkeep_of(rules, strength),
        missions_to_promotion=missions_left,
        next_quality=next_quality,
        wounded=wounded,
        gone=gone,
    )


def unit_today(tx: Reading, unit: Unit) -> UnitRecord:
    return unit_record(tx.rules, tx.army(unit.army_id), unit, _wounded(tx, unit))


def troop_today(rules: Rules, army: Army, unit: Unit) -> Troop:
    strength = strength_of(unit)
    return Troop(
        **vars(strength),
        uid=unit.uid,
        army=army.name,
        name=unit.name,
        seniority=unit.id,
        quality=quality_of(rules, unit.missions, unit.trained),
        power=power_of(rules, strength),
    )


def hero_record(rules: Rules, army: Army, hero: Hero) -> HeroRecord:
    values = values_of(hero, "hero")
    values |= {name: Trait.parse(values[name]) for name in TRAITS if values[name]}
    values["toughness"] = hero.toughness or default_toughness(rules, values["vigor"])
    return HeroRecord(
        **values,
        uid=hero.uid,
        army_uid=army.uid,
        army=army.name,
        name=hero.name,
        conditions=tuple(hero.conditions),
        toughness_given=hero.toughness is not None,
        incapacitated=is_incapacitated(rules, hero),
    )


def army_record(tx: Reading, army: Army) -> ArmyRecord:
    return _army_records(tx, [army])[0]


def _army_records(tx: Reading, armies: Sequence[Army]) -> tuple[ArmyRecord, ...]:
    by_id = {army.id: army for army in armies}
    units, heroes = defaultdict(list), defaultdict(list)
    for unit in tx.rows(Unit, gone=None, army_id=set(by_id)):
        units[unit.army_id].append(unit_today(tx, unit))
    for hero in tx.rows(Hero, gone=None, army_id=set(by_id)):
        heroes[hero.army_id].append(hero_record(tx.rules, by_id[hero.army_id], hero))
    return tuple(
        ArmyRecord(
            **values_of(army, "army"),
            uid=army.uid,
            name=army.name,
            conditions=tuple(army.conditions),
            colour=army.colour,
            arms=army.arms,
            units=tuple(units[army.id]),
            heroes=tuple(heroes[army.id]),
        )
        for army in armies
    )


def roster(tx: Reading, armies: Sequence[Army]) -> Roster:
    records = _army_records(tx, armies)
    return Roster(campaign=tx.info.name, campaign_uid=tx.info.uid, rules=tx.rules, armies=records)


def army_summaries(tx: Reading) -> list[ArmySummary]:
    """Each army's totals, without building a record for each of what may be thousands of units."""
    value = cache(partial(soldier_value, tx.rules))
    quality = cache(partial(quality_of, tx.rules))
    factor = cache(partial(quality_factor, tx.rules))
    totals: dict[int, list[tuple[int, Decimal]]] = defaultdict(list)
    rows = tx.connection.execute(
        "SELECT army_id, soldiers, type, ranged, missions, trained FROM unit WHERE gone IS NULL"
    )
    for army_id, soldiers, type_id, ranged, missions, trained in rows:
        power = soldiers * value(type_id, ranged) * factor(quality(missions, trained))
        totals[army_id].append((soldiers, power))
    in_command = select(Hero.army_id, Hero.name).where(Hero.commander, col(Hero.gone).is_(None))
    commanders = dict(tx.session.exec(in_command).all())
    of_players = {army.id for army in players_armies(tx)}
    return [
        ArmySummary(
            uid=army.uid,
            name=army.name,
            faction=army.faction,
            player=army.id in of_players,
            commander=commanders.get(army.id),
            units=len(totals[army.id]),
            soldiers=sum(soldiers for soldiers, _power in totals[army.id]),
            power=sum((power for _soldiers, power in totals[army.id]), Decimal(0)),
        )
        for army in living_armies(tx)
    ]


def _wounded(tx: Reading, unit: Unit) -> int:
    if tx.today is None:
        return 0
    query = (
        "SELECT sum(away) FROM casualty "
        "WHERE unit_id = ? AND away > 0 AND captor_id IS NULL AND due IS NOT NULL"
    )
    return tx.connection.execute(query, (unit.id,)).fetchone()[0] or 0


def list_armies(campaign: Campaign) -> list[ArmySummary]:
    with reading(campaign) as tx:
        return army_summaries(tx)


def get_roster(campaign: Campaign, name: str | None = None) -> Roster:
    """One army, those of a faction, or all of them."""
    with reading(campaign) as tx:
        if name is None:
            return roster(tx, living_armies(tx))
        title, armies = names.find_armies(tx, name)
        return replace(
            roster(tx, armies), faction=None if names.is_one_army(title, armies) else title
        )


def is_faction(campaign: Campaign, name: str) -> bool:
    with reading(campaign) as tx:
        return not names.is_one_army(*names.find_armies(tx, name))
