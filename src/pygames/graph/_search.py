"""Finds every position of a game from its rules, then solves it."""

import time
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints
from pygames._checks import Progress, progress, whole
from pygames._core.graph import search
from pygames._memory import check_fits
from pygames.errors import BadValueError
from pygames.graph._solution import MAX_EDGES, MAX_POSITION, Solution, solved
from pygames.graph._value import MAX_POSITIONS

FIRST_CAPACITY = 2**13
SLICE_SECONDS = 0.03
BYTES_A_POSITION, BYTES_A_MOVE = 40, 8


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


def _explain(expand: Any, position: int, moves: Ints) -> NoReturn:
    """Expand the position again, this time from Python, to learn what went wrong."""
    from pygames._core.graph import user_rules

    try:
        status = expand(position, moves, np.empty(1, np.int8))
    except Exception as error:
        error.add_note(f"The game's rules raised this at position {position}.")
        raise
    problems = {
        user_rules.TOO_MANY_MOVES: f"moves({position}) yields more than the limit of "
        f"{user_rules.MAX_MOVES:,} moves",
        user_rules.BAD_MOVE: f"moves({position}) yields {moves[0]}, as an int64; "
        "positions must be from 0 to 2**63 - 1",
        user_rules.BAD_OUTCOME: f"outcome({position}) must return 1, 0, -1 or None",
    }
    raise BadValueError(problems.get(status, f"the rules gave two answers for position {position}"))


def solve(
    start: int,
    moves: Callable[[int], Iterable[int]],
    outcome: Callable[[int], int | None] | None = None,
    *,
    max_positions: int = 20_000_000,
    on_progress: Progress | None = None,
) -> Solution:
    """Solve every position that can be reached from `start`, in a game of alternate moves.

    Numba compiles `moves` and `outcome`. So they must keep to numbers, tuples and NumPy arrays,
    and a helper that they call needs ``@numba.njit``. Compiled ints have 64 bits, so both are
    also run as plain Python on a sample of the positions.

    Parameters
    ----------
    start : int
        The first position. A position is an int from 0 to 2**63 - 1, seen from the mover's side.
    moves : function(position)
        Yields the positions that the player to move can make, up to a million.
    outcome : function(position), optional
        Returns 1, 0 or -1 for the player to move if the game is over, and otherwise None. A
        position with no outcome and no move is a loss.
    max_positions : int, default 20,000,000
        Give up past this many positions; at most 2**30. Allow 40 bytes a position and 8 a move.
    on_progress : function(done, total), optional
        Called with the positions whose moves are listed. `total` is None until the last call.

    Returns
    -------
    Solution
        For the positions that can be reached.

    Raises
    ------
    ValueError
        If a number is out of range, the game is past a limit or this machine's memory, or a
        function draws random numbers, gives a value out of range, or answers otherwise than in
        plain Python.
    TypeError
        If an argument is of the wrong type, or a function cannot be compiled or gives no ints.
    Exception
        Whatever `moves` or `outcome` raises, with a note of the position.

    Warns
    -----
    RuntimeWarning
        If the rules differ from plain Python only in that their ints wrap round.

    Notes
    -----
    Retrograde analysis: a position is won if some move leaves a lost one, and lost if every move
    leaves a won one. The rest are draws, so cycles are allowed. The time is linear in the moves.

    Examples
    --------
    >>> def moves(pile):
    ...     for take in range(1, min(pile, 3) + 1):
    ...         yield pile - take
    >>> solve(10, moves).best_move(10)
    8
    """
    from pygames._core.graph import user_rules

    start, report = whole("start", start, 0, MAX_POSITION), progress(on_progress)
    max_positions = whole("max_positions", max_positions, 1, MAX_POSITIONS)
    prepared = user_rules.compile_rules(moves, outcome)
    rules = prepared.linked

    children = np.empty(user_rules.MAX_MOVES, np.int64)
    positions, slots = np.array([start]), np.zeros(0, np.uint32)
    indptr, indices, outcomes = np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.int8)
    done, found, next_moves, stride = 0, 1, 1, 16
    while done < found:
        edges = int(indptr[done]) + next_moves
        if edges > MAX_EDGES:
            raise BadValueError(f"the game has more than the limit of {MAX_EDGES:,} moves in all")
        check_fits("this game", BYTES_A_POSITION * found + BYTES_A_MOVE * edges)
        if edges > len(indices):
            indices = _grown(indices, max(2 * edges, 4 * FIRST_CAPACITY))
        if found + next_moves > len(positions):
            capacity = max(1 << (found + next_moves).bit_length(), FIRST_CAPACITY)
            positions, outcomes = _grown(positions, capacity), _grown(outcomes, capacity)
            indptr, slots = _grown(indptr, capacity + 1), np.zeros(2 * capacity, np.uint32)
            search.index(positions[:found], slots)

        started, stop = time.perf_counter(), done + stride
        done, found, next_moves = search.advance(
            rules.callback.address,
            children,
            positions,
            slots,
            indptr,
            indices,
            outcomes,
            done,
            found,
            stop,
        )
        if next_moves < 0:
            _explain(rules.expand, int(positions[done]), children)
        if found > max_positions:
            raise BadValueError(
                f"the game has more than max_positions={max_positions:,} positions: "
                "raise that limit, or check that the game is finite"
            )
        if time.perf_counter() - started > SLICE_SECONDS:
            stride = max(1, stride // 2)
        elif done == stop:
            stride *= 2
        report(done, None)

    prepared.verify(start, lambda: user_rules.sample(positions[:found], rules.outcome))
    names = positions[:found], slots
    solution = solved(
        indptr[: found + 1],
        indices[: indptr[found]],
        outcomes[:found],
        names,
        lambda *_: report(found, None),
    )
    report(found, found)
    return solution
