"""Solve Connect Four on a small board: python examples/connect_four.py [COLUMNS ROWS]

A position is the mover's discs and the other's. Each is a bit a square, column by column, with a
spare bit on top of each column so that no line runs on into the next.
"""

import sys

from pygames import graph


def connect_four(columns, rows):
    """The start, `moves` and `outcome` for a board of this size."""
    height, one_column = rows + 1, (1 << rows) - 1
    full = sum(one_column << column * height for column in range(columns))

    def moves(position):
        mine, theirs = position
        for column in range(columns):
            lowest_free = (mine | theirs) + (1 << column * height) & one_column << column * height
            if lowest_free:
                yield theirs, mine | lowest_free

    def outcome(position):
        mine, theirs = position
        for step in (1, height - 1, height, height + 1):
            pairs = theirs & theirs >> step
            if pairs & pairs >> 2 * step:
                return -1
        return 0 if mine | theirs == full else None

    return (0, 0), moves, outcome


if __name__ == "__main__":
    start, moves, outcome = connect_four(*map(int, sys.argv[1:] or (4, 4)))
    solution = graph.solve(start, moves, outcome, compiled=True)
    print(f"{len(solution):,} positions; the first player gets a {solution.value(start).name}")
