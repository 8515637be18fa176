"""What the chronicle is made from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.chapters import chapter_by_day, chapter_title, find_chapter
from campaign.actions.handouts.emblems import army_emblem
from campaign.actions.handouts.power_history import PowerHistory, power_histories
from campaign.actions.handouts.roster import army_in_full
from campaign.actions.handouts.sightings import sighting
from campaign.actions.handouts.timeline import Wanted, episodes
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.handouts import ArmyHistory, ChapterView, ChronicleHandout, Episode, Reader
from campaign.records.story import ChapterRecord
from campaign.store import story
from campaign.store.file import Campaign
from campaign.store.transaction import Reading, reading
from campaign.store.war.clock import running_clock


@dataclass(frozen=True)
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
