"""Reading what a battle's report, or the sheet for one about to be played, is made from."""

from campaign.actions.battle.setup import opening_for
from campaign.actions.handouts.audience import battles_known, find_audience, secrets_for
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import BattleRecord, Setup
from campaign.records.handouts import Audience, BattleHandout, TableHandout, lineup_of
from campaign.store import battles
from campaign.store.file import Campaign
from campaign.store.transaction import Reading, reading
from campaign.text import clean_line


def battle_handout(
    campaign: Campaign, number: int | None = None, reader: str | None = None, gm: bool = False
) -> BattleHandout:
    """With no number, the latest battle that the reader had a part in."""
    with reading(campaign) as tx:
        audience = find_audience(tx, reader, gm)
        return BattleHandout(
            campaign=tx.info.name,
            audience=audience,
            secrets=secrets_for(tx, audience),
            battle=_battle_seen(tx, audience, number),
        )


def table_handout(
    campaign: Campaign, setup: Setup, reader: str | None = None, gm: bool = False
) -> TableHandout:
    with reading(campaign) as tx:
        audience = find_audience(tx, reader, gm)
        opening = opening_for(tx, setup, players_present=True)
        if not audience.sides_known(lineup_of(opening)):
            raise Refusal(
                _(
                    "{reader} is on neither side of this battle. Give --for an army that is, "
                    "or leave it out.",
                    reader=audience.name,
                )
            )
        return TableHandout(
            campaign=tx.info.name,
            audience=audience,
            secrets=secrets_for(tx, audience),
            rules=tx.rules,
            opening=opening,
            name=clean_line(setup.name),
            place=clean_line(setup.place),
            date=clean_line(setup.date),
        )


def _battle_seen(tx: Reading, audience: Audience, number: int | None) -> BattleRecord:
    battle = battles.battle_record(tx, battles.find_battle(tx, number))
    if audience.sides_known(lineup_of(battle)):
        return battle
    if number is not None:
        raise Refusal(
            _(
                "{reader} had no part in battle {number}. Choose another battle, "
                "or leave out --for.",
                reader=audience.name,
                number=str(number),
            )
        )
    if known := battles_known(tx, audience):
        return battles.battle_record(tx, battles.find_battle(tx, max(known)))
    raise Refusal(_("{reader} has fought no battle yet. Leave out --for.", reader=audience.name))
