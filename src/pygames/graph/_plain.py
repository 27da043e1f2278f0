"""Finds every position of a game whose rules run as plain Python, then solves it."""

from array import array
from collections.abc import Hashable, Iterable
from itertools import islice
from typing import Any

import numpy as np

from pygames._checks import Progress, is_number, shown
from pygames._memory import check_fits
from pygames.errors import BadTypeError, BadValueError, InputError
from pygames.graph._positions import check_callable, check_count
from pygames.graph._solution import PLAYING, Solution, check_moves, solved

MAX_MOVES = 1_000_000
POSITIONS_A_REPORT = 2048
BYTES_A_POSITION, BYTES_A_MOVE = 200, 8


def _expand(position: Hashable, moves: Any, outcome: Any) -> tuple[int, list[Any]]:
    verdict = None if outcome is None else outcome(position)
    if verdict is not None:
        if not (is_number(verdict) and verdict in (1, 0, -1)):
            raise BadValueError(
                f"outcome({shown(position)}) must return 1, 0, -1 or None, not {shown(verdict)}"
            )
        return int(verdict), []
    given = moves(position)
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise BadTypeError(
            f"moves({shown(position)}) must yield positions, not return {shown(given)}"
        )
    if len(children := list(islice(given, MAX_MOVES + 1))) > MAX_MOVES:
        raise BadValueError(
            f"moves({shown(position)}) yields more than the limit of {MAX_MOVES:,} moves"
        )
    return PLAYING if children else -1, children


def solve_plainly(
    start: Any, moves: Any, outcome: Any, max_positions: int, report: Progress
) -> Solution:
    check_callable(moves=moves, outcome=moves if outcome is None else outcome)
    positions, numbers = [start], {start: 0}
    indptr, indices, outcomes = array("q", [0]), array("I"), array("b")
    for done, position in enumerate(positions, 1):
        try:
            verdict, children = _expand(position, moves, outcome)
        except Exception as error:
            if not isinstance(error, InputError):
                error.add_note(f"The game's rules raised this at position {shown(position)}.")
            raise
        for child in children:
            try:
                indices.append(numbers.setdefault(child, len(positions)))
            except TypeError:
                raise BadTypeError(
                    f"moves({shown(position)}) yields {shown(child)}, which cannot be hashed: "
                    "use tuples for lists, and frozensets for sets"
                ) from None
            if len(numbers) > len(positions):
                positions.append(child)
        outcomes.append(verdict)
        indptr.append(len(indices))
        check_count(len(positions), max_positions)
        check_moves(len(indices))
        if done % POSITIONS_A_REPORT == 0:
            check_fits("this game", BYTES_A_POSITION * len(positions) + BYTES_A_MOVE * len(indices))
            report(done, None)
    solution = solved(
        np.asarray(indptr),
        np.asarray(indices),
        np.asarray(outcomes),
        (positions, numbers),
        lambda *_: report(len(positions), None),
    )
    report(len(positions), len(positions))
    return solution
