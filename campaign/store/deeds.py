"""Deeds: what a unit takes part in, and what a GM can correct later. Today, battles and missions.

A further kind needs a row in `_KINDS`, and a column named after its table (as `battle_id` is) in
`ServiceEntry` and in `Correction`.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, cast

from campaign.rules.battle.aftermath import Aftermath
from campaign.store.codec import decode
from campaign.store.file import driver
from campaign.store.service import DeedLink
from campaign.store.tables.battles import Battle
from campaign.store.tables.service import Mission
from campaign.store.transaction import Reading

Deed = Battle | Mission


class DeedKey(NamedTuple):
    kind: str
    number: int


class Part(NamedTuple):
    """What a deed cost one unit, and what it earned it."""

    lost: int = 0
    missions: int = 0
    wounded: Fraction = Fraction(0)
    captured: Fraction = Fraction(0)
    """Shares of the losses."""
    surrendered: bool = False
    """Whether all who were left gave themselves up."""

    @property
    def dead(self) -> int:
        return self.lost - int(self.lost * self.wounded) - int(self.lost * self.captured)


class _Kind(NamedTuple):
    table: type[Deed]
    parts: Callable[[Reading, Any], dict[str, Part]]
    heading: Callable[[Any], dict[str, Any]]


def key_of(deed: Deed) -> DeedKey:
    return DeedKey(str(deed.__tablename__), deed.id)


def linked_key(entry: object) -> DeedKey | None:
    """The deed that a service entry points at, if any."""
    return key_among(getattr(entry, column, None) for column in LINK_COLUMNS)


def key_among(links: Iterable[int | None]) -> DeedKey | None:
    """`links` are the values of the `LINK_COLUMNS`."""
    for kind, number in zip(_KINDS, links, strict=True):
        if number:
            return DeedKey(kind, number)
    return None


def find_deed(tx: Reading, key: DeedKey) -> Deed:
    return cast(Deed, tx.session.get_one(_KINDS[key.kind].table, key.number))


def link_to(deed: Deed) -> DeedLink:
    """The column, and its value, by which a row points at the deed."""
    return {"battle_id": deed.id} if isinstance(deed, Battle) else {"mission_id": deed.id}


def parts_in(tx: Reading, deed: Deed) -> dict[str, Part]:
    """By unit uid, as last corrected. Empty for a deed that counts for nothing."""
    tx.session.flush()
    return _KINDS[key_of(deed).kind].parts(tx, deed)


def heading_of(deed: Deed) -> dict[str, Any]:
    """What names a deed in a service record: its title, and whatever else its kind has."""
    return _KINDS[key_of(deed).kind].heading(deed)


def _battle_parts(tx: Reading, battle: Battle) -> dict[str, Part]:
    if not battle.aftermath or battle.history_only:
        return {}
    parts = dict(_aftermath_parts(battle.aftermath))
    accounts = driver(tx.session).execute(
        "SELECT uid, kind, percent, casualty.soldiers FROM casualty "
        "JOIN unit ON unit.id = first_unit_id WHERE battle_id = ?",
        (battle.id,),
    )
    for uid, kind, percent, soldiers in accounts:
        if part := parts.get(uid):
            share = Fraction(*((soldiers, part.lost or 1) if percent is None else (percent, 100)))
            terms: dict[str, Any] = {kind: bool(share) if kind == "surrendered" else share}
            parts[uid] = part._replace(**terms)
    return parts


@lru_cache(maxsize=1024)
def _aftermath_parts(stored: str) -> dict[str, Part]:
    units = decode(Aftermath, stored).units
    return {it.uid: Part(it.lost, it.missions_gained) for it in units if it.uid}


def _mission_parts(tx: Reading, mission: Mission) -> dict[str, Part]:
    if mission.removed:
        return {}
    went = driver(tx.session).execute(
        "SELECT uid, went.soldiers, lost FROM mission_unit AS went "
        "JOIN unit ON unit.id = unit_id WHERE mission_id = ?",
        (mission.id,),
    )
    return {uid: mission_part(mission, soldiers, lost) for uid, soldiers, lost in went}


def mission_part(mission: Mission, soldiers: int, lost: int) -> Part:
    """Only a unit with survivors gains the mission."""
    return Part(lost, mission.worth if lost < soldiers else 0)


def _battle_heading(battle: Battle) -> dict[str, Any]:
    return {
        "title": battle.name,
        "sides": (battle.attacker, battle.defender),
        "history_only": battle.history_only,
        "struck_out": battle.state == "aborted",
    }


def _mission_heading(mission: Mission) -> dict[str, Any]:
    return {"title": mission.title, "struck_out": mission.removed}


_KINDS = {
    "battle": _Kind(Battle, _battle_parts, _battle_heading),
    "mission": _Kind(Mission, _mission_parts, _mission_heading),
}
LINK_COLUMNS = tuple(f"{kind}_id" for kind in _KINDS)
