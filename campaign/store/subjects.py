"""Whom a log or a service record is asked about: anyone who bears a name, or ever did."""

from collections.abc import Sequence

from sqlmodel import col, select

from campaign.i18n import _
from campaign.store import names as living
from campaign.store.file import driver
from campaign.store.log import former_army_names
from campaign.store.names import Member
from campaign.store.tables.roster import Army
from campaign.store.transaction import Reading
from campaign.text import clean_name, excerpt, fitting, fold, not_found

Names = list[tuple[str, str]]
"""Pairs of a uid and a name."""


def armies_and_merged(tx: Reading, name: str) -> set[str]:
    """The uids of those that ever had this name, and of the armies that they have taken in."""
    named = select(Army).where(col(Army.uid).in_(_armies_ever_named(tx, name)))
    return {army.uid for army in with_merged(tx, tx.session.exec(named).all())}


def _armies_ever_named(tx: Reading, name: str) -> set[str]:
    connection = driver(tx.session)
    names: Names = connection.execute("SELECT uid, name FROM army").fetchall()
    names += former_army_names(connection)
    if not any(fold(known) == fold(name) for _uid, known in names):
        _title, armies = living.army_or_faction(tx, name)
        if armies:
            return {army.uid for army in armies}
    message = _('There is no army "{name}".', name=excerpt(name))
    return _bearers(names, name, message, _("See them all: campaign army list"))


def with_merged(tx: Reading, armies: Sequence[Army]) -> list[Army]:
    """These, and each army that they have taken in, whose story is now theirs."""
    found = list(armies)
    for army in found:
        found += tx.session.exec(select(Army).filter_by(merged_into=army.id))
    return found


def units_ever_named(tx: Reading, name: str, armies: set[str] | None) -> set[str]:
    """With `armies`, only a unit that has served in one of them."""
    service = (
        driver(tx.session)
        .execute(
            "SELECT unit.uid, served.name, army.uid "
            "FROM (SELECT DISTINCT unit_id, name, army_id FROM service_entry) AS served "
            "JOIN unit ON unit.id = served.unit_id JOIN army ON army.id = served.army_id"
        )
        .fetchall()
    )
    wanted = {uid for uid, _name, army in service if armies is None or army in armies}
    names = [(uid, known) for uid, known, _army in service if uid in wanted]
    message = _('There is no unit "{name}".', name=excerpt(name))
    return _bearers(names, name, message, _("See them all: campaign unit list"))


def find_even_if_gone(tx: Reading, table: type[Member], army: str | None, name: str) -> Member:
    """The living bearer of a name, else the last to have borne it, else one that it is short for.

    A uid will do for the name.
    """
    armies = None if army is None else _armies_called(tx, army)
    bearers = living.ever_called(tx, table, name, armies)
    present = [it for it in bearers if _bears(it, fold(clean_name(name)), armies)]
    if len(present) == 1:
        return present[0]
    if bearers and not present:
        return bearers[0]
    return living.find_member(
        tx, table, armies[0].name if armies and len(armies) == 1 else army, name
    )


def _bears(member: Member, key: str, armies: Sequence[Army] | None) -> bool:
    is_there = not armies or member.army_id in (army.id for army in armies)
    return is_there and not member.gone and member.name_key == key


def _armies_called(tx: Reading, name: str) -> Sequence[Army]:
    """All that have this name, removed ones too; else a faction's, or one that it is short for."""
    query = select(Army).filter_by(name_key=fold(clean_name(name)))
    return tx.session.exec(query).all() or living.find_armies(tx, name)[1]


def _bearers(names: Names, typed: str, message: str, otherwise: str) -> set[str]:
    fits = {fold(it) for it in fitting(typed, (name for _uid, name in names))}
    key = fits.pop() if len(fits) == 1 else fold(typed)
    if uids := {uid for uid, name in names if fold(name) == key}:
        return uids
    raise not_found(message, typed, (name for _uid, name in names), otherwise)
