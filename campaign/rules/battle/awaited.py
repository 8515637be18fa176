"""Which rolls a battle is waiting for."""

from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import rule_for
from campaign.rules.battle.state import State
from campaign.rules.battle.turns import Awaited as Awaited
from campaign.rules.battle.turns import Turn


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
