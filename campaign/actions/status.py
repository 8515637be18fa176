"""Where the campaign stands. Nothing here reads past battles or the whole log."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from sqlmodel import col, or_, select

from campaign.records.roster import HeroRecord
from campaign.records.status import NearPromotion, Status
from campaign.rules.power import ladder, quality_of
from campaign.store import log, roster
from campaign.store.file import Campaign, driver
from campaign.store.open_battle import open_battle
from campaign.store.tables.roster import Hero
from campaign.store.transaction import Reading, reading

if TYPE_CHECKING:
    from campaign.records.battle import BattleRecord
    from campaign.records.war import Outlook

_LATEST_STEPS = 5


def get_status(campaign: Campaign) -> Status:
    with reading(campaign) as tx:
        return Status(
            name=tx.info.name,
            rules=tx.rules,
            armies=tuple(roster.army_summaries(tx)),
            open_battle=_open_battle(tx),
            unwell=tuple(_unwell(tx)),
            near_promotion=tuple(_near_promotion(tx)),
            war=_outlook(tx),
            latest=tuple(log.latest_steps(driver(tx.session), _LATEST_STEPS)),
        )


def _outlook(tx: Reading) -> "Outlook | None":
    if tx.today is None and not driver(tx.session).execute("SELECT 1 FROM purse").fetchone():
        return None
    from campaign.actions.war.outlook import outlook

    return outlook(tx)


def _open_battle(tx: Reading) -> "BattleRecord | None":
    if not (battle := open_battle(tx.session)):
        return None
    from campaign.store.battles import stored_record  # Brings in the whole engine.

    return stored_record(tx, battle)


def _unwell(tx: Reading) -> list[HeroRecord]:
    unwell = or_(Hero.wounds > 0, Hero.fatigue > 0, Hero.state == "captive")
    serving = col(Hero.state).in_(("active", "captive"))
    query = select(Hero).where(unwell, serving, col(Hero.gone).is_(None))
    heroes = tx.session.exec(query.order_by(col(Hero.id))).all()
    records = (roster.hero_record(tx.rules, tx.army(hero.army_id), hero) for hero in heroes)
    return sorted(records, key=lambda hero: (not hero.incapacitated, -hero.wounds))


def _near_promotion(tx: Reading) -> Iterator[NearPromotion]:
    quality = cache(partial(quality_of, tx.rules))
    one_short = [needed - 1 for needed, _quality in ladder(tx.rules)]
    rows = driver(tx.session).execute(
        "SELECT army.name, unit.name, soldiers, missions, trained FROM unit "
        "JOIN army ON army.id = army_id WHERE unit.gone IS NULL AND soldiers > 0 "
        f"AND (NOT trained OR missions IN ({', '.join('?' * len(one_short))})) "
        "ORDER BY soldiers DESC, unit.id",
        one_short,
    )
    for army, name, soldiers, missions, trained in rows:
        now, then = quality(missions, trained), quality(missions + 1, True)
        yield NearPromotion(army, name, soldiers, now, then)
