"""Factions. An army holds its faction's name, and the faction's row holds the rest."""

import json

from sqlmodel import col, select, update

from campaign.store.tables.history import Step
from campaign.store.tables.roster import Allegiance, Army, Faction
from campaign.store.transaction import Change, Reading
from campaign.text import fold


def faction_named(tx: Reading, name: str) -> Faction | None:
    return tx.session.exec(select(Faction).where(Faction.name_key == fold(name))).first()


def ensure_faction(tx: Change, name: str, army: Army | None = None) -> str:
    """Finds or creates the faction, and gives the name to store in `army.faction`.

    A faction keeps its spelling while any army other than `army` belongs to it.
    """
    if not name:
        return ""
    faction = faction_named(tx, name)
    if not faction:
        tx.add(Faction(name=name, name_key=fold(name)))
        return name
    others = select(Army.faction).where(col(Army.gone).is_(None), Army.id != (army and army.id))
    if faction.name != name and faction.name_key not in map(fold, tx.session.exec(others)):
        faction.name = name
    return faction.name


def rename_faction(tx: Change, faction: Faction, name: str) -> None:
    """In the past too, since it is the same faction, and nobody has changed sides."""
    from campaign.store.tables.battles import BattleArmy  # Late: most commands do without it.

    for table in (Army, Allegiance, BattleArmy):
        for spelling in tx.session.exec(select(table.faction).distinct()).all():
            if fold(spelling) == faction.name_key:
                tx.session.exec(update(table).filter_by(faction=spelling).values(faction=name))
    faction.name, faction.name_key = name, fold(name)


def renamings(tx: Reading) -> list[tuple[int, str, str]]:
    """The step, the old name and the new one of each, oldest first. Only the log keeps them."""
    edits = select(Step.id, Step.details).filter_by(action="faction.edit", undone=False)
    changes = (
        (step, json.loads(details).get("changes", {}))
        for step, details in tx.session.exec(edits.order_by(col(Step.id)))
    )
    return [(step, it["name"][0], it["name"][1]) for step, it in changes if "name" in it]


def faction_at(tx: Reading, army_id: int, step: int) -> str:
    """The army's faction at that step."""
    own = select(Allegiance.faction).filter_by(army_id=army_id).where(Allegiance.step <= step)
    return tx.session.exec(own.order_by(col(Allegiance.id).desc())).first() or ""
