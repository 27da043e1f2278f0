"""Dice that are thrown together and summed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pygames.dice._die import DieLike, Face, Ways, checked_face, ways_of_all
from pygames.errors import BadValueError

MAX_STEPS = 5_000_000
MAX_SUMS_COMPARED = 20_000_000
MAX_POWER_BITS = 10**9


def _check_steps(steps: int, dice: int) -> None:
    if steps > MAX_STEPS:
        raise BadValueError(f"summing these {dice:,} dice is past the limit of {MAX_STEPS:,} steps")


def sum_counts(dice: Sequence[Ways]) -> Counter[Face]:
    """In how many ways the dice make each sum."""
    # A die with n different faces adds at least n - 1 sums, so most refusals need no summing.
    fewest_steps, fewest_sums = 0, 1
    for different in map(len, dice):
        fewest_steps += fewest_sums * different
        fewest_sums += different - 1
        _check_steps(fewest_steps, len(dice))

    total: Counter[Face] = Counter({0: 1})
    steps = 0
    for die in dice:
        one = {Fraction(face) if isinstance(face, float) else face: die[face] for face in die}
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
        From 1 to 20,000 dice, each a `Die` or whatever it takes.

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

    Examples
    --------
    >>> sum_chances([[1, 2], [1, 2]])
    {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}
    """
    ways = sum_counts(ways_of_all("dices", dices))
    outcomes = ways.total()
    return {checked_face("dices", total): Fraction(ways[total], outcomes) for total in sorted(ways)}


def sum_of_copies(ways: Ways, copies: int) -> Ways:
    """The sums of a die whose faces are close whole numbers are a power of its polynomial."""
    least, most = min(ways), max(ways)
    # Small sums take less time than importing FLINT does.
    if len(ways) * copies >= 500 and all(type(face) is int for face in ways):
        span = int(most - least) + 1
        bits = span * copies * (64 + sum(ways.values()).bit_length() * copies)
        if span <= 2 * len(ways) and bits <= MAX_POWER_BITS:
            from flint import fmpz_poly

            power = fmpz_poly([ways.get(least + step, 0) for step in range(span)]) ** copies
            counts = enumerate(map(int, power.coeffs()))
            return {least * copies + step: count for step, count in counts if count}
    return dict(sorted(sum_counts([ways] * copies).items()))


def sums_of_copies(dice: list[Ways], copies: int) -> list[Ways]:
    sums, steps = [], 0
    for ways in dice:
        sums.append(sum_of_copies(ways, copies))
        if (steps := steps + len(sums[-1]) * len(dice)) > MAX_SUMS_COMPARED:
            raise BadValueError(
                f"comparing {len(dice):,} dice in {copies} copies is past "
                f"the limit of {MAX_SUMS_COMPARED:,} steps"
            )
    return sums
