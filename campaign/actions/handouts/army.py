"""Reading what an army's book is made from."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from campaign.actions.handouts import audience as readers
from campaign.actions.service_record import battles_borne
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.handouts import ArmyHandout, Honour, SightingHandout
from campaign.rules.forces import SIDES
from campaign.store import battles, roster
from campaign.store.file import Campaign
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Unit
from campaign.store.transaction import reading
from campaign.wording.labels import battle_title


def army_handout(
    campaign: Campaign, name: str, reader: str | None = None, gm: bool = False
) -> ArmyHandout | SightingHandout:
    with reading(campaign) as tx:
        audience, army = readers.find_audience(tx, reader, gm), roster.find_army(tx, name)
        friends, foes = readers.acquaintance(tx, audience)

        @cache
        def battle(number: int) -> BattleRecord:
            return battles.battle_record(tx, tx.session.get_one(Battle, number))

        if army.uid in foes:
            seen = readers.sighting(battle(foes[army.uid]), army.uid)
            return SightingHandout(campaign=tx.info.name, audience=audience, sighting=seen)
        if army.uid not in friends:
            raise Refusal(
                _(
                    "{reader} has not met {army} in battle, and knows nothing of it. "
                    "Leave out --for.",
                    reader=audience.name,
                    army=army.name,
                )
            )
        known = readers.battles_known(tx, audience)
        borne = {unit.uid: battles_borne(tx, unit) for unit in roster.members(tx, Unit, army)}
        numbers = {number for fought in borne.values() for number in fought}
        numbers |= {
            at for at, lineup in known.items() if any(army.uid in it for it in lineup.values())
        }
        earned = _honours(battle(number) for number in known if number in numbers)
        record = roster.army_record(tx, army)
        honours = {hero.uid: tuple(earned[hero.uid].values()) for hero in record.heroes} | {
            uid: tuple(earned[fought[at]][at] for at in sorted(fought) if at in earned[fought[at]])
            for uid, fought in borne.items()
        }
        return ArmyHandout(
            campaign=tx.info.name,
            audience=audience,
            secrets=readers.secrets_for(tx, audience),
            rules=tx.rules,
            army=record,
            battles=tuple(earned[army.uid].values()),
            honours=honours,
        )


def _honours(fought: Iterable[BattleRecord]) -> dict[str | None, dict[int, Honour]]:
    """By the uid of an army, unit or hero, then by the battle's number."""
    earned: dict[str | None, dict[int, Honour]] = defaultdict(dict)
    for battle in fought:
        for side in SIDES:
            honour = Honour(battle.number, battle_title(battle), battle.winner == side)
            for uid in battle.force(side).uids:
                earned[uid][battle.number] = honour
    return earned
