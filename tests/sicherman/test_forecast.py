"""A search that is too large is refused before it starts, and no other is."""

import math
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import sicherman
from pygames._checks import progress
from pygames.sicherman import _estimates, _forecast
from pygames.sicherman._combine import Pool, combinations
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
        (88, {"dice": 30, "max_face": 91}, "18,939 solutions"),
    ],
)
def test_a_refusal_comes_before_the_search(sides, options, limit):
    with pytest.raises(ValueError, match=limit):
        sicherman.solve(sides, **options, on_progress=began)


def test_many_kinds_of_dice_are_refused_before_the_search():
    with pytest.raises(ValueError, match="101,010 solutions"):
        sicherman.relabel([range(1, sides + 1) for sides in range(2, 32)], on_progress=began)


def test_too_many_shifts_are_refused_before_factoring(monkeypatch):
    monkeypatch.setattr("pygames.sicherman._algebra.Factored", None)
    with pytest.raises(ValueError, match="solutions"):
        sicherman.relabel([[2, 3, 400 + extra] for extra in range(30)])


@given(
    st.lists(st.lists(st.integers(1, 5), min_size=1, max_size=3), min_size=1, max_size=3),
    st.integers(-2, 1),
    st.none() | st.integers(3, 9),
)
def test_shifts_never_refuse_a_list_that_just_fits(dices, min_face, max_face):
    asked = problem(dices, None, min_face, max_face)
    count = len(sicherman.relabel(dices, min_face=min_face, max_face=max_face))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pygames.sicherman._problem.MAX_SOLUTIONS", count)
        assert asked.obstacle() or _forecast.check_shifts(asked) is None


@given(st.integers(0, 999), st.lists(st.integers(1, 4), min_size=1, max_size=2))
def test_pruning_loses_no_set(seed, counts):
    rng = np.random.default_rng(seed)
    kinds = [Pool(rng.permutation(np.unique(rng.integers(0, 3, (7, 2)), axis=0))) for _ in counts]
    pools = [pool for pool, count in zip(kinds, counts, strict=True) for _ in range(count)]
    whole = sum(rng.choice(pool.shares) for pool in pools)
    picks = map(combinations_with_replacement, [range(len(pool.shares)) for pool in kinds], counts)
    expected = [
        numbers
        for numbers in (sum(parts, ()) for parts in product(*picks))
        if (sum(pool.shares[n] for pool, n in zip(pools, numbers, strict=True)) == whole).all()
    ]
    count, sets = combinations(pools, whole, 10**9, progress(None))
    assert (count, list(sets)) == (len(expected), expected)


def test_dice_with_no_other_labels_are_not_tried_in_every_order(monkeypatch):
    monkeypatch.setattr("pygames.sicherman._combine.MAX_STEPS", 1000)
    dices = tuple((1, 2, top) for top in range(4, 49) if top % 3)  # each is irreducible
    assert sicherman.relabel(dices) == [dices]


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
