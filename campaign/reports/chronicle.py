"""The chronicle."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from campaign.i18n import _, listed_briefly
from campaign.records.battle import BattleRecord
from campaign.records.handouts import ArmyHistory, ChronicleHandout, lineup_of
from campaign.records.mission import MissionRecord
from campaign.reports.battle import headline
from campaign.reports.charts import LineChart, line_chart
from campaign.reports.enemy_view import count_seen
from campaign.reports.forces import Seen, seen
from campaign.reports.honour import RollOfHonour, roll_of_honour
from campaign.reports.report import Report, Secret, report_of, secrets_of
from campaign.rules.battle.events import StoryTold
from campaign.rules.forces import SIDES
from campaign.wording import labels
from campaign.wording.story import verdict

_MOST_NAMES = 6


class Cost(NamedTuple):
    side: str
    name: str
    soldiers: int | str
    lost: int | str


@dataclass(frozen=True, kw_only=True)
class Event:
    kind: str
    mark: str
    """`B3` or `M1`, by which the charts refer to it."""
    title: str
    setting: list[str]
    headline: str = ""
    account: str
    costs: list[Cost] = field(default_factory=list)
    stories: list[str] = field(default_factory=list)
    promotions: str = ""


@dataclass(frozen=True, kw_only=True)
class ArmyPage:
    name: str
    standing: list[str]
    power: Decimal
    chart: LineChart | None


@dataclass(frozen=True, kw_only=True)
class Chronicle:
    span: list[str]
    battles: int
    missions: int
    events: list[Event]
    armies: list[ArmyPage]
    foes: list[Seen]
    honour: RollOfHonour
    secrets: list[Secret]


def chronicle_report(handout: ChronicleHandout) -> Report:
    timeline = handout.timeline
    dates = [event.date for event in timeline if event.date]
    battles = sum(isinstance(event, BattleRecord) for event in timeline)
    armies = [history.army for history in handout.armies]
    groups = (group for army in armies for group in ([army], army.heroes, army.units))
    events = [
        _battle(handout, at, it) if isinstance(it, BattleRecord) else _mission(at, it)
        for at, it in zip(_numbers(handout), timeline, strict=True)
    ]
    page = Chronicle(
        span=list(dict.fromkeys(dates[:1] + dates[-1:])),
        battles=battles,
        missions=len(timeline) - battles,
        events=events,
        armies=[_army(history, events) for history in handout.armies],
        foes=[seen(sighting) for sighting in handout.sightings],
        honour=roll_of_honour(handout),
        secrets=secrets_of(handout, ((it.uid, it.name) for group in groups for it in group)),
    )
    return report_of(handout, "chronicle", handout.campaign, page)


def _numbers(handout: ChronicleHandout) -> Iterator[str]:
    """A player's are counted afresh, since the gaps would tell of battles unheard of."""
    counts: Counter[type] = Counter()
    for event in handout.timeline:
        counts[type(event)] += 1
        yield str(event.number if handout.audience.name is None else counts[type(event)])


def _battle(handout: ChronicleHandout, number: str, battle: BattleRecord) -> Event:
    assert battle.aftermath
    assert battle.ending
    known = handout.audience.sides_known(lineup_of(battle))
    promoted = [
        f"{unit.name} ({labels.quality_name(battle.rules, unit.quality)})"
        for side in known
        for unit in battle.aftermath.side(side).units
        if unit.quality != unit.quality_before
    ]
    return Event(
        kind="battle",
        mark=_("Battle")[0] + number,
        title=labels.battle_title(battle),
        setting=[_("Battle {number}", number=number), battle.place, battle.date],
        headline=headline(battle),
        account=verdict(battle, battle.ending),
        costs=[
            Cost(
                side,
                battle.side_name(side),
                count_seen(battle.force(side).soldiers, side in known),
                count_seen(battle.aftermath.side(side).soldiers_lost, side in known),
            )
            for side in SIDES
        ],
        stories=[event.text for event in battle.events if isinstance(event, StoryTold)],
        promotions=_("Promoted: {units}.", units=listed_briefly(promoted, _MOST_NAMES))
        if promoted
        else "",
    )


def _mission(number: str, mission: MissionRecord) -> Event:
    units = listed_briefly([unit.name for unit in mission.units], _MOST_NAMES)
    account = f"{mission.army}: {units}."
    if mission.soldiers_lost:
        account += " " + _("Losses: {reason}.", reason=labels.soldiers(mission.soldiers_lost))
    return Event(
        kind="mission",
        mark=_("Mission")[0] + number,
        title=mission.title,
        setting=[_("Mission {number}", number=number), mission.place, mission.date],
        account=account,
    )


def _army(history: ArmyHistory, events: list[Event]) -> ArmyPage:
    army = history.army
    chart = line_chart(
        {"attacker": [history.first_power, *history.powers.values(), army.power]},
        [_("Outset"), *(events[place].mark for place in history.powers), _("Today")],
    )
    return ArmyPage(
        name=army.name,
        standing=list(_standing(history)),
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
