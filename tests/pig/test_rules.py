"""The roll table, and the bits that every vector path must give."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import pig
from tests.pig import twins

pytestmark = pytest.mark.vector


def figures(game):
    """One number from each kernel."""
    small = {"population": 12, "generations": 4, "units": 2, "mutation": "ladder"}
    runs = [
        pig.evolve(pig.Settings(objective=objective, features=features, **small), game, rng=1)
        for objective in ("turns", "duel")
        for features in (("rolls", "turn_total"), ("turn_total", "score", "opponent"))
    ]
    return [
        *(float(run.history.mean[-1]) for run in runs),
        pig.solve_solitaire(game).expected_turns,
        pig.solve_duel(game).first_player_wins,
        pig.duel(pig.best_response(pig.HoldAt(4), game), pig.RollTimes(2), game),
        pig.simulate(pig.HoldAt(4), game, games=100, rng=1).mean,
    ]


RECORDED = {
    (0, 2, 3, 4, 5, 6): [
        4.124756704763846,
        4.344020124593418,
        1.5942062484934165e-12,
        0.08967360590128913,
        4.098402384280554,
        0.5679147444934842,
        0.8500732649672241,
        7.41,
    ],
    (0, 1, 3, 7, 40, 50): [
        1.4963620246681162,
        1.501252071630243,
        2.590520390792032e-16,
        0.038077622079037664,
        1.4963620246680471,
        0.7509128146300951,
        0.8010614465812569,
        2.16,
    ],
}


@pytest.mark.parametrize("faces", RECORDED)
def test_results_keep_their_bits(faces):
    """If a change to these is meant, raise GA_VERSION."""
    assert figures(pig.Game(30, faces)) == RECORDED[faces]


@given(twins.games(15), st.integers(2, 100), st.randoms())
def test_dice_with_the_same_odds_give_the_same_bits(game, copies, random):
    faces = list(game.faces) * copies
    random.shuffle(faces)
    assert figures(pig.Game(game.target, faces)) == figures(game)


def test_repeated_faces_are_one_row():
    table = pig.Game(5, (3, 0, 3, 9, 0, 0, 3, 3, 9, 0))._table
    assert [(row.points, row.weight) for row in table.rows] == [(3, 2), (9, 1), (0, 2)]


def test_a_solved_policy_plays_any_die_with_its_odds():
    solution, doubled = pig.solve_solitaire(), pig.Game(faces=pig.Game().faces * 2)
    assert pig.expected_turns(solution.policy, doubled) == pytest.approx(solution.expected_turns)
    with pytest.raises(ValueError, match="solved for"):
        pig.expected_turns(solution.policy, pig.Game(faces=(0, *doubled.faces)))


def test_the_window_of_five_agrees_with_the_general_sum(monkeypatch):
    genomes, table = twins.near_hold_at_20(200), pig.Game()._table
    window = pig.fitness(genomes)
    tripled = tuple(row._replace(weight=3.0) for row in table.rows)  # which no fast path takes
    monkeypatch.setattr(pig.Game, "_table", table._replace(rows=tripled))
    summed = pig.fitness(genomes)
    assert summed == pytest.approx(window, rel=1e-13)
    assert not np.array_equal(summed, window)  # or the same path ran twice
