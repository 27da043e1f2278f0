"""Shut the Box, in plain Python: throw two dice, and shut any open tiles that add up to them."""

from itertools import combinations

from pygames import dice, graph

TILES, STUCK = frozenset(range(1, 10)), "stuck"


def moves(tiles, total):
    groups = (group for size in range(1, 5) for group in combinations(tiles, size))
    fitting = [group for group in groups if sum(group) == total]
    shutting = [graph.Move(tiles.difference(group), True, label=group) for group in fitting]
    return shutting or [graph.Move(STUCK, True)]


def outcome(tiles):
    return {frozenset(): 1, STUCK: 0}.get(tiles)


if __name__ == "__main__":
    solution = graph.solve_chance(TILES, dice.parse("2d6"), moves, outcome)
    print("On a first throw of 9, shut", *TILES - solution.best_move(TILES, 9))
    print(f"The box is shut with a chance of {solution.value(TILES):.10f}")
    print(f"Exactly, 466473281/6530347008 =  {466473281 / 6530347008:.10f}")
