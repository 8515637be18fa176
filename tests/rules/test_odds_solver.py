"""The solvers by themselves, on games that are no battle."""

import numpy as np
import pytest

from campaign.rules.odds.solvers import Chain, Draw, Lookup, Transition, sample


@pytest.mark.parametrize("spread", [1, 10**6])
def test_a_lookup_calls_its_function_once_for_each_input(spread):
    calls = []
    lookup = Lookup(lambda x, y: calls.append((x, y)) or (x - y, x * y))
    random = np.random.default_rng(1)
    for reach, size in [(2, 500), (2, 3), (9, 500)]:
        x, y = random.integers(-reach, reach, (2, size)) * spread
        assert lookup(x, y).tolist() == [(x - y).tolist(), (x * y).tolist()]
    assert len(calls) == len(set(calls))


def test_a_draw_follows_the_chances_of_each_input():
    dice = [{(5,): 1}, {(0,): 0.1, (1,): 0.2, (2,): 0.7, (3,): 0}]
    which = np.arange(200_000) % 2
    (drawn,) = Draw(dice.__getitem__, np.random.default_rng(1))(which)
    assert set(drawn[::2]) == {5}
    assert np.bincount(drawn[1::2]) / 100_000 == pytest.approx([0.1, 0.2, 0.7], abs=0.005)


def test_a_chain_counts_the_tosses_of_a_coin_until_so_many_heads():
    one = np.ones((1, 1, 1))

    def toss(repeats):
        def transition(cell, starts):
            chances = np.array([0.5 * (cell[0] > 1), 0 if repeats else 0.5])
            onward = np.tile(chances[:, None], (starts.stop - starts.start, 1, 1, 1))
            stays = np.array([0.5 * repeats])
            return Transition(one, one, (cell[0] - 1, 0), onward, stays, lambda _seen: None)

        return transition

    chain = Chain([(3, 0), (5, 0)], top=(5, 0), states=(1, 1))
    assert chain.follow(toss(repeats=False), toss(repeats=True))
    assert chain.rounds == pytest.approx([6, 10])
    assert chain.stopped.ravel() == pytest.approx([1, 1])


def test_sampling_stops_when_the_work_runs_out():
    class Countdown:
        work = 0

        def play_round(self, games, _played):
            self.work += games.shape[1]
            games[0] -= 1
            return games[0] == 0

    shares = []
    starts = np.array([[1, 4], [0, 1]])
    ended = np.hstack(list(sample(Countdown(), starts, 10**9, 100_000, shares.append)))
    first, second = np.bincount(ended[1])
    assert 20_000 <= first == second < 40_000
    assert shares == sorted(shares)
    assert shares[-1] == 1
