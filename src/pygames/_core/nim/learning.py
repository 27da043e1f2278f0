"""Q-learning for one pile. `learn` runs these functions as they are, and `train` compiled.

q[take - 1, pile - 1] is the worth of a move to its maker. The game holds no chance, so the
learning rate is 1 and nothing is discounted: a value is 0 until it is known, then 1 or -1.
The whole call graph is in this file, since Numba's cache misses edits to any other.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from pygames._arrays import Floats, Ints

EXPLORATION = 0.25


def best_value(q: Floats, pile: int) -> Any:
    best = q[0, pile - 1]
    for row in range(1, min(pile, q.shape[0])):
        best = max(best, q[row, pile - 1])
    return best


def best_values(q: Floats) -> Floats:
    return np.array([best_value(q, pile) for pile in range(1, q.shape[1] + 1)])


def best_take(q: Floats, pile: int, best: float, chance: float) -> int:
    """One of the legal takes whose value is `best`, picked by `chance`, from 0 up to 1."""
    ties = 0
    for row in range(min(pile, q.shape[0])):
        ties += q[row, pile - 1] == best
    # Counting instead of stopping early leaves no branch to mispredict.
    to_pass, take = int(chance * ties), 1
    for row in range(min(pile, q.shape[0]) - 1):
        to_pass -= q[row, pile - 1] == best
        take += to_pass >= 0
    return take


def replay(q: Floats, best: Floats, takes: Ints, last_stick: float) -> None:
    """Learn a game from its end, so that its result can reach back to the first move at once.

    best[pile - 1] is the pile's best value, which is kept up to date along with q.
    """
    pile, worth = 0, last_stick
    for move in range(len(takes) - 1, -1, -1):
        pile += takes[move]
        if q[takes[move] - 1, pile - 1] != worth:
            q[takes[move] - 1, pile - 1] = worth
            best[pile - 1] = best_value(q, pile)
        worth = 0.0 - best[pile - 1]


def self_play(q: Floats, games: int, last_stick: float, rng: np.random.Generator) -> None:
    takes, best = np.empty(q.shape[1], np.int64), best_values(q)
    for _ in range(games):
        pile, moves = q.shape[1], 0
        while pile:
            chance = rng.random()
            if chance < EXPLORATION:
                take = 1 + int(chance / EXPLORATION * min(pile, q.shape[0]))
            else:
                take = best_take(
                    q, pile, best[pile - 1], (chance - EXPLORATION) * (1 / (1 - EXPLORATION))
                )
            takes[moves] = take
            pile, moves = pile - take, moves + 1
        replay(q, best, takes[:moves], last_stick)


@cache
def compiled_self_play() -> Callable[[Floats, int, float, np.random.Generator], None]:
    import numba
    from numba.extending import register_jitable

    for helper in (best_value, best_values, best_take, replay):
        register_jitable(inline="always")(helper)
    try:
        return numba.njit(cache=True, nogil=True)(self_play)
    except RuntimeError:  # no folder can hold the cache
        return numba.njit(nogil=True)(self_play)
