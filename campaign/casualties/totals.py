"""How many of each army are away, as `status` tells it. It loads no service record."""

from typing import Literal, NamedTuple

from campaign.rules.war.calendar import Clock
from campaign.store.transaction import Reading


class Held(NamedTuple):
    """All of one army's prisoners in one captor's hands."""

    held_by: str
    army: str
    soldiers: int


class Due(NamedTuple):
    """Something that will happen unless the GM acts first."""

    day: int
    kind: Literal["healing", "returned", "pay", "siege-week", "last-food", "reminder"]
    subject: str = ""
    """The hero, the army, the place, or the reminder's words."""
    soldiers: int = 0
    uid: str = ""
    """The hero's."""


# An army's prisoners may be tens of thousands of rows. Summed apart, they need only the index.
_AWAY_BY_ARMY = """
SELECT army.name, coalesce(captor.name, foe), due, soldiers FROM (
    SELECT army_id, captor_id, NULL AS foe, NULL AS due, sum(away) AS soldiers
    FROM casualty JOIN unit ON unit.id = unit_id
    WHERE away > 0 AND captor_id IS NOT NULL GROUP BY 1, 2
    UNION ALL
    SELECT army_id, NULL, CASE WHEN due IS NULL THEN foe END, due, sum(away)
    FROM casualty JOIN unit ON unit.id = unit_id
    WHERE away > 0 AND captor_id IS NULL GROUP BY 1, 3, 4
)
JOIN army ON army.id = army_id LEFT JOIN army AS captor ON captor.id = captor_id
ORDER BY soldiers DESC, army_id, captor_id, foe, due
"""


def away_by_army(tx: Reading, clock: Clock) -> tuple[list[Due], list[Held]]:
    """The wounded by the day that they are back, and the prisoners, the most numerous first."""
    rows = tx.connection.execute(_AWAY_BY_ARMY)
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
