"""The ways to give one die a share of the factors, and which of them could be real dice."""

import math

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Words
from pygames._checks import Progress
from pygames._core.sicherman import search as kernel
from pygames.sicherman._factors import Factor
from pygames.sicherman._problem import too_large

TERMS = 48
MAX_SHARES = 10**10
MAX_HALF = 300_000
MAX_FACES_TRIED = 200_000_000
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

    def survivors(self, on_progress: Progress) -> Shares:
        """The shares whose first terms could be those of a die and of the other dice."""
        left, right = self.left, self.right
        first = _first_terms(self.factors[: left.shape[1]], left)
        second = _first_terms(self.factors[left.shape[1] :], right)
        stride, others = max(1, SHARES_A_SLICE // len(right)), min(self.other_sides, 2**62)
        pairs = np.empty((min(stride, len(left)) * len(right), 2), np.int64)
        found, faces = [np.zeros((0, len(self.factors)), np.int16)], 0
        for start in range(0, len(left), stride):
            rows = first[start : start + stride]
            count = kernel.survivors(rows, second, self.sides, others, pairs)
            if (faces := faces + count * self.sides) > MAX_FACES_TRIED:
                raise too_large("faces in the dice to try", MAX_FACES_TRIED)
            found.append(np.hstack([left[start + pairs[:count, 0]], right[pairs[:count, 1]]]))
            on_progress((start + len(rows)) * len(right), len(left) * len(right))
        return np.concatenate(found)
