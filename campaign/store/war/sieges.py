"""Sieges: who is in them, and their story."""

from collections.abc import Sequence
from typing import Any, cast

from sqlmodel import col, select

from campaign.records.war import SiegeRecord, SiegeState
from campaign.rules.forces import Side
from campaign.rules.war.happenings import Happening, Kind, Party
from campaign.store.tables.roster import Army
from campaign.store.tables.war import Siege, SiegeArmy, WarEntry
from campaign.store.transaction import Reading
from campaign.store.war.happenings import happenings, party_of
from campaign.text import fold


def open_sieges(tx: Reading) -> Sequence[Siege]:
    return tx.session.exec(select(Siege).where(Siege.state == "open").order_by("id")).all()


def roll_of(tx: Reading, siege: Siege) -> Sequence[SiegeArmy]:
    """The armies that are there now, or were at the end."""
    query = select(SiegeArmy).where(SiegeArmy.siege_id == siege.id, SiegeArmy.present)
    return tx.session.exec(query.order_by(col(SiegeArmy.id))).all()


def armies_at(tx: Reading, siege: Siege, side: Side) -> list[Army]:
    return [tx.army(it.army_id) for it in roll_of(tx, siege) if it.side == side]


def has_battle(tx: Reading, siege: Siege) -> bool:
    fought = select(WarEntry.id).filter_by(siege_id=siege.id)
    return bool(tx.session.exec(fought.where(col(WarEntry.battle_id).is_not(None))).first())


def siege_fact(tx: Reading, siege: Siege, kind: Kind, **more: Any) -> Happening:
    """Something that happens today to the garrison, unless `more` says otherwise."""
    facts: dict[str, Any] = {
        "day": tx.today,
        "siege": siege.id,
        "place": siege.place,
        "walls": siege.walls,
        "armies": tuple(map(party_of, armies_at(tx, siege, "defender"))),
        "others": tuple(map(party_of, armies_at(tx, siege, "attacker"))),
        "name": siege.defender,
        "other_name": siege.besieger,
    }
    return Happening(kind=kind, **facts | more)


def army_fact(tx: Reading, siege: Siege, kind: Kind, army: Party, **more: Any) -> Happening:
    """Something that happens today to one army at the siege."""
    alone = {"armies": (army,), "others": (), "name": "", "other_name": ""}
    return siege_fact(tx, siege, kind, **alone | more)


def siege_records(tx: Reading, with_story: bool = True) -> list[SiegeRecord]:
    sieges = tx.session.exec(select(Siege).order_by(col(Siege.id))).all()
    return [siege_record(tx, siege, with_story) for siege in sieges]


def siege_record(tx: Reading, siege: Siege, with_story: bool = True) -> SiegeRecord:
    story = happenings(tx, siege=siege.id) if with_story else []
    # An ended siege names its armies as they were then.
    ends = (it for it in story if it.kind in ("taken", "lifted"))
    last = next(ends, None) or siege_fact(tx, siege, "began")
    return SiegeRecord(
        number=siege.id,
        step=siege.step,
        place=siege.place,
        besieger=siege.besieger,
        defender=siege.defender,
        besiegers=last.others,
        garrison=last.armies,
        state=cast(SiegeState, siege.state),
        walls=siege.walls,
        first_walls=story[0].walls if story else siege.walls,
        food=siege.food,
        day=siege.day,
        end_day=siege.end_day,
        days=siege.days,
        hungry_weeks=siege.hungry_weeks,
        missions=tuple(it.mission_id for it in roll_of(tx, siege) if it.mission_id),
        story=tuple(story),
    )


def rival_of(tx: Reading, place: str, garrison: Sequence[Army]) -> Siege | None:
    """An open siege of the same place, or around one of the same armies."""
    for siege in open_sieges(tx):
        inside = armies_at(tx, siege, "defender")
        if fold(siege.place) == fold(place) or any(army in inside for army in garrison):
            return siege
    return None
