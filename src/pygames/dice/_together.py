"""Several dice thrown together: which is highest, and in what order they fall."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygames._checks import Progress, progress
from pygames.dice._die import DieLike, Face, Ways, ways_of_all
from pygames.errors import BadValueError

MAX_DICE = 1_000
MAX_ORDERED_DICE = 8
MAX_STEPS = 10**8


def _runs(dice: list[Ways]) -> list[dict[int, int]]:
    """For each value in rising order, how often each die has it. A die's own neighbours merge."""
    owners: dict[Face, dict[int, int]] = defaultdict(dict)
    for die, ways in enumerate(dice):
        for face, count in ways.items():
            owners[face][die] = count
    runs: list[dict[int, int]] = []
    for _, counts in sorted(owners.items()):
        if runs and len(counts) == 1 and counts.keys() == runs[-1].keys():
            runs[-1] = {die: count + runs[-1][die] for die, count in counts.items()}
        else:
            runs.append(counts)
    return runs


def highest(dices: Iterable[DieLike]) -> tuple[Fraction, ...]:
    """Give each die's chance to be the highest alone, when all are thrown together.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 1,000 dice, each a `Die` or whatever it takes.

    Returns
    -------
    tuple of Fraction
        One for each die. What they lack of 1 is the chance of a tie at the top.

    Raises
    ------
    ValueError
        If there are no dice or too many, a die is empty, or a face is not finite.

    Examples
    --------
    >>> [str(chance) for chance in highest(named_set("miwin"))]
    ['67/216', '67/216', '55/216']
    """
    dice = ways_of_all("dices", dices, MAX_DICE)
    below, ways = [0] * len(dice), [0] * len(dice)
    product, without_any = 1, len(dice)  # of the counts in `below` that are not 0; the rest
    for counts in _runs(dice):
        for die, count in counts.items():
            if without_any == (not below[die]):  # so every other die has a lower face
                ways[die] += count * (product // (below[die] or 1))
        for die, count in counts.items():
            product = product // (below[die] or 1) * (below[die] + count)
            without_any -= not below[die]
            below[die] += count
    return tuple(Fraction(count, product) for count in ways)


def orderings(
    dices: Iterable[DieLike], *, on_progress: Progress | None = None
) -> dict[tuple[int, ...], Fraction]:
    """Give the chance of each strict order, when dice are thrown together.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 8 dice, each a `Die` or whatever it takes.
    on_progress : callable, optional
        Called with ``(done, total)``, counting orders.

    Returns
    -------
    dict of tuple of int to Fraction
        Every order of the dice's indices, highest die first, even if its chance is 0. What the
        chances lack of 1 is that of any tie.

    Raises
    ------
    ValueError
        If there are no dice or too many, a die is empty, a face is not finite, or the orders times
        the different faces are over 100 million.

    Examples
    --------
    >>> orderings([[1, 4], [2, 3]])
    {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)}
    """
    dice, report = ways_of_all("dices", dices, MAX_ORDERED_DICE), progress(on_progress)
    runs, orders = _runs(dice)[::-1], math.factorial(len(dice))
    throws = math.prod(sum(ways.values()) for ways in dice)
    if orders * len(runs) > MAX_STEPS:
        raise BadValueError(
            f"dices has {orders:,} orders and {len(runs):,} different faces, whose product is past "
            f"the limit of {MAX_STEPS:,}"
        )
    kind = np.int64 if throws < 2**63 else object
    counts = np.array([[run.get(die, 0) for run in runs] for die in range(len(dice))], kind)
    chances: dict[tuple[int, ...], Fraction] = {}

    def extend(order: tuple[int, ...], above: NDArray[Any]) -> None:
        """above[v]: the ways in which these dice fall in this order, all above the v-th value."""
        if len(order) == len(dice):
            chances[order] = Fraction(int(above[-1]), throws)
            report(len(chances), orders)
        for die in range(len(dice)):
            if die not in order:
                extend((*order, die), np.append(0, (counts[die] * above[:-1]).cumsum()))

    extend((), np.ones(len(runs) + 1, kind))
    return chances
