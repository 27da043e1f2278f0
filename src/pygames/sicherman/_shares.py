"""The ways to give one die a share of the factors, and which of them could be real dice."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints, Words
from pygames._checks import Progress
from pygames._core.sicherman import search as kernel
from pygames.sicherman._factors import Factor
from pygames.sicherman._problem import OVERRUN, too_large

TERMS = 48
MAX_SHARES = 10**10
MAX_HALF = 300_000
MAX_FACES_TRIED = 100_000_000
FACES_TRIED = "faces in the dice to try"
SHARES_A_SLICE = 500_000

Shares = NDArray[np.int16]  # (n, factors): how many copies of each factor a die takes


def _fitting_shares(factors: list[Factor], sides: int, other_sides: int) -> Shares:
    """The shares whose values divide the die's side count, and the rest's the others'."""
    # Shares that leave the same room are extended together.
    by_room = {(sides, other_sides): np.zeros((1, len(factors)), np.int16)}
    for column, factor in enumerate(factors):
        grown: dict[tuple[int, int], list[Shares]] = {}
        parts = [
            (power, factor.value**power, factor.value ** (factor.copies - power))
            for power in range(factor.copies + 1)
            if sides % factor.value**power == 0
        ]
        for (room, other_room), shares in by_room.items():
            for power, taken, left in parts:
                if room % taken == 0 and other_room % left == 0:
                    longer = shares.copy()
                    longer[:, column] = power
                    grown.setdefault((room // taken, other_room // left), []).append(longer)
        by_room = {room: np.concatenate(blocks) for room, blocks in grown.items()}
        if sum(map(len, by_room.values())) > MAX_HALF:
            raise too_large("ways to share half of its factors", MAX_HALF)
    return np.concatenate([np.zeros((0, len(factors)), np.int16), *by_room.values()])


def _first_terms(factors: list[Factor], shares: Shares) -> Words:
    """(n, 2, TERMS): the die's part and the rest's, modulo 2^32."""
    terms = np.zeros((2 * len(shares), TERMS), np.uint32)
    terms[:, 0] = 1
    for factor, powers in zip(factors, shares.T, strict=True):
        wanted = np.column_stack([powers, factor.copies - powers]).ravel()
        raised = factor.polynomial.truncate(TERMS)
        for bit in range(factor.copies.bit_length()):  # by repeated squaring
            rows = np.flatnonzero(wanted >> bit & 1)
            before = np.ascontiguousarray(terms[rows].T)
            after = np.zeros_like(before)
            for shift, count in enumerate(raised.coeffs()):
                if count:
                    after[shift:] += before[: TERMS - shift] * np.uint32(int(count) % 2**32)
            terms[rows] = after.T
            raised = (raised * raised).truncate(TERMS)
    return terms.reshape(-1, 2, TERMS)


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


class Sharing:
    """Every share for a die of these sides: any row of `left`, followed by any row of `right`."""

    def __init__(self, factors: list[Factor], sides: int, other_sides: int) -> None:
        self.factors, self.sides, self.other_sides = factors, sides, other_sides
        self.left, self.right = _halves(factors, sides, other_sides)
        self.size = len(self.left) * len(self.right)
        self._survivors: Shares | None = None

    def sift(self, left: Shares, right: Shares, at_once: int) -> Iterator[tuple[int, Ints]]:
        """The pairs of rows whose first terms could be those of a die and of the other dice.

        They come a slice at a time, each with how many rows of `left` are done.
        """
        first = _first_terms(self.factors[: left.shape[1]], left)
        second = _first_terms(self.factors[left.shape[1] :], right)
        stride, others = max(1, at_once // len(right)), min(self.other_sides, 2**62)
        pairs = np.empty((min(stride, len(left)) * len(right), 2), np.int64)
        for start in range(0, len(left), stride):
            rows = first[start : start + stride]
            count = kernel.survivors(rows, second, self.sides, others, pairs)
            yield start + len(rows), pairs[:count] + np.array([start, 0])

    def has_the_sides(self, shares: Shares) -> NDArray[np.bool_]:
        """Which rows take only what there is, with a value that divides the number of sides."""
        logs = shares @ np.log([float(factor.value) for factor in self.factors])
        values = np.exp(logs.clip(0, math.log(2 * self.sides))).round()
        fits: NDArray[np.bool_] = (shares >= 0).all(axis=1) & (self.sides % values == 0)
        return fits

    def begins_as_a_die(self, shares: Shares) -> NDArray[np.bool_]:
        faces = _first_terms(self.factors, shares)[:, 0].sum(axis=1, dtype=np.int64)
        fits: NDArray[np.bool_] = faces <= self.sides
        return fits

    def survivors(self, on_progress: Progress) -> Shares:
        """All the shares that pass `sift`. They are found once."""
        if self._survivors is None:
            found, faces = [np.zeros((0, len(self.factors)), np.int16)], 0
            for done, pairs in self.sift(self.left, self.right, SHARES_A_SLICE):
                found.append(joined(self.left, self.right, pairs))
                if (faces := faces + len(pairs) * self.sides) > OVERRUN * MAX_FACES_TRIED:
                    raise too_large(FACES_TRIED, MAX_FACES_TRIED)
                on_progress(done * len(self.right), self.size)
            self._survivors = np.concatenate(found)
        return self._survivors


def joined(left: Shares, right: Shares, pairs: Ints) -> Shares:
    return np.hstack([left[pairs[:, 0]], right[pairs[:, 1]]])
