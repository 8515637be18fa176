"""What the correction of a battle does to its heroes."""

from collections.abc import Collection, Iterator, Sequence

from sqlmodel import col, select

from campaign.records.battle import Forces
from campaign.records.roster import HeroChange
from campaign.rules.forces import SIDES, Fighter, Force
from campaign.store.service import alter_hero
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Hero
from campaign.store.tables.service import HeroEntry
from campaign.store.transaction import Change


def characters(force: Force) -> list[Fighter]:
    """Its heroes, and its commander unless that is a nameless stand-in."""
    return [it for it in (force.commander, *force.heroes) if it.name]


def note_participation(tx: Change, battle: Battle, before: Forces, after: Forces) -> None:
    """Writes in their service records who took part after all, and who did not."""
    old, new = (
        {hero.uid for side in SIDES for hero in characters(forces.side(side))}
        for forces in (before, after)
    )
    for hero in tx.session.exec(select(Hero).where(col(Hero.uid).in_(old ^ new))).all():
        kind = "enrolled" if hero.uid in new else "withdrawn"
        alter_hero(tx, hero, kind, {}, battle_id=battle.id)


def take_back_harm(tx: Change, battle: Battle) -> Iterator[HeroChange]:
    """Each hero ends up as if the battle had never been, with all that has happened since."""
    fought = select(HeroEntry.hero_id).filter_by(battle_id=battle.id, kind="battle")
    heroes = select(Hero).where(col(Hero.id).in_(fought), col(Hero.gone).is_(None))
    struck = set(tx.session.exec(select(Battle.id).filter_by(state="aborted"))) - {battle.id}
    for hero in tx.session.exec(heroes.order_by(col(Hero.id))).all():
        record = select(HeroEntry).filter_by(hero_id=hero.id).order_by(col(HeroEntry.id))
        entries, values = tx.session.exec(record).all(), {}
        for harm in ("wounds", "fatigue"):
            excess = _recount(entries, harm, struck) - _recount(entries, harm, {*struck, battle.id})
            if excess and getattr(hero, harm):
                values[harm] = max(getattr(hero, harm) - excess, 0)
        if values:
            yield alter_hero(tx, hero, "corrected", values, battle_id=battle.id)


def _recount(entries: Sequence[HeroEntry], harm: str, struck: Collection[int]) -> int:
    """Healing takes away only what there is, so harm that was healed is not taken back again."""
    level = 0
    for entry in entries:
        if entry.kind != "corrected" and entry.battle_id not in struck:
            level = max(level + getattr(entry, f"{harm}_change"), 0)
    return level
