"""Adding, changing and removing armies, and changing factions."""

import re
from collections.abc import Sequence
from typing import Any

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.text import clean_name, clean_notes
from campaign.members import names, queries
from campaign.members.names import ensure_faction, faction_named, rename_faction
from campaign.members.players import players_armies, say_if_not_theirs
from campaign.members.queries import is_faction
from campaign.members.records import ArmyRecord, FactionRecord, IncomeChange, values_of
from campaign.members.service import alter_hero, alter_unit, raise_hero, raise_unit
from campaign.roster.fields import Typed, describe_edit, read_fields, read_heraldry, set_article
from campaign.roster.heroes import new_hero_values
from campaign.store.tables.roster import Army, Faction, Hero, Unit
from campaign.store.transaction import Campaign, Change, changing, reading

_OF_A_FACTION = {"colour", "arms", "article", "income", "player"}


def add_army(campaign: Campaign, name: str, typed: Typed, troops: Sequence[str] = ()) -> ArmyRecord:
    """Each of `troops` is a list such as "300 light infantry, 20 heavy cavalry veteran".

    The name may bring such a list after a colon, as a passing foe's does.
    """
    if not troops and (found := re.fullmatch(r"(.+?): *(\d[\d., ]* \D.*)", name)):
        name, troops = found[1], [found[2]]
    with changing(campaign, "army.add") as tx:
        army = _new_army(tx, name, {})
        _alter(tx, army, typed, {})
        _set_income(tx, army.name, [army], typed)
        if troops:
            _raise_troops(tx, army, "; ".join(troops))
        return queries.army_record(tx, army)


def copy_army(campaign: Campaign, source_name: str, name: str) -> ArmyRecord:
    """Like units and leaders, with no past, wounds or secrets. No player's hero is copied."""
    with changing(campaign, "army.copy") as tx:
        source = names.find_army(tx, source_name)
        army = _new_army(tx, name, {"notes": source.notes, "conditions": source.conditions})
        _alter(tx, army, {"faction": source.faction}, {})
        for unit in names.members(tx, Unit, source):
            values = values_of(unit, "unit", army_id=army.id, secret="")
            raise_unit(tx, Unit(**values, **names.free_name(unit.name, None)))
        for hero in names.members(tx, Hero, source):
            if not hero.player and hero.state == "active":
                values = values_of(hero, "hero", army_id=army.id, secret="", wounds=0, fatigue=0)
                naming = names.free_name(hero.name, None)
                raise_hero(tx, Hero(**values, **naming, conditions=hero.conditions))
        tx.describe(other=source.name)
        return queries.army_record(tx, army)


def edit_army(
    campaign: Campaign, name: str, new_name: str | None, typed: Typed, accept: bool = False
) -> tuple[ArmyRecord, ArmyRecord, list[IncomeChange]]:
    """Gives the army before and after."""
    with changing(campaign, "army.edit") as tx:
        army = names.find_army(tx, name)
        before = queries.army_record(tx, army)
        naming: dict[str, Any] = {}
        if new_name is not None:
            naming = names.free_name(new_name, names.army_named(tx, new_name), army)
        _alter(tx, army, typed, naming, describe=True)
        tx.describe(army=army.name)
        if army.faction != before.faction and not accept:
            from campaign.roster.side_effects import confirm_side_effects

            confirm_side_effects(tx, turned=[army.id])
        return before, queries.army_record(tx, army), _set_income(tx, army.name, [army], typed)


def edit_faction(
    campaign: Campaign, name: str, new_name: str | None, typed: Typed, each: bool | None = None
) -> tuple[FactionRecord, FactionRecord, list[IncomeChange]]:
    """Gives the faction before and after."""
    with changing(campaign, "faction.edit") as tx:
        title, armies = names.find_armies(tx, name)
        if any(value not in (None, ()) for it, value in typed.items() if it not in _OF_A_FACTION):
            raise Refusal(
                _(
                    '"{name}" is a faction, which has only a name, an article, a colour and a '
                    "coat of arms. For anything else, name one of its armies.",
                    name=title,
                )
            )
        faction = faction_named(tx, ensure_faction(tx, title))
        assert faction
        before = _faction_record(faction)
        faction.sqlmodel_update(read_heraldry(tx, typed))
        _mark_faction(faction, armies, typed.get("player"))
        if new_name is not None:
            if faction_named(tx, new_name) not in (None, faction) or names.army_named(tx, new_name):
                raise names.name_in_use(new_name)
            rename_faction(tx, faction, clean_name(new_name))
            tx.describe(changes={"name": [before.name, faction.name]})
        set_article(tx, faction.name, typed.get("article"))
        tx.describe(faction=faction.name)
        return before, _faction_record(faction), _set_income(tx, title, armies, typed, each)


