"""A game as the kernels read it; src/core/pig/rules.pxd says what its rolls do."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

WIPE_OUT = -1
SCORES, BUSTS, WIPES_OUT = range(3)  # a roll's effect


class Roll(NamedTuple):
    points: int
    weight: float
    effect: int


class RollTable(NamedTuple):
    """A row for each distinct roll that can come up, by effect and then by points."""

    target: int
    rows: tuple[Roll, ...]

    @property
    def scoring(self) -> list[Roll]:
        return [row for row in self.rows if row.effect == SCORES]

    @property
    def has_wipe_outs(self) -> bool:
        return self.rows[-1].effect == WIPES_OUT


@lru_cache(maxsize=64)
def roll_table(
    target: int, faces: tuple[int, ...], frequencies: tuple[float, ...] | None
) -> RollTable:
    """The weights are in lowest terms if that is exact, so that equal odds give the same bits."""
    weights: dict[int, Fraction | int] = defaultdict(int)
    for face, frequency in zip(faces, frequencies or [1] * len(faces), strict=True):
        if frequency:
            weights[face] += frequency if isinstance(frequency, int) else Fraction(frequency)
    denominator = math.lcm(*(weight.denominator for weight in weights.values()))
    counts = {face: int(weight * denominator) for face, weight in weights.items()}
    unit = math.gcd(*counts.values())
    if sum(counts.values()) > unit * 2**53:
        unit = max(counts.values())
    rows = (
        Roll(max(face, 0), count / unit, {0: BUSTS, WIPE_OUT: WIPES_OUT}.get(face, SCORES))
        for face, count in counts.items()
    )
    return RollTable(target, tuple(sorted(rows, key=lambda row: (row.effect, row.points))))
