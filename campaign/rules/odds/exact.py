"""A battle, put in the form that the exact solver takes.

The solver's grid is the tokens of both sides. The heroes' wounds and Fatigue are split into two
groups, which are the solver's two other parts of state.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from campaign.rules.forces import SIDES
from campaign.rules.odds.round import (
    AIDS,
    FAILS,
    FAILS_CRITICALLY,
    FATES,
    HOLDS,
    Morale,
    RoundChances,
    Solution,
    Tokens,
    clash_chances,
    token_kinds,
)
from campaign.rules.odds.solvers import Chain, Chances, Ints, Lookup, Numbering, Transition

_RESULTS = [Morale(it) for it in (HOLDS, FAILS, FAILS_CRITICALLY)]
# Every way that the two sides' morale can compare. Among the first nine, two plain failures are
# equally bad; in the last two, one is worse.
_CASES = [
    *product(_RESULTS, _RESULTS),
    (Morale(FAILS, 1), Morale(FAILS, 0)),
    (Morale(FAILS, 0), Morale(FAILS, 1)),
]

_Helps = tuple[tuple[int, int, int], ...]
"""For one side, by class: what is added to its morale, the tokens back, and the tokens taken."""


class _Plan(NamedTuple):
    """What is the same for every cell with one lead in tokens.

    Pairs of the heroes' results fall into classes, within which only the Battle rolls differ.
    """

    left: Chances
    right: Chances
    losses: Chances
    """`[pair, k, j]`: the Battle rolls cost the attacker `k`, and the defender `j`."""
    class_of: Ints
    helps: tuple[_Helps, _Helps]


def split(levels: Sequence[int]) -> int:
    """Where to cut the heroes in two, so that neither part has many states."""
    return min(range(len(levels) + 1), key=lambda at: max(prod(levels[:at]), prod(levels[at:])))


def solve(
    first: RoundChances, later: RoundChances, starts: Sequence[Tokens], had: Ints
) -> list[Solution] | None:
    """`had` has a row for each side and a column for each start. None if battles drag on."""
    levels = [len(it.levels) for it in later.actors]
    cut, top = split(levels), had.max(axis=1).tolist()
    chain = Chain(starts, (top[0], top[1]), (prod(levels[:cut]), prod(levels[cut:])))
    rounds = [_ExactRound(it, had, cut) for it in (first, later)]
    if not chain.follow(rounds[0].transition, rounds[1].transition):
        return None
    exits = rounds[0].exits() + rounds[1].exits()
    for side in range(2):
        stuck = chain.stuck.sum(axis=2 - side)
        exits[:, side, FATES.index("disengaged"), : stuck.shape[1]] += stuck
    return [
        Solution(
            exits[at, ..., None],
            float(chain.rounds[at]),
            _marginals(chain.stopped[at], levels),
            None,
        )
        for at in range(len(starts))
    ]


class _ExactRound:
    def __init__(self, round_: RoundChances, had: Ints, cut: int) -> None:
        self._round, self._had, self._cut = round_, had, cut
        self._clash = clash_chances(round_, int(had.max()))
        self._plan, self._group = cache(self._plan_of), cache(self._group_of)
        self._side = lru_cache(maxsize=256)(self._side_of)
        self._morale = Lookup(self._morale_row, np.float64)
        self._go_on = np.array(
            [
                [round_.fates(own, it, (1, 1)) == ["held"] * 2 for it in _RESULTS]
                for own in _RESULTS
            ],
            np.float64,
        )
        self._reached = np.zeros((len(_CASES), had.shape[1], *(had.max(axis=1) + 1)))

    def transition(self, tokens: Tokens, starts: slice) -> Transition:
        """Arrays here run over starts, then pairs or classes, then each side's tokens left."""
        plan = self._plan(tokens[0] - tokens[1])
        (x, to_x, own_rows), (y, to_y, enemy_rows) = (
            self._side(
                at,
                tokens[at],
                (starts.start, starts.stop),
                plan.losses.shape[1 + at],
                plan.helps[at],
            )
            for at in (0, 1)
        )
        chances = to_x[:, plan.class_of] @ plan.losses @ to_y[:, plan.class_of].swapaxes(-1, -2)
        own, enemy = (self._morale.columns.T[it] for it in (own_rows, enemy_rows))
        go_on = own[..., :3] @ self._go_on @ enemy[..., :3].swapaxes(-1, -2)
        go_on *= np.outer(x > 0, y > 0)
        onward = chances * go_on[:, plan.class_of]
        stays = np.zeros(len(plan.class_of))
        if self._round.repeats and tokens[0] in x and tokens[1] in y:
            here = onward[:, :, tokens[0] - x[0], tokens[1] - y[0]]
            stays = here.min(axis=0)
            here -= stays

        def record(by_pair: Chances) -> None:
            classes = np.arange(len(plan.helps[0]))[:, None] == plan.class_of
            flat = chances.reshape(*chances.shape[:2], -1)
            reached = ((by_pair[:, None] * classes) @ flat).reshape(go_on.shape)
            window = self._reached[:, starts, x[0] : x[-1] + 1, y[0] : y[-1] + 1]
            for into, share in zip(window, _shares(own, enemy), strict=True):
                into += np.einsum("scxy,scxy->sxy", reached, share)

        return Transition(plan.left, plan.right, (x[0], y[0]), onward, stays, record)

    def exits(self) -> Chances:
        """`[start, side, fate, tokens]`, for the battles that have ended in this kind of round."""
        _cases, count, width, height = self._reached.shape
        exits = np.zeros((count, 2, len(FATES), max(width, height)))
        kinds = token_kinds(*np.indices((width, height)))
        for tokens in product(range(3), repeat=2):
            cells = (kinds[0] == tokens[0]) & (kinds[1] == tokens[1])
            for case, reached in zip(_CASES, self._reached, strict=True):
                fates = self._round.fates(*case, (tokens[0], tokens[1]))
                if fates != ["held", "held"]:
                    ended = reached * cells
                    exits[:, 0, FATES.index(fates[0]), :width] += ended.sum(axis=2)
                    exits[:, 1, FATES.index(fates[1]), :height] += ended.sum(axis=1)
        return exits

    def _side_of(
        self, at: int, tokens: int, starts: tuple[int, int], losses: int, helps: _Helps
    ) -> tuple[Ints, Chances, Ints]:
        """The tokens that a side can be left with, the loss that leads to each, and its morale."""
        had = self._had[at, slice(*starts), None, None]
        morale, back, taken = np.transpose(helps)[:, :, None]
        struck = np.arange(losses) + taken
        # Where no token comes back, all the starts lose alike.
        left, lost = self._round.after_losses(tokens, had if back.any() else had[:1], struck, back)
        counts = np.arange(left.min(), left.max() + 1)
        leads_to = left[:, :, None] == counts[:, None]
        lost_now = (leads_to * lost[:, :, None]).max(axis=-1)
        rolls = self._round.morale_rolls(SIDES[at], had, counts, lost_now)
        rows = self._morale.places(at, rolls, morale)
        return counts, leads_to.astype(np.float64), rows

    def _morale_row(self, at: int, rolls: int, help_: int) -> list[float]:
        """The chance of each result, and then of a plain failure by 1, 2 and so on."""
        found = self._round.morale(SIDES[at], rolls, help_)
        row = [0.0] * (len(_RESULTS) + max(it.short_by for it in found))
        for (result, short_by), chance in found.items():
            row[result] += chance
            if short_by:
                row[len(_RESULTS) + short_by - 1] = chance
        return row

    def _plan_of(self, lead: int) -> _Plan:
        round_, everyone = self._round, range(len(self._round.actors))
        (left_aids, left), (right_aids, right) = (
            self._group(places, lead * round_.lead_helps_heroes)
            for places in (everyone[: self._cut], everyone[self._cut :])
        )
        aids = (left_aids[:, None] + right_aids + round_.earned).reshape(-1, len(AIDS)).T
        own, enemy = (round_.help_for(side, aids) for side in SIDES)
        each = [
            self._clash(
                round_.battle_modifier("attacker", lead, ours),
                round_.battle_modifier("defender", -lead, theirs),
            )
            for ours, theirs in zip(own.battle.tolist(), enemy.battle.tolist(), strict=True)
        ]
        losses = np.zeros((len(each), *np.max([it.shape for it in each], axis=0)))
        for into, chances in zip(losses, each, strict=True):
            into[: chances.shape[0], : chances.shape[1]] = chances
        classes: Numbering[Any] = Numbering()
        pairs = zip(*(zip(*it[1:], strict=True) for it in (own, enemy)), strict=True)
        class_of = np.array([classes.number(it) for it in pairs])
        own_helps, enemy_helps = zip(*classes.things, strict=True)
        return _Plan(left, right, losses, class_of, (own_helps, enemy_helps))

    def _group_of(self, places: range, lead: int) -> tuple[Ints, Chances]:
        """Each total of aids that these heroes can earn, and how their states move with it."""
        by_aids: dict[tuple[int, ...], Chances] = {(0,) * len(AIDS): np.ones((1, 1))}
        for place in places:
            joined: dict[tuple[int, ...], Chances] = defaultdict(lambda: np.zeros((1, 1)))
            actor, task = self._round.actors[place], self._round.tasks[place]
            moves = actor.moves(task, lead if actor.side == "attacker" else -lead)
            for (aid, amount), own in moves.items():
                for aids, others in by_aids.items():
                    total = (*aids[:aid], aids[aid] + amount, *aids[aid + 1 :])
                    joined[total] = joined[total] + np.kron(others, own)
            by_aids = joined
        return np.array(list(by_aids)), np.array(list(by_aids.values()))


def _shares(own: Chances, enemy: Chances) -> Iterator[Chances]:
    """From each side's rows of morale, the chance of each of the cases in turn."""
    enemy, results = enemy.swapaxes(-1, -2), len(_RESULTS)
    ours, theirs = own[..., results:], enemy[..., results:, :]
    for first, second in product(range(results), repeat=2):
        if first == second == FAILS:
            yield ours @ theirs
        else:
            yield own[..., first, None] * enemy[..., None, second, :]
    yield ours @ (theirs.cumsum(axis=-2) - theirs)
    yield (ours.cumsum(axis=-1) - ours) @ theirs


def _marginals(states: Chances, levels: Sequence[int]) -> list[Chances]:
    joint, heroes = states.reshape(levels), range(len(levels))
    return [joint.sum(axis=tuple(it for it in heroes if it != hero)) for hero in heroes]
