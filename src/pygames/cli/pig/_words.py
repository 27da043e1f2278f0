"""An evolved perceptron in few digits, and as the totals that it holds at."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import count, groupby

import numpy as np

from pygames import pig

MOST_DECIMALS = 8
MOST_STEPS = 4

Judge = Callable[[pig.Perceptron], bool]


def _subject(unit: list[float], features: tuple[str, ...]) -> int | None:
    """The feature to solve a unit's inequality for: the turn total if it can be."""
    used = [slot for slot in range(len(features)) if unit[slot]]
    return min(used, key=lambda slot: features[slot] != "turn_total", default=None)


def _pruned(policy: pig.Perceptron, good_enough: Judge) -> pig.Perceptron:
    units = np.atleast_2d(policy.weights).tolist()
    for unit in list(units):
        others = [other for other in units if other is not unit]
        if others and good_enough(pig.Perceptron(others, policy.features)):
            units = others
    return pig.Perceptron(units, policy.features)


def rounded(policy: pig.Perceptron, good_enough: Judge) -> pig.Perceptron:
    """The policy in few units, and each number in few digits, while that is good enough."""
    for verdict in (-1, 1):
        constant = pig.Perceptron([0] * len(policy.features) + [verdict], policy.features)
        if good_enough(constant):
            return constant
    units: list[list[float]] = np.atleast_2d(_pruned(policy, good_enough).weights).tolist()
    for unit in units:
        if (slot := _subject(unit, policy.features)) is not None:
            unit[:] = [weight / abs(unit[slot]) for weight in unit]

    units.sort(key=lambda unit: -unit[-1])  # the rule for an ordinary turn comes first

    def in_whole_numbers() -> pig.Perceptron:
        # Whole weights add exactly, so it breaks ties as a reader of the decimals would.
        return pig.Perceptron(np.round(np.multiply(units, 10**MOST_DECIMALS)), policy.features)

    for unit in units:
        subject = _subject(unit, policy.features)
        for slot, weight in enumerate(unit):
            if slot == subject:
                continue
            for decimals in range(-len(f"{abs(weight):.0f}"), MOST_DECIMALS + 1):
                unit[slot] = round(weight, decimals)
                if good_enough(in_whole_numbers()):
                    break
    return _pruned(in_whole_numbers(), good_enough)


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
