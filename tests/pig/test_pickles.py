"""What version 0.1 pickled goes on opening."""

import pickle
from dataclasses import replace

import pytest

from pygames import pig
from tests.support import DATA


def stored(name):
    return pickle.loads((DATA / f"{name}-0.1.pickle").read_bytes())


def test_a_search_in_mid_run_goes_on_the_same():
    search = stored("search")
    search.tell((search.ask() ** 2).sum(axis=(1, 2)))
    assert search.result().evaluations == 32
    while not search.done:
        search.tell((search.ask() ** 2).sum(axis=(1, 2)))
    weights = [-0.00016771447375615867, 0.05993923256781591, 0.008596056684784137]
    assert search.result().best == pig.Perceptron(weights)


def test_a_game_and_policies():
    assert stored("game") == pig.Game.named("two-dice", 50)
    assert pig.disadvantage(stored("perceptron")) == pytest.approx(0.00731, abs=1e-5)
    *rules, solved = stored("policies")
    assert rules == [pig.HoldAt(20), pig.RollTimes(5), pig.KeepPaceEndRace()]
    assert pig.expected_turns(solved, pig.Game(10)) == pytest.approx(1.6937486386408191)


def test_settings_keep_what_their_runs_used():
    quick = pig.Settings()
    assert stored("settings") == [
        quick,
        replace(quick, objective="duel", opponent=pig.HoldAt(20), budget=1000),
        replace(quick, mutation="adaptive"),
        replace(quick, objective=sum, budget=256),
    ]
