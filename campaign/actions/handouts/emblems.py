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
    if army.uid not in knowledge.emblems:
        is_friend = knowledge.is_friend(army.uid)
        faction = army.faction if is_friend else knowledge.faction_last_seen(army.uid)
        bearers = [army, faction_named(knowledge.tx, faction)]
        name = knowledge.name_of(army.uid, seen_as)
        knowledge.emblems[army.uid] = _emblem(knowledge.tx, name, [it for it in bearers if it])
    return knowledge.emblems[army.uid]


def banner_emblem(knowledge: Knowledge, banner: Banner) -> Emblem:
    if banner.uid is None:
        return Emblem(banner.name)
    return army_emblem(knowledge, knowledge.armies[banner.uid], banner.name)


def faction_emblem(knowledge: Knowledge, name: str) -> Emblem | None:
    """None if there is no such faction."""
    if name not in knowledge.emblems and (faction := faction_named(knowledge.tx, name)):
        known_as = knowledge.faction_name(faction.name)
        knowledge.emblems[name] = _emblem(knowledge.tx, known_as, [faction])
    return knowledge.emblems.get(name)


def side_emblem(knowledge: Knowledge, force: Force) -> Emblem:
    """Its faction's, where a faction took the field; else its first army's."""
    first = force.armies[0]
    of_faction = force.name != first.name and faction_emblem(knowledge, force.name)
    if not of_faction and first.uid and force.name == first.faction:  # It has a new name since.
        of_faction = faction_emblem(knowledge, knowledge.faction_last_seen(first.uid))
    return of_faction or banner_emblem(knowledge, first)


def _emblem(tx: Reading, name: str, bearers: list[Army | Faction]) -> Emblem:
    """`name` is the one by which the reader knows the first of the `bearers`.

    A new name keeps the shield. A name that was given up in format 1 or 2 still has its own,
    since that is the shield that this reader has seen.
    """
    names = [*bearers[0].former_names, bearers[0].name]
    if fold(name) in map(fold, names):
        name = names[0]
    colour = next((it.colour for it in bearers if it.colour), None)
    arms = next((tx.session.get_one(Picture, it.arms) for it in bearers if it.arms), None)
    return Emblem(name, colour, f"data:{arms.media_type};base64,{arms.data}" if arms else None)
