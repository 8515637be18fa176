"""While a battle is open, those who fight in it stay as they took the field.

`changing` checks this after every change, so no action needs to know that a battle is open.
"""

from sqlmodel import Session, col, delete, insert, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.store.journal import Journal
from campaign.store.tables.battles import Battle, BattleEntry, Engaged

# What a battle does not read, and so may change under it.
_FREE_COLUMNS = {
    *("name", "name_key", "notes", "secret", "faction", "player", "commander"),
    *("colour", "arms", "played_by", "conditions", "parry", "edges"),
}
_OPEN = select(Battle).where(Battle.state == "open")
_ENGAGED = select(Engaged.member)


def open_battle(session: Session) -> Battle | None:
    return session.exec(_OPEN).first()


def engage(session: Session, uids: set[str]) -> None:
    """Makes these, and only these, the armies, units and heroes that are on the field."""
    engaged = set(session.exec(_ENGAGED))
    if released := engaged - uids:
        session.exec(delete(Engaged).where(col(Engaged.member).in_(released)))
    if arrived := sorted(uids - engaged):
        session.exec(insert(Engaged), params=[{"member": uid} for uid in arrived])


def drop_last_entries(session: Session, battle: Battle, count: int) -> None:
    own = select(BattleEntry.id).where(BattleEntry.battle_id == battle.id)
    last = own.order_by(col(BattleEntry.id).desc()).limit(count)
    session.exec(delete(BattleEntry).where(col(BattleEntry.id).in_(last)))


def check_open_battle_stands(session: Session, journal: Journal) -> None:
    engaged = set(session.exec(_ENGAGED))
    for before, after in journal.updates_of(engaged):
        if any(before[column] != after[column] for column in before.keys() - _FREE_COLUMNS):
            raise Refusal(
                _(
                    "That would change {name}, now fighting in the open battle. Close the battle "
                    "first: campaign battle finish, or campaign battle abort",
                    name=before["name"],
                )
            )
