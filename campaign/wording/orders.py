"""What the GM did to a battle, as sentences."""

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.rules.battle import events
from campaign.wording import labels

Intervention = (
    events.ConditionChanged
    | events.HeroJoined
    | events.HeroOrdered
    | events.TokensChanged
    | events.Reinforced
    | events.MoraleOverruled
    | events.StoryTold
    | events.LossesOverruled
    | events.MissionWaived
)


def tell_intervention(battle: BattleRecord, event: Intervention) -> str:
    if isinstance(event, events.StoryTold):
        return event.text
    if isinstance(event, events.MissionWaived):
        return _("By the GM's word, this battle counts as no mission.")
    side = battle.side_name(event.side)
    match event:
        case events.ConditionChanged():
            return _condition(battle, side, event)
        case events.HeroJoined():
            return _("{hero} takes the field for {side}.", hero=event.hero.name, side=side)
        case events.HeroOrdered(resting=True):
            return _("{hero} falls back to rest.", hero=event.who)
        case events.HeroOrdered():
            skill = labels.skill_with_die(event.skill)
            return _("{hero} will fight with {skill}.", hero=event.who, skill=skill)
        case events.TokensChanged():
            return _tokens(side, event)
        case events.Reinforced():
            return _(
                "Reinforcements for {side}: {army}, with {soldiers} and power {power}, "
                "worth {tokens}.",
                side=side,
                army=event.army.name,
                soldiers=labels.soldiers(sum(troop.soldiers for troop in event.troops)),
                power=event.power,
                tokens=labels.tokens(event.change),
            )
        case events.MoraleOverruled():
            return _("The GM overrules the morale roll: {side} stands firm.", side=side)
        case events.LossesOverruled(unit=None):
            return _("The GM waives the losses of {side}.", side=side)
        case events.LossesOverruled():
            return _(
                "The GM sets the losses of {unit} at {lost}.", unit=event.unit, lost=event.lost
            )


def _condition(battle: BattleRecord, side: str, event: events.ConditionChanged) -> str:
    condition = labels.condition_in_full(battle.rules, event.condition)
    if event.change == "lifted":
        return _("{side} no longer has: {condition}.", side=side, condition=condition)
    if event.change == "next-round":
        return _("For one round, {side} has: {condition}.", side=side, condition=condition)
    return _("From now on, {side} has: {condition}.", side=side, condition=condition)


def _tokens(side: str, event: events.TokensChanged) -> str:
    values = {"side": side, "tokens": labels.tokens(abs(event.change)), "left": event.tokens}
    if event.change > 0:
        sentence = _("By the GM's word, {side} gains {tokens}, making {left}.", **values)
    else:
        sentence = _("By the GM's word, {side} loses {tokens}, leaving {left}.", **values)
    return f"{sentence} ({event.reason})" if event.reason else sentence
