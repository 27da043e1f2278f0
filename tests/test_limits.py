"""A limit lets through its last value, and refuses the next."""

import pytest

from pygames import chopsticks, dice, graph, nim, sicherman
from pygames.errors import InputError


def count_down(pile):
    if pile > 0:
        yield pile - 1


def two_positions():
    return graph.solve_arrays([0, 1, 1], [1])


# The call, the last value that it takes, the first that it refuses, and what it then says.
LIMITS = {
    "a whole number": (nim.Learner, 2.0, 2.5, "sticks must be a whole number"),
    "a truth value": (nim.Learner, 1, True, "sticks must be a whole number"),
    "a seed": (lambda seed: nim.Learner().choose(1, rng=seed), 0, -1, "rng must be"),
    "entries": (lambda n: chopsticks.solve().value([[1] * n] * 2), 2, 3, "limit of 2 entries"),
    "sides to beat": (lambda sides: dice.beat([1] * sides), 200, 201, "limit of 200"),
    "a learner's table": (lambda n: nim.Learner(n, 1000), 5000, 5001, "limit of 5,000,000"),
    "max_positions": (lambda n: graph.solve(9, count_down, max_positions=n), 10, 9, "positions=9"),
    "a position's number": (lambda n: two_positions().value(n), 1, 2, "2 cannot be reached"),
    "the first of indptr": (lambda n: graph.solve_arrays([n, 1, 1], [1]), 0, 1, "indptr must"),
    "max_face": (lambda n: sicherman.solve(1, max_face=n), 1, 0, "at most max_face"),
}


@pytest.mark.parametrize(("call", "last", "beyond", "message"), LIMITS.values(), ids=LIMITS)
def test_limit(call, last, beyond, message):
    call(last)
    with pytest.raises(InputError, match=message):
        call(beyond)
