"""Dice that are thrown together and summed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from pygames._checks import Progress
from pygames.dice._die import DieLike, Face, checked_face, faces_of_all
from pygames.dice._strategy import Tournament
from pygames.errors import BadValueError

MAX_STEPS = 5_000_000
MAX_POWER_SIDES = 1_000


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


def sum_chances(dices: Iterable[DieLike]) -> dict[Face, Fraction]:
    """The exact chance of each total when dice are thrown together.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 20,000 dice, each a `Die` or a sequence of numbers.

    Returns
    -------
    dict of number to Fraction
        Each possible total, in ascending order, and its chance. A total is an int or a
        Fraction.

    Raises
    ------
    ValueError
        If a die is empty, a face is not finite, or there are no dice, or adding them up takes
        over 5 million steps.
    TypeError
        If a die is not a sequence of numbers.

    Examples
    --------
    >>> sum_chances([[1, 2], [1, 2]])
    {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}
    """
    ways = sum_counts(faces_of_all("dices", dices))
    outcomes = ways.total()
    return {checked_face("dices", total): Fraction(ways[total], outcomes) for total in sorted(ways)}


def _copies_counts(faces: tuple[Face, ...], copies: int) -> Counter[Face]:
    """The sums of a die whose faces are a run of whole numbers are a power of its polynomial."""
    ways, least = Counter(faces), faces[0]
    is_run = all(type(face) is int for face in ways) and faces[-1] - least == len(ways) - 1
    # Small sums take less time than importing FLINT does.
    if not is_run or len(ways) > MAX_POWER_SIDES or len(ways) * copies < 500:
        return sum_counts([faces] * copies)
    from flint import fmpz_poly

    power = fmpz_poly(list(ways.values())) ** copies
    return Counter({least * copies + step: int(count) for step, count in enumerate(power.coeffs())})


def tournament_of_sums(
    dice: list[tuple[Face, ...]], copies: int, on_progress: Progress
) -> Tournament:
    """In Python ints, since the number of pairs grows as a power of `copies`."""
    distributions, steps = [], 0
    for faces in dice:
        distributions.append(_copies_counts(faces, copies))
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
