"""Units with whole weights that decide nearly as a given unit does."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from pygames._arrays import Floats
from pygames._breeding.units import dots

EDGE_STATES = 300
MOST_COUNT = 500
MOST_SCALES, MOST_NUDGED_AT_ONCE = 24, 6


def edge_of(units: Floats, index: int, states: Floats) -> Floats:
    """The states that a unit only just decides, among those that no other decides for it."""
    sums = dots(units, states)
    is_covered = (np.delete(sums, index, axis=0) >= 0).any(axis=0)
    return states[
        np.lexsort((np.abs(sums[index]), is_covered))[: min(EDGE_STATES, len(states) // 20 + 5)]
    ]


def levelled(units: Floats, reach: float = 0) -> Floats:
    """A unit whose bias outweighs its features up to `reach` becomes plain "always" or "never"."""
    is_level = np.abs(units[:, -1]) >= reach * np.abs(units[:, :-1]).sum(axis=1)
    plain = np.zeros_like(units)
    plain[units[:, -1] < 0, -1] = -1
    return np.where(is_level[:, None], plain, units)


def whole_units(unit: Floats, edge: Floats, largest: int, count: int) -> Floats:
    """Up to `count` units that point as `unit` does and cut through its edge, closest first."""
    slopes = unit[:-1]
    if not slopes.any():
        return levelled(unit[None])
    direction = slopes / np.abs(slopes).max()
    scales = np.unique(np.ceil(np.linspace(1, largest, MOST_SCALES)))
    nudges = np.vstack([np.eye(len(slopes)), -np.eye(len(slopes)), 0 * slopes])
    if len(slopes) <= MOST_NUDGED_AT_ONCE:
        nudges = np.array(list(product((-1, 0, 1), repeat=len(slopes))))
    near = (np.round(scales[:, None] * direction)[:, None] + nudges).reshape(-1, len(slopes))
    alignment = (near * direction).sum(axis=1)
    near = near[(alignment > 0) & (np.abs(near).max(axis=1) <= largest)].astype(np.int64)
    near = np.unique(near // np.gcd.reduce(near, axis=1, keepdims=True), axis=0)

    candidates = np.column_stack([near, np.zeros(len(near))])
    # Onto the edge itself, since the states on it may all lie to one side.
    own = np.append(direction, unit[-1] / np.abs(slopes).max())[None]
    on_edge = edge - dots(own, edge).T * direction / (direction * direction).sum()
    sums = dots(candidates, on_edge)
    candidates[:, -1] = np.floor(-sums.mean(axis=1))
    misfit = sums.std(axis=1) / (near * direction).sum(axis=1)
    return candidates[np.lexsort((np.abs(near).sum(axis=1), misfit.round(9)))[:count]]


def grains_of(states: Floats) -> list[Fraction]:
    """The unit to count each feature in: its own step, unless that makes too many."""
    grains = []
    for values in states.T:
        is_whole, spread = not (values % 1).any(), float(np.ptp(values))
        step = math.gcd(*np.unique(values - values[0]).astype(int).tolist()) if is_whole else 0
        if step and spread / step < MOST_COUNT:
            grains.append(Fraction(step))
        else:
            grains.append(Fraction(10) ** math.floor(math.log10((spread or 20) / 20)))
    return grains
