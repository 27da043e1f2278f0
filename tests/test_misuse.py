"""No misuse of a public object may crash the interpreter."""

import copy
import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pygames import chopsticks, nim, pig
from pygames.errors import BadTypeError, BadValueError

SMALL = pig.Game(20)


@pytest.mark.parametrize(
    "make",
    [
        pig.Game,
        chopsticks.Rules,
        chopsticks.solve,
        lambda: pig.Perceptron([0, -1, 19]),
        lambda: pig.solve_duel(SMALL).policy,
        lambda: pig.regret(pig.HoldAt(5), SMALL),
    ],
)
def test_what_kernels_trust_cannot_be_initialised_again(make):
    made = make()
    for each in (made, copy.copy(made), pickle.loads(pickle.dumps(made))):
        with pytest.raises(BadTypeError, match="make a new one"):
            each.__init__()


def test_a_regret_cannot_be_moved_to_another_game():
    with pytest.raises(BadValueError, match="not found for"):
        dataclasses.replace(pig.regret(pig.HoldAt(5), SMALL), game=pig.Game(400))


def test_reshaping_an_array_misleads_no_kernel():
    policy, learner = pig.Perceptron([[0, -1, 9], [-1, 0, 3]]), nim.Learner()
    turns = pig.expected_turns(policy)
    policy.weights.resize((6, 1))
    learner.q.resize((30, 1))
    assert pig.expected_turns(policy) == turns
    assert (learner.sticks, learner.max_take) == (10, 3)


def test_a_cache_may_be_initialised_again_while_threads_share_it():
    genomes = np.random.default_rng(0).normal(size=(500, 3)) * [1, 1, 20]
    cache, alone = pig.FitnessCache(), pig.fitness(genomes)

    def grade(_):
        cache.__init__(20_000)
        return pig.fitness(genomes, cache=cache)

    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(found, alone) for found in pool.map(grade, range(16)))
