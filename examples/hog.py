"""Hog: throw up to ten dice at once, and score their sum unless any shows 1. The first to 100 wins.

The choice comes before the throw. So a turn is two positions: one with no dice yet and a move for
each number of them, and one with the throw and no choice.
"""

from typing import NamedTuple

import numpy as np

from pygames import graph

TARGET, MOST_DICE = 100, 10
WAYS = np.zeros((MOST_DICE + 1, 6 * MOST_DICE + 1))  # [dice, points]
WAYS[0, 0] = 1
for dice in range(1, MOST_DICE + 1):
    WAYS[dice] = np.convolve(WAYS[dice - 1], [0, 0, 1, 1, 1, 1, 1])[: WAYS.shape[1]]
WAYS[1:, 0] = 6.0 ** np.arange(1, MOST_DICE + 1) - WAYS[1:].sum(axis=1)


class Position(NamedTuple):
    score: int
    other: int
    dice: int


def rolls(at):
    for points, ways in enumerate(WAYS[at.dice]):
        yield points, ways


def moves(at, points):
    if at.dice:
        yield graph.Move(Position(at.other, min(at.score + points, TARGET), 0), False)
    else:
        for dice in range(1, MOST_DICE + 1):
            yield graph.Move(Position(at.score, at.other, dice), True, label=dice)


def outcome(at):
    return -1 if at.other == TARGET else None


if __name__ == "__main__":
    start = Position(0, 0, 0)
    solution = graph.solve_chance(start, rolls, moves, outcome, compiled=True)
    print(f"Open with {solution.best_move(start, 0).dice} dice.")
    print(f"The first player wins {(1 + solution.value(start)) / 2:.9f}")
