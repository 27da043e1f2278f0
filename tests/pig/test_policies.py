import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import pig
from tests.pig import twins
from tests.support import DATA


@given(twins.populations(1), st.tuples(*[st.integers(0, 30)] * 4))
def test_a_perceptron_decides_like_its_twin(population, state):
    (weights,), features = population
    decision = pig.Perceptron(weights, features).rolls_again(*state)
    assert decision is twins.perceptron(weights, features)(*state)


def test_the_basic_policies_stop_where_they_say():
    assert [pig.HoldAt(20).rolls_again(4, total) for total in (19, 20)] == [True, False]
    assert [pig.RollTimes(5).rolls_again(rolls, 12) for rolls in (4, 5)] == [True, False]


def test_a_subclass_with_its_own_rule_is_not_graded_as_its_parent():
    class Timid(pig.HoldAt):
        def rolls_again(self, rolls, turn_total, score=0, opponent=0):
            return False

    with pytest.raises(TypeError, match=r"Timid.*Custom"):
        pig.expected_turns(Timid(20))


def test_weights_are_a_read_only_copy_even_after_pickling():
    source = np.array([[0.0, -1, 19]])
    policy = pig.Perceptron(source)
    source[0, 2] = 5
    for copy in (policy, pickle.loads(pickle.dumps(policy))):
        assert copy.weights.tolist() == [0, -1, 19]
        assert not copy.weights.flags.writeable


@pytest.mark.parametrize(
    "value", [pig.Game(9, [0, 1]), pig.HoldAt(3), pig.RollTimes(2), pig.Settings(units=2)]
)
def test_values_pickle(value):
    assert pickle.loads(pickle.dumps(value)) == value


@given(twins.populations(1))
def test_a_saved_policy_comes_back_bit_for_bit(population):
    policy = pig.Perceptron(population[0][0], population[1])
    policy.save("policy.json")
    assert pig.Perceptron.load("policy.json") == policy


def test_format_1_opens_whole():
    policy = pig.Perceptron.load(DATA / "policy-v1.json")
    assert (policy, policy.problem) == (pig.Perceptron([-0.125, -1, 19.5]), None)


def test_format_2_opens_whole_and_is_what_is_written():
    policy = pig.Perceptron.load(DATA / "policy-v2.json")
    assert policy == pig.Perceptron([[-8, -1, 166.5], [0, 1, -0.1]], ["turn_total", "score"])
    assert policy.problem == pig.Problem(pig.Game.named("two-dice", 50), "duel", pig.HoldAt(20))
    policy.save("again.json")
    assert Path("again.json").read_text() == (DATA / "policy-v2.json").read_text()


@pytest.mark.parametrize(
    "opponent",
    [None, pig.RollTimes(3), pig.KeepPaceEndRace(9), pig.Perceptron([[0.1, -1, 9], [1, 0, -7]])],
)
def test_a_problem_survives_a_file_and_a_pickle(opponent):
    problem = pig.Problem(pig.Game(9, [-1, 0, 3], [0.1, 1 / 3, 2]), "duel", opponent)
    (policy := pig.Perceptron([0, -1, 5], problem=problem)).save("policy.json")
    assert pig.Perceptron.load("policy.json").problem == problem
    assert pickle.loads(pickle.dumps(policy)).problem == problem


def test_a_file_keeps_only_the_name_of_a_custom_opponent():
    problem = pig.Problem(pig.Game(), "duel", pig.Custom(lambda r, t, s, o: t < 9))
    pig.Perceptron([0, -1, 5], problem=problem).save("policy.json")
    assert pig.Perceptron.load("policy.json").problem.opponent == "Custom"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer source folder"),
        ({"version": "1"}, "no valid format version"),
        ({"format": "other"}, "not a pygames-pig-policy file"),
        ({"weights": [1, 2]}, "damaged: weights must have shape"),
        ({"weights": None}, "damaged"),
        ({"problem": "duel"}, "damaged"),
        ({"problem": {"game": {"target": 0}, "objective": "duel", "opponent": None}}, "damaged"),
        ({"problem": {"game": {}, "objective": "duel", "opponent": {"kind": "?"}}}, "damaged"),
    ],
)
def test_a_wrong_file_is_refused(change, message):
    Path("bad.json").write_text(
        json.dumps(json.loads((DATA / "policy-v1.json").read_text()) | change)
    )
    with pytest.raises(ValueError, match=message):
        pig.Perceptron.load("bad.json")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pig.Game(0), "target must be from 1 to 10,000, not 0"),
        (lambda: pig.Game(10**5000), "target must be from 1 to 10,000"),
        (lambda: pig.Game(2.5), "whole number"),
        (lambda: pig.Game(True), "whole number"),
        (lambda: pig.Game(faces=(0, 0)), "always bust"),
        (lambda: pig.Game(faces=()), "empty"),
        (lambda: pig.Game(faces=(0, -1)), "faces"),
        (lambda: pig.Game(faces=range(10**12)), "limit of 1,000"),
        (lambda: pig.Perceptron([0, np.nan, 1]), "finite"),
        (lambda: pig.Perceptron([0, -np.inf, 1]), "finite"),
        (lambda: pig.Perceptron([1, 2]), r"shape \(3,\) or \(units, 3\)"),
        (lambda: pig.Perceptron([[1, 2, 3], [1]]), "equal length"),
        (lambda: pig.Perceptron(np.empty((0, 3))), "units"),
        (lambda: pig.Perceptron(["1", "2", "3"]), "ints or floats"),
        (lambda: pig.Perceptron([1, 2], ["turn-total"]), "did you mean 'turn_total'"),
        (lambda: pig.Perceptron([1, 2, 3], ["score", "score"]), "repeat"),
        (lambda: pig.HoldAt(0), "total"),
        (lambda: pig.Settings(population=4, parents=5), "parents"),
        (lambda: pig.Settings(mutation_rate=np.nan), "mutation_rate"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
