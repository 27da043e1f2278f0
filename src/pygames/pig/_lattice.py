"""Units with whole weights that decide nearly as a given unit does."""

from itertools import product

import numpy as np

from pygames._arrays import Floats
from pygames.pig._game import MAX_TARGET, Game
from pygames.pig._genes import gene_scaling

STATES = 40_000
EDGE_STATES = 300
MOST_SCALES = 24


def sample_states(game: Game, features: tuple[str, ...], is_duel: bool) -> Floats:
    """States (n, features) spread evenly, by multiples of irrational numbers, over likely turns."""
    steps = np.sqrt([2.0, 3.0, 5.0, 7.0])
    score, opponent, length, luck = (np.arange(1, STATES + 1) * steps[:, None]) % 1
    (usual_rolls, usual_total), _ = gene_scaling(game, ("rolls", "turn_total"))
    score = np.floor(score * game.target)
    total = np.ceil(length * np.minimum(game.target - score, 2.5 * usual_total))
    values = {
        "rolls": np.ceil(total * usual_rolls / usual_total * (0.7 + 0.6 * luck)),
        "turn_total": total,
        "score": score,
        "opponent": np.floor(opponent * game.target) * is_duel,
    }
    return np.column_stack([values[name] for name in features])


def _dots(units: Floats, states: Floats) -> Floats:
    """(units, states), by sums that round alike on every machine, as a matrix product's do not."""
    dots = np.repeat(units[:, -1:], len(states), axis=1)
    for weights, values in zip(units.T, states.T, strict=False):
        dots += weights[:, None] * values
    return dots


def edge_of(units: Floats, index: int, states: Floats) -> Floats:
    """The states that a unit only just decides, among those that no other decides for it."""
    dots = _dots(units, states)
    is_covered = (np.delete(dots, index, axis=0) >= 0).any(axis=0)
    return states[np.lexsort((np.abs(dots[index]), is_covered))[:EDGE_STATES]]


def levelled(units: Floats) -> Floats:
    """A unit whose bias outweighs its features in every game becomes plain "always" or "never"."""
    is_level = np.abs(units[:, -1]) >= MAX_TARGET * np.abs(units[:, :-1]).sum(axis=1)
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
    nudges = np.array(list(product((-1, 0, 1), repeat=len(slopes))))
    near = (np.round(scales[:, None] * direction)[:, None] + nudges).reshape(-1, len(slopes))
    alignment = (near * direction).sum(axis=1)
    near = near[(alignment > 0) & (np.abs(near).max(axis=1) <= largest)].astype(np.int64)
    near = np.unique(near // np.gcd.reduce(near, axis=1, keepdims=True), axis=0)

    candidates = np.column_stack([near, np.zeros(len(near))])
    # Onto the edge itself, since the states on it may all lie to one side.
    own = np.append(direction, unit[-1] / np.abs(slopes).max())[None]
    on_edge = edge - _dots(own, edge).T * direction / (direction * direction).sum()
    dots = _dots(candidates, on_edge)
    candidates[:, -1] = np.floor(-dots.mean(axis=1))
    misfit = dots.std(axis=1) / (near * direction).sum(axis=1)
    return candidates[np.lexsort((np.abs(near).sum(axis=1), misfit.round(9)))[:count]]
