"""What the book of an army, or of a faction, is made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from campaign.actions.handouts.audience import Knowledge, unknown_to_them
from campaign.actions.handouts.emblems import army_emblem, faction_emblem
from campaign.actions.handouts.purse_and_casualties import purse_view, with_absences
from campaign.actions.handouts.roster import army_in_full
from campaign.actions.handouts.sightings import sighting
from campaign.actions.service_record import battles_borne
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.battle_view import Emblem
from campaign.records.handouts import ArmyHandout, ArmyView, Honour, Reader
from campaign.rules.forces import SIDES
from campaign.store import names
from campaign.store.file import Campaign
from campaign.store.players import players_armies
from campaign.store.tables.roster import Army, Unit
from campaign.store.transaction import reading
from campaign.text import fold
from campaign.wording.labels import battle_title


def army_handout(
    campaign: Campaign, name: str, reader: Reader = None, gm: bool = False
) -> ArmyHandout:
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        name, armies = names.find_armies(tx, name)
        is_faction = armies[0].name != name
        friends = [it for it in armies if knowledge.is_friend(it.uid)]
        # An enemy faction is made of the armies that were last seen in it.
        foes = [
            uid
            for uid in knowledge.foes
            if (
                knowledge.faction_last_seen(uid) == fold(name)
                if is_faction
                else uid == armies[0].uid
            )
        ]
        if not friends and not foes:
            raise _never_met(knowledge.audience.name, name)
        purses = knowledge.knows_purses(friends)
        views = [_army_view(knowledge, army, army.uid in purses) for army in friends]
        sightings = [sighting(knowledge, uid) for uid in foes]
        if is_faction:
            emblem = faction_emblem(knowledge, name) or Emblem(name)
            name = knowledge.faction_name(name)
        else:
            name = name if views else sightings[0].name
            emblem = views[0].emblem if views else sightings[0].emblem
        return ArmyHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            rules=tx.rules,
            name=name,
            emblem=emblem,
            armies=views,
            sightings=sightings,
        )


def players_handouts(campaign: Campaign, chosen: Sequence[str]) -> list[ArmyHandout]:
    """A book for each army's own eyes. With none chosen, for each of the players'."""
    with reading(campaign) as tx:
        armies = [army for name in chosen for army in names.find_armies(tx, name)[1]]
        armies = armies or players_armies(tx)
        if not armies:
            raise Refusal(
                _(
                    "No army is the players' yet. Name an army or a faction with --army, or mark "
                    "it: campaign army edit ARMY --player"
                )
            )
        return [army_handout(campaign, it, it) for it in dict.fromkeys(it.name for it in armies)]


def _never_met(reader: str | None, army: str) -> Refusal:
    if reader is None:
        fact = _("The players have not met {army} in battle, and know nothing of it.", army=army)
    else:
        fact = _(
            "{reader} {reader:has|have} not met {army} in battle, and "
            "{reader:knows|know} nothing of it.",
            reader=reader,
            army=army,
        )
    return unknown_to_them(fact)


def _army_view(knowledge: Knowledge, army: Army, with_purse: bool) -> ArmyView:
    tx, record = knowledge.tx, army_in_full(knowledge, army)
    borne = {unit.uid: battles_borne(tx, unit) for unit in names.members(tx, Unit, army)}
    numbers = {*knowledge.meetings(army.uid), *(it for fought in borne.values() for it in fought)}
    earned = _honours(knowledge.battle_record(it) for it in knowledge.battles if it in numbers)
    honours = {hero.uid: list(earned[hero.uid].values()) for hero in record.heroes} | {
        uid: [earned[fought[at]][at] for at in sorted(fought) if at in earned[fought[at]]]
        for uid, fought in borne.items()
    }
    view = ArmyView(
        army=record,
        emblem=army_emblem(knowledge, army),
        battles=list(earned[army.uid].values()),
        honours=honours,
        purse=purse_view(knowledge, army) if with_purse else None,
    )
    return with_absences(knowledge, view)


def _honours(fought: Iterable[BattleRecord]) -> dict[str | None, dict[int, Honour]]:
    """By the uid of an army, unit or hero, then by the battle's number."""
    earned: dict[str | None, dict[int, Honour]] = defaultdict(dict)
    for battle in fought:
        for side in SIDES:
            honour = Honour(battle_title(battle), battle.winner == side)
            for uid in battle.force(side).uids:
                earned[uid][battle.number] = honour
    return earned
