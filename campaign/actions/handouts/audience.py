"""Who a report is for, and which battles and armies they know of."""

from collections import defaultdict
from typing import NamedTuple, cast

from sqlmodel import col, select

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.handouts import Audience, Lineup, Sighting
from campaign.rules.forces import SIDES, Side
from campaign.store import roster
from campaign.store.tables.battles import Battle, BattleArmy
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Reading
from campaign.text import fold


def find_audience(tx: Reading, reader: str | None, gm: bool) -> Audience:
    """`reader` is an army or, failing that, a faction; None is everyone."""
    if reader is None:
        return Audience(gm=gm)
    armies = roster.living_armies(tx)
    title, own = roster.army_or_faction(armies, reader)
    if not own:
        raise roster.no_army_or_faction(armies, reader, _("See them all: campaign army list"))
    faction = fold(own[0].faction)
    mates = [army for army in armies if faction and fold(army.faction) == faction]
    return Audience(
        gm=gm,
        name=title,
        own=frozenset(army.uid for army in own),
        faction=frozenset(army.uid for army in own + mates),
    )


def battles_known(tx: Reading, audience: Audience) -> dict[int, Lineup]:
    """The finished battles that the audience knows of, by number, in the order fought."""
    finished = Battle.state == "finished"
    enlisted = select(BattleArmy.battle_id, BattleArmy.side, Army.uid).join(Army).join(Battle)
    armies: dict[tuple[int, Side], list[str]] = defaultdict(list)
    for number, side, uid in tx.session.exec(enlisted.where(finished)):
        armies[number, cast(Side, side)].append(uid)
    numbers = select(Battle.id).where(finished).order_by(col(Battle.step), col(Battle.id))
    lineups: dict[int, Lineup] = {
        number: {side: armies[number, side] for side in SIDES}
        for number in tx.session.exec(numbers)
    }
    return {number: lineup for number, lineup in lineups.items() if audience.sides_known(lineup)}


class Acquaintance(NamedTuple):
    friends: frozenset[str]
    """The uids of the armies that they see in full."""
    foes: dict[str, int]
    """Those of the others that they have met, each with the battle in which they last did."""


def acquaintance(tx: Reading, audience: Audience) -> Acquaintance:
    """An army of another faction is a friend or a foe as it was when they last met."""
    if audience.name is None:
        return Acquaintance(frozenset(tx.session.exec(select(Army.uid))), {})
    last_met: dict[str, int | None] = {}
    for number, lineup in battles_known(tx, audience).items():
        own = audience.sides_known(lineup)
        for side in SIDES:
            last_met |= {uid: None if side in own else number for uid in lineup[side] if uid}
    last_met |= dict.fromkeys(audience.faction)
    foes = {uid: number for uid, number in last_met.items() if number}
    return Acquaintance(frozenset(last_met.keys() - foes.keys()), foes)


def sighting(battle: BattleRecord, army_uid: str) -> Sighting:
    force, name = next(
        (battle.force(side), banner.name)
        for side in SIDES
        for banner in battle.force(side).armies
        if banner.uid == army_uid
    )
    leaders = (it for it in (force.commander, *force.heroes) if it.army == name)
    return Sighting(
        name=name,
        battle=battle,
        troops=tuple(troop for troop in force.troops if troop.army == name),
        leaders=tuple(it.name for it in leaders if it.name),
    )


def secrets_for(tx: Reading, audience: Audience) -> dict[str, str]:
    if not audience.gm:
        return {}
    return {
        uid: secret
        for table in (Army, Unit, Hero)
        for uid, secret in tx.session.exec(
            select(table.uid, table.secret).where(table.secret != "")
        )
    }
