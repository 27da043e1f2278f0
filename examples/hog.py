"""Hog: throw up to ten dice at once, and score their sum unless any shows 1. The first to 100 wins.

The choice comes before the throw. So a turn is two positions: one with a roll that is no roll and a
move for each number of dice, and one with the throw and no choice.
"""

import numpy as np

from pygames import graph

TARGET, MOST_DICE = 100, 10
WAYS = np.zeros((MOST_DICE + 1, 6 * MOST_DICE + 1))  # [dice, points]
WAYS[0, 0] = 1
for dice in range(1, MOST_DICE + 1):
    WAYS[dice] = np.convolve(WAYS[dice - 1], [0, 0, 1, 1, 1, 1, 1])[: WAYS.shape[1]]
WAYS[1:, 0] = 6.0 ** np.arange(1, MOST_DICE + 1) - WAYS[1:].sum(axis=1)


def rolls(position):
    for points in range(WAYS.shape[1]):
        yield points, WAYS[position >> 16, points]


def moves(position, points):
    dice, other, score = position >> 16, position >> 8 & 255, position & 255
    if dice:
        yield min(score + points, TARGET) << 8 | other, False
    else:
        for chosen in range(1, MOST_DICE + 1):
            yield chosen << 16 | position, True


def outcome(position):
    return -1 if position >> 8 == TARGET else None


if __name__ == "__main__":
    solution = graph.solve_chance(0, rolls, moves, outcome)
    print(f"Open with {solution.best_move(0, 0) >> 16} dice.")
    print(f"The first player wins {(1 + solution.value(0)) / 2:.9f}")
