"""Heroes and commanders."""

from dataclasses import replace
from typing import Any

from campaign.base.counts import read_count
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.text import fitting
from campaign.members import names
from campaign.members.players import say_if_not_theirs
from campaign.members.queries import hero_record
from campaign.members.records import MAX_FATIGUE, HeroChange, HeroRecord
from campaign.members.service import alter_hero, raise_hero
from campaign.roster.fields import Typed, describe_edit, read_fields, set_article
from campaign.rules.forces import falls_at
from campaign.rules.ruleset import Rules
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Campaign, Change, Reading, changing


def add_hero(campaign: Campaign, army_name: str, name: str, typed: Typed) -> HeroChange:
    with changing(campaign, "hero.add") as tx:
        army = names.find_army(tx, army_name)
        naming = names.free_name(name, names.member_named(tx, Hero, army, name))
        values = new_hero_values(tx.rules) | _values(tx.rules, typed, None)
        relieved = _relieve_commander(tx, army) if values.get("commander") else None
        hero = Hero(army_id=army.id, **naming, **values)
        set_article(tx, hero.name, typed.get("gender"))
        tx.describe(army=army.name, hero=hero.name)
        return HeroChange(None, raise_hero(tx, hero), relieved)


def edit_hero(
    campaign: Campaign, army_name: str | None, name: str, new_name: str | None, typed: Typed
) -> HeroChange:
    with changing(campaign, "hero.edit") as tx:
        hero = _subject(tx, army_name, name)
        army = tx.army(hero.army_id)
        values = _values(tx.rules, typed, hero_record(tx.rules, army, hero))
        if values.get("wild_card") is False:
            values.setdefault("wounds", min(hero.wounds, falls_at(tx.rules, wild_card=False)))
        if new_name is not None:
            values |= names.free_name(new_name, names.member_named(tx, Hero, army, new_name), hero)
        takes_command = values.get("commander") and not hero.commander
        relieved = _relieve_commander(tx, army) if takes_command else None
        describe_edit(tx, hero, values)
        change = alter_hero(tx, hero, "edited", values)
        set_article(tx, hero.name, typed.get("gender"))
        tx.describe(hero=hero.name)
        return replace(change, relieved=relieved)


def heal_heroes(
    campaign: Campaign,
    army_name: str,
    name: str | None = None,
    wounds: str | int | None = None,
    fatigue: str | int | None = None,
) -> list[HeroChange]:
    """Of that many wounds and levels of Fatigue each; with neither, of all. Gives those healed.

    With no `name`, `army_name` is an army, a faction or, failing those, a hero.
    """
    with changing(campaign, "hero.heal") as tx:
        title, heroes = _patients(tx, army_name, name)
        limits = {"wounds": falls_at(tx.rules, wild_card=True), "fatigue": MAX_FATIGUE}
        healing = {
            field: read_count(typed, label, 1, limits[field])
            for field, label, typed in (
                ("wounds", _("Wounds"), wounds),
                ("fatigue", _("Fatigue"), fatigue),
            )
            if typed is not None
        }
        changes = []
        for hero in heroes:
            left = {
                field: max(getattr(hero, field) - healing[field], 0) if healing else 0
                for field in healing or limits
            }
            if any(getattr(hero, field) for field in left):
                changes.append(alter_hero(tx, hero, "healed", left))
        tx.describe(army=title, heroes=[change.after.name for change in changes])
        return changes


def move_hero(
    campaign: Campaign,
    army_name: str | None,
    name: str,
    to: str,
    new_name: str | None = None,
    commander: bool = False,
) -> HeroChange:
    """A commander leaves the command behind, and takes up the new army's only if told to."""
    with changing(campaign, "hero.move") as tx:
        hero = _subject(tx, army_name, name)
        destination = names.find_army(tx, to)
        values = names.fields_for_move(tx, hero, destination, new_name) | {"commander": commander}
        relieved = _relieve_commander(tx, destination) if commander else None
        tx.describe(to=destination.name)
        if hero.player or hero.played_by:
            say_if_not_theirs(tx, destination)
        return replace(alter_hero(tx, hero, "moved", values), relieved=relieved)


def remove_hero(campaign: Campaign, army_name: str | None, name: str) -> HeroRecord:
    with changing(campaign, "hero.remove") as tx:
        hero = _subject(tx, army_name, name, whole=True)
        return alter_hero(tx, hero, "removed", {"gone": "removed"}).after


def new_hero_values(rules: Rules) -> dict[str, Any]:
    traits = ("battle", "spirit", "vigor", "fighting")
    return rules.character.model_dump(include={"rank", "bennies", *traits})


def _subject(tx: Change, army_name: str | None, name: str, whole: bool = False) -> Hero:
    """Finds the hero that a step is about, and names him in the log."""
    hero = names.find_member(tx, Hero, army_name, name, whole)
    tx.describe(army=tx.army(hero.army_id).name, hero=hero.name)
    return hero


def _patients(tx: Reading, first: str, name: str | None) -> tuple[str, list[Hero]]:
    if name is None and not _means_a_hero(tx, first):
        title, armies = names.find_armies(tx, first)
        everyone = (hero for army in armies for hero in names.members(tx, Hero, army))
        return title, [hero for hero in everyone if hero.state != "dead"]
    hero = names.find_member(tx, Hero, *((None, first) if name is None else (first, name)))
    return tx.army(hero.army_id).name, [hero]


def _means_a_hero(tx: Reading, typed: str) -> bool:
    """A whole name goes before part of one, and an army's or a faction's before a hero's."""
    titles = (it for army in names.living_armies(tx) for it in (army.name, army.faction))
    if fold(typed) in map(fold, titles):
        return False
    if names.ever_called(tx, Hero, typed):
        return True
    heroes = (hero.name for hero in names.members(tx, Hero))
    return not names.titles_once_called(tx, typed) and bool(fitting(typed, heroes))


def _relieve_commander(tx: Change, army: Army) -> str | None:
    """Makes room for a new commander, and gives the former one's name."""
    former = next((hero for hero in names.members(tx, Hero, army) if hero.commander), None)
    if not former:
        return None
    alter_hero(tx, former, "edited", {"commander": False})
    tx.session.flush()
    return former.name


def _values(rules: Rules, typed: Typed, now: HeroRecord | None) -> dict[str, Any]:
    values = read_fields(rules, "hero", typed, now)
    if "wounds" in values:
        wild_card = values.get("wild_card", not now or now.wild_card)
        read_count(values["wounds"], _("Wounds"), 0, falls_at(rules, wild_card))
    if values.get("played_by"):
        values.setdefault("player", True)
    if values.get("state") in ("dead", "retired"):
        values["commander"] = False
    return values
