"""A weighted sample of battles, for separate Battle rolls and heroes in the fray.

Heroes' and Battle rolls are drawn. Morale is not: it only lightens a battle's weight. The figures
that this gives are promised to stay the same, so the order of the draws must never change.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.round import (
    AIDS,
    FATES,
    Round,
    Solution,
    Tokens,
    margin_of,
    strike_chances,
    token_kinds,
)
from campaign.rules.odds.solvers import DOUBLINGS, Chances, Ints
from campaign.rules.ruleset import Fate

BATTLES = 40_000

_Endings = dict[tuple[Fate, ...], float]
_GOES_ON: tuple[Fate, ...] = ("held", "held")


class _Sample(NamedTuple):
    weights: Chances
    levels: Ints
    """A row for each battle, a column for each hero."""


class WeightedSample:
    def __init__(self, first: Round, later: Round, start: Tokens, had: Tokens) -> None:
        self._first, self._later, self._start, self._had = first, later, start, had
        self._random = np.random.default_rng(0)
        self._strikes = {it: strike_chances(it, max(start)) for it in (first, later)}
        self._endings, self._morale_due = cache(self._endings_of), cache(self._morale_due_of)
        # What reaches each count of tokens, by its round and the morale rolls that are then due.
        self._arrivals: dict[Tokens, dict[tuple[Round, int, int], list[_Sample]]]
        self._arrivals = defaultdict(lambda: defaultdict(list))
        self._exits = np.zeros((2, len(FATES), max(start) + 1))
        self._ended: list[_Sample] = []
        self._rounds = 0.0

    def solve(self) -> Solution:
        unhurt = np.zeros((BATTLES, len(self._first.actors)), np.int64)
        self._fight(self._first, _Sample(np.full(BATTLES, 1 / BATTLES), unhurt), self._start)
        for x, y in product(*(range(it, -1, -1) for it in self._start)):
            if standing := list(self._test_morale((x, y))):
                self._fight(self._later, _merged(standing), (x, y))
        ended = _merged(self._ended)
        levels = [
            np.bincount(reached, ended.weights, len(actor.levels)).astype(np.float64)
            for actor, reached in zip(self._first.actors, ended.levels.T, strict=True)
        ]
        return Solution(self._exits, self._rounds, levels, margin_of(BATTLES))

    def _fight(self, round_: Round, sample: _Sample, tokens: Tokens) -> None:
        """The round under way, or else as many rounds as it takes for a token to be lost."""
        weights, levels = sample
        losses, going = np.zeros((len(weights), 2), np.int64), np.arange(len(weights))
        for _round in range(2**DOUBLINGS if round_.repeats else 1):
            self._rounds += float(weights[going].sum())
            if not round_.losses_taken:
                own, lead = levels[going], tokens[0] - tokens[1]
                losses[going, 1] = self._attack(round_, "attacker", lead, own)
                losses[going, 0] = self._attack(round_, "defender", -lead, own)
                levels[going] = own
            if not len(going := going[~losses[going].any(axis=1)]):
                break
        codes = np.minimum(losses, tokens) @ (tokens[1] + 1, 1)
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            part, lost = (
                _Sample(weights[codes == code], levels[codes == code]),
                divmod(code, tokens[1] + 1),
            )
            left = (tokens[0] - lost[0], tokens[1] - lost[1])
            if round_.repeats and not code:
                self._end(part, left, {("disengaged", "disengaged"): 1})
            else:
                own_rolls, enemy_rolls = (
                    self._morale_due(round_, at, left[at], lost[at]) for at in (0, 1)
                )
                self._arrivals[left][round_, own_rolls, enemy_rolls].append(part)

    def _attack(self, round_: Round, side: Side, lead: int, levels: Ints) -> Ints:
        """Gives the tokens struck, and changes the heroes' levels in place."""
        aids = np.tile(round_.earned[:, None], len(levels))
        for at, (actor, task) in enumerate(zip(round_.actors, round_.tasks, strict=True)):
            if actor.side == side:
                moves = actor.moves(task, lead)
                drawn = self._draw(np.hstack(list(moves.values())), levels[:, at])
                result, levels[:, at] = np.divmod(drawn, len(actor.levels))
                aids[AIDS.index((side, "battle"))] += np.array([it for _aid, it in moves])[result]
        helps, rows = np.unique(round_.help_for(side, aids).battle, return_inverse=True)
        modifiers = (round_.battle_modifier(side, lead, it) for it in helps.tolist())
        return self._draw(np.array([self._strikes[round_](side, it) for it in modifiers]), rows)

    def _draw(self, table: Chances, rows: Ints) -> Ints:
        """For each of `rows`, a column of the table, by that row's chances."""
        bounds = table.cumsum(axis=1)[rows, :-1]
        drawn: Ints = (bounds <= self._random.random((len(rows), 1))).sum(axis=1)
        return drawn

    def _morale_due_of(self, round_: Round, at: int, left: int, lost_now: int) -> int:
        return int(round_.morale_rolls(SIDES[at], *np.array([self._had[at], left, lost_now])))

    def _test_morale(self, tokens: Tokens) -> Iterator[_Sample]:
        """Ends the battles that end here, and gives the rest."""
        kinds = tuple(map(int, token_kinds(*np.array(tokens))))
        for due, parts in self._arrivals.pop(tokens, {}).items():
            sample, endings = _merged(parts), dict(self._endings(*due, kinds))
            standing = endings.pop(_GOES_ON, 0)
            self._end(sample, tokens, endings)
            if standing:
                yield _Sample(sample.weights * standing, sample.levels)

    def _endings_of(
        self, round_: Round, own_rolls: int, enemy_rolls: int, tokens: Tokens
    ) -> _Endings:
        own, enemy = (
            round_.morale("attacker", own_rolls, 0),
            round_.morale("defender", enemy_rolls, 0),
        )
        endings: _Endings = defaultdict(float)
        for (first, chance), (second, other_chance) in product(own.items(), enemy.items()):
            endings[tuple(round_.fates(first, second, tokens))] += chance * other_chance
        return endings

    def _end(self, sample: _Sample, tokens: Tokens, endings: _Endings) -> None:
        chance = sample.weights.sum()
        for fates, share in endings.items():
            self._exits[(0, 1), [FATES.index(it) for it in fates], tokens] += chance * share
        if endings:
            self._ended.append(_Sample(sample.weights * sum(endings.values()), sample.levels))


def _merged(samples: Iterable[_Sample]) -> _Sample:
    weights, levels = zip(*samples, strict=True)
    return _Sample(np.concatenate(weights), np.concatenate(levels))
