"""The roll that is due, put so that a player knows which dice to pick up and what to hope for."""

from campaign.i18n import _, ngettext, signed
from campaign.rules.battle.awaited import Awaited
from campaign.rules.battle.state import State
from campaign.rules.dice import DamageDice, PlainDie, TraitDice
from campaign.wording import labels
from campaign.wording.arithmetic import modifier_list
from campaign.wording.story import Told


def ask(state: State, awaited: Awaited) -> Told:
    side, fighter, dice = state.side(awaited.side).force.name, awaited.fighter, awaited.dice
    if isinstance(dice, PlainDie) or not fighter:
        sentence = ngettext(
            "{side} rolls {n}{die} to recover its lost token.",
            "{side} rolls {n}{die} to recover its lost tokens.",
            state.rolls_due(awaited.side),
            side=side,
            die=dice,
        )
        return Told(sentence, (_("A token comes back on {needed}+.", needed=awaited.target),))
    who = labels.character_name(fighter.name)
    if isinstance(dice, DamageDice):
        wounding = _(
            "Toughness {toughness}: a wound at {needed}, and one more for each {step} above that.",
            toughness=fighter.toughness,
            needed=awaited.target,
            step=state.rules.character.wound_step,
        )
        return Told(_("Damage to {who}: roll {dice}, with aces.", who=who, dice=dice), (wounding,))
    values = {"who": who, "side": side, "dice": _in_hand(dice)}
    if awaited.roll == "hero":
        skill = labels.skill_name(fighter.fights_with.name)
        sentence = _("{who} rolls {skill} for {side}: {dice}.", skill=skill, **values)
    elif awaited.roll == "battle":
        sentence = _("{who} rolls Battle for {side}: {dice}.", **values)
    elif awaited.roll == "morale":
        sentence = _("{who} rolls Spirit for the morale of {side}: {dice}.", **values)
    else:
        sentence = _("{who} rolls Vigor to soak the wounds: {dice}.", **values)
    return Told(sentence, (*_modifiers(state, awaited), _needed(state, awaited)))


def benny_offer(benny: Awaited) -> str:
    assert benny.fighter is not None
    values = {"who": labels.character_name(benny.fighter.name), "left": benny.fighter.bennies}
    if benny.roll == "soak":
        return _("{who} may soak that with a Benny, and has {left}.", **values)
    return _("{who} may reroll that with a Benny, and has {left}.", **values)


def _in_hand(dice: TraitDice) -> str:
    if not dice.wild_die:
        return str(dice)
    return _("{die} and the wild d{sides}", die=dice, sides=dice.wild_die)


def _modifiers(state: State, awaited: Awaited) -> list[str]:
    named = ", ".join(modifier_list(state.rules, awaited.modifiers))
    if len(awaited.modifiers) > 1:
        return [f"{named} =\u00a0{signed(awaited.modifier)}"]
    return [named] if named else []


def _needed(state: State, awaited: Awaited) -> str:
    step, needed = state.rules.dice.raise_step, awaited.needed
    if awaited.roll == "morale":
        if needed > 1:
            return _("Needs {needed} on the dice.", needed=needed)
        return _("Only a critical failure fails.")
    if needed > 1:
        return _(
            "Needs {needed} on the dice; a raise at {more}.", needed=needed, more=needed + step
        )
    # The lowest die that is no critical failure may already be worth some raises.
    certain = (1 - needed) // step
    more = needed + (certain + 1) * step
    if not certain:
        return _("Only a critical failure fails; a raise at {more} on the dice.", more=more)
    return ngettext(
        "Barring a critical failure, {n} raise is certain; another at {more} on the dice.",
        "Barring a critical failure, {n} raises are certain; another at {more} on the dice.",
        certain,
        more=more,
    )
