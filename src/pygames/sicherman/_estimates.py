"""How many dice and sets a search would find, from random samples of its shares."""

import math
from collections import Counter
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from pygames._arrays import Ints
from pygames._checks import progress
from pygames.sicherman._candidates import everything, in_bounds, shifts_of
from pygames.sicherman._factors import Factored
from pygames.sicherman._problem import Problem
from pygames.sicherman._shares import Shares, Sharing, joined

# Each of these amounts of work takes about a tenth of a second, or less.
QUICK_SHARES = 1_000_000
QUICK_FACES = 300_000
SAMPLED_SHARES = 9_000_000
ENOUGH_SURVIVORS = 10_000
SHARES_A_SLICE = 20_000
SAMPLED_SETS = 200_000
SIFTED_SETS = 3_000
MULTIPLIED_SETS = 300
CIRCLE_POINTS = 2048  # more than any factor has terms

STANDARD_ERRORS = 3
MARGIN = 0.9  # for a sample that happens to show no spread


class Estimate(NamedTuple):
    value: float
    relative_variance: float = 0

    @property
    def at_least(self) -> float:
        return MARGIN * self.value * math.exp(-STANDARD_ERRORS * math.sqrt(self.relative_variance))

    def times(self, other: "Estimate", power: int = 1) -> "Estimate":
        return Estimate(
            self.value * other.value**power,
            self.relative_variance + power**2 * other.relative_variance,
        )


class Sample(NamedTuple):
    """Of the shares that survive."""

    shares: Shares
    out_of: Estimate


def _mean(draws: ArrayLike) -> Estimate:
    values = np.asarray(draws, float)
    if not values.any():
        return Estimate(0)
    return Estimate(float(values.mean()), float(values.var() / len(values) / values.mean() ** 2))


def is_quick(sharing: Sharing) -> bool:
    """Whether to try every share takes no longer than a sample."""
    return sharing.size <= QUICK_SHARES and len(sharing.left) <= math.isqrt(SAMPLED_SHARES)


def some_survivors(sharing: Sharing, left: Shares, right: Shares) -> tuple[int, Ints]:
    """How many rows of `left` it took to find enough survivors, and their pairs of rows."""
    found = []
    for rows, pairs in sharing.sift(left, right, SHARES_A_SLICE):
        found.append(pairs)
        if sum(map(len, found)) > ENOUGH_SURVIVORS:
            return rows, np.concatenate(found)
    return len(left), np.concatenate(found)


def sample(sharing: Sharing, rng: Generator, shares: int = SAMPLED_SHARES) -> Sample:
    if is_quick(sharing):
        survivors = sharing.survivors(progress(None))
        return Sample(survivors, Estimate(len(survivors)))
    halves = sharing.left, sharing.right
    left, right = (half[rng.permutation(len(half))[: math.isqrt(shares)]] for half in halves)
    rows, pairs = some_survivors(sharing, left, right)
    # Survivors cluster in rows and in columns, and the draw of each adds its own variance.
    variance = sum(
        _mean(np.bincount(hits, minlength=drawn)).relative_variance * (1 - drawn / len(half))
        for hits, drawn, half in zip(pairs.T, (rows, len(right)), halves, strict=True)
    )
    count = len(pairs) * sharing.size / (rows * len(right))
    return Sample(joined(left, right, pairs), Estimate(count, variance))


def promising(problem: Problem, factored: Factored, shares: Shares) -> NDArray[np.bool_]:
    """Spares multiplying out most shares that make no die, or none within the bounds.

    On the unit circle, a polynomial with no negative coefficient is largest at 1.
    """
    values = [
        np.fft.rfft([float(int(term)) for term in factor.polynomial.coeffs()], CIRCLE_POINTS)
        for factor in factored.factors
    ]
    logs = np.log(np.abs(np.reshape(values, (-1, CIRCLE_POINTS // 2 + 1))).clip(1e-30))
    rises = (logs - logs[:, :1]).astype(np.float32)
    kept = in_bounds(problem, factored, shares)
    for start in range(0, len(shares), 1024):
        rows = slice(start, start + 1024)
        kept[rows] &= (shares[rows].astype(np.float32) @ rises).max(axis=1) < 0.01
    return kept


def _placings(problem: Problem, factored: Factored, shares: Shares, sides: list[int]) -> Ints:
    """(2, dice): the least room below each die, and its shifts; 0 if the share makes no die."""
    shapes = list(map(factored.die, shares.tolist(), sides))
    spans = np.array([0 if shape is None else shape[-1] for shape in shapes], np.int64)
    _, least_below, shifts = shifts_of(problem, spans)
    return np.array([least_below, shifts * [shape is not None for shape in shapes]], np.int64)


def shifted_dice(
    problem: Problem, factored: Factored, sides: int, survivors: Sample, rng: Generator
) -> Estimate:
    drawn = rng.permutation(survivors.shares)[: QUICK_FACES // 3 // max(problem.sides[-1], 300)]
    _, shifts = _placings(problem, factored, drawn, [sides] * len(drawn))
    return survivors.out_of.times(_mean(shifts))


def compositions(total: int, counts: list[int]) -> int:
    """The ways to make `total` with one number from range(count) for each count."""
    ways = 0
    for past in product((0, 1), repeat=len(counts)):  # by inclusion and exclusion
        left = total - sum(count for count, is_past in zip(counts, past, strict=True) if is_past)
        if left >= 0:
            ways += (-1) ** sum(past) * math.comb(left + len(counts) - 1, len(counts) - 1)
    return ways


def sets(
    problem: Problem, factored: Factored, last: Sharing, samples: dict[int, Sample], rng: Generator
) -> Estimate:
    """Draws every die but the last, which must take what they leave. It suits a few dice.

    A set with equal dice is drawn in fewer orders, so it counts for less than one.
    """
    *others, _ = problem.sides
    count = Estimate(1 / math.prod(map(math.factorial, Counter(problem.sides).values())))
    tries, picks = SAMPLED_SETS if len(others) > 1 else SIFTED_SETS, []
    for sides, dice in Counter(others).items():
        shares, out_of = samples[sides]
        shares = shares[rng.permutation(len(shares))[:ENOUGH_SURVIVORS]]
        if not (usable := promising(problem, factored, shares)).any():
            return Estimate(0)
        count = count.times(out_of.times(_mean(usable)), dice)
        picks += [rng.choice(shares[usable], tries) for _ in range(dice)]
    picks.append((everything(problem, factored)[:-2] - sum(picks)).astype(np.int16))

    fitting = last.has_the_sides(picks[-1]) & in_bounds(problem, factored, picks[-1])
    rows = np.flatnonzero(fitting)[:SIFTED_SETS]
    surviving = last.begins_as_a_die(picks[-1][rows]) & promising(
        problem, factored, picks[-1][rows]
    )
    ways = []
    for row in rows[surviving][: min(MULTIPLIED_SETS, QUICK_FACES // 2 // sum(problem.sides))]:
        shares = np.array([pick[row] for pick in picks])
        least_below, shifts = _placings(problem, factored, shares, list(problem.sides)).tolist()
        ways.append(compositions(problem.room_below - sum(least_below), shifts))
    return count.times(_mean(fitting)).times(_mean(surviving)).times(_mean(ways))
