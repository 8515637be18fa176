"""A battle as a game for the sampler, for when the heroes have too many states to follow.

The tool's choice of manoeuvres depends on who is badly hurt or has fallen, on which units rest and
on which sides are shaken. A battle holds the first two as numbers.
"""

from collections.abc import Sequence
from functools import cache, partial
from math import ceil

import numpy as np
from numpy.typing import NDArray

from campaign.rules.battle import clash, combat, manoeuvres, tactics
from campaign.rules.battle.engine import MAX_AUTOMATIC_ROUNDS
from campaign.rules.battle.state import Plan, State, Turn
from campaign.rules.dice import Score
from campaign.rules.forces import SIDES, Fighter, Side, Troop, enemy_of
from campaign.rules.odds.round import (
    AIDS,
    FATES,
    Actor,
    Help,
    Morale,
    Outcome,
    RoundChances,
    Solution,
    Task,
    Tokens,
    margin_of,
    token_kinds,
)
from campaign.rules.odds.solvers import Draw, Inputs, Ints, Lookup, Numbering, Progress, sample
from campaign.rules.ruleset import AFFECTED

# The rows of a battle's column. A slice has one row for each side, or for each actor.
_START, _ROUNDS = 0, 1
_TOKENS, _HAD, _FATES, _HEALTH, _RESTING, _UNUSED = (slice(at, at + 2) for at in range(2, 14, 2))
_LEVELS = slice(14, None)
_FIT, _HURT, _FALLEN = range(3)
_HELD, _DISENGAGED = FATES.index("held"), FATES.index("disengaged")
# The steps of a round that every battle has take about as long as this many draws.
_WORK_OF_A_ROUND = 10

Resting = frozenset[tuple[Troop, int]]
"""Each unit that rests, with the rounds that it has left."""


def solve(
    state: State,
    rounds: tuple[RoundChances, RoundChances],
    starts: Sequence[Tokens],
    had: Ints,
    effort: tuple[int, int],
    progress: Progress,
) -> list[Solution]:
    """`effort` is the battles wanted from each start, and the most work that they may take."""
    battle, count, actors = _Battle(state, *rounds), len(starts), rounds[0].actors
    columns = np.zeros((_LEVELS.start + len(actors), count), np.int64)
    columns[_START], columns[_TOKENS], columns[_HAD] = range(count), np.transpose(starts), had
    columns[_UNUSED] = [[state.side(side).points_unused] for side in SIDES]
    leading = state.rules.leading
    # More unused points than this save no more soldiers.
    enough = ceil(leading.most_saved / leading.saved_per_point) if leading.saved_per_point else 0
    exits = np.zeros((2, count, len(FATES), had.max() + 1, enough + 1))
    levels = [np.zeros((count, len(it.levels))) for it in actors]
    fought, times = np.zeros(count), 0
    for ended in sample(battle, columns, *effort, progress):
        start = ended[_START]
        times += len(start) // count
        fought += np.bincount(start, ended[_ROUNDS])
        unused = np.minimum(ended[_UNUSED], enough)
        for into, *end in zip(exits, ended[_FATES], ended[_TOKENS], unused, strict=True):
            _tally(into, start, *end)
        for into, level in zip(levels, ended[_LEVELS], strict=True):
            _tally(into, start, level)
    return [
        Solution(
            exits[:, at] / times,
            float(fought[at] / times),
            [it[at] / times for it in levels],
            margin_of(times),
        )
        for at in range(count)
    ]


class _Battle:
    def __init__(self, state: State, first: RoundChances, later: RoundChances) -> None:
        random = np.random.default_rng(0)  # Asked twice, it answers the same.
        self._actors = first.actors
        self._rounds = [_SampledRound(it, random) for it in (first, later)]
        self._tasks: Numbering[Task] = Numbering()
        self._turns = [Draw(partial(self._turn, it), random) for it in self._actors]
        self._leading = (
            Leading(state, self._actors, self._tasks) if state.rules.leading.enabled else None
        )
        self._rounds_played = 0

    @property
    def work(self) -> int:
        tables: list[Inputs | Leading] = [*self._turns, *filter(None, [self._leading])]
        return _WORK_OF_A_ROUND * self._rounds_played + sum(it.work for it in tables)

    def play_round(self, games: Ints, played: int) -> NDArray[np.bool_]:
        self._rounds_played += games.shape[1]
        now = self._rounds[min(played, 1)]
        aids = self._heroes_act(games, now.round, played)
        games[_ROUNDS] += 1
        games[_TOKENS], games[_FATES], unused = now.fought(games[_TOKENS], games[_HAD], aids)
        games[_UNUSED] += unused
        over: NDArray[np.bool_] = (games[_FATES] != _HELD).any(axis=0)
        if played + 1 < MAX_AUTOMATIC_ROUNDS:
            return over
        games[_FATES, ~over] = _DISENGAGED
        return np.ones_like(over)

    def _heroes_act(self, games: Ints, round_: RoundChances, played: int) -> Ints:
        count = games.shape[1]
        aids = np.repeat(round_.earned, count)
        lead = (games[_TOKENS][0] - games[_TOKENS][1]) * round_.lead_helps_heroes
        tasks: Ints | list[int] = [self._tasks.number(it) for it in round_.tasks]
        if self._leading and played:
            tasks = self._leading.tasks(*(games[it] for it in (_HEALTH, _RESTING, _TOKENS, _HAD)))
        elif self._leading:
            games[_RESTING] = [[self._leading.resting_after_this_round(side)] for side in SIDES]
            games[_HEALTH] = [[self._leading.health_now(side)] for side in SIDES]
        each = np.arange(count)
        for at, level in enumerate(games[_LEVELS]):
            after, aid, amount = self._turns[at](tasks[at], level, lead)
            aids[aid * count + each] += amount
            if self._leading:
                self._leading.note_harm(games[_HEALTH], at, level, after)
            level[:] = after
        return aids.reshape(-1, count)

    def _turn(self, actor: Actor, task: int, level: int, lead: int) -> dict[Outcome, float]:
        own_lead = lead if actor.side == "attacker" else -lead
        return actor.outcomes(self._tasks.things[task], level, own_lead)


