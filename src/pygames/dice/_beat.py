"""The best answer to a given die."""

import math
from bisect import bisect_left, bisect_right
from decimal import Decimal
from fractions import Fraction

import numpy as np

from pygames._checks import Progress, progress
from pygames.dice._die import Die, DieLike, every_side, ways_of
from pygames.errors import BadValueError

MAX_SIDES = 200


def _as_typed(number: Fraction) -> str:
    """A decimal where that is exact, and otherwise a fraction if it is short."""
    decimal = Decimal(number.numerator) / number.denominator
    if decimal == number:
        return str(decimal)
    is_short = max(abs(number.numerator), number.denominator) < 10**12
    return str(number) if is_short else f"about {decimal:.20g}"


def beat(die: DieLike, *, on_progress: Progress | None = None) -> Die | None:
    """Design the strongest die that beats a given one.

    It has the same sides and total, and whole faces from 1. Strongest means the most wins less
    losses.

    Parameters
    ----------
    die : Die, or whatever Die takes
        Up to 200 sides, with a whole total.
    on_progress : callable, optional
        Called with ``(done, total)``, counting faces placed.

    Returns
    -------
    Die or None
        None if no such die beats it.

    Raises
    ------
    ValueError
        If the die is empty or has too many sides, a face is not finite, or the total is not
        whole.

    Examples
    --------
    >>> count_wins(beat([2, 3, 4, 5, 6, 7]), [2, 3, 4, 5, 6, 7])
    (17, 15)
    >>> beat([1, 2, 3, 4, 5, 6]) is None
    True
    """
    faces, report = every_side("die", ways_of("die", die), MAX_SIDES), progress(on_progress)
    sides, exact_total = len(faces), sum((Fraction(face) for face in faces), Fraction(0))
    if exact_total.denominator != 1:
        raise BadValueError(
            f"die must have a whole total, as its rival will, not {_as_typed(exact_total)}"
        )
    total = exact_total.numerator

    # A face scores 2 for each face below it and 1 for each equal one, so only the cheapest value
    # for each score matters. This is then a knapsack: the least total for each total score.
    values = {1, *(math.floor(face) + step for face in faces for step in (0, 1))}
    cheapest = {
        bisect_left(faces, value) + bisect_right(faces, value): value
        for value in sorted(values, reverse=True)
        if 1 <= value <= total
    }
    beyond = max(total, 0) + 1
    costs = [np.zeros(1, np.int64 if beyond < 2**62 else object)]
    for placed in range(sides):
        before = costs[-1]
        after = np.full(len(before) + 2 * sides, beyond, before.dtype)
        for score, value in cheapest.items():
            window = after[score : score + len(before)]
            np.minimum(window, before + value, out=window)
        costs.append(after)
        report(placed + 1, sides)

    left = int(np.flatnonzero(costs[-1] < beyond).max(initial=0))
    if left <= sides**2:
        return None
    chosen = []
    for before, after in zip(costs[-2::-1], costs[::-1], strict=False):
        score = next(
            score
            for score, value in cheapest.items()
            if 0 <= left - score < len(before) and before[left - score] + value == after[left]
        )
        chosen.append(cheapest[score])
        left -= score
    chosen.sort()
    chosen[-1] += total - sum(chosen)  # pips to spare can do no harm
    return Die(chosen)