def merge_armies(
    campaign: Campaign, name: str, other_name: str, accept: bool = False
) -> tuple[ArmyRecord, ArmyRecord]:
    """The other joins the first. Gives the first, and the other as it was."""
    from campaign.roster.side_effects import confirm_side_effects
    from campaign.treasury.actions import pass_on

    with changing(campaign, "army.merge") as tx:
        army, other = names.find_army(tx, name), names.find_army(tx, other_name, whole=True)
        if army.id == other.id:
            raise Refusal(_("An army cannot join itself. Name two different armies."))
        record = queries.army_record(tx, other)
        was_players = other.id in {it.id for it in players_armies(tx)}
        has_commander = any(hero.commander for hero in names.members(tx, Hero, army))
        for unit in names.members(tx, Unit, other):
            alter_unit(tx, unit, "moved", _joining(tx, unit, army, other))
        for hero in names.members(tx, Hero, other):
            command = {"commander": hero.commander and not has_commander}
            alter_hero(tx, hero, "moved", _joining(tx, hero, army, other) | command)
        pass_on(tx, other, army)
        army.notes = clean_notes(f"{army.notes}\n\n{other.notes}")
        army.secret = clean_notes(f"{army.secret}\n\n{other.secret}")
        other.gone, other.merged_into = "merged", army.id
        tx.describe(army=army.name, other=other.name)
        if not accept:
            confirm_side_effects(tx)
        if was_players:
            say_if_not_theirs(tx, army)
        return queries.army_record(tx, army), record


def remove_army(campaign: Campaign, name: str, accept: bool = False) -> ArmyRecord:
    """Its units and heroes go with it. Gives the army as it was."""
    from campaign.roster.side_effects import confirm_side_effects, lost_with_army

    with changing(campaign, "army.remove") as tx:
        army = names.find_army(tx, name, whole=True)
        record = queries.army_record(tx, army)
        for unit in names.members(tx, Unit, army):
            alter_unit(tx, unit, "removed", {"gone": "removed"})
        for hero in names.members(tx, Hero, army):
            alter_hero(tx, hero, "removed", {"gone": "removed"})
        army.gone = "removed"
        tx.describe(army=army.name)
        if not accept:
            confirm_side_effects(tx, lost_with_army(tx, army, {it.uid for it in record.units}))
        return record


def _new_army(tx: Change, name: str, values: dict[str, Any]) -> Army:
    army = Army(**names.free_name(name, names.army_named(tx, name)), **values)
    tx.add(army)
    tx.describe(army=army.name)
    return army


def _alter(
    tx: Change, army: Army, typed: Typed, naming: dict[str, Any], describe: bool = False
) -> None:
    values = read_fields(tx.rules, "army", typed) | read_heraldry(tx, typed) | naming
    if "faction" in values:
        values["faction"] = ensure_faction(tx, values["faction"], army)
    if typed.get("player") is not None:
        values["player"] = typed["player"]
    if describe:
        describe_edit(tx, army, values)
    army.sqlmodel_update(values)
    set_article(tx, army.name, typed.get("article"))


def _mark_faction(faction: Faction, armies: Sequence[Army], player: bool | None) -> None:
    """An army's own mark stands, unless it would keep open what the GM has just closed."""
    if player is not None:
        faction.player = player
    for army in armies:
        if army.player and player is False:
            army.player = None


def _set_income(
    tx: Change, title: str, armies: Sequence[Army], typed: Typed, each: bool | None = None
) -> list[IncomeChange]:
    if typed.get("income") is None:
        return []
    from campaign.treasury.actions import set_income

    return set_income(tx, title, armies, typed["income"], each)


def _raise_troops(tx: Change, army: Army, listing: str) -> None:
    from campaign.house_rules.own_types import adopting_types
    from campaign.rules.notation import parse_troops, take_leader

    listing, leader = take_leader(tx.rules, listing)
    with adopting_types(tx, listing) as text:
        troops = parse_troops(tx.rules, text)
    if leader:
        traits = {"battle": str(leader.battle), "spirit": str(leader.spirit)}
        values: dict[str, Any] = new_hero_values(tx.rules) | traits
        naming = names.free_name(leader.name, None)
        raise_hero(tx, Hero(army_id=army.id, commander=True, **naming, **values))
    for name, strength in troops:
        naming = names.free_name(name, names.member_named(tx, Unit, army, name))
        raise_unit(tx, Unit(army_id=army.id, **naming, **vars(strength)))


def _joining(tx: Change, member: names.Member, army: Army, former: Army) -> dict[str, Any]:
    """Where its name is taken in the new army, it adds that of its former one."""
    name, number = member.name, 0
    while names.member_named(tx, type(member), army, name):
        number += 1
        suffix = former.name[:40] + f" {number}" * (number > 1)
        name = f"{member.name[:150]} ({suffix})"
    return names.fields_for_move(tx, member, army, name)


def _faction_record(faction: Faction) -> FactionRecord:
    return FactionRecord(name=faction.name, colour=faction.colour, arms=faction.arms)


def players_names(campaign: Campaign) -> list[str]:
    with reading(campaign) as tx:
        return [army.name for army in players_armies(tx)]


def armies_to_ask_about(campaign: Campaign) -> list[str]:
    """All of them, until one is the players' or the GM has said that none is."""
    with reading(campaign) as tx:
        if tx.info.no_players or players_armies(tx):
            return []
        return [army.name for army in names.living_armies(tx)]


def name_players(campaign: Campaign, chosen: Sequence[str]) -> None:
    """Marks these armies and factions. To choose none is an answer too."""
    with changing(campaign, "players.name") as tx:
        tx.info.no_players = not chosen
        for name in chosen:
            edit = edit_faction if is_faction(campaign, name) else edit_army
            edit(campaign, name, None, {"player": True})
