import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import pig
from pygames._random import stream_seed
from tests.common.twins import draw_below, stream
from tests.pig import twins


@pytest.mark.parametrize(
    ("policy", "target", "turns"),
    [
        (pig.HoldAt(20), 100, 12.636769490454),
        (pig.Perceptron([0, -1, 19]), 100, 12.636769490454),
        (pig.HoldAt(19), 100, 12.638483311592),
        (pig.HoldAt(25), 100, 12.685158208893),
        (pig.RollTimes(5), 100, 12.922797469606),
        (pig.Perceptron([-1, 0, 4]), 100, 12.922797469606),
        (pig.Perceptron([0, 0, 0]), 100, 98.068225609418),
        (pig.HoldAt(20), 101, 12.729173482038),
        (pig.Perceptron([-0.125, -1, 19.5]), 100, 12.608641282177),
    ],
)
def test_known_values(policy, target, turns):
    assert pig.expected_turns(policy, pig.Game(target)) == pytest.approx(turns, abs=1e-11)


def test_the_known_optimum():
    solution = pickle.loads(pickle.dumps(pig.solve_solitaire()))
    assert solution.expected_turns == pytest.approx(12.54523235, abs=5e-9)
    assert pig.expected_turns(solution.policy) == pytest.approx(solution.expected_turns, rel=1e-13)


@given(twins.games())
def test_the_optimum_matches_value_iteration_and_its_policy_attains_it(game):
    solution = pig.solve_solitaire(game)
    assert solution.expected_turns == pytest.approx(twins.fewest_turns(game), rel=1e-11)
    attained = twins.expected_turns(solution.policy.rolls_again, game)
    assert attained == pytest.approx(solution.expected_turns, rel=1e-12)
    assert pig.expected_turns(solution.policy, game) == pytest.approx(attained, rel=1e-12)


def test_solitaire_choices_are_in_turns_still_to_play():
    turn = pig.solve_solitaire(pig.Game(2, (0, 1))).policy.choices(0)
    assert (turn.holding.tolist(), turn.rolling.tolist()) == ([4, 2], [3, 2])
    assert turn.rolls_again.tolist() == [True, False]  # it holds on a tie


def test_a_solved_policy_stops_once_it_has_won():
    assert not pig.solve_solitaire().policy.rolls_again(1, 4, score=96)


def test_the_standard_error_is_that_of_a_sample():
    sample = pig.simulate(pig.HoldAt(20), games=2, rng=1)
    assert sample.stderr == pytest.approx(abs(sample.turns[0] - sample.turns[1]) / 2) != 0


def test_a_tiny_chance_of_success_is_not_lost_to_rounding():
    always = pig.HoldAt(10**6)
    assert pig.expected_turns(always, pig.Game(200, (0, 1))) == pytest.approx(2.0**200, rel=1e-12)
    assert pig.expected_turns(always, pig.Game(2000, (0, 1))) == math.inf


def test_a_solved_policy_refuses_another_game():
    with pytest.raises(ValueError, match="solved for"):
        pig.expected_turns(pig.solve_solitaire(pig.Game(10)).policy, pig.Game(11))


def draw(game, words):
    """A fair die is drawn by its faces, and a loaded one by a fraction of its whole weight."""
    faces = sorted(game.faces, key=lambda face: (face == 0, face))
    distinct = list(dict.fromkeys(faces))
    if len({faces.count(face) for face in distinct}) == 1:
        return distinct[draw_below(words, len(distinct))]
    return faces[(next(words) >> 11) * len(faces) >> 53]


def play(policy, game, words):
    score = turns = 0
    while score < game.target:
        turns += 1
        rolls = total = 0
        while face := draw(game, words):
            rolls, total = rolls + 1, total + face
            if score + total >= game.target or not policy.rolls_again(rolls, total, score):
                score += total
                break
    return turns


@given(twins.games(5), twins.populations(1), st.integers(0, 99))
def test_simulate_plays_the_games_that_its_twin_does(game, population, seed):
    policy = pig.Perceptron(population[0][0], population[1])
    expected = [play(policy, game, stream(stream_seed(seed), number)) for number in range(3)]
    assert pig.simulate(policy, game, games=3, rng=seed).turns.tolist() == expected


@pytest.mark.parametrize("policy", [pig.HoldAt(20), pig.RollTimes(5), pig.solve_solitaire().policy])
def test_simulation_agrees_with_the_exact_mean_on_any_number_of_threads(policy):
    one, three = (pig.simulate(policy, games=200_000, rng=7, threads=count) for count in (1, 3))
    assert np.array_equal(one.turns, three.turns)
    assert 0.009 < one.stderr < 0.011
    assert abs(one.mean - pig.expected_turns(policy)) < 4 * one.stderr


def test_an_endless_simulation_is_refused():
    with pytest.raises(ValueError, match="limit"):
        pig.simulate(pig.HoldAt(1000), pig.Game(1000))
