"""An evolved perceptron in few digits, and as the totals that it holds at."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import compress, count, groupby
from math import gcd

import numpy as np

from pygames import pig

# Of the weights on features and of the bias, in the order tried.
DECIMALS = ((0, 0), (1, 0), (1, 1), (2, 1), (3, 2))
SCALE = 10**5  # makes them whole, and so large that `describe` gives them as decimals
DIGITS = 4  # fewer than `describe` prints, so that its words are the very rule
SLIGHT = 1 / 10  # of the largest weight: `describe` does not solve for a lighter turn total
MOST_STEPS = 4

Units = list[list[float]]
Judge = Callable[[list[Units]], list[bool]]  # several rules cost little more than one


def _solved(unit: list[float], features: tuple[str, ...]) -> list[float]:
    """With a weight of 1 or -1 on the feature that `describe` solves for."""
    sizes = dict(zip(features, map(abs, unit), strict=False))
    largest, own = max(sizes.values()), sizes.get("turn_total", 0)
    divisor = (own if own >= SLIGHT * largest else largest) or abs(unit[-1]) or 1
    return [weight / divisor for weight in unit]


def _pruned(units: Units, good_enough: Judge) -> Units:
    while len(units) > 1:
        fewer = [units[:index] + units[index + 1 :] for index in range(len(units))]
        if not (spared := list(compress(fewer, good_enough(fewer)))):
            break
        units = spared[0]
    return units


def _shortened(unit: list[float], on_slopes: int, on_bias: int) -> list[float]:
    short = [*(round(slope, on_slopes) for slope in unit[:-1]), round(unit[-1], on_bias)]
    # Whole weights add exactly, so it breaks ties as a reader of the decimals would.
    return [round(float(f"{weight:.{DIGITS}g}") * SCALE, 0) for weight in short]


def rounded(policy: pig.Perceptron, good_enough: Judge) -> pig.Perceptron:
    """The policy in few units, and each number in few digits, while that is good enough."""
    constants = [[[0.0] * len(policy.features) + [verdict]] for verdict in (-1.0, 1.0)]
    for constant in compress(constants, good_enough(constants)):
        return pig.Perceptron(constant, policy.features)
    kept = _pruned(np.atleast_2d(policy.weights).tolist(), good_enough)
    # The rule for an ordinary turn comes first.
    units = sorted((_solved(unit, policy.features) for unit in kept), key=lambda unit: -unit[-1])
    for index in range(len(units)):
        tried = [
            [*units[:index], _shortened(units[index], *decimals), *units[index + 1 :]]
            for decimals in DECIMALS
        ]
        units = next(compress(tried, good_enough(tried[:-1])), tried[-1])
    return pig.Perceptron(units, policy.features)


def in_lowest_terms(policy: pig.Perceptron) -> list[object]:
    """Its whole weights, each unit's without their common factor."""
    units = [[int(weight) for weight in unit] for unit in np.atleast_2d(policy.weights)]
    units = [[weight // (gcd(*unit) or 1) for weight in unit] for unit in units]
    return list(units if len(units) > 1 else units[0])


def _least_hold(policy: pig.Policy, rolls: int, target: int) -> int:
    return bisect_left(range(target), True, key=lambda total: not policy.rolls_again(rolls, total))


def _steps(policy: pig.Perceptron, game: pig.Game) -> str | None:
    """The total to hold at after each roll, if that says it all, and briefly."""
    units = np.atleast_2d(policy.weights)
    if set(policy.features) != {"rolls", "turn_total"} or len(units) > 1:
        return None
    weights = dict(zip(policy.features, units[0], strict=False))
    if weights["turn_total"] >= 0 or not weights["rolls"]:
        return None

    holds: list[int] = []
    least = min(face for face in game.faces if face > 0)
    for rolls in count(1):
        hold = _least_hold(policy, rolls, game.target)
        if holds and rolls * least >= max(hold, holds[-1]):
            break  # every total that this many rolls can make is held either way
        holds.append(hold)
        if hold == game.target or len(set(holds)) > MOST_STEPS:
            return None
        if rolls * least >= hold:
            break
    first, *later = [next(run) for _, run in groupby(enumerate(holds, 1), key=lambda step: step[1])]
    return (
        f"That is: hold at {first[1]}"
        + "".join(f"; from roll {roll} on, at {hold}" for roll, hold in later)
        + "."
    )


def in_words(policy: pig.Perceptron, game: pig.Game) -> list[str]:
    lines = policy.describe().splitlines()
    steps = _steps(policy, game)
    return [*lines, steps] if steps else lines
