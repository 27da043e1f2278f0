"""Shares the irreducible factors among the dice in every way that leaves each a real die."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints, Words
from pygames._checks import Progress
from pygames._core.sicherman import search as kernel
from pygames.sicherman._combine import Pool, combinations
from pygames.sicherman._factors import Factor, Factored
from pygames.sicherman._problem import DiceSet, Faces, Problem, in_order, too_large

TERMS = 48
MAX_SHARES = 10**10
MAX_HALF = 300_000
MAX_FACES_TRIED = 100_000_000
MAX_SHIFTED = 2_000_000
MAX_SOLUTIONS = 1_000_000
MAX_FACES = 50_000_000
SHARES_A_SLICE = 500_000

Shares = NDArray[np.int16]  # (n, factors): how many copies of each factor a die takes


def _fitting_shares(factors: list[Factor], sides: int, other_sides: int) -> Shares:
    """The shares whose values divide the die's side count, and the rest's the others'."""
    # Shares that leave the same room are extended together.
    by_room = {(sides, other_sides): np.zeros((1, 0), np.int16)}
    for factor in factors:
        grown: dict[tuple[int, int], list[Shares]] = {}
        for (room, other_room), shares in by_room.items():
            for power in range(factor.copies + 1):
                taken, left = factor.value**power, factor.value ** (factor.copies - power)
                if room % taken == 0 and other_room % left == 0:
                    longer = np.pad(shares, ((0, 0), (0, 1)), constant_values=power)
                    grown.setdefault((room // taken, other_room // left), []).append(longer)
        by_room = {room: np.concatenate(parts) for room, parts in grown.items()}
        if sum(map(len, by_room.values())) > MAX_HALF:
            raise too_large("ways to share half of its factors", MAX_HALF)
    return np.concatenate([np.zeros((0, len(factors)), np.int16), *by_room.values()])


def _first_terms(factors: list[Factor], shares: Shares) -> Words:
    """(n, 2, TERMS): the die's part and the rest's, modulo 2^32."""
    terms = np.zeros((2, len(shares), TERMS), np.uint32)
    terms[:, :, 0] = 1
    for factor, powers in zip(factors, shares.T, strict=True):
        for part, wanted in zip(terms, (powers, factor.copies - powers), strict=True):
            for power in range(1, factor.copies + 1):
                rows = np.flatnonzero(wanted == power)
                before = part[rows]
                after = np.zeros_like(before)
                for shift, count in enumerate(factor.powers[power].coeffs()[:TERMS]):
                    if count:
                        wrapped = np.uint32(int(count) % 2**32)
                        after[:, shift:] += before[:, : TERMS - shift] * wrapped
                part[rows] = after
    return np.ascontiguousarray(terms.transpose(1, 0, 2))


def _halves(factors: list[Factor], sides: int, other_sides: int) -> tuple[Shares, Shares]:
    """Of about equal size. The first has every factor that affects the number of sides."""
    cut = sum(factor.value > 1 for factor in factors)
    first = len(_fitting_shares(factors[:cut], sides, other_sides))
    second = math.prod(factor.copies + 1 for factor in factors[cut:])
    if first * second > MAX_SHARES:
        raise too_large("ways to share its factors", MAX_SHARES)
    while cut < len(factors) and first * (ways := factors[cut].copies + 1) < second:
        first, second, cut = first * ways, second // ways, cut + 1
    return _fitting_shares(factors[:cut], sides, other_sides), _fitting_shares(factors[cut:], 1, 1)


def _survivors(
    factors: list[Factor], sides: int, other_sides: int, on_progress: Progress
) -> Shares:
    """The shares whose first terms could be those of a die and of the other dice."""
    left, right = _halves(factors, sides, other_sides)
    first, second = (
        _first_terms(factors[: left.shape[1]], left),
        _first_terms(factors[left.shape[1] :], right),
    )
    stride = max(1, SHARES_A_SLICE // len(right))
    pairs = np.empty((min(stride, len(left)) * len(right), 2), np.int64)
    found, faces = [np.zeros((0, len(factors)), np.int16)], 0
    for start in range(0, len(left), stride):
        count = kernel.survivors(
            first[start : start + stride], second, sides, min(other_sides, 2**62), pairs
        )
        found.append(np.hstack([left[start + pairs[:count, 0]], right[pairs[:count, 1]]]))
        if (faces := faces + count * sides) > MAX_FACES_TRIED:
            raise too_large("faces in the dice to try", MAX_FACES_TRIED)
        on_progress(min(start + stride, len(left)) * len(right), len(left) * len(right))
    return np.concatenate(found)


class Candidates(Pool):
    """Every die of these sides that could be part of a solution, at every shift.

    The room between a die's faces and their bounds, below and above, has a fixed total in a set.
    So the dice share it out just as they do the factors.
    """

    def __init__(
        self, problem: Problem, factored: Factored, sides: int, on_progress: Progress
    ) -> None:
        tried = _survivors(factored.factors, sides, math.prod(problem.sides) // sides, on_progress)
        self._shapes: list[Ints] = []
        real = []
        for row, share in enumerate(tried.tolist()):
            if (shape := factored.die(share, sides)) is not None:
                self._shapes.append(shape)
                real.append(row)
            if row % 1024 == 1023:
                on_progress(row, len(tried))

        spans = np.array([shape[-1] for shape in self._shapes], np.int64)
        room = problem.top_face - problem.min_face - spans
        least_below = np.maximum(room - problem.room_above, 0)
        shifts = np.maximum(np.minimum(room, problem.room_below) - least_below + 1, 0)
        if shifts.sum() > MAX_SHIFTED:
            raise too_large("dice, shifts included; narrow min_face and max_face", MAX_SHIFTED)
        self._shape_of = shape_of = np.repeat(np.arange(len(real)), shifts)
        below = np.arange(len(shape_of)) + (least_below - (shifts.cumsum() - shifts))[shape_of]
        self._lowest_face = problem.min_face + below
        shares = np.column_stack([tried[real][shape_of], below, room[shape_of] - below])
        super().__init__(np.ascontiguousarray(shares, np.int64))

    def faces(self, number: int) -> Faces:
        return tuple((self._shapes[self._shape_of[number]] + self._lowest_face[number]).tolist())


def solve(problem: Problem, on_progress: Progress) -> list[DiceSet]:
    factored = Factored(problem.reference)
    pools = {
        sides: Candidates(problem, factored, sides, on_progress) for sides in set(problem.sides)
    }
    copies = [factor.copies for factor in factored.factors]
    count, sets = combinations(
        [pools[sides] for sides in problem.sides],
        np.array([*copies, problem.room_below, problem.room_above], np.int64),
        min(MAX_SOLUTIONS, MAX_FACES // sum(problem.sides)),
        on_progress,
    )
    die = cache(lambda sides, number: pools[sides].faces(number))  # sets share their dice
    solutions: list[DiceSet] = []
    for numbers in sets:
        solutions.append(in_order(map(die, problem.sides, numbers)))
        if len(solutions) % 4096 == 0:
            on_progress(len(solutions), count)
    return sorted(solutions)
