"""The rules of Pig, and what a policy may see of a game."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pygames._checks import items, one_of, shown, whole
from pygames._random import Seed, draw_below
from pygames.errors import BadValueError

MAX_TARGET = 10_000
MAX_SIDES = 1_000
MAX_POINTS = 10**9

FEATURES = ("rolls", "turn_total", "score", "opponent")
DEFAULT_FEATURES = ("rolls", "turn_total")

SCORES, BUSTS = range(2)  # a roll's effect, as in src/core/pig/rules.pxd


class Roll(NamedTuple):
    points: int
    weight: float
    effect: int


class RollTable(NamedTuple):
    """A game as the kernels read it: a row for each distinct roll, those that score first."""

    target: int
    rows: tuple[Roll, ...]

    @property
    def scoring(self) -> list[Roll]:
        return [row for row in self.rows if row.effect == SCORES]


@lru_cache(maxsize=64)
def _roll_table(target: int, faces: tuple[int, ...]) -> RollTable:
    counts = Counter(faces)
    common = math.gcd(*counts.values())  # so that dice with the same odds have the same bits
    rows = (
        Roll(min(face, target), counts[face] / common, SCORES if face else BUSTS)
        for face in sorted(counts, key=lambda face: (face == 0, face))
    )
    return RollTable(target, tuple(rows))


@dataclass(frozen=True, init=False)
class Game:
    """The rules of a game of Pig.

    A turn starts with a roll. A bust loses the turn total, and reaching the target wins at
    once. After any other roll the policy rolls again or holds, which banks the turn total.

    Parameters
    ----------
    target : int, default 100
        The score that wins, up to 10,000.
    faces : sequence of int, default (0, 2, 3, 4, 5, 6)
        The points on each equally likely face, with 0 for a bust; up to 1,000 faces.

    Raises
    ------
    ValueError
        If the target or a face is out of range, or no face scores.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> Game(target=10, faces=[0, 1])  # Piglet, played with a coin
    Game(target=10, faces=(0, 1))
    """

    target: int
    faces: tuple[int, ...]

    def __init__(self, target: int = 100, faces: Sequence[int] = (0, 2, 3, 4, 5, 6)) -> None:
        points = tuple(
            whole("each of faces", face, 0, MAX_POINTS) for face in items("faces", faces, MAX_SIDES)
        )
        if not any(points):
            raise BadValueError(f"faces {shown(points)} always bust: at least one must be above 0")
        object.__setattr__(self, "target", whole("target", target, 1, MAX_TARGET))
        object.__setattr__(self, "faces", points)

    def roll(self, rng: Seed = None) -> int:
        """Roll the die once.

        Parameters
        ----------
        rng : int, or whatever numpy.random.default_rng takes, optional
            Pass one generator to every call, since one seed always gives the same roll.

        Returns
        -------
        int
            One of `faces`.

        Raises
        ------
        ValueError, TypeError
            If `rng` is not a seed or a generator.

        Examples
        --------
        >>> Game().roll() in (0, 2, 3, 4, 5, 6)
        True
        """
        return self.faces[draw_below(rng, len(self.faces))]

    @property
    def _table(self) -> RollTable:
        return _roll_table(self.target, self.faces)


STANDARD_GAME = Game()


def checked_features(features: object) -> tuple[str, ...]:
    names = tuple(
        one_of("each of features", name, FEATURES) for name in items("features", features, 100)
    )
    if len(set(names)) < len(names):
        raise BadValueError(f"features must not repeat a name, as {names} does")
    return names


def feature_codes(features: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(FEATURES.index(name) for name in features)
