"""Heroes and commanders."""

from dataclasses import dataclass, replace
from typing import Any

from campaign.actions.armies import describe_edit, notes_given
from campaign.counts import MAX_BENNIES, MAX_TOUGHNESS, read_count
from campaign.i18n import _
from campaign.records.roster import HeroChange, HeroRecord
from campaign.rules import terms
from campaign.rules.forces import TRAITS, falls_at
from campaign.rules.ruleset import Rules
from campaign.rules.traits import Trait
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Change, changing, reading


@dataclass(frozen=True, kw_only=True)
class HeroFields:
    """What the GM typed; None leaves a field as it is, and "none" clears one that may be empty."""

    commander: bool | None = None
    player: bool | None = None
    wild_card: bool | None = None
    rank: str | None = None
    battle: str | None = None
    spirit: str | None = None
    vigor: str | None = None
    fighting: str | None = None
    shooting: str | None = None
    arcane: str | None = None
    toughness: str | None = None
    bennies: str | int | None = None
    wounds: str | int | None = None
    notes: str | None = None
    secret: str | None = None


def add_hero(campaign: Campaign, army_name: str, name: str, fields: HeroFields) -> HeroChange:
    with changing(campaign, "hero.add") as tx:
        army = roster.find_army(tx, army_name)
        naming = roster.free_name(name, roster.member_named(tx, Hero, army, name))
        values = new_hero_values(tx.rules) | _values(tx.rules, fields, wild_card=True)
        relieved = relieve_commander(tx, army) if fields.commander else None
        hero = Hero(army_id=army.id, **naming, **values)
        tx.add(hero)
        tx.describe(army=army.name, hero=hero.name)
        return HeroChange(None, roster.hero_record(tx.rules, army, hero), relieved)


def edit_hero(
    campaign: Campaign, army_name: str, name: str, new_name: str | None, fields: HeroFields
) -> HeroChange:
    with changing(campaign, "hero.edit") as tx:
        army = roster.find_army(tx, army_name)
        hero = roster.find_hero(tx, army, name)
        values = _values(tx.rules, fields, hero.wild_card)
        if fields.wild_card is False:
            values.setdefault("wounds", min(hero.wounds, falls_at(tx.rules, wild_card=False)))
        if new_name is not None:
            values |= roster.free_name(
                new_name, roster.member_named(tx, Hero, army, new_name), hero
            )
        relieved = relieve_commander(tx, army) if fields.commander and not hero.commander else None
        describe_edit(tx, hero, values)
        change = alter_hero(tx, hero, values)
        tx.describe(army=army.name, hero=hero.name)
        return replace(change, relieved=relieved)


def heal_heroes(
    campaign: Campaign, army_name: str, name: str | None = None, wounds: str | int | None = None
) -> list[HeroChange]:
    """One hero or the whole army, of that many wounds each or of all. Gives those who had any."""
    with changing(campaign, "hero.heal") as tx:
        army = roster.find_army(tx, army_name)
        heroes = (
            roster.members(tx, Hero, army) if name is None else [roster.find_hero(tx, army, name)]
        )
        most = falls_at(tx.rules, wild_card=True)
        healed = None if wounds is None else read_count(wounds, _("Wounds"), 1, most)
        changes = [
            alter_hero(tx, hero, {"wounds": max(hero.wounds - healed, 0) if healed else 0})
            for hero in heroes
            if hero.wounds
        ]
        tx.describe(army=army.name, heroes=[change.after.name for change in changes])
        return changes


def move_hero(
    campaign: Campaign,
    army_name: str,
    name: str,
    to: str,
    new_name: str | None = None,
    commander: bool = False,
) -> HeroChange:
    """A commander leaves the command behind, and takes up the new army's only if told to."""
    with changing(campaign, "hero.move") as tx:
        army = roster.find_army(tx, army_name)
        hero = roster.find_hero(tx, army, name)
        destination = roster.find_army(tx, to)
        values = roster.transfer(tx, hero, destination, new_name) | {"commander": commander}
        relieved = relieve_commander(tx, destination) if commander else None
        tx.describe(army=army.name, hero=hero.name, to=destination.name)
        return replace(alter_hero(tx, hero, values), relieved=relieved)


def remove_hero(campaign: Campaign, army_name: str, name: str) -> HeroRecord:
    with changing(campaign, "hero.remove") as tx:
        army = roster.find_army(tx, army_name)
        hero = roster.find_hero(tx, army, name)
        hero.gone = "removed"
        tx.describe(army=army.name, hero=hero.name)
        return roster.hero_record(tx.rules, army, hero)


def get_hero(campaign: Campaign, army_name: str, name: str) -> HeroRecord:
    with reading(campaign) as tx:
        army = roster.find_army(tx, army_name)
        return roster.hero_record(tx.rules, army, roster.find_hero(tx, army, name))


def alter_hero(tx: Change, hero: Hero, values: dict[str, Any]) -> HeroChange:
    before = roster.hero_record(tx.rules, tx.army(hero.army_id), hero)
    army = tx.army(values.get("army_id", hero.army_id))
    hero.sqlmodel_update(values)
    return HeroChange(before, roster.hero_record(tx.rules, army, hero))


def new_hero_values(rules: Rules) -> dict[str, Any]:
    traits = ("battle", "spirit", "vigor", "fighting")
    return rules.character.model_dump(include={"rank", "bennies", *traits})


def relieve_commander(tx: Change, army: Army) -> str | None:
    """Makes room for a new commander, and gives the former one's name."""
    former = next((hero for hero in roster.members(tx, Hero, army) if hero.commander), None)
    if not former:
        return None
    former.commander = False
    tx.session.flush()
    return former.name


def _values(rules: Rules, fields: HeroFields, wild_card: bool) -> dict[str, Any]:
    values: dict[str, Any] = {**notes_given(fields.notes, fields.secret)}
    for flag in ("commander", "player", "wild_card"):
        if (value := getattr(fields, flag)) is not None:
            values[flag] = value
    for trait in TRAITS:
        if (text := getattr(fields, trait)) is not None:
            lacks = trait in ("shooting", "arcane") and terms.means_none(text)
            values[trait] = None if lacks else str(Trait.parse(text))
    if fields.rank is not None:
        values["rank"] = terms.find_rank(rules, fields.rank)
    if fields.toughness is not None:
        values["toughness"] = (
            None
            if terms.means_none(fields.toughness)
            else read_count(fields.toughness, _("Toughness"), 1, MAX_TOUGHNESS)
        )
    if fields.bennies is not None:
        values["bennies"] = read_count(fields.bennies, _("Bennies"), 0, MAX_BENNIES)
    if fields.wounds is not None:
        most = falls_at(rules, values.get("wild_card", wild_card))
        values["wounds"] = read_count(fields.wounds, _("Wounds"), 0, most)
    return values
