"""The corrections made to a battle or a mission."""

from collections.abc import Iterable

from sqlmodel import col, select

from campaign.records.amendment import Amendment
from campaign.store.codec import decode, encode
from campaign.store.deeds import Deed, link_to
from campaign.store.tables.service import Correction
from campaign.store.transaction import Change, Reading


def amendments_of(tx: Reading, deed: Deed) -> tuple[Amendment, ...]:
    query = select(Correction.amendment).filter_by(**link_to(deed)).order_by(col(Correction.id))
    return tuple(decode(Amendment, text) for text in tx.session.exec(query))


def append_amendments(tx: Change, deed: Deed, amendments: Iterable[Amendment]) -> None:
    tx.add(*(Correction(step=tx.step, amendment=encode(it), **link_to(deed)) for it in amendments))
