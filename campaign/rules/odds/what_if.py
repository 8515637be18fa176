"""The same battle with other tokens, or with more troops."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from campaign.counts import MAX_SOLDIERS
from campaign.errors import Refusal
from campaign.rules.battle import engine
from campaign.rules.battle.moves import Reinforce
from campaign.rules.battle.state import State
from campaign.rules.forces import Banner, Side, Troop, resized
from campaign.rules.odds.forecast import Forecast, WinChances, forecast
from campaign.rules.odds.solver.sampler import Progress
from campaign.rules.odds.solving import FOR_A_TABLE, solve, unseen

_TOKENS_AROUND = 4
# Beyond this many more tokens, a battle under way is past helping.
_MOST_STEPS = 60


@dataclass(frozen=True, kw_only=True)
class Needed:
    """The fewest such troops that give a side the chance wanted; or, if none do, the best."""

    side: Side
    troop: Troop
    wanted: float
    forecast: Forecast

    @property
    def reached(self) -> bool:
        return self.forecast.side(self.side).wins >= self.wanted


def by_token(state: State, is_open: bool, progress: Progress = unseen) -> list[WinChances]:
    """Every opening there can be; in an open battle, a few tokens more or fewer."""
    full, fewest = state.rules.tokens, min(state.rules.battle.minimum_tokens, state.rules.tokens)
    if is_open:
        now = state.attacker.tokens
        counts = range(now + _TOKENS_AROUND, max(now - _TOKENS_AROUND, 1) - 1, -1)
        pairs = [(count, state.defender.tokens) for count in counts]
    else:
        pairs = [(full, count) for count in range(fewest, full)]
        pairs += [(count, full) for count in range(full, fewest - 1, -1)]
    _actors, solutions = solve(state, pairs, FOR_A_TABLE, progress)
    return [
        WinChances(tokens, it.wins("attacker"), it.wins("defender"), it.margin)
        for tokens, it in zip(pairs, solutions, strict=True)
    ]


def troops_needed(
    state: State, is_open: bool, side: Side, like: Troop, wanted: float, progress: Progress = unseen
) -> Needed:
    """The odds move only when the tokens do, so only those numbers of troops are tried."""

    def troop(soldiers: int) -> Troop:
        return resized(state.rules, like, soldiers)

    def joined(soldiers: int) -> State:
        return _joined(state, is_open, side, troop(soldiers)) if soldiers else state

    @cache
    def attempt(soldiers: int) -> Needed:
        progress(min(attempt.cache_info().currsize / (len(steps).bit_length() + 1), 1))
        found = forecast(joined(soldiers))
        return Needed(side=side, troop=troop(soldiers), wanted=wanted, forecast=found)

    joined(1)  # Refused here if no troops can arrive now.
    steps = [0]
    while len(steps) < _MOST_STEPS and (more := _next_token(joined, steps[-1])):
        steps.append(more)
    # The last is never tried here: it is the answer whether it is enough or not.
    enough = bisect_left(steps, True, hi=len(steps) - 1, key=lambda it: attempt(it).reached)
    return attempt(steps[enough])


def _joined(state: State, is_open: bool, side: Side, troop: Troop) -> State:
    if is_open:
        return engine.apply(state, Reinforce(side, Banner(uid=None, name=troop.name), (troop,)))[0]
    state = state.with_force(side, troops=(*state.side(side).force.troops, troop))
    opening = engine.deploy(state.rules, state.attacker.force, state.defender.force)
    return engine.begin(state.rules, opening)


def _next_token(joined: Callable[[int], State], soldiers: int) -> int:
    """The next number of soldiers at which the tokens change; 0 if there is none."""

    def tokens(count: int) -> tuple[int, int] | None:
        try:
            state = joined(count)
        except Refusal:  # More tokens than a side may have.
            return None
        return state.attacker.tokens, state.defender.tokens

    now = tokens(soldiers)
    more = bisect_left(range(MAX_SOLDIERS + 1), True, soldiers, key=lambda it: tokens(it) != now)
    return more if more <= MAX_SOLDIERS and tokens(more) else 0
