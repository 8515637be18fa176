"""The wounded and the prisoners of each army, added up. `status` needs no more of them."""

from campaign.records.clock import Clock
from campaign.records.war import Due, Held
from campaign.store.file import driver
from campaign.store.transaction import Reading


def away_by_army(tx: Reading, clock: Clock) -> tuple[list[Due], list[Held]]:
    """The wounded by the day that they are back, and the prisoners, the most numerous first."""
    rows = driver(tx.session).execute(
        "SELECT army.name, coalesce(captor.name, foe), back, soldiers FROM (SELECT army_id, "
        "captor_id, CASE WHEN coalesce(captor_id, due) IS NULL THEN foe END AS foe, "
        "CASE WHEN captor_id IS NULL THEN due END AS back, sum(away) AS soldiers FROM casualty "
        "JOIN unit ON unit.id = unit_id WHERE away > 0 GROUP BY 1, 2, 3, 4) "
        "JOIN army ON army.id = army_id LEFT JOIN army AS captor ON captor.id = captor_id "
        "ORDER BY soldiers DESC"
    )
    wounded, prisoners = [], []
    for army, captor, due, soldiers in rows:
        if captor:
            prisoners.append(Held(captor, army, soldiers))
        else:
            wounded.append(Due(back_on(clock, due), "returned", army, soldiers))
    return wounded, prisoners


def back_on(clock: Clock, due: int) -> int:
    """Those whom a correction has made overdue are back tomorrow."""
    return clock.day_when(max(due, clock.played + 1))
