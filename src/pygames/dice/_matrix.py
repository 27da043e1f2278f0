"""Every die against every other."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Counts, Ints
from pygames._checks import Progress, progress
from pygames._core.dice import tables as kernel
from pygames._threads import run_slices, thread_count
from pygames.dice._die import (
    MAX_DICE,
    MAX_FACES,
    MAX_SIDES,
    Die,
    DieLike,
    faces_of_all,
    listed_dice,
)

TABLE_ENTRIES = 2**20
THREADED_ADDITIONS = 2**24


class Ranked(NamedTuple):
    """Only the order of faces matters, so each becomes its rank among all the values."""

    ranks: Ints
    sides: Ints
    values: int


def _unwrapped(die: DieLike) -> object:
    if isinstance(die, np.ndarray) and die.size <= MAX_SIDES:
        return die.tolist()
    return die.faces if isinstance(die, Die) else die


def _plain_ints(dices: list[DieLike]) -> tuple[Ints, Ints] | None:
    """The faces and side counts, by a shortcut that the usual input allows."""
    plain = list(map(_unwrapped, dices))
    sequences = [die for die in plain if isinstance(die, list | tuple)]
    sides = np.array([len(die) for die in sequences], np.int64)
    if (
        len(sides) == len(dices)
        and 0 < sides.min() <= sides.max() <= MAX_SIDES
        and sides.sum() <= MAX_FACES
    ):
        faces = list(chain.from_iterable(sequences))
        if set(map(type, faces)) == {int}:
            with suppress(OverflowError):
                return np.array(faces, np.int64), sides
    return None


def _is_int_table(dices: NDArray[Any], most: int) -> bool:
    is_plain = type(dices) is np.ndarray and dices.ndim == 2 and dices.dtype.kind in "iu"
    return is_plain and len(dices) <= most and 0 < dices.size <= MAX_SIDES


def ranked(dices: Iterable[DieLike], most: int = MAX_DICE) -> Ranked:
    if isinstance(dices, np.ndarray) and _is_int_table(dices, most):
        faces, sides = dices.ravel(), np.full(len(dices), dices.shape[1], np.int64)
    elif plain := _plain_ints(listed := listed_dice("dices", dices, most)):
        faces, sides = plain
    else:
        checked = faces_of_all("dices", listed)
        rank_of = {
            face: rank for rank, face in enumerate(sorted(set(chain.from_iterable(checked))))
        }
        faces = np.array([rank_of[face] for die in checked for face in die])
        sides = np.array([len(die) for die in checked], np.int64)
    values, ranks = np.unique(faces, return_inverse=True)
    return Ranked(ranks.astype(np.int64, copy=False), sides, len(values))


def wins_of(dice: Ranked, threads: int, on_progress: Progress) -> Counts:
    count = len(dice.sides)
    wins = np.empty((count, count), np.int32 if dice.sides.max() ** 2 < 2**31 else np.int64)
    starts = np.concatenate([[0], dice.sides.cumsum()])
    if len(dice.ranks) * count < THREADED_ADDITIONS:
        threads = 1
    run_slices(
        lambda first, stop: kernel.fill_wins(dice.ranks, starts, dice.values, wins, first, stop),
        count,
        min(max(TABLE_ENTRIES // dice.values, 4), -(-count // threads)),
        threads,
        on_progress,
    )
    return wins


def win_matrix(
    dices: Iterable[DieLike], *, threads: int | None = None, on_progress: Progress | None = None
) -> Counts:
    """Count the wins of every die against every other.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 20,000 dice, each a `Die` or a sequence of numbers.
    threads : int, optional
        How many to use; by default, every usable core. The result does not depend on it.
    on_progress : callable, optional
        Called with ``(done, total)``, counting dice compared with all the others.

    Returns
    -------
    ndarray, shape (n, n)
        ``[i, j]`` is the number of pairs of faces in which die i beats die j. The type is
        int32, or int64 if a count could need it.

    Raises
    ------
    ValueError
        If there are no dice, a die is empty, a face is not finite, or the set is past its limit
        of dice or of 10 million faces. If `threads` is out of range.
    TypeError
        If an argument, or a face, is of the wrong type.

    Examples
    --------
    >>> win_matrix([[2, 4, 9], [1, 6, 8]]).tolist()
    [[3, 5], [4, 3]]
    """
    return wins_of(ranked(dices), thread_count(threads), progress(on_progress))
