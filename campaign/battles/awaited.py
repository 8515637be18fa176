"""The roll that is due, put so that a player knows which dice to pick up and what to hope for."""

from collections.abc import Sequence

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import signed
from campaign.battles.telling import Told
from campaign.rules import labels
from campaign.rules.battle.arithmetic import modifier_list
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import Awaited, State
from campaign.rules.dice import TraitDice

_RESULTS = {
    "victory": N_("a victory"),
    "marginal-victory": N_("a marginal victory"),
    "draw": N_("a draw"),
    "marginal-defeat": N_("a marginal defeat"),
}


def roller_name(state: State, who: Roller) -> str:
    """A stand-in commander goes by the side's name, which is also what the GM types."""
    own = state.side(who.side)
    return own.fighter(who.hero).name or own.force.name


def who_rolls(state: State, awaited: Awaited) -> str:
    if not awaited.fighter:
        return state.side(awaited.side).force.name
    return roller_name(state, awaited.who)


def roll_request(state: State, awaited: Awaited) -> Told:
    side, fighter, dice = state.side(awaited.side).force.name, awaited.fighter, awaited.dice
    if not fighter:
        sentence = ngettext(
            "{side} {side:rolls|roll} {n}{die} to recover {side:its|their} lost token.",
            "{side} {side:rolls|roll} {n}{die} to recover {side:its|their} lost tokens.",
            state.rolls_due(awaited.side),
            side=side,
            die=dice,
        )
        return Told(sentence, (_("A token comes back on {needed}+.", needed=awaited.target),))
    who = labels.character_name(fighter.name)
    if isinstance(dice, TraitDice):
        sentence = _trait_sentence(state, awaited, who=who, side=side, dice=_in_hand(dice))
        return Told(sentence, (*_modifiers(state, awaited), _needed(state, awaited)))
    if awaited.roll == "effect":
        return Told(_("{who} rolls a battle effect: {dice}, with no aces.", who=who, dice=dice))
    if awaited.roll == "wounds":
        return Told(_("Wounds to {who}: roll a {dice}, with no aces.", who=who, dice=dice))
    wounding = _(
        "Toughness {toughness}: a wound at {needed}, and one more for each {step} above that.",
        toughness=fighter.toughness,
        needed=awaited.target,
        step=state.rules.character.wound_step,
    )
    return Told(_("Damage to {who}: roll {dice}, with aces.", who=who, dice=dice), (wounding,))


def ask_briefly(state: State, awaited: Awaited, with_unit: bool = True) -> str:
    """What `ask` says, short enough to follow a name in a list."""
    dice, needed = awaited.dice, awaited.needed
    if awaited.roll == "recovery":
        count = state.rolls_due(awaited.side)
        return _("{count}{die}, needs {needed}", count=count, die=dice, needed=needed)
    if awaited.roll == "damage":
        return _("damage {dice}, a wound at {needed}", dice=dice, needed=needed)
    if not isinstance(dice, TraitDice):
        effect = awaited.roll == "effect"
        return _("battle effect {dice}", dice=dice) if effect else _("wounds {dice}", dice=dice)
    unit = f" ({awaited.plan.troop.name})" if awaited.plan and with_unit else ""
    roll = f"{_trait_name(state, awaited)}{unit} {dice}"
    if awaited.opposed:
        return _("{roll}, {modifier} to the total", roll=roll, modifier=signed(awaited.modifier))
    # A Wild Card's best die shows 1 only on a critical failure.
    return _("{roll}, needs {needed}", roll=roll, needed=max(needed, 2 if dice.wild_die else 1))


def benny_offer(bennies: Sequence[Awaited]) -> str:
    """What one person's Benny would buy: a reroll, a soak, or either."""
    fighter = bennies[0].fighter
    assert fighter is not None
    values = {"who": labels.character_name(fighter.name), "left": fighter.bennies}
    if len(bennies) > 1:
        return _("{who} may reroll that or soak the wound with a Benny, and has {left}.", **values)
    if bennies[0].roll == "soak":
        return _("{who} may soak that with a Benny, and has {left}.", **values)
    return _("{who} may reroll that with a Benny, and has {left}.", **values)


def _trait_sentence(state: State, awaited: Awaited, **values: str) -> str:
    if awaited.plan:
        return _(
            "{who} leads {unit} ({manoeuvre}): {dice}.",
            unit=awaited.plan.troop.name,
            manoeuvre=labels.manoeuvre_name(state.rules, awaited.plan.manoeuvre),
            **values,
        )
    if awaited.roll == "hero":
        skill = _trait_name(state, awaited)
        return _("{who} rolls {skill} for {side}: {dice}.", skill=skill, **values)
    if awaited.roll == "battle":
        return _("{who} rolls Battle for {side}: {dice}.", **values)
    if awaited.roll == "morale":
        return _("{who} rolls Spirit for the morale of {side}: {dice}.", **values)
    return _("{who} rolls Vigor to soak the wounds: {dice}.", **values)


def _trait_name(state: State, awaited: Awaited) -> str:
    if plan := awaited.plan:
        return labels.manoeuvre_name(state.rules, plan.manoeuvre)
    if awaited.roll == "hero" and awaited.fighter:
        return labels.skill_name(awaited.fighter.fights_with.name)
    return _("Battle") if awaited.roll == "battle" else _("Spirit")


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
    if awaited.opposed:
        return _against_the_enemy(awaited)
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


def _against_the_enemy(awaited: Awaited) -> str:
    """What the dice must show for each result, as far down as a result can still be missed."""
    if not awaited.needs:
        return _("The higher total wins, and the other commander rolls next.")
    reachable = [
        _("{needed} for {result}", needed=need.die, result=_(_RESULTS[need.result]))
        for need in awaited.needs
        if need.die > 1
    ]
    certain = next((_(_RESULTS[need.result]) for need in awaited.needs if need.die <= 1), None)
    if not reachable:
        return _("Any roll gives {result}.", result=certain)
    needs = _("Needs on the dice: {needs}.", needs="; ".join(reachable))
    return f"{needs} " + _("Less is {result}.", result=certain or _("a defeat"))
