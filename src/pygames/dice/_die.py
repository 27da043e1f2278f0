"""Dice, with faces that compare exactly."""

import numbers
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from pygames._checks import is_number, items, shown
from pygames._tables import ShownAsTable, Table
from pygames.errors import BadTypeError, BadValueError

MAX_SIDES = 1_000_000
MAX_DICE = 20_000
MAX_FACES = 10_000_000
MAX_DIGITS = 1_000

Face: TypeAlias = int | float | Fraction
DieLike: TypeAlias = Iterable[Any]


def checked_face(name: str, face: Any) -> Face:
    if type(face) in (int, np.int64):  # the usual kinds skip the slow, general way
        return int(face)
    if not (is_number(face) or isinstance(face, Decimal)):
        raise BadTypeError(f"each face of {name} must be a number, not {shown(face)}")
    value: Any = face
    if isinstance(face, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(face, Decimal) and face.is_finite() and abs(face.adjusted()) > MAX_DIGITS:
        raise BadValueError(f"a decimal face of {name} is past the limit of {MAX_DIGITS:,} digits")
    else:
        try:
            exact = Fraction(*value.as_integer_ratio())
        except (ValueError, OverflowError):
            raise BadValueError(f"each face of {name} must be finite, not {shown(face)}") from None
    if exact.denominator == 1:
        return exact.numerator
    return float(face) if isinstance(face, float) else exact


def faces_of(name: str, die: DieLike) -> tuple[Face, ...]:
    if isinstance(die, Die):
        return die.faces
    if isinstance(die, str):
        raise BadTypeError(
            f"{name} must be a sequence of faces, not {shown(die)}; dice.parse reads text"
        )
    return tuple(sorted(checked_face(name, face) for face in items(name, die, MAX_SIDES)))


def listed_dice(name: str, dices: Iterable[DieLike], most: int = MAX_DICE) -> list[DieLike]:
    if isinstance(dices, Mapping):
        raise BadTypeError(f"{name} must be a list of dice, not a dict; pass its values()")
    return items(name, dices, most)


def faces_of_all(
    name: str, dices: Iterable[DieLike], most: int = MAX_DICE
) -> list[tuple[Face, ...]]:
    checked, total = [], 0
    for index, die in enumerate(listed_dice(name, dices, most)):
        checked.append(faces_of(f"{name}[{index}]", die))
        if (total := total + len(checked[-1])) > MAX_FACES:
            raise BadValueError(f"{name} has more than the limit of {MAX_FACES:,} faces in all")
    return checked


@dataclass(frozen=True, init=False)
class Die(ShownAsTable):
    """A die with equally likely faces.

    It is an immutable sequence of its faces. Functions that take a die also take any sequence
    of numbers.

    Parameters
    ----------
    faces : iterable of numbers
        From 1 to a million ints of any size, fractions, decimals or floats. They compare
        exactly, so a float counts as its binary value.
    name : str, optional
        What to call it.

    Attributes
    ----------
    faces : tuple of int, Fraction or float
        In ascending order. Whole values are ints.
    name : str or None
        As given. Dice with different names are not equal.

    Raises
    ------
    ValueError
        If there are no faces or too many, or one is not finite.
    TypeError
        If a face is not a number, or `name` is not text.

    Examples
    --------
    >>> Die([6, 1, 2.0], "Red")
    Die(faces=(1, 2, 6), name='Red')
    """

    faces: tuple[Face, ...]
    name: str | None

    def __init__(self, faces: DieLike, name: str | None = None) -> None:
        if name is not None and not isinstance(name, str):
            raise BadTypeError(f"name must be text or None, not {shown(name)}")
        object.__setattr__(self, "faces", faces_of("faces", faces))
        object.__setattr__(self, "name", name)

    @property
    def chances(self) -> dict[Face, Fraction]:
        """The chance of each distinct face, in ascending order."""
        return {face: Fraction(count, len(self)) for face, count in Counter(self.faces).items()}

    def __len__(self) -> int:
        return len(self.faces)

    def __iter__(self) -> Iterator[Face]:
        return iter(self.faces)

    def __getitem__(self, index: int) -> Face:
        return self.faces[index]

    def _as_table(self) -> Table:
        counts = Counter(self.faces)
        rows = ((face, Fraction(count, len(self))) for face, count in counts.items())
        return Table(
            self.name or f"A die of {len(self):,} sides", ("face", "chance"), rows, len(counts)
        )


def count_wins(dice1: DieLike, dice2: DieLike) -> tuple[int, int]:
    """Count the pairs of faces in which each of two dice wins.

    Parameters
    ----------
    dice1, dice2 : Die or sequence of numbers
        The first die and the second.

    Returns
    -------
    tuple of (int, int)
        The pairs that the first die wins, and those that the second does. The rest are ties.

    Raises
    ------
    ValueError
        If a die is empty, a face is not finite, or a die has over a million sides.
    TypeError
        If a die is not a sequence of numbers.

    Examples
    --------
    >>> count_wins([1, 1, 6, 6, 8, 8], [2, 2, 4, 4, 9, 9])
    (16, 20)
    """
    return wins_and_losses(faces_of("dice1", dice1), faces_of("dice2", dice2))


def wins_and_losses(first: tuple[Face, ...], second: tuple[Face, ...]) -> tuple[int, int]:
    wins = sum(bisect_left(second, face) for face in first)
    return wins, len(first) * len(second) - sum(bisect_right(second, face) for face in first)
