"""What the chronicle is made from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from math import inf
from typing import NamedTuple

from sqlmodel import col, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.handouts.army import army_in_full
from campaign.handouts.audience import Knowledge
from campaign.handouts.records import ArmyHistory, ChapterView, ChronicleHandout, Episode, Reader
from campaign.handouts.sides import army_emblem, sighting
from campaign.handouts.timeline import Wanted, chapter_by_day, chapter_title, episodes, find_chapter
from campaign.store.clock import running_clock
from campaign.store.tables.roster import Army
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Campaign, Reading, reading
from campaign.story import actions as story
from campaign.story.actions import ChapterRecord


@immutable()
class Limits:
    """The part of the campaign to tell, as the GM typed it."""

    chapter: str | None = None
    first_day: str | None = None
    last_day: str | None = None


def chronicle_handout(
    campaign: Campaign, reader: Reader = None, gm: bool = False, limits: Limits | None = None
) -> ChronicleHandout:
    with reading(campaign) as tx:
        knowledge, chapters = Knowledge(tx, reader, gm), story.chapters(tx)
        part, wanted = _part(tx, chapters, limits or Limits())
        told = _in_chapters(chapters, episodes(knowledge, wanted))
        timeline = [episode for chapter in told for episode in chapter.episodes]
        armies = list(_histories(knowledge, timeline, is_whole=not part))
        sides = (side for it in timeline if it.battle for side in it.battle.sides)
        met = {army.uid for side in sides for army in side.armies}
        records = [history.army for history in armies]
        groups = (group for army in records for group in ([army], army.heroes, army.units))
        return ChronicleHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            secrets=knowledge.secrets_of((it.uid, it.name) for group in groups for it in group),
            rules=tx.rules,
            part=part,
            chapters=told,
            armies=armies,
            sightings=[sighting(knowledge, it) for it in knowledge.foes if not part or it in met],
        )


def _part(tx: Reading, chapters: Sequence[ChapterRecord], limits: Limits) -> tuple[str, Wanted]:
    """Its name, empty for the whole campaign, and what belongs in it."""
    chosen = None if limits.chapter is None else find_chapter(chapters, limits.chapter)
    names = [chapter_title(chosen)] if chosen else []
    first, last = -inf, inf
    if limits.first_day is not None or limits.last_day is not None:
        clock = running_clock(tx)
        if limits.first_day is not None:
            first = clock.read(limits.first_day).looking_back
            names.append(_("from {date}", date=clock.write(first)))
        if limits.last_day is not None:
            days = clock.read(limits.last_day)
            last = days.looking_back if days.looking_back >= first else days.this_year
            names.append(_("up to {date}", date=clock.write(last)))
        if last < first:
            raise Refusal(_("The day of --to comes before that of --from. Swap them."))

    def wanted(step: int, day: int | None) -> bool:
        in_chapter = not chosen or chapter_by_day(chapters, step, day) is chosen
        return in_chapter and first <= (-inf if day is None else day) <= last

    return ", ".join(names), wanted


def _in_chapters(chapters: Sequence[ChapterRecord], timeline: list[Episode]) -> list[ChapterView]:
    held = defaultdict(list)
    for episode in timeline:
        held[chapter_by_day(chapters, episode.step, episode.day).number].append(episode)
    return [
        ChapterView(chapter_title(it) if len(chapters) > 1 else "", held[it.number])
        for it in chapters
        if held[it.number]
    ]


def _histories(
    knowledge: Knowledge, timeline: Sequence[Episode], is_whole: bool
) -> Iterator[ArmyHistory]:
    friends = [army for uid, army in knowledge.armies.items() if knowledge.is_friend(uid)]
    powers = power_histories(knowledge.tx, friends, timeline)
    for army in friends:
        if army.uid in powers or (is_whole and not army.gone):
            record = army_in_full(knowledge, army)
            first, after = powers.get(army.uid, PowerHistory(record.power, {}))
            yield ArmyHistory(
                army=record,
                emblem=army_emblem(knowledge, army),
                is_gone=bool(army.gone),
                first_power=first,
                powers=after,
            )


class PowerHistory(NamedTuple):
    first: Decimal
    after: dict[int, Decimal]
    """By place in the timeline."""


class _Change(NamedTuple):
    place: int
    before: Decimal
    after: Decimal


def power_histories(
    tx: Reading, armies: Collection[Army], timeline: Sequence[Episode]
) -> dict[str, PowerHistory]:
    """By uid, for the armies that have something in the timeline."""
    ids, ledger = {army.uid: army.id for army in armies}, _Ledger(tx)
    changes: dict[str, list[_Change]] = defaultdict(list)
    for place, episode in sorted(enumerate(timeline), key=lambda it: it[1].step):
        ledger.advance_to(episode.step - 1)
        before = {uid: ledger.power[ids[uid]] for uid in episode.armies if uid in ids}
        ledger.advance_to(episode.step)
        for uid, power in before.items():
            changes[uid].append(_Change(place, power, ledger.power[ids[uid]]))
    return {uid: _by_day(entered) for uid, entered in changes.items()}


def _by_day(entered: list[_Change]) -> PowerHistory:
    """A battle that was entered late takes its gain or loss with it to its own day."""
    after, moved = {}, Decimal(0)
    for slot, change in zip(entered, sorted(entered), strict=True):
        moved += (change.after - change.before) - (slot.after - slot.before)
        after[change.place] = max(slot.after + moved, Decimal(0))
    return PowerHistory(entered[0].before, after)


class _Ledger:
    """Each army's power, by its id, as of a step."""

    def __init__(self, tx: Reading) -> None:
        self.power: dict[int, Decimal] = defaultdict(Decimal)
        self._units: dict[int, tuple[int, Decimal]] = {}
        entry = ServiceEntry
        query = select(entry.step, entry.unit_id, entry.army_id, entry.power)
        self._ahead = list(tx.session.exec(query.order_by(col(entry.id).desc())))

    def advance_to(self, step: int) -> None:
        while self._ahead and self._ahead[-1][0] <= step:
            _step, unit_id, army_id, power = self._ahead.pop()
            former_army, former_power = self._units.get(unit_id, (army_id, Decimal(0)))
            self.power[former_army] -= former_power
            self.power[army_id] += Decimal(power)
            self._units[unit_id] = (army_id, Decimal(power))
