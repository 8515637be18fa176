"""A battle as a game for the sampler, for when the heroes have too many states to follow."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from campaign.rules.battle import clash
from campaign.rules.battle.engine import MAX_AUTOMATIC_ROUNDS
from campaign.rules.battle.state import State
from campaign.rules.dice import Score
from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.heroes import Actor, Outcome, Task
from campaign.rules.odds.leading import Leading
from campaign.rules.odds.round import Help, Morale, Round, token_kinds
from campaign.rules.odds.solution import FATES, Solution, Tokens, margin_of
from campaign.rules.odds.solver.sampler import Progress, sample
from campaign.rules.odds.solver.tables import Draw, Inputs, Ints, Lookup, Numbering

# The rows of a battle's column. A slice has one row for each side, or for each actor.
_START, _ROUNDS = 0, 1
_TOKENS, _HAD, _FATES, _FALLEN, _RESTING = (slice(at, at + 2) for at in range(2, 12, 2))
_LEVELS = slice(12, None)
_HELD, _DISENGAGED = FATES.index("held"), FATES.index("disengaged")
# The steps of a round that every battle has take about as long as this many draws.
_WORK_OF_A_ROUND = 10


def solve(
    state: State,
    rounds: tuple[Round, Round],
    starts: Sequence[Tokens],
    had: Ints,
    effort: tuple[int, int],
    progress: Progress,
) -> list[Solution]:
    """`effort` is the battles wanted from each start, and the most work that they may take."""
    battle, count, actors = _Battle(state, *rounds), len(starts), rounds[0].actors
    columns = np.zeros((_LEVELS.start + len(actors), count), np.int64)
    columns[_START], columns[_TOKENS], columns[_HAD] = range(count), np.transpose(starts), had
    exits = np.zeros((2, count, len(FATES), had.max() + 1))
    levels = [np.zeros((count, len(it.levels))) for it in actors]
    fought, times = np.zeros(count), 0
    for ended in sample(battle, columns, *effort, progress):
        start = ended[_START]
        times += len(start) // count
        fought += np.bincount(start, ended[_ROUNDS])
        for into, fate, tokens in zip(exits, ended[_FATES], ended[_TOKENS], strict=True):
            _tally(into, start, fate, tokens)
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
    def __init__(self, state: State, first: Round, later: Round) -> None:
        random = np.random.default_rng(0)  # Asked twice, it answers the same.
        self._actors = first.actors
        self._rounds = [_SampledRound(it, random) for it in (first, later)]
        self._tasks: Numbering[Task] = Numbering()
        self._turns = [Draw(partial(self._turn, it), random) for it in self._actors]
        self._is_down = [np.array([*map(it.is_down, range(len(it.levels)))]) for it in self._actors]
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
        games[_TOKENS], games[_FATES] = now.fought(games[_TOKENS], games[_HAD], aids)
        over: NDArray[np.bool_] = (games[_FATES] != _HELD).any(axis=0)
        if played + 1 < MAX_AUTOMATIC_ROUNDS:
            return over
        games[_FATES, ~over] = _DISENGAGED
        return np.ones_like(over)

    def _heroes_act(self, games: Ints, round_: Round, played: int) -> Ints:
        count = games.shape[1]
        aids = np.repeat(round_.earned, count)
        lead = (games[_TOKENS][0] - games[_TOKENS][1]) * round_.lead_helps_heroes
        tasks: Ints | list[int] = [self._tasks.number(it) for it in round_.tasks]
        if self._leading and played:
            tasks = self._leading.tasks(*(games[it] for it in (_FALLEN, _RESTING, _TOKENS, _HAD)))
        elif self._leading:
            games[_RESTING] = [[self._leading.resting_after_this_round(side)] for side in SIDES]
        each = np.arange(count)
        for at, (actor, level) in enumerate(zip(self._actors, games[_LEVELS], strict=True)):
            after, aid, amount = self._turns[at](tasks[at], level, lead)
            aids[aid * count + each] += amount
            if self._leading and actor.place is not None:
                falls = np.flatnonzero(self._is_down[at].take(after) & (after != level))
                if len(falls):
                    fallen = games[_FALLEN][SIDES.index(actor.side)]
                    fallen[falls] = self._leading.after_fall(fallen[falls], actor.place)[0]
            level[:] = after
        return aids.reshape(-1, count)

    def _turn(self, actor: Actor, task: int, level: int, lead: int) -> dict[Outcome, float]:
        own_lead = lead if actor.side == "attacker" else -lead
        return actor.outcomes(self._tasks.things[task], level, own_lead)


class _SampledRound:
    """The steps of a round that follow the heroes'."""

    def __init__(self, round_: Round, random: np.random.Generator) -> None:
        self.round = round_
        self._throws = [Draw(partial(self._throws_of, side), random) for side in SIDES]
        self._modifiers = [Lookup(partial(self._modifier, side)) for side in SIDES]
        self._losses = Lookup(self._losses_of)
        self._morale = [Draw(partial(round_.morale, side), random) for side in SIDES]
        self._fates = Lookup(self._fates_of)

    def fought(self, tokens: Ints, had: Ints, aids: Ints) -> tuple[list[Ints], Ints]:
        """Each side's tokens left, and its fate."""
        helps = [self.round.help_for(side, aids) for side in SIDES]
        left, morale = [], []
        for at, struck in enumerate(self._struck(tokens[0] - tokens[1], helps)):
            help_ = helps[at]
            now, lost = self.round.after_losses(
                tokens[at], had[at], struck + help_.tokens_taken, help_.tokens_back
            )
            rolls = self.round.morale_rolls(SIDES[at], had[at], now, lost)
            left.append(now)
            morale.append(self._morale[at](rolls, help_.morale))
        (own, own_short), (enemy, enemy_short) = morale
        worse = np.sign(own_short - enemy_short)
        return left, self._fates(own, enemy, worse, *token_kinds(*left))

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
