"""All that one audience knows to have happened, as episodes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from math import inf

from sqlmodel import col, func, select

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.battle import battle_view
from campaign.i18n import _, listed_briefly
from campaign.records.handouts import Episode
from campaign.records.story import NoteRecord
from campaign.store import missions, story
from campaign.store.tables.battles import Battle
from campaign.store.tables.service import Mission, ServiceEntry
from campaign.store.tables.war import ClockEntry
from campaign.store.war.clock import date_label
from campaign.wording import labels

Wanted = Callable[[int, int | None], bool]
"""Whether what was entered at a step, and happened on a day, belongs in the handout."""

MOST_NAMES = 6


def episodes(knowledge: Knowledge, wanted: Wanted) -> list[Episode]:
    """By day. One with no day keeps the place at which it was entered."""
    sources = (_battles, _missions, _changes_of_side, _notes)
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
                account=view.outcome,
                battle=view,
            )


def _missions(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    tx, counted = knowledge.tx, count(1)
    standing = select(Mission).filter_by(removed=False).order_by(col(Mission.id))
    for mission in tx.session.exec(standing).all():
        army = tx.army(mission.army_id).uid
        if not knowledge.is_friend(army, mission.step):
            continue
        number = mission.id if knowledge.is_everyone else next(counted)
        if wanted(mission.step, mission.day):
            yield Episode(
                kind="mission",
                step=mission.step,
                day=mission.day,
                armies=[army],
                number=number,
                title=mission.title,
                place=mission.place,
                date=date_label(tx, mission.date, mission.day),
                account=_mission_account(knowledge, mission, army),
            )


def _mission_account(knowledge: Knowledge, mission: Mission, army: str) -> str:
    tx, names = knowledge.tx, []
    roll = missions.roll_of(tx, mission)
    for _went, unit in roll:
        name = unit.name
        if not knowledge.is_friend(tx.army(unit.army_id).uid):  # It may have a new name there.
            then = select(ServiceEntry.name).where(
                ServiceEntry.unit_id == unit.id, ServiceEntry.step <= mission.step
            )
            name = tx.session.exec(then.order_by(col(ServiceEntry.id).desc())).first() or ""
        names.append(name)
    account = f"{knowledge.name_of(army)}: {listed_briefly(list(filter(None, names)), MOST_NAMES)}."
    if lost := sum(went.lost for went, _unit in roll):
        account += " " + _("Losses: {reason}.", reason=labels.soldiers(lost))
    return account


def _changes_of_side(knowledge: Knowledge, wanted: Wanted) -> Iterator[Episode]:
    """Known to the side that is left, and to the one that is joined."""
    allegiances = knowledge.allegiances
    for move in sorted(allegiances.all_moves(), key=lambda it: it.step):
        is_news = move.left or allegiances.is_change_of_side(move)
        if is_news and knowledge.knows_move(move) and wanted(move.step, move.day):
            names = {"army": move.name, "old": move.left, "new": move.joined}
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
    for note in story.notes(knowledge.tx):
        if wanted(note.step, note.day) and _knows_note(knowledge, note):
            told = Episode(
                kind="note",
                step=note.step,
                day=note.day,
                date=date_label(knowledge.tx, note.date, note.day),
                account=note.text,
            )
            yield replace(told, kind="secret") if note.secret or note.is_reminder else told


def _knows_note(knowledge: Knowledge, note: NoteRecord) -> bool:
    """One written ahead of its day is told to those who are the army's friends on that day."""
    if (note.secret or note.is_reminder) and not knowledge.audience.gm:
        return False
    step = max(note.step, _first_step_on(knowledge, note.day))
    armies = [knowledge.tx.army(army_id).uid for army_id in note.about]
    return not armies or any(knowledge.is_friend(army, step) for army in armies)


def _first_step_on(knowledge: Knowledge, day: int | None) -> int:
    if day is None:
        return 0
    query = select(func.min(ClockEntry.step)).where(ClockEntry.day >= day)
    return knowledge.tx.session.exec(query).one() or 0
