"""What the GM did to a battle, as sentences."""

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.rules.battle import events
from campaign.wording import hero_turns, labels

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
    | events.ManoeuvreOrdered
    | events.ArmyWithdrew
    | events.CommanderChanged
)


def tell_intervention(battle: BattleRecord, event: Intervention) -> str:
    if isinstance(event, events.StoryTold):
        return event.text
    if isinstance(event, events.MissionWaived):
        return _("By the GM's word, this battle counts as no mission.")
    side = battle.side_name(event.side, after_round=event.round)
    match event:
        case events.ConditionChanged():
            return _condition(battle, side, event)
        case events.HeroJoined():
            return _("{hero} takes the field for {side}.", hero=event.hero.name, side=side)
        case events.HeroOrdered():
            return _hero_ordered(event)
        case events.TokensChanged():
            return _tokens(side, event)
        case events.ManoeuvreOrdered():
            return hero_turns.manoeuvre_ordered(battle.rules, event)
        case events.Reinforced():
            return _arrival(side, event)
        case events.ArmyWithdrew():
            return _withdrawal(event)
        case events.CommanderChanged():
            return _new_commander(side, event)
        case events.MoraleOverruled():
            return _(
                "The GM overrules the morale roll: {side} {side:stands|stand} firm.", side=side
            )
        case events.LossesOverruled():
            return _losses(side, event)


def _hero_ordered(event: events.HeroOrdered) -> str:
    if event.resting:
        return _("{hero} falls back to rest.", hero=event.who)
    skill = labels.skill_with_die(event.skill)
    return _("{hero} will fight with {skill}.", hero=event.who, skill=skill)


def _new_commander(side: str, event: events.CommanderChanged) -> str:
    if name := event.commander.name:
        return _("{name} takes command of {side}.", name=name, side=side)
    return _("A stand-in takes command of {side}.", side=side)


def _losses(side: str, event: events.LossesOverruled) -> str:
    if event.unit is None:
        return _("The GM waives the losses of {side}.", side=side)
    return _("The GM sets the losses of {unit} at {lost}.", unit=event.unit, lost=event.lost)


def _arrival(side: str, event: events.Reinforced) -> str:
    values = {
        "side": side,
        "army": event.army.name,
        "soldiers": labels.soldiers(sum(troop.soldiers for troop in event.troops)),
        "power": event.power,
        "tokens": labels.tokens(event.change),
    }
    if event.betrayal:
        return _(
            "Betrayal! {army} {army:goes|go} over to {side}, with {soldiers} and power {power}, "
            "worth {tokens}.",
            **values,
        )
    return _(
        "Reinforcements for {side}: {army}, with {soldiers} and power {power}, worth {tokens}.",
        **values,
    )


def _withdrawal(event: events.ArmyWithdrew) -> str:
    return _(
        "{army} {army:leaves|leave} the field. {side} {side:gives|give} up {tokens}, "
        "leaving {left}.",
        army=event.army.name,
        side=event.side_name,
        tokens=labels.tokens(-event.change),
        left=event.tokens,
    )


def _condition(battle: BattleRecord, side: str, event: events.ConditionChanged) -> str:
    condition = labels.condition_in_full(battle.rules, event.condition)
    if event.change == "lifted":
        return _("{side} no longer {side:has|have}: {condition}.", side=side, condition=condition)
    if event.change == "next-round":
        return _(
            "For one round, {side} {side:has|have}: {condition}.", side=side, condition=condition
        )
    return _("From now on, {side} {side:has|have}: {condition}.", side=side, condition=condition)


def _tokens(side: str, event: events.TokensChanged) -> str:
    values = {"side": side, "tokens": labels.tokens(abs(event.change)), "left": event.tokens}
    if event.change > 0:
        sentence = _(
            "By the GM's word, {side} {side:gains|gain} {tokens}, making {left}.", **values
        )
    else:
        sentence = _(
            "By the GM's word, {side} {side:loses|lose} {tokens}, leaving {left}.", **values
        )
    return f"{sentence} ({event.reason})" if event.reason else sentence
