"""The war's dated facts, in and out of their table."""

from collections.abc import Iterable
from dataclasses import replace

from sqlmodel import col, func, select

from campaign.rules.war.happenings import Happening, Party
from campaign.store.codec import decode, encode
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Army
from campaign.store.tables.war import WarEntry
from campaign.store.transaction import Change, Reading


def party_of(army: Army) -> Party:
    return Party(army.uid, army.name, army.faction)


def record(tx: Change, facts: Iterable[Happening]) -> list[Happening]:
    """Saves them as part of this step, unless they name an earlier one."""
    saved = [it if it.step else replace(it, step=tx.step) for it in facts]
    tx.session.flush()
    tx.connection.executemany(
        "INSERT INTO war_entry (step, day, siege_id, battle_id, happening) VALUES (?, ?, ?, ?, ?)",
        ((it.step, it.day, it.siege, it.battle, _stored_form(it)) for it in saved),
    )
    return saved


def happenings(
    tx: Reading, steps: range | None = None, siege: int | None = None, battle: int | None = None
) -> list[Happening]:
    """In the order in which they were entered."""
    # The stored text is not touched when a battle's date or the calendar changes. The columns are.
    query = (
        select(WarEntry.happening, func.coalesce(Battle.day, WarEntry.day))
        .outerjoin(Battle, col(WarEntry.battle_id) == Battle.id)
        .order_by(col(WarEntry.step), col(WarEntry.id))
    )
    if steps is not None:
        query = query.where(WarEntry.step >= steps.start, WarEntry.step < steps.stop)
    if siege is not None:
        query = query.where(WarEntry.siege_id == siege)
    if battle is not None:
        query = query.where(WarEntry.battle_id == battle)
    return [replace(decode(Happening, text), day=day) for text, day in tx.session.exec(query)]


def _stored_form(happening: Happening) -> str:
    """Without the fields that its kind leaves empty."""
    fields = {key: it for key, it in vars(happening).items() if it not in (None, "", ())}
    return encode(fields)
