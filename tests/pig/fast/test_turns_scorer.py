from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pygames import pig
from tests.pig import twins
from tests.support import memory_of, needs_two_vector_paths, python

pytestmark = pytest.mark.vector


@settings(max_examples=250)
@given(twins.games(), twins.populations())
def test_fitness_matches_its_twin_and_has_the_bits_of_expected_turns(game, population):
    genomes, features = population
    result = pig.fitness(genomes, game, features=features).tolist()
    slow = [twins.expected_turns(twins.perceptron(genome, features), game) for genome in genomes]
    assert result == pytest.approx(slow, rel=1e-12)
    assert result == [
        pig.expected_turns(pig.Perceptron(genome, features), game) for genome in genomes
    ]


@pytest.mark.parametrize("features", [("rolls", "turn_total"), ("turn_total", "score", "rolls")])
@pytest.mark.parametrize("units", [1, 3])
def test_ties_fall_as_they_do_one_decision_at_a_time(features, units):
    tenths = np.random.default_rng(0).integers(-12, 9, (300, units, len(features) + 1))
    genomes = tenths / 10 * ([1] * len(features) + [9])
    game, cache = pig.Game(60), pig.FitnessCache()
    expected = [pig.expected_turns(pig.Perceptron(genome, features), game) for genome in genomes]
    assert pig.fitness(genomes, game, features=features, cache=cache).tolist() == expected


@pytest.mark.parametrize("max_bytes", [0, 100, 3000, 200_000, 2**26])
def test_order_threads_and_cache_never_change_a_bit(max_bytes):
    genomes = twins.near_hold_at_20(40_000)
    expected = pig.fitness(genomes, threads=1)
    cache = pig.FitnessCache(max_bytes)

    def shuffled_run(seed):
        order = np.random.default_rng(seed).permutation(len(genomes))
        return np.array_equal(pig.fitness(genomes[order], cache=cache, threads=2), expected[order])

    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(shuffled_run, range(3)))
    assert cache.hits + cache.misses == 3 * len(genomes)


@needs_two_vector_paths
def test_the_vector_paths_give_the_same_bits():
    code = """
import hashlib, numpy as np
from pygames import pig
genomes = np.random.default_rng(0).normal(size=(3000, 2, 3)) * [1, 1, 20]
odd = pig.Game(40, (0, 1, 5))
results = [pig.fitness(genomes), pig.fitness(genomes, odd, features=("score", "turn_total"))]
print(hashlib.sha256(np.concatenate([*results, pig.evolve(rng=1).history.mean])).hexdigest())
"""
    assert python(code, PYGAMES_SIMD="off") == python(code, PYGAMES_SIMD="")


def test_genomes_that_play_alike_share_an_entry():
    cache = pig.FitnessCache()
    pig.fitness([[0, -1, 19], [0, -3, 59], [0.01, -1, 19.3], [0, -1, 20]], cache=cache)
    assert (cache.hits, cache.misses) == (2, 2)
    pig.fitness([[[0, -1, 19.9], [0, -1, 4]]], cache=cache)
    assert (cache.hits, cache.misses) == (3, 2)


def test_the_cache_never_answers_for_another_game_or_feature_set():
    cache = pig.FitnessCache()
    for target in [*range(30, 330), 30]:
        for faces in [(0, 2, 6), (0, 2, 3, 6)]:
            game = pig.Game(target, faces)
            assert pig.fitness([[0, -1, 9]], game, cache=cache) == pig.fitness([[0, -1, 9]], game)
    pig.fitness([[0, -1, 9]], game, features=("opponent", "turn_total"), cache=cache)
    assert cache.hits == 0


def test_keys_with_equal_hashes_stay_apart():
    # Among 400,000 policies, some twenty pairs share a 32-bit hash.
    noise = np.random.default_rng(0).normal(size=(600_000, 2, 3))
    genomes = noise * [0.3, 0, 3] + [[0, -1, 15], [0, 1, -21]]
    game, cache = pig.Game(50, (0, 1, 2, 9, 20)), pig.FitnessCache(2**28)
    assert np.array_equal(pig.fitness(genomes, game, cache=cache), pig.fitness(genomes, game))
    assert cache.misses > 400_000


@given(twins.games(40), st.integers(0, 99))
def test_a_genome_finds_its_entry_whichever_genomes_share_its_lanes(game, seed):
    falling = np.random.default_rng(seed).normal([0, -1, 9], [3, 0.2, 6], (20, 3))
    mixed = np.stack([falling, np.tile([0, 1, -9], (20, 1))], axis=1).reshape(-1, 3)
    cache = pig.FitnessCache()
    scores = pig.fitness(mixed, game, cache=cache)
    misses = cache.misses
    assert np.array_equal(pig.fitness(falling, game, cache=cache), scores[::2])
    assert cache.misses == misses


def test_the_highest_target_is_taken():
    game, weights, features = pig.Game(2000), [-1, 0, 19], ("turn_total", "score")
    assert pig.fitness([weights], game, features=features) == pig.expected_turns(
        pig.Perceptron(weights, features), game
    )


def test_any_layout_and_number_type_is_taken():
    genomes = twins.near_hold_at_20(50).round()
    expected = pig.fitness(genomes).tolist()
    strided = np.repeat(genomes, 2, axis=1)[:, ::2]
    strided.setflags(write=False)
    for variant in (
        strided,
        np.asfortranarray(genomes),
        genomes.astype(">f4"),
        genomes.astype(int),
    ):
        assert pig.fitness(variant).tolist() == expected
    assert pig.fitness(np.empty((0, 3))).shape == (0,)


@pytest.mark.memory
def test_memory_is_input_output_and_the_cache():
    setup = (
        "import numpy as np; from pygames import pig\n"
        "genomes = np.random.default_rng(0).standard_normal((2_000_000, 3), np.float32)\n"
        "genomes += [0, -2, 30]"
    )
    before, after = memory_of(
        setup, "pig.fitness(genomes, cache=pig.FitnessCache(2**20), threads=2)"
    )
    assert after - before < 2_000_000 * 8 + 2**20 + 4e6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"genomes": [0, -1, 19]}, r"shape \(n, 3\) or \(n, units, 3\)"),
        ({"genomes": [[0, np.nan, 1]]}, "finite"),
        ({"genomes": [[0, 1e308, 1]]}, "within"),
        ({"genomes": [[1j, 0, 0]]}, "ints or floats"),
        ({"threads": 0}, "threads"),
        ({"cache": {}}, "FitnessCache"),
        ({"game": 100}, "Game"),
        ({"game": pig.Game(5000), "features": ("score", "rolls")}, "at most 2,000"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        pig.fitness(**{"genomes": [[0, -1, 19]], **arguments})
