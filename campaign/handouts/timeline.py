"""All that one audience knows to have happened, as episodes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import inf

from sqlmodel import col, func, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _, listed_briefly
from campaign.base.text import excerpt, fitting
from campaign.handouts.audience import Knowledge
from campaign.handouts.battle import battle_view
from campaign.handouts.records import Episode
from campaign.members import deeds
from campaign.rules import labels
from campaign.rules.war.happenings import Happening
from campaign.sieges.queries import SiegeRecord, siege_records
from campaign.store.clock import date_label
from campaign.store.tables.battles import Battle
from campaign.store.tables.calendar import ClockEntry
from campaign.store.tables.missions import Mission
from campaign.store.tables.roster import Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.tables.sieges import SiegeArmy
from campaign.story import news
from campaign.story.actions import ChapterRecord, notes

Wanted = Callable[[int, int | None], bool]
"""Whether what was entered at a step, and happened on a day, belongs in the handout."""

_MOST_NAMES = 6

# Any other kind is withheld.
_SEEN_BY_ALL_THERE = {
    *("began", "joined", "left", "walls", "breach"),
    *("assault", "sortie", "relief", "surrender", "taken", "lifted"),
}
_ABOUT_A_BATTLE = {"assault", "sortie"}
_KNOWN_TO_THE_CAPTOR_TOO = {"captured", "surrendered"}
_OWN_HARDSHIPS = {"sickness", "hunger", "last-food", "held"}
_WEEKLY = ("sickness", "hunger", "held")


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
                account=view.story.summary,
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
            roll = deeds.units_sent(tx, mission)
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
    for note in notes(tx):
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


def story_known(knowledge: Knowledge, siege: SiegeRecord) -> Iterator[Happening]:
    present: set[str] = set()
    # Those who come to its relief see what their battle does to the siege.
    relief = {it.battle: it.armies for it in siege.story if it.kind == "relief"}
    for it in siege.story:
        if it.kind in ("began", "joined"):
            present |= {army.uid for army in (*it.armies, *it.others)}
        near = present | {army.uid for army in relief.get(it.battle, ())}
        is_there = knowledge.is_everyone or any(knowledge.is_ours(uid, it.step) for uid in near)
        if is_there and _is_known(knowledge, it):
            battle = knowledge.number_for(it.battle) if it.battle in knowledge.battles else None
            told = replace(it, place=siege.place, battle=battle)
            # Whoever only watches a relief does not learn who it was.
            yield replace(told, armies=(), name="") if it.kind == "relief" and not battle else told
        if it.kind == "left":
            present -= {army.uid for army in it.armies}


def siege_episode(knowledge: Knowledge, siege: SiegeRecord, story: Sequence[Happening]) -> Episode:
    """`story` is the part of it that is to be told. Each week's hardships are added up."""
    tx, rules = knowledge.tx, knowledge.tx.rules
    weekly = list(_added_up(story))
    told = sorted([*weekly, *(it for it in story if it.kind not in _WEEKLY)], key=lambda it: it.day)
    first, last = story[0], story[-1]
    account = []
    if first.kind == "began":
        told.remove(first)
        account = [news.happening_text(first, rules), news.defences(rules, first.walls)]

    def dated(it: Happening) -> str:
        date = date_label(tx, "", it.day)
        when = _("By {date}", date=date) if it.kind in _WEEKLY else date
        return f"{when}: {news.happening_text(it, rules)}"

    return Episode(
        kind="siege",
        step=first.step,
        day=first.day,
        title=_("Siege of {place}", place=siege.place),
        date=date_label(tx, "", first.day),
        last_day=last.day,
        last_date=date_label(tx, "", last.day),
        account=" ".join(account),
        details=[dated(it) for it in told],
    )


def _added_up(story: Sequence[Happening]) -> Iterator[Happening]:
    """One for each kind of weekly hardship, with all its armies and all its soldiers."""
    for kind in _WEEKLY:
        if weeks := [it for it in story if it.kind == kind]:
            armies = {army.uid: army for it in weeks for army in it.armies}
            units = tuple(unit for it in weeks for unit in it.units)
            yield replace(weeks[-1], armies=tuple(armies.values()), units=units)


def _is_known(knowledge: Knowledge, it: Happening) -> bool:
    if it.kind in _SEEN_BY_ALL_THERE:
        return it.kind not in _ABOUT_A_BATTLE or it.battle in knowledge.battles
    parties = it.armies + it.others if it.kind in _KNOWN_TO_THE_CAPTOR_TOO else it.armies
    is_listed = it.kind in _KNOWN_TO_THE_CAPTOR_TOO | _OWN_HARDSHIPS
    return is_listed and any(knowledge.is_friend(army.uid, it.step) for army in parties)


def find_chapter(chapters: Sequence[ChapterRecord], typed: str) -> ChapterRecord:
    """By its number, or by its title or enough of it."""
    titles = fitting(typed, [it.title for it in chapters if it.title])
    found = [it for it in chapters if str(it.number) == typed.strip()]
    found = found or [it for it in chapters if it.title in titles]
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            _(
                '"{name}" fits more than one chapter. Give its number, from: campaign chapter list',
                name=excerpt(typed),
            )
        )
    raise Refusal(
        _('There is no chapter "{name}". See them all: campaign chapter list', name=excerpt(typed))
    )


def chapter_title(chapter: ChapterRecord) -> str:
    name = _("Chapter {number}", number=str(chapter.number))
    return f"{name}: {chapter.title}" if chapter.title else name


def chapter_by_day(chapters: Sequence[ChapterRecord], step: int, day: int | None) -> ChapterRecord:
    """The chapter in which its day fell. With no day to go by, the one in which it was entered."""
    for chapter in chapters[:-1]:
        if day is None or chapter.day is None or day == chapter.day:
            if step <= (chapter.closed or 0):
                return chapter
        elif day < chapter.day:
            return chapter
    return chapters[-1]
