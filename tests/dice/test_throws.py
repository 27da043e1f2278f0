from collections import Counter
from fractions import Fraction
from itertools import accumulate, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pygames import dice
from pygames._random import stream_seed
from pygames.dice._throws import _draw, _outcomes
from tests.common.twins import stream
from tests.support import memory_of

pytestmark = pytest.mark.vector
MIWIN = dice.named_set("miwin")[:2]
DICE = st.lists(st.integers(0, 5), min_size=1, max_size=7) | st.sampled_from([range(9), range(200)])


def throw_slowly(first, second, throws, seed, game):
    """Each throw's profit: look up a pair of faces for every field of every word."""
    outcomes = sorted(((a > b) - (a < b) for a, b in product(first, second)), key=[1, -1, 0].index)
    bits = _draw(*_outcomes(first, second))[0]
    values_a_pair = (2**bits - 1) // len(outcomes)
    steps = zip(*(stream(stream_seed(seed), 4 * game + number) for number in range(4)), strict=True)
    profits = []
    while len(profits) < throws:
        fields = (
            (2 ** (bits - 1) - 1 - (word >> shift)) % 2**bits  # how far below the highest value
            for step in steps
            for word in step
            for shift in range(0, 64, bits)
        )
        for _ in range(min(throws - len(profits), 255 * 256 // bits)):
            pair = next(fields) // values_a_pair
            profits += outcomes[pair : pair + 1]
    return profits


@given(DICE, DICE, st.integers(0, 300) | st.sampled_from([8160, 9000]), st.integers(0, 99))
def test_the_kernel_throws_what_the_published_generator_dictates(first, second, throws, seed):
    result = dice.simulate(first, second, throws, games=2, rng=seed)
    slow = [throw_slowly(first, second, throws, seed, game) for game in range(2)]
    for counts, outcome in ((result.wins, 1), (result.losses, -1), (result.ties, 0)):
        assert counts.tolist() == [profits.count(outcome) for profits in slow]
    assert dice.bankroll(first, second, throws, rng=seed).tolist() == list(accumulate(slow[0]))


@pytest.mark.parametrize(("sides", "bits"), [(6, 8), (20, 16), (1000, 32), (70_000, 64)])
def test_no_width_of_field_is_biased(sides, bits):
    first, second = dice.Die(range(sides)), dice.Die(face + sides // 5 for face in range(sides))
    assert _draw(*_outcomes(first, second))[0] == bits
    result, odds = dice.simulate(first, second, 10**8, rng=1), dice.odds(first, second, 1)
    expected = [float(chance * 10**8) for chance in (odds.win, odds.tie, odds.loss)]
    assert stats.chisquare(np.r_[result.wins, result.ties, result.losses], expected).pvalue > 1e-4
    assert (
        dice.bankroll(first, second, 5000, rng=2)[-1]
        == dice.simulate(first, second, 5000, rng=2).profit[0]
    )


def test_games_end_as_the_odds_say_on_any_number_of_threads():
    one, three = (dice.simulate(*MIWIN, games=200_000, rng=3, threads=count) for count in (1, 3))
    assert np.array_equal(one.profit, three.profit)
    odds = dice.odds(*MIWIN)
    assert odds.ahead == pytest.approx(0.99811472831, abs=1e-11)
    ended = np.bincount(np.sign(one.profit) + 1)
    assert (
        stats.chisquare(ended, 200_000 * np.array([odds.behind, odds.level, odds.ahead])).pvalue
        > 1e-4
    )


@given(DICE, DICE, st.integers(0, 9))
def test_odds_match_their_twin(first, second, throws):
    one = Counter((a > b) - (a < b) for a, b in product(first, second))
    chances = Counter({0: Fraction(1)})
    for _ in range(throws):
        before, chances = chances, Counter()
        for (total, chance), (step, ways) in product(before.items(), one.items()):
            chances[total + step] += chance * ways / one.total()
    odds = dice.odds(first, second, throws)
    assert [odds.win, odds.tie, odds.loss] == [
        Fraction(one[step], one.total()) for step in (1, 0, -1)
    ]
    ends = [
        float(sum(chance for total, chance in chances.items() if np.sign(total) == sign))
        for sign in (1, 0, -1)
    ]
    assert [odds.ahead, odds.level, odds.behind] == pytest.approx(ends, rel=1e-11)


@pytest.mark.memory
def test_memory_does_not_grow_with_the_throws():
    setup = "from pygames import dice; dice.simulate([1, 3], [2, 2], 10)"
    before, after = memory_of(setup, "dice.simulate([1, 3], [2, 2], 10**9)")
    assert after - before < 1e6


@pytest.mark.parametrize(
    "arguments", [{"throws": -1}, {"games": 0}, {"throws": 10**9, "games": 10**7}, {"rng": -1}]
)
def test_bad_sizes_are_refused(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        dice.simulate(*MIWIN, **arguments)
