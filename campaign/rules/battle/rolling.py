"""What every kind of roll must supply, and the parts that they share."""

from collections.abc import Callable
from typing import Any, NamedTuple

from campaign.base.immutable import replace
from campaign.rules.battle import combat
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import Aid, AnsweredRoll, Awaited, Outcome, Plan, State, Turn
from campaign.rules.dice import Dice
from campaign.rules.forces import Side, is_incapacitated
from campaign.rules.ruleset import Trait


class RollRule(NamedTuple):
    """One kind of roll. `rolls.rule_for` is the table of them."""

    ask: Callable[[State, Turn], Awaited]
    play: Callable[[State, AnsweredRoll], Outcome]
    """It is given the state with the turn already taken from the queue."""
    could_be_better: Callable[[State, AnsweredRoll], bool] = lambda _state, _answer: False
    """Whether a reroll could give a better result."""


def asking(
    state: State,
    turn: Turn,
    dice: Dice,
    target: int,
    modifiers: combat.Modifiers = (),
    number: int = 0,
    plan: Plan | None = None,
) -> Awaited:
    return Awaited(
        roll=turn.roll,
        side=turn.side,
        hero=turn.hero,
        round=state.round_due,
        fighter=None if turn.roll == "recovery" else state.fighter(turn),
        dice=dice,
        target=target,
        modifiers=modifiers,
        number=number,
        plan=plan,
    )


def asking_trait(
    state: State, turn: Turn, trait: Trait, modifiers: combat.Modifiers, number: int = 0
) -> Awaited:
    dice = combat.trait_dice(state.rules, state.fighter(turn), trait)
    return asking(state, turn, dice, state.rules.dice.target, modifiers, number)


def about(state: State, who: Roller) -> dict[str, Any]:
    """The fields that every event about a character has."""
    fighter = state.side(who.side).fighter(who.hero)
    return {
        "round": state.round,
        "side": who.side,
        "who": fighter.name,
        "army": fighter.army,
        "hero_place": who.hero,
    }


def is_short_of_a_raise(state: State, answer: AnsweredRoll) -> bool:
    return answer.check(state.rules).successes < 2


def followed_by(state: State, *turns: Turn) -> State:
    return replace(state, turns=(*turns, *state.turns))


def with_aid(state: State, side: Side, aid: Aid) -> State:
    """Aids are kept in the usual order of rolling, whatever the order in which they came."""
    aids = sorted(
        (*state.side(side).aids, aid),
        key=lambda it: (it.source != "manoeuvre", -1 if it.hero is None else it.hero),
    )
    return state.with_side(side, aids=tuple(aids))


def wounded(state: State, answer: AnsweredRoll, dealt: int) -> tuple[State, dict[str, Any]]:
    """Wounds a hero, less what a Benny soaked. Also gives the fields of the event."""
    turn, hero = answer.turn, state.fighter(answer.turn)
    soaked = min(dealt, answer.soak.successes) if answer.soak else 0
    wounds_now = combat.wounds_after(state.rules, hero, dealt - soaked)
    taken = hero.wounds_taken + wounds_now - hero.wounds
    state = state.with_fighter(turn.side, turn.hero, wounds=wounds_now, wounds_taken=taken)
    return state, about(state, turn.who) | {
        "soak": answer.soak,
        "soaked": soaked,
        "wounds": dealt - soaked,
        "wounds_now": wounds_now,
        "incapacitated": is_incapacitated(state.rules, state.fighter(turn)),
    }
