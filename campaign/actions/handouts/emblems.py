"""The colour and the shield by which a reader knows each army and faction."""

from campaign.actions.handouts.audience import Knowledge
from campaign.records.battle_view import Emblem
from campaign.rules.forces import Banner, Force
from campaign.store.factions import faction_named
from campaign.store.tables.roster import Army, Faction, Picture
from campaign.store.transaction import Reading
from campaign.text import fold


def army_emblem(knowledge: Knowledge, army: Army, seen_as: str = "") -> Emblem:
    """What an army lacks, it takes from its faction. An enemy keeps the name and the faction
    that it had when last met, so that its shield does not tell of a change since.
    """
    name, faction = army.name, army.faction
    if not knowledge.is_friend(army.uid):
        name = knowledge.name_of(army.uid, seen_as)
        faction = knowledge.faction_last_seen(army.uid)
    bearers = [army, faction_named(knowledge.tx, faction) if faction else None]
    return _emblem(knowledge.tx, name, [it for it in bearers if it])


def banner_emblem(knowledge: Knowledge, banner: Banner) -> Emblem:
    if banner.uid is None:
        return Emblem(banner.name)
    return army_emblem(knowledge, knowledge.armies[banner.uid], banner.name)


def faction_emblem(tx: Reading, name: str) -> Emblem:
    faction = faction_named(tx, name)
    return _emblem(tx, name, [faction] if faction else [])


def side_emblem(knowledge: Knowledge, force: Force) -> Emblem:
    """Its faction's, where a faction took the field; else its first army's."""
    first = force.armies[0]
    is_faction = fold(force.name) != fold(first.name) and faction_named(knowledge.tx, force.name)
    if is_faction:
        return faction_emblem(knowledge.tx, force.name)
    return banner_emblem(knowledge, first)


def _emblem(tx: Reading, name: str, bearers: list[Army | Faction]) -> Emblem:
    colour = next((it.colour for it in bearers if it.colour), None)
    arms = next((tx.session.get_one(Picture, it.arms) for it in bearers if it.arms), None)
    return Emblem(name, colour, f"data:{arms.media_type};base64,{arms.data}" if arms else None)
