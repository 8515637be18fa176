"""What has been put right in a deed. A battle reads this without loading the missions' tables."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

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
    return tuple(decode(Amendment, it.amendment) for it in tx.rows(Correction, **link_to(deed)))


def append_amendments(
    tx: Change, deed: "Battle | Mission", amendments: Iterable[Amendment]
) -> None:
    tx.add(*(Correction(step=tx.step, amendment=encode(it), **link_to(deed)) for it in amendments))
