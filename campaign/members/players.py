"""Which armies are the players'. The army's own mark decides, then its faction's, then its heroes.

This is plain SQL, since `status` asks, and should not wait for the tables of battles and sieges.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sqlmodel import col, func, select

from campaign.base.errors import notify
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.members.names import living_armies
from campaign.store.tables.roster import Army, Faction
from campaign.store.transaction import Reading


class Players(NamedTuple):
    """Those whom the players play in their own right, and not as members of a faction."""

    armies: list[Army]
    """Also those that have since been removed or merged."""
    factions: list[Faction]


def players(tx: Reading) -> Players:
    marked = tx.rows(Faction, player={True, False})
    overruled = {it.name_key for it in marked if not it.player}
    homes = set(_homes_of_heroes(tx))
    armies = [
        army
        for army in tx.rows(Army)
        if army.player
        or (army.player is None and army.id in homes and fold(army.faction) not in overruled)
    ]
    return Players(armies, [it for it in marked if it.player])


def players_armies(tx: Reading) -> list[Army]:
    """Those on today's roster."""
    own = players(tx)
    ids, factions = {it.id for it in own.armies}, {it.name_key for it in own.factions}
    return [
        army
        for army in living_armies(tx)
        if army.id in ids or (army.player is None and fold(army.faction) in factions)
    ]


def say_if_not_theirs(tx: Reading, army: Army) -> None:
    """For an army that a player's hero has just joined."""
    if army.id not in {it.id for it in players_armies(tx)}:
        notify(
            _(
                "That does not make {army} the players'. If it should be: "
                'campaign army edit "{name}" --player',
                army=army.name,
                name=army.name,
            )
        )


def step_when_gone(tx: Reading, army: Army) -> int:
    from campaign.store.tables.steps import Step, StepSubject  # Late: it is seldom needed.

    steps = select(func.max(Step.id)).join(StepSubject).where(StepSubject.uid == army.uid)
    removals = col(Step.action).in_(("army.remove", "army.merge")) & ~col(Step.undone)
    return tx.session.exec(steps.where(removals)).one() or 0


class _Entry(NamedTuple):
    """Of a hero's service record."""

    hero: int
    step: int
    kind: str
    army: int
    state: str
    player: bool


# Older formats did not record since when a hero is a player's. There, the log tells.
_ENTRIES = """
WITH marked AS (
    SELECT hero_id AS marked_id, min(step) AS since
    FROM hero_entry CROSS JOIN step ON step.id = hero_entry.step
    WHERE kind = 'edited' AND json_extract(details, '$.changes.player[1]') GROUP BY hero_id
)
SELECT hero_id, step, kind, entry.army_id, entry.state,
    coalesce(entry.player, step >= since, 1)
FROM hero CROSS JOIN hero_entry AS entry ON hero_id = hero.id
LEFT JOIN marked ON marked_id = hero.id
WHERE (hero.player OR hero.played_by != '') AND kind != 'battle' AND NOT (
    -- One who was removed alive before any battle was entered by mistake.
    hero.gone IS NOT NULL AND hero.state = 'active'
    AND (SELECT gone IS NULL FROM army WHERE id = hero.army_id)
    AND NOT EXISTS (SELECT 1 FROM hero_entry WHERE hero_id = hero.id AND kind = 'battle')
)
ORDER BY hero.id, entry.id
"""


def _homes_of_heroes(tx: Reading) -> Iterator[int]:
    """The army in which each hero became a player's, and any that an import raised around them.

    One who only arrives in another army may be its captive, or a spy.
    """
    entries = [_Entry(*row) for row in tx.connection.execute(_ENTRIES)]
    first_step = min((it.step for it in entries if it.player), default=0)
    for _hero, record in groupby(entries, key=lambda it: it.hero):
        army, was_player = None, False
        for it in record:
            arrives = it.army != army
            if arrives and it.kind in ("imported", "import"):
                is_among_the_first = army is None and it.step == first_step
                is_home = it.state != "captive" and (is_among_the_first or _is_new(tx, it))
            else:
                is_home = not was_player and it.kind != "moved"
            if it.player and is_home:
                yield it.army
            army, was_player = it.army, was_player or it.player


def _is_new(tx: Reading, arrival: _Entry) -> bool:
    """Whether the army had no troops until then."""
    query = "SELECT step FROM service_entry WHERE army_id = ? ORDER BY id LIMIT 1"
    first = tx.connection.execute(query, (arrival.army,)).fetchone()
    return first is None or first[0] >= arrival.step
