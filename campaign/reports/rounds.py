"""A battle's events as passages of the report. Of the enemy's rolls, only the totals are told."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.reports.enemy_view import conditions_felt, roughly
from campaign.reports.report import with_minus
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side
from campaign.wording import labels
from campaign.wording.aftermath import share_working
from campaign.wording.orders import Intervention
from campaign.wording.story import Told, recovery_summary, tell

_Roll = events.HeroRolled | events.BattleRolled | events.MoraleRolled


@dataclass(frozen=True, kw_only=True)
class Passage:
    kind: Literal["roll", "damage", "losses", "order", "story", "end"]
    sentence: str
    working: tuple[str, ...] = ()
    side: Side | None = None
    total: str = ""


def passages(
    battle: BattleRecord, happened: Iterable[events.Event], known: Collection[Side]
) -> list[Passage]:
    found = []
    for event in happened:
        if isinstance(event, events.RoundBegan):
            continue
        if isinstance(event, events.OfSide) and event.side not in known:
            if told := _seen_from_afar(battle, event):
                total = event.check.total if isinstance(event, _Roll) else None
                found.append(_passage(event, told, total))
        else:
            found.append(_passage(event, tell(battle, event), _total(event)))
    return found


def reckoning(battle: BattleRecord, side: Side, known: Collection[Side]) -> list[str]:
    """How a side's losses were arrived at: the recovery dice, the share, and the GM's last word."""
    lines = []
    if told := recovery_summary(battle, side):
        lines.append(f"{told.sentence.removesuffix('.')} ({told.working[0]}).")
    if battle.aftermath and battle.rules.aftermath.losses and side in known:
        own = battle.aftermath.side(side)
        # That ceiling is the enemy's power over the side's own, so it would give the power away.
        if own.share_limit != "enemy-power" or len(known) == len(SIDES):
            lines.append(_("Share lost: {working}.", working=share_working(battle.rules, own)))
    rulings = (
        event
        for event in battle.after_the_fighting
        if isinstance(event, events.MissionWaived)
        or (isinstance(event, events.LossesOverruled) and event.side == side)
    )
    return lines + [it.sentence for it in passages(battle, rulings, known)]


def _seen_from_afar(battle: BattleRecord, event: events.Event) -> Told | None:
    """Whatever is not named here is withheld."""
    match event:
        case events.HeroRolled() | events.BattleRolled() | events.MoraleRolled():
            return Told(tell(battle, event).sentence)
        case events.DamageTaken():
            return Told(_harm_seen(event))
        case events.Reinforced():
            sentence = _(
                "Reinforcements for {side}: {army}, {roughly} strong, worth {tokens}.",
                side=battle.side_name(event.side),
                army=event.army.name,
                roughly=roughly(sum(troop.soldiers for troop in event.troops)),
                tokens=labels.tokens(event.change),
            )
            return Told(sentence)
        case events.ConditionChanged():
            felt = conditions_felt([event.condition])
            return tell(battle, replace(event, condition=felt[0])) if felt else None
        case (
            events.HeroJoined()
            | events.HeroOrdered(resting=True)
            | events.TokensChanged()
            | events.MoraleOverruled()
        ):
            return tell(battle, event)
    return None


def _harm_seen(damage: events.DamageTaken) -> str:
    """Without the damage or the count of wounds, which together would give away Toughness."""
    if damage.incapacitated:
        return _("{hero} falls, and is out of the battle!", hero=damage.who)
    if damage.wounds:
        return _("{hero} is wounded.", hero=damage.who)
    return _("{hero} comes through unhurt.", hero=damage.who)


def _total(event: events.Event) -> int | None:
    if isinstance(event, _Roll):
        return event.check.total
    return event.total if isinstance(event, events.DamageTaken) else None


def _passage(event: events.Event, told: Told, total: int | None) -> Passage:
    passage = Passage(
        kind="losses",
        sentence=told.sentence,
        working=tuple(with_minus(line) for line in told.working),
        side=event.side if isinstance(event, events.OfSide) else None,
        total="" if total is None else with_minus(str(total)),
    )
    if isinstance(event, _Roll):
        return replace(passage, kind="roll")
    if isinstance(event, events.DamageTaken):
        return replace(passage, kind="damage")
    if isinstance(event, events.StoryTold):
        return replace(passage, kind="story")
    if isinstance(event, events.Ended):
        return replace(passage, kind="end")
    return replace(passage, kind="order") if isinstance(event, Intervention) else passage
