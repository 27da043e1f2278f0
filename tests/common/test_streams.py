from itertools import islice

import numpy as np
import pytest

from pygames import chopsticks, dice, nim, pig
from pygames._random import draw_below, draw_fraction, stream_seed
from tests.common import twins


def test_generator_twins_give_the_published_outputs():
    assert list(islice(twins.xoshiro(1, 2, 3, 4), 5)) == [
        41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205
    ]  # fmt: skip
    assert list(islice(twins.split_mix(1234567), 3)) == [
        6457827717110365317, 3203168211198807973, 9817491932198370423
    ]  # fmt: skip


def test_what_a_seed_draws_is_fixed():
    shared = np.random.PCG64(7)
    assert (stream_seed(7), draw_fraction(7)) == (11530976094092348043, 0.625095466604667)
    assert [draw_below(shared, bound) for bound in (6, 1, 6, 1000, 3 * 2**30, 6)] == [
        5,
        0,
        3,
        684,
        1862810377,
        4,
    ]


def trained(rng):
    learner = nim.Learner(30)
    learner.train(5, rng=rng)
    return learner.q.tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: pig.evolve(pig.Settings(generations=2), rng=rng).best,
        lambda rng: pig.simulate(pig.HoldAt(20), games=9, rng=rng).turns.tolist(),
        lambda rng: pig.Game(faces=range(1000)).roll(rng),
        lambda rng: dice.simulate([1, 4], [2, 3], rng=rng).profit.tolist(),
        lambda rng: chopsticks.solve().best_move("1212", rng=rng),
        lambda rng: nim.Learner(100, 100).choose(100, rng=rng),
        trained,
    ],
)
def test_every_form_of_a_seed_draws_alike(call):
    forms = [[7], np.random.SeedSequence(7), np.random.PCG64(7), np.random.default_rng(7)]
    forms += [np.uint8(7), np.array([7]), np.random.RandomState(np.random.PCG64(7))]
    assert [call(form) for form in forms] == [call(7)] * len(forms)


def test_a_generator_of_32_bits_gives_a_seed_of_64():
    high, low = np.random.MT19937(7).random_raw(2).tolist()
    assert stream_seed(np.random.MT19937(7)) == high * 2**32 + low
