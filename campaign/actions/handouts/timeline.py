"""All that one audience knows to have happened, as episodes."""

from collections.abc import Callable, Iterator
from itertools import count
from math import inf

from sqlmodel import col, func, select

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.battle import battle_view
from campaign.actions.handouts.sieges import siege_episode, story_known
from campaign.i18n import _, listed_briefly
from campaign.records.handouts import Episode
from campaign.store import missions, story
from campaign.store.tables.battles import Battle
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import Mission, ServiceEntry
from campaign.store.tables.war import ClockEntry, SiegeArmy
from campaign.store.war.clock import date_label
from campaign.store.war.sieges import siege_records
from campaign.wording import labels

Wanted = Callable[[int, int | None], bool]
"""Whether what was entered at a step, and happened on a day, belongs in the handout."""

_MOST_NAMES = 6


def episodes(knowledge: Knowledge, wanted: Wanted) -> list[Episode]:
    """By day. One with no day keeps the place at which it was entered."""
    sources = (_battles, _missions, _sieges, _changes_of_side, _notes)
    entered = sorted(
        (it for source in sources for it in source(knowledge, wanted)), key=lambda it: it.step
    )
    days, latest = [], -inf
    for episode in entered:
        latest = max(latest, -inf if episode.day is None else episode.day)
        days.append(latest if episode.day is None else episode.day)
    return [entered[at] for at in sorted(range(len(entered)), key=days.__getitem__)]


def _battles(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    days = dict(knowledge.tx.session.exec(select(Battle.id, Battle.day)).all())
    for number, lineup in knowledge.battles.items():
        if wanted(step := int(lineup.step), days[number]):
            view = battle_view(knowledge, knowledge.battle_record(number), summary=True)
            yield Episode(
                kind="battle",
                step=step,
                day=days[number],
                armies=[it.army for it in lineup.armies if it.side in knowledge.sides_in(number)],
                number=view.number,
                title=view.title,
                place=view.place,
                date=view.date,
                account=" ".join([*view.desertions, view.outcome]),
                battle=view,
            )


def _missions(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    tx, counted = knowledge.tx, count(1)
    of_sieges = select(SiegeArmy.mission_id).where(col(SiegeArmy.mission_id).is_not(None))
    standing = select(Mission).filter_by(removed=False).where(col(Mission.id).not_in(of_sieges))
    for mission in tx.session.exec(standing.order_by(col(Mission.id))).all():
        army = tx.army(mission.army_id).uid
        if not knowledge.is_friend(army, mission.step):
            continue
        number = mission.id if knowledge.is_everyone else next(counted)
        if wanted(mission.step, mission.day):
            roll = missions.roll_of(tx, mission)
            lost = sum(went.lost for went, _unit in roll)
            units = [_name_then(knowledge, unit, mission.step) for _went, unit in roll]
            yield Episode(
                kind="mission",
                step=mission.step,
                day=mission.day,
                armies=[army],
                number=number,
                title=mission.title,
                place=mission.place,
                date=date_label(tx, mission.date, mission.day),
                lost=lost,
                account=_mission_account(knowledge.name_of(army), units, lost),
            )


def _name_then(knowledge: Knowledge, unit: Unit, step: int) -> str:
    """Today's, unless the unit has gone to an army in which it may have a name unknown to them."""
    if knowledge.is_friend(knowledge.tx.army(unit.army_id).uid):
        return unit.name
    entry = ServiceEntry
    names = select(entry.name).where(entry.unit_id == unit.id, entry.step <= step)
    return knowledge.tx.session.exec(names.order_by(col(entry.id).desc())).first() or "?"


def _mission_account(army: str, units: list[str], lost: int) -> str:
    account = f"{army}: {listed_briefly(units, _MOST_NAMES)}."
    if lost:
        account += " " + _("Losses: {reason}.", reason=labels.soldiers(lost))
    return account


def _sieges(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    for siege in siege_records(knowledge.tx):
        if told := [it for it in story_known(knowledge, siege) if wanted(it.step, it.day)]:
            yield siege_episode(knowledge, siege, told)


def _changes_of_side(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    """Known to the side that is left, and to the one that is joined."""
    allegiances = knowledge.allegiances
    for move in sorted(allegiances.all_moves(), key=lambda it: it.step):
        is_news = move.left or allegiances.is_change_of_side(move)
        if is_news and knowledge.knows_move(move) and wanted(move.step, move.day):
            old, new = (knowledge.faction_name(it) for it in (move.left, move.joined))
            names = {"army": move.name, "old": old, "new": new}
            if not move.joined:
                told = _("{army} {army:breaks|break} with {old}.", **names)
            elif not move.left:
                told = _("{army} {army:goes|go} over to {new}.", **names)
            else:
                told = _(
                    "{army} {army:leaves|leave} {old} and {army:goes|go} over to {new}.", **names
                )
            date = date_label(knowledge.tx, "", move.day)
            yield Episode(kind="side", step=move.step, day=move.day, date=date, account=told)


def _notes(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    tx = knowledge.tx
    for note in story.notes(tx):
        # One written ahead of its day is told on that day, to the army's friends of that day.
        step = max(note.step, _first_step_on(knowledge, note.day))
        is_secret = note.secret or note.is_reminder
        friends = [knowledge.is_friend(tx.army(it).uid, step) for it in note.about]
        # A note about an army is for that army's side, and so in no handout of every side.
        needs_gm = is_secret or (bool(friends) and knowledge.is_everyone)
        is_known = (any(friends) or not friends) and (knowledge.audience.gm or not needs_gm)
        if is_known and wanted(step, note.day):
            yield Episode(
                kind="secret" if is_secret else "note",
                step=step,
                day=note.day,
                date=date_label(tx, note.date, note.day),
                account=note.text,
            )


def _first_step_on(knowledge: Knowledge, day: int | None) -> int:
    if day is None:
        return 0
    query = select(func.min(ClockEntry.step)).where(ClockEntry.day >= day)
    return knowledge.tx.session.exec(query).one() or 0
