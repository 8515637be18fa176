"""What a change to the roster means for the wounded, the prisoners and the sieges.

The door calls this after every change while the clock runs, so no action needs to know of them.
"""

import json

from sqlmodel import col, select

from campaign.errors import notify
from campaign.i18n import _
from campaign.store.file import driver
from campaign.store.journal import Journal
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.tables.war import Casualty
from campaign.store.transaction import Change

# Only among what the step touched, so that the cost follows the change and not the campaign.
_ADRIFT = """
    SELECT casualty.id FROM json_each(:uids) AS touched
    CROSS JOIN unit ON unit.uid = touched.value CROSS JOIN casualty ON unit_id = unit.id
    WHERE away > 0 AND (unit.gone IS NOT NULL OR captor_id = army_id)
    UNION
    SELECT casualty.id FROM json_each(:uids) AS touched
    CROSS JOIN army ON army.uid = touched.value CROSS JOIN casualty ON captor_id = army.id
    WHERE away > 0 AND army.gone IS NOT NULL
"""
_BESIEGED = """
    SELECT 1 FROM siege JOIN siege_army ON siege_id = siege.id JOIN army ON army.id = army_id
    WHERE state = 'open' AND army.uid IN (SELECT value FROM json_each(:uids))
"""


def follow(tx: Change, journal: Journal) -> None:
    connection, touched = driver(tx.session), {"uids": json.dumps(list(journal.touched))}
    if adrift := [row[0] for row in connection.execute(_ADRIFT, touched)]:
        _follow_units(tx, adrift)
    if connection.execute(_BESIEGED, touched).fetchone():
        _follow_sieges(tx, journal)


def _follow_units(tx: Change, casualty_ids: list[int]) -> None:
    """They pass to a unit that takes theirs in, and are lost with one that is removed.

    Prisoners go free when their captor is gone, or has become their own army.
    """
    from campaign.store.war.casualties import away, end_captivity, never_come_back
    from campaign.store.war.happenings import record

    freed = []
    for casualty, unit in away(tx, col(Casualty.id).in_(casualty_ids)):
        while unit.gone == "merged":
            unit = _taken_in_by(tx, unit)
        casualty.unit_id = unit.id
        captor = tx.army(casualty.captor_id) if casualty.captor_id else None
        if unit.gone:
            never_come_back(casualty, casualty.away)
        elif captor and (captor.gone or captor.id == unit.army_id):
            freed.append(((casualty, unit), casualty.away))
    for it in record(tx, end_captivity(tx, "released", freed)):
        notify(
            _(
                "Prisoners of {army} go free, and are back in their units: {count}.",
                army=it.army,
                count=it.soldiers,
            )
        )


def _taken_in_by(tx: Change, unit: Unit) -> Unit:
    query = select(ServiceEntry.related_unit_id).filter_by(unit_id=unit.id, kind="merged")
    return tx.session.get_one(Unit, tx.session.exec(query).all()[-1])


def _follow_sieges(tx: Change, journal: Journal) -> None:
    from campaign.store.war.siege_end import lift_abandoned

    changes = journal.changes_in("army")
    turned = [now["id"] for was, now in changes if was and now and was["faction"] != now["faction"]]
    for it in lift_abandoned(tx, turned=turned).happenings:
        if it.kind == "lifted":
            notify(_("The siege of {place} is lifted.", place=it.place))
        else:
            notify(
                _("{army} {army:leaves|leave} the siege of {place}.", army=it.army, place=it.place)
            )
