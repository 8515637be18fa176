from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.moves import Roll
from campaign.rules.battle.rolls import awaiting
from tests.support.field import Field, force
from tests.support.known_answers import KNOWN_ANSWERS, VETERAN

BATTLES = 3000


def winner(state, seed):
    return next(it.ending for it, _entry in engine.play_out(state, seed) if it.ending).winner


@pytest.mark.parametrize(("attacker", "defender", "chances"), KNOWN_ANSWERS)
def test_seeded_battles_agree_with_the_exact_chances(attacker, defender, chances):
    state = Field(attacker, defender).state
    wins = Counter(winner(state, seed) for seed in range(BATTLES))
    for side, chance in zip(("attacker", "defender", None), chances, strict=True):
        error = (chance * (1 - chance) / BATTLES) ** 0.5
        assert wins[side] / BATTLES == pytest.approx(chance, abs=3.5 * error)


@given(st.integers(0, 10**15), st.integers(1, 10))
def test_a_seed_gives_one_battle_and_its_moves_replay_to_the_same_end(seed, tokens):
    start = Field(force(10, heroes=[VETERAN]), tokens).state
    played = list(engine.play_out(start, seed))
    assert played == list(engine.play_out(start, seed))
    moves = [entry.move for _state, entry in played]
    assert all(isinstance(move, Roll) for move in moves)
    end = engine.replay(start.rules, start.opening, moves)
    assert (end, awaiting(end)) == (played[-1][0], None)
    assert all(0 <= unit.lost <= unit.soldiers for unit in reckon(end).units)


def test_a_battle_in_which_nobody_can_score_ends_at_nightfall():
    hopeless = force(10, ["mud=-20", "fog=-20", "plague=-20"])
    *_earlier, (end, _entry) = engine.play_out(Field(hopeless, hopeless).state, seed=1)
    assert (end.ending.reason, end.round) == ("nightfall", engine.MAX_AUTOMATIC_ROUNDS)
