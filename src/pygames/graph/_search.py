"""Finds every position of a game from its rules, then solves it."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NoReturn

import numpy as np

from pygames._arrays import Ints, grown
from pygames._checks import Progress, progress, whole
from pygames._core.graph import search
from pygames._memory import check_fits
from pygames.errors import BadValueError
from pygames.graph._plain import solve_plainly
from pygames.graph._positions import check_count, checked_start, strides, suggesting_plain_python
from pygames.graph._solution import Solution, check_moves, solved
from pygames.graph._value import MAX_POSITIONS

FIRST_CAPACITY = 2**13
BYTES_A_POSITION, BYTES_A_MOVE = 40, 8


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
    start: Hashable,
    moves: Callable[[Any], Iterable[Any]],
    outcome: Callable[[Any], int | None] | None = None,
    *,
    max_positions: int = 20_000_000,
    compiled: bool | None = None,
    on_progress: Progress | None = None,
) -> Solution:
    """Solve every position that can be reached from `start`, in a game of alternate moves.

    Parameters
    ----------
    start : hashable
        The first position. A position is seen from the mover's side. Compiled, it is an int from 0
        to 2**63 - 1.
    moves : function(position)
        Yields the positions that the player to move can make, up to a million.
    outcome : function(position), optional
        Returns 1, 0 or -1 for the player to move if the game is over, and otherwise None. A
        position with no outcome and no move is a loss.
    max_positions : int, default 20,000,000
        Give up past this many positions; at most 2**30. Allow 40 bytes a position and 8 a move.
    compiled : bool, optional
        Whether Numba compiles the functions; by default, if `start` is an int. They must then keep
        to numbers, tuples and NumPy arrays, and a helper needs ``@numba.njit``. Compiled ints have
        64 bits, so the functions are also run as plain Python on a sample of the positions.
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
    (start, compiled), report = checked_start(start, compiled), progress(on_progress)
    max_positions = whole("max_positions", max_positions, 1, MAX_POSITIONS)
    return (_solve_compiled if compiled else solve_plainly)(
        start, moves, outcome, max_positions, report
    )


def _solve_compiled(
    start: Any, moves: Any, outcome: Any, max_positions: int, report: Progress
) -> Solution:
    from pygames._core.graph import user_rules

    with suggesting_plain_python():
        prepared = user_rules.compile_rules(moves, outcome)
    rules = prepared.linked

    children = np.empty(user_rules.MAX_MOVES, np.int64)
    positions, slots = np.array([start]), np.zeros(0, np.uint32)
    indptr, indices, outcomes = np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.int8)
    done, found, next_moves, stride = 0, 1, 1, strides()
    while done < found:
        edges = int(indptr[done]) + next_moves
        check_moves(edges)
        check_fits("this game", BYTES_A_POSITION * found + BYTES_A_MOVE * edges)
        if edges > len(indices):
            indices = grown(indices, max(2 * edges, 4 * FIRST_CAPACITY))
        if found + next_moves > len(positions):
            capacity = max(1 << (found + next_moves).bit_length(), FIRST_CAPACITY)
            positions, outcomes = grown(positions, capacity), grown(outcomes, capacity)
            indptr, slots = grown(indptr, capacity + 1), np.zeros(2 * capacity, np.uint32)
            search.index(positions[:found], slots)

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
            done + next(stride),
        )
        if next_moves < 0:
            _explain(rules.expand, int(positions[done]), children)
        check_count(found, max_positions)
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
