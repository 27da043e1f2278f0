"""The Royal Game of Ur, by Finkel's rules. Usage: python ur.py [pieces]

A player's half of a position has a bit for each of the 14 squares of his path, and above those the
number of his pieces that wait. The mover's half is the lower.
"""

import sys

from pygames import graph

HALF, WAITING = 17, 1 << 14
CONTESTED, ROSETTES, SANCTUARY = 0b00111111110000, 0b10000010001000, 1 << 7


def start(pieces):
    return pieces * WAITING | pieces * WAITING << HALF


def rolls(position):  # the heads among four coins
    yield 0, 1
    yield 1, 4
    yield 2, 6
    yield 3, 4
    yield 4, 1


def moves(position, roll):
    theirs, mine = divmod(position, 1 << HALF)
    is_stuck = True
    for goal in range(roll - 1, 15 if roll else -1):  # square 14 is home
        piece = 1 << (goal - roll) if goal >= roll else WAITING
        square = (1 << goal) % WAITING
        has_piece = mine & piece if goal >= roll else mine >= WAITING
        if has_piece and not square & (mine | theirs & SANCTUARY):
            is_stuck, moved = False, mine - piece + square
            hit = theirs - square + WAITING if square & theirs & CONTESTED else theirs
            if square & ROSETTES:
                yield hit << HALF | moved, True
            else:
                yield moved << HALF | hit, False
    if is_stuck:
        yield mine << HALF | theirs, False


def outcome(position):
    return None if position >> HALF else -1  # the other's pieces are all home


if __name__ == "__main__":
    first = start(int(sys.argv[1]) if sys.argv[1:] else 3)
    solution = graph.solve_chance(first, rolls, moves, outcome, max_positions=200_000_000)
    # With the full seven pieces, Jeroen Olieslagers' solver game_of_ur gives 0.5154047325.
    print(f"{len(solution):,} positions; the first wins {(1 + solution.value(first)) / 2:.10f}")
