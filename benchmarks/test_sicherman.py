import math
import timeit
from functools import partial
from itertools import product

import pytest
from flint import fmpz_poly

from pygames import sicherman
from tests.support import memory_of


def flint_loop(sides):
    """Try every way to share the factors, multiplying out only those with the right sides."""
    factors = [factor for factor, _ in fmpz_poly([1] * sides).factor()[1]]
    powers = [[factor**power for power in range(3)] for factor in factors]
    counting = [index for index, factor in enumerate(factors) if factor(1) != 1]
    counting_values = [int(factors[index](1)) for index in counting]
    others = [index for index in range(len(factors)) if index not in counting]
    whole, pairs = fmpz_poly([1] * sides) ** 2, set()
    for first in product(range(3), repeat=len(counting)):
        if math.prod(map(pow, counting_values, first)) != sides:
            continue
        for second in product(range(3), repeat=len(others)):
            die = math.prod(
                powers[index][power]
                for index, power in zip(counting + others, first + second, strict=True)
            )
            if min(die.coeffs()) >= 0 and min((whole // die).coeffs()) >= 0:
                faces = (
                    tuple(face for face, count in enumerate(part.coeffs(), 1) for _ in range(count))
                    for part in (die, whole // die)
                )
                pairs.add(tuple(sorted(faces)))
    return sorted(pairs)


@pytest.mark.parametrize("sides", [4, 8, 36, 120])
def test_against_a_flint_loop(race, sized, sides):
    ours, theirs = race(
        f"Sicherman d{sides}",
        "python-flint loop",
        lambda: sicherman.solve(sized(sides, 6)),
        lambda: flint_loop(sized(sides, 6)),
        rounds=1 if sides == 120 else 30,
        repeats=5,
        warm=sides < 120,
        floor=1,
    )
    assert ours == theirs


def test_every_size(note, sized):
    ratios = {}
    for sides in range(4, sized(120, 9)):
        rounds = 1 if sides % 6 == 0 else 5
        ours, theirs = (
            min(timeit.repeat(partial(solve, sides), number=1, repeat=rounds))
            for solve in (sicherman.solve, flint_loop)
        )
        ratios[sides] = theirs / ours
    least, most = min(ratios, key=ratios.get), max(ratios, key=ratios.get)
    note(
        "Sicherman, every size from d4 to d119",
        f"{ratios[least]:.1f}x the python-flint loop (d{least}) to {ratios[most]:.0f}x (d{most})",
    )
    assert ratios[least] >= sized(1, 0)


def test_memory(note, sized):
    _, peak = memory_of("from pygames import sicherman", f"sicherman.solve({sized(120, 6)})")
    note("Sicherman d120", f"{peak / 1e6:.0f} MB at peak, the interpreter included")
    assert peak < 200e6
