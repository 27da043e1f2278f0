"""Snakes and Ladders on Milton Bradley's board, alone. A turn scores 1, so a value counts turns."""

from pygames import dice, graph

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def moves(square, face):
    landed = square + face if square + face <= 100 else square  # the finish must be exact
    yield graph.Move((LADDERS | SNAKES).get(landed, landed), True, points=1)


def outcome(square):
    return 0 if square == 100 else None


if __name__ == "__main__":
    solution = graph.solve_chance(0, dice.parse("d6"), moves, outcome)
    print(f"The worst square to be on is {max(solution, key=solution.value)}.")
    print(f"A game takes {solution.value(0):.8f} turns on average")
