"""A battle's events as passages. Of the enemy's rolls, only the totals are told."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

from campaign.actions.handouts.enemy_view import conditions_felt, roughly
from campaign.i18n import N_, _
from campaign.records.battle import BattleRecord
from campaign.records.battle_view import Passage, PassageKind, RoundView
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side
from campaign.wording import labels
from campaign.wording.aftermath import risk_working, share_working
from campaign.wording.story import Told, recovery_summary, tell


def round_views(battle: BattleRecord, known: Collection[Side]) -> list[RoundView]:
    views = []
    before = tuple(battle.opening.tokens(side) for side in SIDES)
    for number, happened in ((0, battle.prelude), *battle.rounds):
        tokens = tuple(battle.tokens(side, after_round=number) for side in SIDES)
        views.append(RoundView(number, before, tokens, passages(battle, happened, known)))
        before = tokens
    return views


def passages(
    battle: BattleRecord, happened: Iterable[events.Event], known: Collection[Side]
) -> list[Passage]:
    """An event of a kind that EVENTS does not list is told only to those who know both sides."""
    found = []
    for event in happened:
        kind, seen_from_afar = EVENTS.get(event.kind, ("order", _withheld))
        side = event.side if isinstance(event, events.OfSide) else None
        in_full = len(known) == len(SIDES) or (event.kind in EVENTS and side in known)
        told = tell(battle, event) if in_full else seen_from_afar(battle, event)
        if told and kind:
            total = _total(event) if in_full or kind == "roll" else None
            found.append(Passage(kind, told.sentence, told.working, side, total))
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
        if risks := risk_working(own):
            lines.append(f"{risks}.")
    rulings = (
        event
        for event in battle.after_the_fighting
        if isinstance(event, events.MissionWaived)
        or (isinstance(event, events.LossesOverruled) and event.side == side)
    )
    return lines + [it.sentence for it in passages(battle, rulings, known)]


def _total(event: events.Event) -> int | None:
    if isinstance(event, events.DamageTaken):
        return event.total
    return event.check.total if isinstance(event, events.Checked) else None


def _withheld(_battle: BattleRecord, _event: events.Event) -> None:
    return None


def _without_dice(battle: BattleRecord, event: events.Event) -> Told:
    return Told(tell(battle, event).sentence)


def _harm(_battle: BattleRecord, damage: events.Harmed) -> Told:
    """Without the damage or the count of wounds, which together would give away Toughness."""
    if damage.incapacitated:
        return Told(_("{hero} falls, and is out of the battle!", hero=damage.who))
    if damage.wounds:
        return Told(_("{hero} is wounded.", hero=damage.who))
    return Told(_("{hero} comes through unhurt.", hero=damage.who))


def _reinforcements(battle: BattleRecord, event: events.Reinforced) -> Told:
    sentence = N_("Reinforcements for {side}: {army}, {roughly} strong, worth {tokens}.")
    if event.betrayal:
        sentence = N_(
            "Betrayal! {army} {army:goes|go} over to {side}, {roughly} strong, worth {tokens}."
        )
    told = _(
        sentence,
        side=battle.side_name(event.side, after_round=event.round),
        army=event.army.name,
        roughly=roughly(sum(troop.soldiers for troop in event.troops)),
        tokens=labels.tokens(event.change),
    )
    return Told(told)


def _manoeuvre(battle: BattleRecord, event: events.ManoeuvreRolled) -> Told:
    """The unit is known only by its kind."""
    gone = (troop for it in battle.withdrawals for troop in it.troops)
    troops = (*battle.force(event.side).troops, *gone)
    kinds = (
        labels.troop_kind(battle.rules, it.type, None)
        for it in troops
        if (it.army, it.name) == (event.unit_army, event.unit)
    )
    return _without_dice(battle, replace(event, unit=next(kinds, _("Troops")).lower()))


def _condition(battle: BattleRecord, event: events.ConditionChanged) -> Told | None:
    felt = conditions_felt([event.condition])
    return tell(battle, replace(event, condition=felt[0])) if felt else None


def _tokens(battle: BattleRecord, event: events.TokensChanged) -> Told:
    """The tokens are on the table for all to see, but the reason is that side's affair."""
    return tell(battle, replace(event, reason=""))


def _rest(battle: BattleRecord, event: events.HeroOrdered) -> Told | None:
    return tell(battle, event) if event.resting else None


EVENTS: dict[str, tuple[PassageKind | None, Callable[[BattleRecord, Any], Told | None]]] = {
    "round": (None, _withheld),
    "hero": ("roll", _without_dice),
    "damage": ("damage", _harm),
    "battle": ("roll", _without_dice),
    "losses": ("losses", tell),
    "morale": ("roll", _without_dice),
    "fought-on": ("losses", tell),
    "end": ("end", tell),
    "recovery": (None, _withheld),
    "condition": ("order", _condition),
    "hero-joined": ("order", tell),
    "hero-ordered": ("order", _rest),
    "tokens": ("order", _tokens),
    "reinforced": ("order", _reinforcements),
    "morale-overruled": ("order", tell),
    "story": ("story", tell),
    "losses-overruled": ("order", _withheld),
    "mission-waived": ("order", tell),
    "effect": ("damage", _without_dice),
    "bonus-taken": ("damage", _without_dice),
    "wounds": ("damage", _harm),
    "manoeuvre-ordered": (None, _withheld),
    "manoeuvre": ("roll", _manoeuvre),
    "clash": ("losses", tell),
    "withdrew": ("order", tell),
    "commander": ("order", tell),
}
"""By an event's kind: how it is printed, if at all, and what is told of it across the field."""
