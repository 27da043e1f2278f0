"""Dice as polynomials: face f is the term x^f, so that adding dice multiplies them."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz_poly

from pygames._arrays import Ints
from pygames._checks import Progress
from pygames.errors import BadValueError
from pygames.sicherman._problem import MAX_SIDES, DiceSet, Faces

MAX_IRREGULAR_SPAN = 500  # factoring is one call that Ctrl-C cannot stop


class Factor(NamedTuple):
    polynomial: Any  # irreducible
    copies: int
    value: int  # at x = 1: what it multiplies a die's number of sides by


def _irreducibles(faces: Faces, step: int) -> list[tuple[Any, int]]:
    span = (faces[-1] - faces[0]) // step
    if span < MAX_SIDES:
        counts = np.bincount([(face - faces[0]) // step for face in faces])
        if counts.min() == counts.max():  # (x^n - 1) / (x - 1), whose factors are known
            return [
                (fmpz_poly.cyclotomic(order), 1)
                for order in range(2, span + 2)
                if (span + 1) % order == 0
            ]
        if span <= MAX_IRREGULAR_SPAN:
            return list(fmpz_poly(counts.tolist()).factor()[1])
    raise BadValueError(
        f"a die's faces span {span:,} steps, past the limit of {MAX_IRREGULAR_SPAN} for uneven dice"
    )


def _widest_first(entry: tuple[Faces, int]) -> int:
    """So that a die that is too wide is refused before any other is factored."""
    return entry[0][0] - entry[0][-1]


class Factored:
    """The sums' polynomial, with the lowest sum at 0 and in units of the sums' common `step`."""

    def __init__(self, dice: DiceSet, on_progress: Progress) -> None:
        self.step = math.gcd(*(face - die[0] for die in dice for face in die)) or 1
        copies: Counter[tuple[int, ...]] = Counter()
        kinds = sorted(Counter(dice).items(), key=_widest_first)
        for done, (die, repeats) in enumerate(kinds):
            if done:
                on_progress(done, len(kinds))
            for factor, times in _irreducibles(die, self.step):
                copies[tuple(map(int, factor.coeffs()))] += times * repeats
        self.factors = [
            Factor(fmpz_poly(list(terms)), times, sum(terms))
            for terms, times in sorted(
                copies.items(), key=lambda entry: (sum(entry[0]) == 1, entry[0])
            )
        ]
        self._powers: list[dict[int, Any]] = [{} for _ in self.factors]  # high ones are vast

    def die(self, share: list[int], sides: int) -> Ints | None:
        """The faces, from 0, that these powers of the factors make; None if they make no die."""
        product = fmpz_poly([1])
        for factor, known, power in zip(self.factors, self._powers, share, strict=True):
            if power:
                if power not in known:
                    known[power] = factor.polynomial**power
                product *= known[power]
        counts = list(map(int, product.coeffs()))
        if min(counts) < 0:
            return None
        return np.repeat(np.arange(len(counts)) * self.step, counts).repeat(sides // sum(counts))
