"""Solving a battle, exactly where that is quick, and summing it up as a GM asks about it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import comb, inf, prod
from typing import NamedTuple

import numpy as np

from campaign.base.counts import MAX_SOLDIERS
from campaign.base.errors import Refusal
from campaign.base.immutable import immutable
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import after_saving, enemy_ratio, reckon, share_lost
from campaign.rules.battle.combat import percent_saved
from campaign.rules.battle.moves import ChooseForAll, Reinforce
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Banner, Side, Troop, resized
from campaign.rules.odds import exact, sampled
from campaign.rules.odds.round import Actor, Exits, RoundChances, Solution, Tokens, actors_of
from campaign.rules.odds.solvers import Progress
from campaign.rules.power import round_half_up
from campaign.rules.ruleset import Fate, Rules

# Exact answers stop where they would take more than a second or so.
_MOST_STATES_OF_A_SIDE = 125
_MOST_STATES = 350_000
_MOST_STATES_OF_TWO = 2000
# Battle effects multiply the results of a round, and a token that comes back repeats some rounds.
# An opposed roll has few results of its own.
_WORK_OF_SUPPORT, _WORK_OF_OPPOSED_SUPPORT = 10, 3

_TOKENS_AROUND = 4
# Beyond this many more tokens, a battle under way is past helping.
_MOST_STEPS = 60


class Effort(NamedTuple):
    battles: int
    """Sampled from each start, unless the work runs out."""
    sampled_work: int
    exact_work: float = inf


# Half a point is four standard errors of so many battles.
THOROUGH = Effort(160_000, 20_000_000)
FOR_A_TABLE = Effort(40_000, 30_000_000, 30_000_000)
BESIDE_A_TABLE = THOROUGH._replace(exact_work=FOR_A_TABLE.exact_work)
IN_PASSING = Effort(40_000, 2_000_000, 2_000_000)


def unseen(_share: float) -> None:
    """For when nobody watches the progress."""


def solve(
    state: State,
    starts: Sequence[Tokens],
    effort: Effort,
    progress: Progress = unseen,
    simulate: bool = False,
) -> tuple[list[Actor], list[Solution]]:
    """The battle as it stands, but with each of these counts of tokens."""
    if state.rules.leading.enabled and state.between_rounds:
        state, _events = engine.apply(state, ChooseForAll())
    actors = actors_of(state)
    first, later = (RoundChances(state, actors, under_way) for under_way in (True, False))
    lost = [state.side(side).tokens_lost for side in SIDES]

    had = np.add(starts, lost).T
    is_exact = not simulate and _is_quick_exactly(state.rules, actors, starts, effort)
    found = exact.solve(first, later, starts, had) if is_exact else None
    limits = (effort.battles, effort.sampled_work)
    return actors, found or sampled.solve(state, (first, later), starts, had, limits, progress)


def _is_quick_exactly(
    rules: Rules, actors: Sequence[Actor], starts: Sequence[Tokens], effort: Effort
) -> bool:
    by_side = [prod(len(it.levels) for it in actors if it.side == side) for side in SIDES]
    states, supports = prod(by_side), rules.support.enabled and bool(actors)
    work = states * sum(x * y * (x + y) // 2 for x, y in starts)
    if supports:
        work *= _WORK_OF_OPPOSED_SUPPORT if rules.opposed.enabled else _WORK_OF_SUPPORT
    if rules.leading.enabled or work > effort.exact_work:
        return False
    if len(actors) <= 2:
        return states <= _MOST_STATES_OF_TWO
    is_small = states * max(map(prod, starts)) <= _MOST_STATES
    return is_small and max(by_side) <= _MOST_STATES_OF_A_SIDE and not supports


@immutable(kw_only=True)
class HeroRisk:
    name: str | None
    army: str | None
    wounded: float
    """The chance of at least one more wound."""
    incapacitated: float
    fatigued: float


@immutable(kw_only=True)
class SideForecast:
    name: str
    power: Decimal
    soldiers: int
    tokens: int
    fates: dict[Fate, float]
    soldiers_lost: float
    heroes: tuple[HeroRisk, ...]

    @property
    def wins(self) -> float:
        return self.fates.get("held", 0)


@immutable()
class WinChances:
    tokens: tuple[int, int]
    attacker: float
    defender: float
    margin: float | None

    @property
    def draw(self) -> float:
        return max(1 - self.attacker - self.defender, 0)


@immutable(kw_only=True)
class Forecast:
    attacker: SideForecast
    defender: SideForecast
    rounds: float
    margin: float | None

    def side(self, side: Side) -> SideForecast:
        return self.attacker if side == "attacker" else self.defender

    @property
    def draw(self) -> float:
        return self.chances.draw

    @property
    def chances(self) -> WinChances:
        tokens = (self.attacker.tokens, self.defender.tokens)
        return WinChances(tokens, self.attacker.wins, self.defender.wins, self.margin)


def forecast(
    state: State, simulate: bool = False, progress: Progress = unseen, effort: Effort = THOROUGH
) -> Forecast:
    """From wherever the battle stands, with no Bennies spent and no word from the GM."""
    tokens = (state.attacker.tokens, state.defender.tokens)
    if state.ending:
        ends = ((state.ending.fate(side), state.side(side)) for side in SIDES)
        exits = [{(fate, own.tokens, own.points_unused): 1.0} for fate, own in ends]
        attacker, defender = (_side(state, *it, ()) for it in zip(SIDES, exits, strict=True))
        return Forecast(attacker=attacker, defender=defender, rounds=0, margin=None)
    actors, (solution,) = solve(state, [tokens], effort, progress, simulate)
    attacker, defender = (
        _side(state, side, solution.exits_of(side), _risks(actors, solution, side))
        for side in SIDES
    )
    return Forecast(
        attacker=attacker, defender=defender, rounds=solution.rounds, margin=solution.margin
    )


def _side(state: State, side: Side, exits: Exits, heroes: Iterable[HeroRisk]) -> SideForecast:
    own = state.side(side)
    fates: dict[Fate, float] = defaultdict(float)
    for (fate, _tokens, _unused), chance in exits.items():
        fates[fate] += chance
    if settled := reckon(state):
        lost: float = settled.side(side).soldiers_lost
    else:
        ratio = enemy_ratio(state, side)
        lost = sum(
            chance * _soldiers_lost(state, side, fate, own.tokens_had - tokens, unused, ratio)
            for (fate, tokens, unused), chance in exits.items()
        )
    return SideForecast(
        name=own.force.name,
        power=own.force.power,
        soldiers=own.force.soldiers,
        tokens=own.tokens,
        fates=dict(fates),
        soldiers_lost=lost,
        heroes=tuple(heroes),
    )


def _risks(actors: Sequence[Actor], solution: Solution, side: Side) -> Iterator[HeroRisk]:
    for actor, chances in zip(actors, solution.levels, strict=True):
        if actor.side == side and actor.takes_risks:
            hero, levels = actor.levels[0], actor.levels
            yield HeroRisk(
                name=hero.name,
                army=hero.army,
                wounded=float(chances @ [it.wounds > hero.wounds for it in levels]),
                incapacitated=float(chances @ [*map(actor.is_down, range(len(levels)))]),
                fatigued=float(chances @ [it.fatigue > hero.fatigue for it in levels]),
            )


def _soldiers_lost(
    state: State, side: Side, fate: Fate, tokens_lost: int, unused: int, ratio: Fraction
) -> float:
    """On average, over the recovery dice still to be rolled."""
    rules, own = state.rules, state.side(side)
    dice = state.rolls_due(side) if state.ending else tokens_lost * rules.aftermath.recovery
    faces = rules.aftermath.recovery_die
    comes_back = max(faces + 1 - rules.aftermath.recover_on[fate], 0) / faces
    soldiers, expected = own.force.soldiers, 0.0
    for back in range(dice + 1):
        share, _limit = share_lost(
            rules,
            had=own.tokens_had,
            lost=tokens_lost,
            recovered=own.tokens_recovered + back,
            fate=fate,
            enemy_ratio=ratio,
        )
        chance = comb(dice, back) * comes_back**back * (1 - comes_back) ** (dice - back)
        expected += chance * round_half_up(
            after_saving(share, percent_saved(rules, unused)) * soldiers
        )
    return expected


@immutable(kw_only=True)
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
