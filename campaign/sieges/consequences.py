"""What a change to the roster means for the wounded, the prisoners and the sieges.

The door calls this after every change while the clock runs, so no action needs to know of them.
"""

import json

from sqlmodel import col

from campaign.base.errors import notify
from campaign.base.i18n import _, ngettext
from campaign.store.journal import Journal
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
    connection, touched = tx.connection, {"uids": json.dumps(list(journal.touched))}
    if adrift := [row[0] for row in connection.execute(_ADRIFT, touched)]:
        _follow_units(tx, adrift)
    if connection.execute(_BESIEGED, touched).fetchone():
        _follow_sieges(tx, journal)


def _follow_units(tx: Change, casualty_ids: list[int]) -> None:
    """Prisoners go free when their captor is gone, or has become their own army."""
    from campaign.casualties.accounts import away, end_captivity
    from campaign.members.recount import Recount, post
    from campaign.store.happenings import record

    adrift = col(Casualty.id).in_(casualty_ids)
    post(tx, Recount(tx, {unit.id for _it, unit in away(tx, adrift) if unit.gone}).everyone())
    freed = [
        ((it, unit), it.away)
        for it, unit in away(tx, adrift)
        if it.captor_id and (tx.army(it.captor_id).gone or it.captor_id == unit.army_id)
    ]
    for it in record(tx, end_captivity(tx, "released", freed)):
        notify(
            ngettext(
                "{n} captured soldier of {army} goes free, and is back in the ranks.",
                "{n} captured soldiers of {army} go free, and are back in the ranks.",
                it.soldiers,
                army=it.army,
            )
        )


def _follow_sieges(tx: Change, journal: Journal) -> None:
    from campaign.sieges.endings import lift_abandoned

    changes = journal.changes_in("army")
    turned = [now["id"] for was, now in changes if was and now and was["faction"] != now["faction"]]
    for it in lift_abandoned(tx, turned=turned).happenings:
        if it.kind == "lifted":
            notify(_("The siege of {place} is lifted.", place=it.place))
        else:
            notify(
                _("{army} {army:leaves|leave} the siege of {place}.", army=it.army, place=it.place)
            )
