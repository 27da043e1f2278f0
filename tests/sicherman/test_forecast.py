"""A search that is too large is refused before it starts, and no other is."""

import math
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import sicherman
from pygames.sicherman import _estimates, _forecast
from pygames.sicherman._factors import Factored
from pygames.sicherman._lower_bound import Kind, sets_at_least
from pygames.sicherman._problem import problem
from pygames.sicherman._shares import Sharing


class BeganError(Exception):
    pass


def began(done, total):
    raise BeganError


def prepared(sides, dice, into=None, min_face=1, max_face=None):
    asked = problem(sicherman.standard_dice(sides, dice=dice), into, min_face, max_face)
    factored, outcomes = Factored(asked.reference), math.prod(asked.sides)
    sharings = {new: Sharing(factored.factors, new, outcomes // new) for new in set(asked.sides)}
    return asked, factored, sharings


@pytest.mark.parametrize(
    ("sides", "options", "limit"),
    [
        (480, {}, "faces in the dice to try"),
        (120, {"min_face": -5000}, "shifts included"),
        (1024, {"min_face": -5}, "24,414 solutions"),
        (120, {"dice": 3}, "138,888 solutions"),
        (60, {"dice": 4}, "208,333 solutions"),
        (1098, {"dice": 4}, "11,384 solutions"),
        (30, {"dice": 30}, "55,555 solutions"),
        (1999, {"dice": 30, "min_face": 0}, "833 solutions"),
    ],
)
def test_a_refusal_comes_before_the_search(sides, options, limit):
    with pytest.raises(ValueError, match=limit):
        sicherman.solve(sides, **options, on_progress=began)


@pytest.mark.parametrize(
    ("sides", "dice", "min_face"),
    [(360, 2, 1), (504, 2, 1), (120, 2, -100), (24, 5, 1), (12, 10, 1)],
)
def test_a_search_near_the_limits_is_let_in(sides, dice, min_face):
    assert _forecast.check_size(*prepared(sides, dice, None, min_face)) is None


@given(st.integers(0, 999), st.lists(st.integers(1, 3), min_size=1, max_size=2))
def test_the_lower_bound_is_exact_when_it_drops_nothing(seed, counts):
    rng = np.random.default_rng(seed)
    kinds = [
        Kind(np.unique(rng.integers(0, 3, (5, 2)), axis=0), count + 1, np.ones(2))
        for count in counts
    ]
    whole = np.full(2, sum(kind.dice for kind in kinds))
    totals = [map(sum, combinations_with_replacement(kind.shares, kind.dice)) for kind in kinds]
    expected = sum((sum(pick) == whole).all() for pick in product(*totals))
    assert sets_at_least(kinds, whole, 10**9) == pytest.approx(expected)


@given(st.integers(-1, 9), st.lists(st.integers(0, 4), min_size=1, max_size=4))
def test_compositions_match_trying_every_one(total, counts):
    expected = sum(sum(parts) == total for parts in product(*map(range, counts)))
    assert _estimates.compositions(total, counts) == expected


@pytest.mark.parametrize(
    "question",
    [
        (48, 2, None, -3),
        (36, 3),
        (16, 4, None, 0, 24),
        (12, 4, (6, 12, 12, 24), 0),
        (12, 3, (24, 24, 24)),
    ],
)
def test_forecasts_are_low_but_near(question):
    asked, factored, sharings = prepared(*question)
    bounds = {"min_face": asked.min_face, "max_face": asked.max_face}
    count = len(sicherman.relabel(asked.reference, sides=asked.sides, **bounds))
    rng = np.random.default_rng(0)
    samples = {sides: _estimates.sample(sharing, rng) for sides, sharing in sharings.items()}
    estimate = _estimates.sets(asked, factored, sharings[asked.sides[-1]], samples, rng)
    assert count / 4 < estimate.at_least <= count
    assert count / 2 < _forecast.many_dice_sets(asked, factored, sharings) <= count


def test_a_sample_of_the_shares_brackets_their_survivors():
    (sharing,) = prepared(180, 2)[2].values()
    count = len(sharing.survivors(lambda done, total: None))
    for seed in range(5):
        estimate = _estimates.sample(sharing, np.random.default_rng(seed), 200_000).out_of
        assert estimate.relative_variance > 0
        assert count / 4 < estimate.at_least < count