class _SampledRound:
    """The steps of a round that follow the heroes'."""

    def __init__(self, round_: RoundChances, random: np.random.Generator) -> None:
        self.round = round_
        self._throws = [Draw(partial(self._throws_of, side), random) for side in SIDES]
        self._modifiers = [Lookup(partial(self._modifier, side)) for side in SIDES]
        self._losses = Lookup(self._losses_of)
        self._morale = [Draw(partial(round_.morale, side), random) for side in SIDES]
        self._fates = Lookup(self._fates_of)
        self._unused = {it: Lookup(partial(self._unused_of, it)) for it in AFFECTED}

    def fought(self, tokens: Ints, had: Ints, aids: Ints) -> tuple[list[Ints], Ints, Ints]:
        """Each side's tokens left, its fate, and the points that it left unused."""
        helps = [self.round.help_for(side, aids) for side in SIDES]
        left, morale, due = [], [], []
        for at, struck in enumerate(self._struck(tokens[0] - tokens[1], helps)):
            help_ = helps[at]
            now, lost = self.round.after_losses(
                tokens[at], had[at], struck + help_.tokens_taken, help_.tokens_back
            )
            rolls = self.round.morale_rolls(SIDES[at], had[at], now, lost)
            left.append(now)
            due.append(rolls > 0)
            morale.append(self._morale[at](rolls, help_.morale))
        (own, own_short), (enemy, enemy_short) = morale
        worse = np.sign(own_short - enemy_short)
        rolls_morale = (np.array(due) & np.all(left, axis=0)).astype(np.int64)
        fates = self._fates(own, enemy, worse, *token_kinds(*left))
        return left, fates, self._points_unused(aids, rolls_morale)

    def _points_unused(self, aids: Ints, rolls_morale: Ints) -> Ints:
        unused = np.zeros_like(rolls_morale)
        if combat.percent_saved(self.round.rules, 1) and not self.round.losses_taken:
            for at, side in enumerate(SIDES):
                made = {"morale": rolls_morale[at], "enemy_morale": rolls_morale[1 - at]}
                for it, lookup in self._unused.items():
                    unused[at] += lookup(aids[AIDS.index((side, it))], made.get(it, 1))[0]
        return unused

    def _unused_of(self, affects: str, earned: int, is_rolled: int) -> list[int]:
        return [combat.unused_points(self.round.rules, affects, earned, bool(is_rolled))]

    def _struck(self, lead: Ints, helps: Sequence[Help]) -> Ints:
        if self.round.losses_taken:
            return np.zeros((2, len(lead)), np.int64)
        scores = []
        for at, own_lead in enumerate((lead, -lead)):
            best, critical = self._throws[at](np.zeros_like(lead))
            scores += [best + self._modifiers[at](own_lead, helps[at].battle)[0], critical]
        return self._losses(*scores)

    def _throws_of(self, side: Side, _always: int) -> dict[tuple[int, bool], float]:
        return {(best, critical): it for best, critical, it in self.round.battle_throws(side)}

    def _modifier(self, side: Side, lead: int, help_: int) -> list[int]:
        return [self.round.battle_modifier(side, lead, help_)]

    def _losses_of(
        self, total: int, critical: int, other: int, other_critical: int
    ) -> tuple[int, int]:
        scores = Score(total, bool(critical)), Score(other, bool(other_critical))
        return clash.system(self.round.rules).tokens_taken(self.round.rules, *scores)

    def _fates_of(
        self, own: int, enemy: int, worse: int, tokens: int, enemy_tokens: int
    ) -> list[int]:
        fates = self.round.fates(Morale(own, worse), Morale(enemy), (tokens, enemy_tokens))
        return [FATES.index(it) for it in fates]


def _tally(counts: NDArray[np.float64], *places: Ints) -> None:
    flat = np.ravel_multi_index(places, counts.shape)
    counts += np.bincount(flat, minlength=counts.size).reshape(counts.shape)


