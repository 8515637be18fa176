"""Sieges: who is in them, their story, and which battles belong to them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, cast

from sqlmodel import col, select

from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.rules.forces import SIDES, Banner, Forces, Side, enemy_of
from campaign.rules.war.happenings import Happening, HappeningKind, Party
from campaign.store.clock import day_at
from campaign.store.happenings import happenings, party_of
from campaign.store.tables.roster import Army
from campaign.store.tables.sieges import Siege, SiegeArmy
from campaign.store.tables.war import WarEntry
from campaign.store.transaction import Reading

SiegeState = Literal["open", "lifted", "taken"]


def open_sieges(tx: Reading) -> Sequence[Siege]:
    return tx.rows(Siege, state="open")


def present_at(tx: Reading, siege: Siege) -> Sequence[SiegeArmy]:
    """The armies that are there now, or were at the end."""
    return tx.rows(SiegeArmy, siege_id=siege.id, present=True)


def armies_at(tx: Reading, siege: Siege, side: Side) -> list[Army]:
    return [tx.army(it.army_id) for it in present_at(tx, siege) if it.side == side]


def has_battle(tx: Reading, siege: Siege) -> bool:
    fought = select(WarEntry.id).filter_by(siege_id=siege.id)
    return bool(tx.session.exec(fought.where(col(WarEntry.battle_id).is_not(None))).first())


def siege_fact(tx: Reading, siege: Siege, kind: HappeningKind) -> Happening:
    """Something that happens today to the garrison."""
    return Happening(
        kind=kind,
        day=tx.today or 0,
        siege=siege.id,
        place=siege.place,
        walls=siege.walls,
        armies=tuple(map(party_of, armies_at(tx, siege, "defender"))),
        others=tuple(map(party_of, armies_at(tx, siege, "attacker"))),
        name=siege.defender,
        other_name=siege.besieger,
    )


def army_fact(tx: Reading, siege: Siege, kind: HappeningKind, army: Party) -> Happening:
    """Something that happens today to one army at the siege."""
    return replace(siege_fact(tx, siege, kind), armies=(army,), others=(), name="", other_name="")


@immutable(kw_only=True)
class SiegeRecord:
    number: int
    step: int
    place: str
    besieger: str
    defender: str
    besiegers: tuple[Party, ...]
    garrison: tuple[Party, ...]
    """Those there now, or at the end."""
    state: SiegeState
    walls: str | None
    food: int
    day: int
    end_day: int | None
    days: int
    hungry_weeks: int
    missions: tuple[int, ...]
    """The numbers of the missions that it counted as, one for each army."""
    story: tuple[Happening, ...]


def siege_records(tx: Reading, with_story: bool = True) -> list[SiegeRecord]:
    return [siege_record(tx, siege, with_story) for siege in tx.rows(Siege)]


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
        food=siege.food,
        day=siege.day,
        end_day=siege.end_day,
        days=siege.days,
        hungry_weeks=siege.hungry_weeks,
        missions=tuple(it.mission_id for it in present_at(tx, siege) if it.mission_id),
        story=tuple(story),
    )


def rival_of(tx: Reading, place: str, garrison: Sequence[Army]) -> Siege | None:
    """An open siege of the same place, or around one of the same armies."""
    for siege in open_sieges(tx):
        inside = armies_at(tx, siege, "defender")
        if fold(siege.place) == fold(place) or any(army in inside for army in garrison):
            return siege
    return None


class Meeting(NamedTuple):
    """All that ties a battle to a siege. With no `step`, the battle is being entered now."""

    forces: Forces
    place: str
    day: int | None
    step: int | None = None


class SiegePart(NamedTuple):
    """What a battle is to one siege."""

    siege: Siege
    role: Literal["assault", "sortie", "relief"]
    side: Side
    """The side on which the besiegers fight."""
    outsiders: tuple[Banner, ...]
    """Those who fight the besiegers, and are not of the siege."""
    has_garrison: bool


def siege_parts(tx: Reading, meeting: Meeting) -> list[SiegePart]:
    """A battle against a garrison belongs to that garrison's siege alone."""
    found = (_part_in(tx, it, meeting) for it in _sieges_of(tx, meeting))
    parts = [it for it in found if it]
    own = sorted((it for it in parts if it.has_garrison), key=lambda it: it.role != "assault")
    return own[:1] or parts


def _sieges_of(tx: Reading, meeting: Meeting) -> Sequence[Siege]:
    """Those that were open when the battle was entered, and in which one of its armies has been."""
    uids = [uid for side in SIDES for uid in meeting.forces.side(side).uids]
    joined = select(SiegeArmy.siege_id).join(Army).where(col(Army.uid).in_(uids))
    query = select(Siege).where(col(Siege.id).in_(joined)).order_by(col(Siege.id))
    if meeting.step is None:
        return tx.session.exec(query.where(Siege.state == "open")).all()
    return tx.session.exec(query.where(Siege.step < meeting.step)).all()


def _part_in(tx: Reading, siege: Siege, meeting: Meeting) -> SiegePart | None:
    story = happenings(tx, siege=siege.id)
    # A siege may have been renamed since the battle.
    names = {siege.place, *(it.place for it in story)}
    if meeting.place and fold(meeting.place) not in map(fold, names):
        return None
    present = _present(tx, siege, story, meeting)
    armies = {side: meeting.forces.side(side).armies for side in SIDES}
    parts = []
    for side in SIDES:
        if not any(present.get(it.uid) == "attacker" for it in armies[side]):
            continue
        enemy = meeting.forces.side(enemy_of(side))
        outsiders = tuple(it for it in enemy.armies if it.uid not in present)
        has_garrison = any(present.get(it.uid) == "defender" for it in enemy.armies)
        # Where the garrison only comes to the help of an army outside, no wall is attacked.
        led_by_outsider = any(enemy.name.startswith(f"{it.name} + ") for it in outsiders)
        if has_garrison and side == "attacker" and not led_by_outsider:
            parts.append(SiegePart(siege, "assault", side, outsiders, has_garrison))
        elif has_garrison or outsiders:
            role: Literal["sortie", "relief"] = "relief" if outsiders else "sortie"
            parts.append(SiegePart(siege, role, side, outsiders, has_garrison))
    return max(parts, key=lambda it: it.has_garrison, default=None)


def _present(
    tx: Reading, siege: Siege, story: Sequence[Happening], meeting: Meeting
) -> dict[str | None, Side]:
    """The side of each army that was at the siege for the battle, by its uid."""
    entered = tx.today if meeting.step is None else day_at(tx, meeting.step)
    query = select(Army.uid, SiegeArmy.side).join(SiegeArmy).where(SiegeArmy.siege_id == siege.id)
    # An army that has changed sides has a row for each time that it arrived.
    arrivals = list(tx.session.exec(query.order_by(col(SiegeArmy.id))))
    present: dict[str | None, Side] = {}
    for it in story:
        if meeting.step is not None and it.step >= meeting.step:
            break
        if it.kind in ("taken", "lifted"):
            return {}
        # The calendar may have been set back, so only a battle that is dated back can be too early.
        is_too_early = meeting.day is not None and meeting.day < min(it.day, entered or it.day)
        for army in (*it.armies, *it.others) if it.kind in ("began", "joined") else ():
            arrival = next(row for row in arrivals if row[0] == army.uid)
            arrivals.remove(arrival)
            if not is_too_early:
                present[army.uid] = "attacker" if arrival[1] == "attacker" else "defender"
        if it.kind == "left":
            present.pop(it.armies[0].uid, None)
    return present
