"""Dice that are thrown together and summed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from pygames._checks import Progress
from pygames.dice._die import Face
from pygames.dice._strategy import Tournament
from pygames.errors import BadValueError

MAX_STEPS = 5_000_000


def _check_steps(steps: int, dice: int) -> None:
    if steps > MAX_STEPS:
        raise BadValueError(f"summing these {dice:,} dice is past the limit of {MAX_STEPS:,} steps")


def sum_counts(dice: Sequence[tuple[Face, ...]]) -> Counter[Face]:
    """In how many ways the dice make each sum."""
    # A die with n different faces adds at least n - 1 sums, so most refusals need no summing.
    fewest_steps, fewest_sums = 0, 1
    for different in map(len, map(set, dice)):
        fewest_steps += fewest_sums * different
        fewest_sums += different - 1
        _check_steps(fewest_steps, len(dice))

    total: Counter[Face] = Counter({0: 1})
    steps = 0
    for faces in dice:
        one = Counter(Fraction(face) if isinstance(face, float) else face for face in faces)
        _check_steps(steps := steps + len(total) * len(one), len(dice))
        before, total = total, Counter()
        for subtotal, ways in before.items():
            for face, count in one.items():
                total[subtotal + face] += ways * count
    return total


def tournament_of_sums(
    dice: list[tuple[Face, ...]], copies: int, on_progress: Progress
) -> Tournament:
    """In Python ints, since the number of pairs grows as a power of `copies`."""
    distributions, steps = [], 0
    for faces in dice:
        distributions.append(sum_counts([faces] * copies))
        if (steps := steps + len(distributions[-1]) * len(dice)) > 4 * MAX_STEPS:
            raise BadValueError(
                f"comparing {len(dice):,} dice in {copies} copies is past "
                f"the limit of {4 * MAX_STEPS:,} steps"
            )
    wins = np.empty((len(dice), len(dice)), object)
    for column, other in enumerate(distributions):
        totals = sorted(other)
        below = [0, *accumulate(other[total] for total in totals)]
        wins[:, column] = [
            sum(ways * below[bisect_left(totals, total)] for total, ways in die.items())
            for die in distributions
        ]
        on_progress(column + 1, len(dice))
    return Tournament(wins, np.array([len(faces) ** copies for faces in dice], object))