class Leading:
    def __init__(self, state: State, actors: list[Actor], tasks: Numbering[Task]) -> None:
        self._state, self._rules, self._actors, self._tasks = state, state.rules, actors, tasks
        self._healths: Numbering[tuple[int, ...]] = Numbering()
        """For each hero of a side: fit, hurt or fallen."""
        self._health_at = [np.array([*map(self._health_of, it.levels)]) for it in actors]
        self._small = {
            it: manoeuvres.small_units(state.rules, state.side(it).force) for it in SIDES
        }
        self._resting: Numbering[Resting] = Numbering()
        self._plans: Numbering[tuple[Plan, ...]] = Numbering(())
        self._choose = cache(self._choose_for)
        self._lookups = {side: Lookup(partial(self._choice, side)) for side in SIDES}
        self._is_shaken = Lookup(lambda lost, had: [tactics.is_shaken(state.rules, lost, had)])
        self._tasks_of = Lookup(self._tasks_for)
        self._after_harm = Lookup(self._with_harm)

    @property
    def work(self) -> int:
        return sum(it.work for it in (*self._lookups.values(), self._tasks_of, self._after_harm))

    def health_now(self, side: Side) -> int:
        return self._healths.number(
            tuple(map(self._health_of, self._state.side(side).force.heroes))
        )

    def note_harm(self, healths: Ints, actor: int, level: Ints, after: Ints) -> None:
        """Updates `healths`, which has a row for each side."""
        hero, health = self._actors[actor], self._health_at[actor].take(after)
        changed = np.flatnonzero(health != self._health_at[actor].take(level))
        if hero.place is not None and len(changed):
            own = healths[SIDES.index(hero.side)]
            own[changed] = self._after_harm(own[changed], hero.place, health[changed])[0]

    def resting_after_this_round(self, side: Side) -> int:
        own, now, rest = (
            self._state.side(side),
            self._state.round_due,
            self._rules.leading.rest_rounds,
        )
        last_led = {it.troop: it.round for it in own.led} | {it.troop: now for it in own.plans}
        return self._number({troop: led + rest - now for troop, led in last_led.items()})

    def tasks(self, health: Ints, resting: Ints, tokens: Ints, had: Ints) -> Ints:
        """A row for each actor. The arguments have one for each side, and `resting` is updated."""
        shaken = self._is_shaken(had - tokens, had)[0]
        defender, resting[1] = self._lookups["defender"](health[1], resting[1], 0, *shaken[::-1])
        attacker, resting[0] = self._lookups["attacker"](health[0], resting[0], defender, *shaken)
        return self._tasks_of(attacker, defender)

    def _choice(
        self, side: Side, health: int, resting: int, enemy_plans: int, *shaken: int
    ) -> tuple[int, int]:
        against = frozenset(plan.manoeuvre for plan in self._plans.things[enemy_plans])
        return self._choose(side, health, resting, against, *map(bool, shaken))

    def _choose_for(
        self, side: Side, health: int, resting: int, against: frozenset[str], *shaken: bool
    ) -> tuple[int, int]:
        rounds_left, heroes = dict(self._resting.things[resting]), self._healths.things[health]
        hurt = [place for place, it in enumerate(heroes) if it == _HURT]
        situation = tactics.Situation(sorted(against), rounds_left, shaken[0], shaken[1], hurt)
        leaders: list[int | None] = [None] * manoeuvres.commanders_units(self._state, side)
        leaders += [place for place, it in enumerate(heroes) if it != _FALLEN]
        plans = tactics.choose_plans(self._rules, self._state.side(side).force, situation, leaders)
        rounds_left = {troop: left - 1 for troop, left in rounds_left.items()}
        rounds_left |= {plan.troop: self._rules.leading.rest_rounds for plan in plans}
        return self._plans.number(plans), self._number(rounds_left)

    def _tasks_for(self, *numbers: int) -> list[int]:
        plans = {side: self._plans.things[it] for side, it in zip(SIDES, numbers, strict=True)}
        leading = {}
        for side in SIDES:
            against, own = [plan.manoeuvre for plan in plans[enemy_of(side)]], plans[side]
            for at, plan in enumerate(own):
                hindered = manoeuvres.hindrances(self._rules, plan, own, against, self._small[side])
                unit = sum(it.hero == plan.hero for it in own[:at])
                turn = Turn("manoeuvre", side, plan.hero, plan=plan)
                leading[side, plan.hero, unit] = Task((turn,), hindered)
        return [
            self._tasks.number(leading.get((it.side, it.place, it.unit), it.in_person))
            for it in self._actors
        ]

    def _health_of(self, hero: Fighter) -> int:
        if not combat.is_fighting(self._rules, hero):
            return _FALLEN
        return _HURT if tactics.is_badly_hurt(self._rules, hero) else _FIT

    def _with_harm(self, health: int, place: int, now: int) -> list[int]:
        before = self._healths.things[health]
        return [self._healths.number((*before[:place], now, *before[place + 1 :]))]

    def _number(self, rounds_left: dict[Troop, int]) -> int:
        return self._resting.number(frozenset(it for it in rounds_left.items() if it[1] > 0))
