import numpy as np
import pytest
from hypothesis import given

from pygames import pig
from tests.pig import twins
from tests.support import needs_two_vector_paths, python

DUEL_FEATURES = ("turn_total", "score", "opponent")


def behind(rival, policy, game):
    """By the general path."""
    return pig.duel(rival, policy, game) - pig.duel(policy, rival, game)


@pytest.mark.vector
@given(twins.games(26), twins.populations())
def test_duel_fitness_is_the_disadvantage(game, population):
    genomes, features = population
    scores = pig.fitness(genomes, game, features=features, objective="duel")
    expected = [
        behind(pig.solve_duel(game).policy, pig.Perceptron(genome, features), game)
        for genome in genomes
    ]
    assert scores == pytest.approx(expected, abs=1e-13)
    cached = pig.fitness(
        genomes[::-1], game, features=features, objective="duel", cache=pig.FitnessCache()
    )
    assert np.array_equal(cached[::-1], scores)


@pytest.mark.vector
def test_a_band_narrow_enough_to_jump_is_exact():
    genomes = [[[-1, 0, 0.1, 17.5], [1, 0, -0.1, -18.5 - width]] for width in range(8)]
    scores = pig.fitness(genomes, features=DUEL_FEATURES, objective="duel")
    expected = [
        behind(pig.solve_duel().policy, pig.Perceptron(genome, DUEL_FEATURES), pig.Game())
        for genome in genomes
    ]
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


@pytest.mark.vector
@given(twins.games(16), twins.populations(), twins.populations(1))
def test_fitness_against_an_opponent_is_the_difference_of_two_duels(game, population, other):
    (genomes, features), rival = population, pig.Perceptron(other[0][0], other[1])
    found = pig.fitness(genomes, game, features=features, objective="duel", opponent=rival)
    expected = [behind(rival, pig.Perceptron(genome, features), game) for genome in genomes]
    assert found == pytest.approx(expected, abs=1e-13)


def test_one_cache_keeps_opponents_apart_even_one_that_changes():
    limit, cache, game = np.array([5]), pig.FitnessCache(), pig.Game(30)
    custom = pig.Custom(lambda rolls, total, score, opponent: total < limit[0])
    for limit[0] in (5, 9):
        expected = behind(pig.HoldAt(limit[0]), pig.HoldAt(20), game)
        for rival in (custom, pig.HoldAt(limit[0])):
            found = pig.fitness([[0, -1, 19]], game, objective="duel", opponent=rival, cache=cache)
            assert found == pytest.approx(expected)


def test_an_opponent_that_all_but_always_busts_is_refused():
    with pytest.raises(ValueError, match="always busts"):
        pig.fitness(
            [[0, 0, 1]], pig.Game(100, [0] * 999 + [1]), objective="duel", opponent=pig.HoldAt(100)
        )


def test_disadvantage_is_the_same_past_the_fast_paths_limit():
    game, features = pig.Game(251, (0, 40, 90)), ("rolls", "turn_total", "opponent")
    slow, fast = pig.Perceptron([0, -1, 0, 99], features), pig.Perceptron([0, -1, 99])
    assert pig.disadvantage(slow, game) == pytest.approx(pig.disadvantage(fast, game), abs=1e-13)


@pytest.mark.vector
@pytest.mark.parametrize("step", [1, 1 / 8, 0.1, 1e9])
@pytest.mark.parametrize("features", [("turn_total", "score", "opponent"), ("opponent", "score")])
def test_ties_and_flat_units_decide_as_the_policy_does(step, features):
    game, draw = pig.Game(22), np.random.default_rng(0)
    genomes = step * draw.integers(-3, 4, (40, 3, len(features) + 1))
    genomes[..., -1] = step * draw.integers(-40, 12, (40, 3))
    rival = pig.Perceptron([-1, 1, 2], ["turn_total", "score"])
    for objective, opponent in (("duel", rival), ("turns", None)):
        found = pig.fitness(
            genomes, game, features=features, objective=objective, opponent=opponent
        )
        for policy, fitness in zip(
            (pig.Perceptron(each, features) for each in genomes), found, strict=True
        ):
            if opponent is None:
                assert fitness == pig.expected_turns(policy, game)
            else:
                behind = pig.duel(rival, policy, game) - pig.duel(policy, rival, game)
                assert fitness == pytest.approx(behind, abs=1e-13)


def test_a_round_robin_of_every_kind_of_policy():
    game, pace = (
        pig.Game(30),
        pig.Perceptron([[-8, -1, 1, 70], [0, 1, 0, -20]], pig.Settings(objective="duel").features),
    )
    players = [pig.HoldAt(9), pace, pig.RollTimes(3), pig.KeepPaceEndRace(9), pig.HoldAt(14)]
    players.append(pig.solve_duel(game).policy)
    rates = [
        [(1 + pig.duel(a, b, game) - pig.duel(b, a, game)) / 2 for b in players] for a in players
    ]
    assert pig.round_robin(iter(players), game) == pytest.approx(np.array(rates), abs=1e-13)
