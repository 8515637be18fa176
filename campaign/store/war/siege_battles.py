"""Which battles belong to a siege, and as what."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sqlmodel import col, select

from campaign.records.battle import Forces
from campaign.rules.forces import SIDES, Banner, Side, enemy_of
from campaign.rules.war.happenings import Happening
from campaign.store.tables.roster import Army
from campaign.store.tables.war import Siege, SiegeArmy
from campaign.store.transaction import Reading
from campaign.store.war.clock import day_at
from campaign.store.war.happenings import happenings
from campaign.text import fold


class Meeting(NamedTuple):
    """All that ties a battle to a siege. With no `step`, the battle is being entered now."""

    forces: Forces
    place: str
    day: int | None
    step: int | None = None


class Part(NamedTuple):
    """What a battle is to one siege."""

    siege: Siege
    role: Literal["assault", "sortie", "relief"]
    side: Side
    """The side on which the besiegers fight."""
    outsiders: tuple[Banner, ...]
    """Those who fight the besiegers, and are not of the siege."""
    has_garrison: bool


def parts_in(tx: Reading, meeting: Meeting) -> list[Part]:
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


def _part_in(tx: Reading, siege: Siege, meeting: Meeting) -> Part | None:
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
            parts.append(Part(siege, "assault", side, outsiders, has_garrison))
        elif has_garrison or outsiders:
            role: Literal["sortie", "relief"] = "relief" if outsiders else "sortie"
            parts.append(Part(siege, role, side, outsiders, has_garrison))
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
