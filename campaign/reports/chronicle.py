"""The chronicle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.battle_view import Emblem, FoughtSide
from campaign.records.handouts import ArmyHistory, ChronicleHandout, Episode, Sighting
from campaign.reports.charts import LineChart, line_chart
from campaign.reports.honour import Roll, roll_of_honour
from campaign.reports.report import Report, report_of
from campaign.wording import labels
from campaign.wording.promotions import promotions_by_army


@dataclass(frozen=True, kw_only=True)
class TimelineItem:
    kind: str
    mark: str
    """`B3` or `M1`, by which the charts refer to it; empty for what has no number."""
    title: str
    setting: list[str]
    headline: str
    account: str
    details: Sequence[str]
    sides: Sequence[FoughtSide]
    stories: Sequence[str]


class ChapterPage(NamedTuple):
    title: str
    entries: list[TimelineItem]


@dataclass(frozen=True, kw_only=True)
class ArmyPage:
    name: str
    emblem: Emblem
    standing: list[str]
    power: Decimal
    chart: LineChart | None


@dataclass(frozen=True, kw_only=True)
class Chronicle:
    part: str
    span: list[str]
    battles: int
    missions: int
    sieges: int
    chapters: list[ChapterPage]
    armies: list[ArmyPage]
    foes: Sequence[Sighting]
    honour: list[Roll]


def chronicle_report(handout: ChronicleHandout) -> Report:
    timeline = handout.timeline
    dated = [episode for episode in timeline if episode.date and episode.kind != "secret"]
    by_end = sorted(dated, key=lambda it: (it.day is not None, it.last_day or it.day or 0))
    ends = [dated[0].date, by_end[-1].last_date or by_end[-1].date] if dated else []
    counts = Counter(episode.kind for episode in timeline)
    page = Chronicle(
        part=handout.part,
        span=list(dict.fromkeys(ends)),
        battles=counts["battle"],
        missions=counts["mission"],
        sieges=counts["siege"],
        chapters=[ChapterPage(it.title, list(map(_item, it.episodes))) for it in handout.chapters],
        armies=[_army(history, timeline, not handout.part) for history in handout.armies],
        foes=handout.sightings,
        honour=roll_of_honour(handout),
    )
    return report_of(handout, "chronicle", handout.campaign, page)


def _item(episode: Episode) -> TimelineItem:
    battle, details = episode.battle, list(episode.details)
    sides = battle.sides if battle else []
    if promoted := [(it.army, it.name, it.quality) for side in sides for it in side.promotions]:
        details.append(_("Promotions: {units}.", units=promotions_by_army(promoted)))
    return TimelineItem(
        kind=episode.kind,
        mark=_mark(episode),
        title=episode.title,
        setting=[it for it in (_numbered(episode), episode.place, _dates(episode)) if it],
        headline=battle.headline if battle else "",
        account=episode.account,
        details=details,
        sides=sides,
        stories=battle.stories if battle else (),
    )


def _dates(episode: Episode) -> str:
    return " – ".join(dict.fromkeys(filter(None, [episode.date, episode.last_date])))


def _numbered(episode: Episode) -> str:
    if episode.number is None:
        return _("For the GM's eyes") if episode.kind == "secret" else ""
    if episode.kind == "battle":
        return _("Battle {number}", number=str(episode.number))
    return _("Mission {number}", number=str(episode.number))


def _mark(episode: Episode) -> str:
    return "" if episode.number is None else f"{_numbered(episode)[0]}{episode.number}"


def _army(history: ArmyHistory, timeline: Sequence[Episode], up_to_today: bool) -> ArmyPage:
    army = history.army
    points = [
        (_("Outset"), history.first_power),
        *((_mark(timeline[place]), power) for place, power in history.powers.items()),
        *[(_("Today"), army.power)] * up_to_today,
    ]
    chart = line_chart({"attacker": [it[1] for it in points]}, [it[0] for it in points])
    return ArmyPage(
        name=army.name,
        emblem=history.emblem,
        standing=list(filter(None, _standing(history))),
        power=army.power,
        chart=chart if history.powers else None,
    )


def _standing(history: ArmyHistory) -> Iterator[str]:
    army = history.army
    yield army.faction
    if history.is_gone:
        yield _("No longer in the field")
        return
    if army.commander:
        yield _("Led by {commander}", commander=army.commander.name)
    yield labels.soldiers(army.soldiers)
