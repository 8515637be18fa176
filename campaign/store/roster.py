"""Finding armies, units and heroes by name, and reading them out as records."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cache, partial
from typing import Any, TypeVar

from sqlmodel import col, select

from campaign.errors import Refusal
from campaign.i18n import _, alternatives
from campaign.records.roster import ArmyRecord, ArmySummary, HeroRecord, Roster, UnitRecord
from campaign.rules.forces import Troop, default_toughness, falls_at
from campaign.rules.power import (
    Strength,
    next_promotion,
    power_of,
    quality_factor,
    quality_of,
    soldier_value,
    upkeep_of,
)
from campaign.rules.ruleset import Rules
from campaign.rules.traits import Trait
from campaign.store.file import driver
from campaign.store.tables.roster import Army, Hero, Named, Unit
from campaign.store.transaction import Reading
from campaign.text import clean_name, excerpt, fold, not_found

Member = TypeVar("Member", Unit, Hero)


def living_armies(tx: Reading) -> Sequence[Army]:
    query = select(Army).where(col(Army.gone).is_(None)).order_by(col(Army.id))
    return tx.session.exec(query).all()


def members(tx: Reading, table: type[Member], army: Army | None = None) -> Sequence[Member]:
    """The living units or heroes of one army or of all, oldest first."""
    query = select(table).where(col(table.gone).is_(None)).order_by(col(table.id))
    return tx.session.exec(query.where(table.army_id == army.id) if army else query).all()


def army_named(tx: Reading, name: str) -> Army | None:
    query = select(Army).where(Army.name_key == _key(name), col(Army.gone).is_(None))
    return tx.session.exec(query).first()


def member_named(tx: Reading, table: type[Member], army: Army, name: str) -> Member | None:
    query = select(table).where(table.army_id == army.id, table.name_key == _key(name))
    return tx.session.exec(query.where(col(table.gone).is_(None))).first()


def find_army(tx: Reading, name: str) -> Army:
    if army := army_named(tx, name):
        return army
    if allies := [it.name for it in living_armies(tx) if fold(it.faction) == _key(name)]:
        raise Refusal(
            _(
                '"{name}" is a faction, and this takes one army. Choose from {names}.',
                name=excerpt(name),
                names=alternatives(allies),
            )
        )
    raise not_found(
        _('There is no army "{name}".', name=excerpt(name)),
        name,
        (army.name for army in living_armies(tx)),
        _("See them all: campaign army list"),
    )


def army_or_faction(armies: Sequence[Army], name: str) -> tuple[str, list[Army]]:
    """Its name as stored, and its armies, if any. An army's name goes before a faction's."""
    wanted = fold(name)
    if named := [army for army in armies if army.name_key == wanted]:
        return named[0].name, named
    faction = [army for army in armies if army.faction and fold(army.faction) == wanted]
    return faction[0].faction if faction else name, faction


def no_army_or_faction(armies: Sequence[Army], name: str, otherwise: str) -> Refusal:
    message = _('There is no army or faction "{name}".', name=excerpt(name))
    names = (it for army in armies for it in (army.name, army.faction) if it)
    return not_found(message, name, names, otherwise)


def find_unit(tx: Reading, army: Army, name: str) -> Unit:
    if unit := member_named(tx, Unit, army, name):
        return unit
    raise not_found(
        _('{army} has no unit "{name}".', army=army.name, name=excerpt(name)),
        name,
        (unit.name for unit in members(tx, Unit, army)),
        _("See them all: campaign unit list"),
    )


def find_hero(tx: Reading, army: Army, name: str) -> Hero:
    if hero := member_named(tx, Hero, army, name):
        return hero
    raise not_found(
        _('{army} has no hero "{name}".', army=army.name, name=excerpt(name)),
        name,
        (hero.name for hero in members(tx, Hero, army)),
        _("See them all: campaign hero list"),
    )


def free_name(typed: str, holder: Named | None, renamed: Named | None = None) -> dict[str, Any]:
    """The `name` and `name_key` to store, unless another living `holder` already has them."""
    if holder is not None and holder is not renamed:
        raise Refusal(_('The name "{name}" is already in use. Choose another.', name=holder.name))
    name = clean_name(typed)
    return {"name": name, "name_key": fold(name)}


def transfer(tx: Reading, member: Member, army: Army, new_name: str | None) -> dict[str, Any]:
    """The fields that put a unit or hero in another army."""
    if member.army_id == army.id:
        raise Refusal(
            _("{name} is already in {army}. Name another army.", name=member.name, army=army.name)
        )
    name = member.name if new_name is None else new_name
    if holder := member_named(tx, type(member), army, name):
        raise Refusal(
            _(
                'The name "{name}" is already in use in {army}. Give another with --name.',
                name=holder.name,
                army=army.name,
            )
        )
    return {"army_id": army.id, **free_name(name, None)}


def strength_of(unit: Unit) -> Strength:
    return Strength(
        type=unit.type,
        ranged=unit.ranged,
        soldiers=unit.soldiers,
        missions=unit.missions,
        trained=unit.trained,
    )


def unit_record(rules: Rules, army: Army, unit: Unit) -> UnitRecord:
    strength = strength_of(unit)
    # The rules may since have dropped the type of a unit that is gone.
    promotion = None if unit.gone else next_promotion(rules, unit.missions, unit.trained)
    missions_left, next_quality = promotion or (None, None)
    return UnitRecord(
        **vars(strength),
        uid=unit.uid,
        army_uid=army.uid,
        army=army.name,
        name=unit.name,
        notes=unit.notes,
        secret=unit.secret,
        quality=quality_of(rules, unit.missions, unit.trained),
        power=Decimal(0) if unit.gone else power_of(rules, strength),
        upkeep=None if unit.gone else upkeep_of(rules, strength),
        missions_to_promotion=missions_left,
        next_quality=next_quality,
        gone=unit.gone,
    )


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
    vigor = Trait.parse(hero.vigor)
    return HeroRecord(
        uid=hero.uid,
        army_uid=army.uid,
        army=army.name,
        name=hero.name,
        commander=hero.commander,
        player=hero.player,
        wild_card=hero.wild_card,
        rank=hero.rank,
        battle=Trait.parse(hero.battle),
        spirit=Trait.parse(hero.spirit),
        vigor=vigor,
        fighting=Trait.parse(hero.fighting),
        shooting=Trait.parse(hero.shooting) if hero.shooting else None,
        arcane=Trait.parse(hero.arcane) if hero.arcane else None,
        toughness=hero.toughness or default_toughness(rules, vigor),
        toughness_given=hero.toughness is not None,
        bennies=hero.bennies,
        wounds=hero.wounds,
        incapacitated=hero.wounds >= falls_at(rules, hero.wild_card),
        notes=hero.notes,
        secret=hero.secret,
    )


def army_record(tx: Reading, army: Army) -> ArmyRecord:
    return ArmyRecord(
        uid=army.uid,
        name=army.name,
        faction=army.faction,
        notes=army.notes,
        secret=army.secret,
        units=tuple(unit_record(tx.rules, army, it) for it in members(tx, Unit, army)),
        heroes=tuple(hero_record(tx.rules, army, it) for it in members(tx, Hero, army)),
    )


def roster(tx: Reading, armies: Sequence[Army]) -> Roster:
    records = tuple(army_record(tx, army) for army in armies)
    return Roster(campaign=tx.info.name, campaign_uid=tx.info.uid, rules=tx.rules, armies=records)


def army_summaries(tx: Reading) -> list[ArmySummary]:
    """Each army's totals, without building a record for each of what may be thousands of units."""
    value = cache(partial(soldier_value, tx.rules))
    quality = cache(partial(quality_of, tx.rules))
    factor = cache(partial(quality_factor, tx.rules))
    totals: dict[int, list[tuple[int, Decimal]]] = defaultdict(list)
    rows = driver(tx.session).execute(
        "SELECT army_id, soldiers, type, ranged, missions, trained FROM unit WHERE gone IS NULL"
    )
    for army_id, soldiers, type_id, ranged, missions, trained in rows:
        power = soldiers * value(type_id, ranged) * factor(quality(missions, trained))
        totals[army_id].append((soldiers, power))
    in_command = select(Hero.army_id, Hero.name).where(Hero.commander, col(Hero.gone).is_(None))
    commanders = dict(tx.session.exec(in_command).all())
    return [
        ArmySummary(
            uid=army.uid,
            name=army.name,
            faction=army.faction,
            commander=commanders.get(army.id),
            units=len(totals[army.id]),
            soldiers=sum(soldiers for soldiers, _power in totals[army.id]),
            power=sum((power for _soldiers, power in totals[army.id]), Decimal(0)),
        )
        for army in living_armies(tx)
    ]


def _key(name: str) -> str:
    # Cleaned first: SQLite cannot even be asked about text that is not valid Unicode.
    return fold(clean_name(name))
