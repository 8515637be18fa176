"""The table of all kinds of roll, and those that commanders and sides make."""

from campaign.base.immutable import replace
from campaign.rules.battle import clash, combat, heroes, manoeuvres, phases, rolling
from campaign.rules.battle.events import BattleRolled, MoraleRolled, RecoveryRolled
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolling import RollRule
from campaign.rules.battle.state import (
    AnsweredRoll,
    Awaited,
    Outcome,
    RollKind,
    RollStep,
    State,
    Turn,
)
from campaign.rules.dice import PlainDie, Score
from campaign.rules.forces import Side, enemy_of
from campaign.rules.ruleset import Rules


def rule_for(rules: Rules, roll: RollKind) -> RollRule:
    return heroes.SUPPORT if roll == "hero" and rules.support.enabled else _RULES[roll]


def enemy_score(step: RollStep, side: Side) -> Score | None:
    """In the step of the Battle rolls: the other commander's, if he has made it."""
    answer = step.last_answers.get(Roller(enemy_of(side)))
    return answer.check(step.before.rules).score if answer else None


def _ask_battle(state: State, turn: Turn) -> Awaited:
    rules, own, enemy = state.rules, state.side(turn.side), state.side(enemy_of(turn.side))
    modifiers = combat.battle_modifiers(rules, own, enemy)
    awaited = rolling.asking_trait(state, turn, own.force.commander.battle, modifiers)
    other = enemy.battle_roll.score if enemy.battle_roll else None
    return clash.system(rules).aimed(rules, awaited, other)


def _play_battle(state: State, answer: AnsweredRoll) -> Outcome:
    check = answer.check(state.rules)
    event = BattleRolled(
        **rolling.about(state, answer.turn.who),
        check=check,
        strikes=clash.system(state.rules).strikes(state.rules, check.score),
        opposed=answer.awaited.opposed,
    )
    state = state.with_side(answer.turn.side, battle_roll=check)
    state, events = phases.take_losses(state)
    return state, [event, *events]


def _battle_could_be_better(state: State, answer: AnsweredRoll) -> bool:
    rules, side, step = state.rules, answer.turn.side, state.step
    assert step
    tokens = step.before.side(enemy_of(side)).tokens
    own, other = answer.check(rules).score, enemy_score(step, side)
    return clash.system(rules).could_be_better(rules, own, other, tokens)


def _ask_morale(state: State, turn: Turn) -> Awaited:
    own, enemy = state.side(turn.side), state.side(enemy_of(turn.side))
    modifiers = combat.morale_modifiers(state.rules, own, turn.tokens_lost, enemy)
    spirit = own.force.commander.spirit
    return rolling.asking_trait(state, turn, spirit, modifiers, number=turn.tokens_lost)


def _play_morale(state: State, answer: AnsweredRoll) -> Outcome:
    side, check = answer.turn.side, answer.check(state.rules)
    event = MoraleRolled(**rolling.about(state, answer.turn.who), check=check)
    if not check.successes:
        others = tuple(later for later in state.turns if later.side != side)
        state = replace(state.with_side(side, failed_morale=check), turns=others)
    state, events = phases.settle_morale(state)
    return state, [event, *events]


def _morale_could_be_better(state: State, answer: AnsweredRoll) -> bool:
    return not answer.check(state.rules).successes


def _ask_recovery(state: State, turn: Turn) -> Awaited:
    assert state.ending
    table = state.rules.aftermath
    needed = table.recover_on[state.ending.fate(turn.side)]
    left = state.rolls_due(turn.side)
    return rolling.asking(state, turn, PlainDie(table.recovery_die), needed, number=left)


def _play_recovery(state: State, answer: AnsweredRoll) -> Outcome:
    side, die, needed = answer.turn.side, answer.total(), answer.awaited.target
    event = RecoveryRolled(
        round=state.round, side=side, die=die, needed=needed, recovered=die >= needed
    )
    recovered = state.side(side).tokens_recovered + event.recovered
    return state.with_side(side, tokens_recovered=recovered), [event]


_RULES: dict[RollKind, RollRule] = {
    "manoeuvre": manoeuvres.ROLL,
    "hero": heroes.FRAY,
    "damage": heroes.DAMAGE,
    "effect": heroes.EFFECT,
    "wounds": heroes.WOUNDS,
    "battle": RollRule(_ask_battle, _play_battle, _battle_could_be_better),
    "morale": RollRule(_ask_morale, _play_morale, _morale_could_be_better),
    "recovery": RollRule(_ask_recovery, _play_recovery),
}


def awaiting(state: State, who: Roller | None = None) -> Awaited | None:
    """The next roll, or that person's. None if there is none in this step."""
    turn = turn_of(state, who)
    return asked(state, turn) if turn else None


def due(state: State) -> tuple[Awaited, ...]:
    """The next roll of everyone who still has one in this step."""
    return tuple(asked(state, turn) for turn in _next_turns(state).values())


def turn_of(state: State, who: Roller | None) -> Turn | None:
    return _next_turns(state).get(who) if who else next(iter(state.turns), None)


def asked(state: State, turn: Turn) -> Awaited:
    return rule_for(state.rules, turn.roll).ask(state, turn)


def _next_turns(state: State) -> dict[Roller, Turn]:
    found: dict[Roller, Turn] = {}
    for turn in state.turns:
        if turn.step == state.turns[0].step:
            found.setdefault(turn.who, turn)
    return found
