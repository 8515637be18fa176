"""Who a report is for, and which battles and armies they know of."""

from collections import defaultdict
from typing import cast

from sqlmodel import col, select

from campaign.i18n import _
from campaign.records.handouts import Audience, Lineup
from campaign.rules.forces import SIDES, Side
from campaign.store import roster
from campaign.store.tables.battles import Battle, BattleArmy
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Reading
from campaign.text import excerpt, fold, not_found


def find_audience(tx: Reading, reader: str | None, gm: bool) -> Audience:
    """`reader` is an army or, failing that, a faction; None is everyone."""
    if reader is None:
        return Audience(gm=gm)
    armies = roster.living_armies(tx)
    wanted = fold(reader)
    named = [army for army in armies if army.name_key == wanted]
    own = named or [army for army in armies if army.faction and fold(army.faction) == wanted]
    if not own:
        raise not_found(
            _('There is no army or faction "{name}".', name=excerpt(reader)),
            reader,
            (it for army in armies for it in (army.name, army.faction) if it),
            _("See them all: campaign army list"),
        )
    faction = fold(own[0].faction)
    mates = [army for army in armies if faction and fold(army.faction) == faction]
    return Audience(
        gm=gm,
        name=own[0].name if named else own[0].faction,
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
