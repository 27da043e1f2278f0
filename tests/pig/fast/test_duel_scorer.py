import numpy as np
import pytest
from hypothesis import given

from pygames import pig
from tests.pig import twins
from tests.support import needs_two_vector_paths, python

DUEL_FEATURES = ("turn_total", "score", "opponent")


@pytest.mark.vector
@given(twins.games(26), twins.populations())
def test_duel_fitness_is_the_disadvantage(game, population):
    genomes, features = population
    scores = pig.fitness(genomes, game, features=features, objective="duel")
    expected = [pig.disadvantage(pig.Perceptron(genome, features), game) for genome in genomes]
    assert scores == pytest.approx(expected, abs=1e-13)
    cached = pig.fitness(
        genomes[::-1], game, features=features, objective="duel", cache=pig.FitnessCache()
    )
    assert np.array_equal(cached[::-1], scores)


@pytest.mark.vector
def test_a_band_narrow_enough_to_jump_is_exact():
    genomes = [[[-1, 0, 0.1, 17.5], [1, 0, -0.1, -18.5 - width]] for width in range(8)]
    scores = pig.fitness(genomes, features=DUEL_FEATURES, objective="duel")
    expected = [pig.disadvantage(pig.Perceptron(genome, DUEL_FEATURES)) for genome in genomes]
    assert scores == pytest.approx(expected, abs=1e-13)
    assert len(set(scores)) == 7  # a roll cannot jump the two widest


def test_one_cache_keeps_the_objectives_apart():
    cache, genomes = pig.FitnessCache(), [[0, -1, 0, 19], [0, -2, 0, 39]]
    options = {"features": ("rolls", "turn_total", "score"), "cache": cache}
    assert pig.fitness(genomes, **options) == pytest.approx(12.63676949)
    assert pig.fitness(genomes, objective="duel", **options) == pytest.approx(0.0798405, abs=1e-7)
    assert (cache.hits, cache.misses) == (2, 2)


@needs_two_vector_paths
def test_both_vector_paths_give_the_same_bits():
    code = (
        "from pygames import pig\n"
        "print(pig.solve_duel().policy._worth.sum().hex())\n"
        f"for features in {DUEL_FEATURES}, ('rolls', 'turn_total'):\n"
        "    settings = pig.Settings(objective='duel', features=features, units=2, generations=3)\n"
        "    print(pig.evolve(settings, rng=1).history.mean.sum().hex())"
    )
    assert python(code) == python(code, PYGAMES_SIMD="off")
