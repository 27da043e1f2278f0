"""Solve tic-tac-toe. A position is the squares that the mover has marked, and the other's."""

from pygames import graph

SQUARES = frozenset(range(9))
LINES = [{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}]


def moves(position):
    mine, theirs = position
    for square in SQUARES - mine - theirs:
        yield theirs, mine | {square}


def outcome(position):
    mine, theirs = position
    if any(line <= theirs for line in LINES):
        return -1
    return 0 if mine | theirs == SQUARES else None


if __name__ == "__main__":
    start = frozenset(), frozenset()
    solution = graph.solve(start, moves, outcome)
    print(f"{len(solution):,} positions; the first player gets a {solution.value(start).name}")
