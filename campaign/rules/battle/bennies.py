"""Bennies: a reroll after a trait roll, a soak after wounds.

One is spent on a person's last roll, until the first roll of the next step.
"""

from dataclasses import replace

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.rules.battle import clash, combat, rolls, steps
from campaign.rules.battle.events import Checked, Harmed
from campaign.rules.battle.moves import Roller, SpendBenny
from campaign.rules.battle.state import Outcome, State, Step
from campaign.rules.battle.turns import Answer, Awaited
from campaign.rules.dice import TraitDice, make_check


def benny_roll(state: State, who: Roller | None = None, soak: bool = False) -> Awaited:
    """The roll that a Benny would buy now; refuses with the reason where it would buy none."""
    step, answer = _last_answer(state, who)
    fighter = answer.awaited.fighter
    if not fighter:
        raise Refusal(
            _("A Benny does not reroll recovery. To reach an earlier roll, take this one back.")
        )
    soaks = soak or not isinstance(answer.awaited.dice, TraitDice)
    bought = _soak(step, answer) if soaks else _reroll(step, answer)
    left = fighter.bennies - answer.bennies_spent
    if not left:
        name = fighter.name or _("Stand-in commander")
        raise Refusal(_("{name} has no Bennies left. Go on to the next roll.", name=name))
    return replace(bought, fighter=replace(fighter, bennies=left))


def helpful_bennies(state: State, who: Roller | None = None) -> list[Awaited]:
    """As `benny_roll`, but only where a better result is to be had: a reroll, a soak, or both."""
    found: dict[str, Awaited] = {}
    for soak in (False, True):
        try:
            bought = benny_roll(state, who, soak)
        except Refusal:
            continue
        step, answer = _last_answer(state, who)
        rule = rolls.rule_for(state.rules, answer.turn.roll)
        if bought.roll == "soak" or rule.could_be_better(step, answer):
            found[bought.roll] = bought
    return list(found.values())


def helpful_benny(state: State, who: Roller | None = None) -> Awaited | None:
    return next(iter(helpful_bennies(state, who)), None)


def unnamed_spender(state: State) -> Roller | None:
    """Who is meant by a Benny with no name. None is whoever rolled last.

    The tool answers an opposed roll at once, and the Benny is then the other commander's.
    """
    answers = list(state.step.last_answers.values()) if state.step else []
    if len(answers) == 2 and answers[0].awaited.opposed and answers[0].turn.side == state.delegated:
        return answers[1].turn.who
    return None


def spend(state: State, move: SpendBenny) -> Outcome:
    bought = benny_roll(state, move.who, move.soak)
    step, answer = _last_answer(state, move.who)
    if bought.roll != "soak":
        return steps.replay_with(
            step, answer, replace(answer, rerolls=(*answer.rerolls, move.shown))
        )
    assert isinstance(bought.dice, TraitDice)
    soak = make_check(state.rules, bought.dice, bought.modifiers, move.shown)
    return steps.replay_with(step, answer, replace(answer, soak=soak))


def _last_answer(state: State, who: Roller | None) -> tuple[Step, Answer]:
    if not state.step:
        raise Refusal(_("Nothing has been rolled yet. A Benny is spent after the roll."))
    answers = state.step.last_answers
    if answer := answers.get(who or next(iter(answers))):
        return state.step, answer
    raise Refusal(
        _(
            "That character has no roll to spend a Benny on. A Benny comes after the roll, and "
            "before the next step of the round."
        )
    )


def _reroll(step: Step, answer: Answer) -> Awaited:
    if answer.soak:
        raise Refusal(_("This damage has had its one soak roll. Go on to the next roll."))
    if any(isinstance(it, Checked) and it.check.critical for it in answer.events):
        raise Refusal(_("A critical failure cannot be rerolled. Go on to the next roll."))
    rules, awaited = step.before.rules, replace(answer.awaited, rerolls=len(answer.rerolls) + 1)
    if awaited.roll != "battle":
        return awaited
    return clash.system(rules).aimed(rules, awaited, rolls.enemy_score(step, awaited.side))


def _soak(step: Step, answer: Answer) -> Awaited:
    """A Vigor roll, on which the new wounds do not count."""
    if answer.turn.roll == "effect":
        raise Refusal(_("A Benny does not reroll a battle effect. Go on to the next roll."))
    if answer.soak:
        raise Refusal(_("This damage has had its one soak roll. Go on to the next roll."))
    if not any(isinstance(it, Harmed) and it.wounds for it in answer.events):
        raise Refusal(_("That damage left no wound to soak. Go on to the next roll."))
    rules, fighter = step.before.rules, answer.awaited.fighter
    assert fighter
    return replace(
        answer.awaited,
        roll="soak",
        dice=combat.trait_dice(rules, fighter, fighter.vigor),
        modifiers=combat.own_modifiers(rules, fighter, fighter.vigor),
        target=rules.dice.target,
    )
