"""Whom the log is asked about: any army or unit that bears a name, or ever did."""

from campaign.i18n import _
from campaign.store.file import driver
from campaign.store.log import former_army_names
from campaign.store.transaction import Reading
from campaign.text import excerpt, fold, not_found

Names = list[tuple[str, str]]
"""Pairs of a uid and a name."""


def armies_ever_named(tx: Reading, name: str) -> set[str]:
    connection = driver(tx.session)
    names: Names = connection.execute("SELECT uid, name FROM army").fetchall()
    names += former_army_names(connection)
    message = _('There is no army "{name}".', name=excerpt(name))
    return _bearers(names, name, message, _("See them all: campaign army list"))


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


def _bearers(names: Names, typed: str, message: str, otherwise: str) -> set[str]:
    key = fold(typed)
    if uids := {uid for uid, name in names if fold(name) == key}:
        return uids
    raise not_found(message, typed, (name for _uid, name in names), otherwise)
