"""Bennies: a reroll after a trait roll, a soak after damage."""

from dataclasses import replace

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import combat, rolls
from campaign.rules.battle.awaited import Awaited, awaiting
from campaign.rules.battle.events import BattleRolled, DamageTaken, HeroRolled, MoraleRolled
from campaign.rules.battle.state import Outcome, State
from campaign.rules.dice import Shown, make_check, rerolled
from campaign.rules.forces import Fighter, enemy_of

Rerollable = HeroRolled | BattleRolled | MoraleRolled


def benny_roll(state: State) -> Awaited:
    """The roll that a Benny would buy now; refuses with the reason where it would buy none."""
    before, event, awaited, fighter = _last_roll(state)
    if not isinstance(event, DamageTaken):
        return replace(awaited, attempt=awaited.attempt + 1000 * len(event.check.throws))
    return replace(
        awaited,
        roll="soak",
        dice=combat.trait_dice(state.rules, fighter, fighter.vigor),
        modifiers=combat.own_modifiers(state.rules, fighter, fighter.vigor),
        target=before.rules.dice.target,
    )


def helpful_benny(state: State) -> Awaited | None:
    """As `benny_roll`, but only where a better result is to be had."""
    try:
        before, event, _awaited, _fighter = _last_roll(state)
    except Refusal:
        return None
    match event:
        case HeroRolled():
            best = state.rules.heroes.two_raises
            helps = combat.hero_result(state.rules, event.check.successes) != best
        case BattleRolled():
            helps = event.strikes < before.side(enemy_of(event.side)).tokens
        case MoraleRolled():
            helps = not event.check.successes
        case DamageTaken():
            helps = True
    return benny_roll(state) if helps else None


def spend(state: State, shown: Shown) -> Outcome:
    """Plays the last roll over again. The events replace those of that roll."""
    before, event, _awaited, fighter = _last_roll(state)
    turn = before.turns[0]
    before = replace(before, rolls_made=state.rolls_made)
    before = before.with_fighter(turn.side, turn.hero, bennies=fighter.bennies - 1)
    if not isinstance(event, DamageTaken):
        return rolls.resolve_check(before, rerolled(state.rules, event.check, shown))
    dice = combat.trait_dice(state.rules, fighter, fighter.vigor)
    soak = make_check(state.rules, dice, benny_roll(state).modifiers, shown)
    return rolls.take_damage(before, event.total, event.shown, soak)


def _last_roll(state: State) -> tuple[State, Rerollable | DamageTaken, Awaited, Fighter]:
    last = state.last_roll
    awaited = awaiting(last.before) if last else None
    if not last or not awaited:
        raise Refusal(_("Nothing has been rolled yet. A Benny is spent after the roll."))
    event, fighter = last.event, awaited.fighter
    if not fighter or not isinstance(event, Rerollable | DamageTaken):
        raise Refusal(
            _("A Benny does not reroll recovery. To reach an earlier roll, take this one back.")
        )
    if isinstance(event, DamageTaken):
        if event.soak:
            raise Refusal(_("This damage has had its one soak roll. Go on to the next roll."))
        if not event.wounds:
            raise Refusal(_("That damage left no wound to soak. Go on to the next roll."))
    elif event.check.critical:
        raise Refusal(_("A critical failure cannot be rerolled. Go on to the next roll."))
    if not fighter.bennies:
        name = fighter.name or _("Stand-in commander")
        raise Refusal(_("{name} has no Bennies left. Go on to the next roll.", name=name))
    return last.before, event, awaited, fighter
