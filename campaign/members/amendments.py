"""What has been put right in a deed. A battle reads this without loading the missions' tables."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sqlmodel import col, select

from campaign.members.records import Amendment
from campaign.members.service import DeedLink
from campaign.store.codec import decode, encode
from campaign.store.tables.battles import Battle, Correction
from campaign.store.transaction import Change, Reading

if TYPE_CHECKING:
    from campaign.store.tables.missions import Mission


def link_to(deed: "Battle | Mission") -> DeedLink:
    """The column, and its value, by which a row points at the deed."""
    return {"battle_id": deed.id} if isinstance(deed, Battle) else {"mission_id": deed.id}


def amendments_of(tx: Reading, deed: "Battle | Mission") -> tuple[Amendment, ...]:
    query = select(Correction.amendment).filter_by(**link_to(deed)).order_by(col(Correction.id))
    return tuple(decode(Amendment, text) for text in tx.session.exec(query))


def append_amendments(
    tx: Change, deed: "Battle | Mission", amendments: Iterable[Amendment]
) -> None:
    tx.add(*(Correction(step=tx.step, amendment=encode(it), **link_to(deed)) for it in amendments))
