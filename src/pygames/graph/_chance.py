"""Finds every position of a game of chance, and values each component as soon as it is whole."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Any, NamedTuple

from pygames._checks import Progress, progress, real, shown, whole
from pygames._core.graph.chance_rules import PlainRules
from pygames._core.graph.components import Search
from pygames._memory import check_fits
from pygames._threads import in_order_behind, thread_count
from pygames.errors import BadValueError
from pygames.graph._chance_solution import ChanceSolution
from pygames.graph._chance_values import UnsettledError, Values
from pygames.graph._positions import (
    Names,
    check_callable,
    check_count,
    checked_start,
    position_at,
    strides,
    suggesting_plain_python,
)
from pygames.graph._value import MAX_POSITIONS

BYTES_A_POSITION, BYTES_A_PLAIN_POSITION = 40, 240
LEAST_BACKLOG, BACKLOG_A_POSITION = 2**23, 20  # bytes of moves that may wait to be solved


class _PlainGame(NamedTuple):
    rolls: Any
    moves: Any
    outcome: Any


def solve_chance(
    start: Hashable,
    rolls: Callable[[Any], Iterable[tuple[Any, float]]],
    moves: Callable[[Any, Any], Iterable[tuple[Any, ...]]],
    outcome: Callable[[Any], float | None],
    *,
    tolerance: float = 1e-10,
    max_positions: int = 20_000_000,
    compiled: bool | None = None,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> ChanceSolution:
    """Solve a game in whose turns chance rolls and then the mover chooses.

    It is for one player, or for two whose payoffs sum to 0. A position is seen from the mover's
    side, and may come again.

    Parameters
    ----------
    start : hashable
        The first position. Compiled, a position is an int from 0 to 2**63 - 1.
    rolls : function(position)
        Yields ``(roll, weight)``. Weights need not sum to 1. Compiled, a roll is an int.
    moves : function(position, roll)
        Yields ``(next position, same_player)``, or ``(next position, same_player, points)`` with
        points for the mover. Each roll needs a move, so a pass is one.
    outcome : function(position)
        Returns the payoff of the player to move if the game is over, and otherwise None.
    tolerance : float, default 1e-10
        The most that any value may be off; above 1, as a share of it. From 1e-15 to 1.
    max_positions : int, default 20,000,000
        Give up past this many positions; at most 2**30. Compiled, allow 100 bytes for each.
    compiled : bool, optional
        Whether Numba compiles the functions, as for `solve`; by default, if `start` is an int.
    threads : int, optional
        With two or more, one searches while another solves. The result does not depend on it.
        Default: every usable core.
    on_progress : function(done, total), optional
        Called with the positions whose moves are listed. `total` is None until the last call.

    Returns
    -------
    ChanceSolution
        For the positions that can be reached.

    Raises
    ------
    ValueError
        If the values do not settle to within `tolerance`, as when best play can go on for ever.
        If a weight is negative or not finite, a position's weights are all 0, a roll has no move,
        or the game is past a limit or this machine's memory. Compiled, if a function draws random
        numbers or answers otherwise than in plain Python.
    TypeError
        If an argument is of the wrong type, or a function cannot be compiled or gives the wrong
        kind of answer.
    Exception
        Whatever a function raises, with a note of the position.

    Notes
    -----
    ``value = sum(chance * max(points + next value))`` over rolls and moves, with the next value
    negated if the turn passes. Strongly connected components are solved in order: a single position
    in one step, and others by sweeps or else directly. Each value's error is bounded by how far the
    equations are off, times how long play that is nearly best can last.

    References
    ----------
    Hartmanns and Kaminski, "Optimistic Value Iteration" (2020).

    Examples
    --------
    A gambler with 3 stakes 1 on a fair coin until he has 0 or 10:

    >>> def rolls(purse):
    ...     return [(-1, 0.5), (1, 0.5)]
    >>> def moves(purse, roll):
    ...     yield purse + roll, True
    >>> solution = solve_chance(3, rolls, moves, {0: 0, 10: 1}.get, compiled=False)
    >>> round(solution.value(3), 10)
    0.3
    """
    (start, compiled), report = checked_start(start, compiled), progress(on_progress)
    values = Values(real("tolerance", tolerance, 1e-15, 1))
    max_positions = whole("max_positions", max_positions, 1, MAX_POSITIONS)
    threads = thread_count(threads)
    check_callable(rolls=rolls, moves=moves, outcome=outcome)
    game: Any
    if compiled:
        from pygames._core.graph.user_chance import CompiledGame

        with suggesting_plain_python():
            game = CompiledGame(rolls, moves, outcome)
        search = Search(game.for_kernel(), start)
    else:
        game, plain = _PlainGame(rolls, moves, outcome), PlainRules(start, rolls, moves, outcome)
        search, threads = Search(plain, 0), 1  # which holds the GIL

    def names() -> Names:
        return search.numbering() if compiled else (plain.positions, plain.numbers)

    try:
        each = BYTES_A_POSITION if compiled else BYTES_A_PLAIN_POSITION
        _run(search, values, max_positions, each, threads, report)
    except UnsettledError as error:
        number, reason = error.args
        where = shown(position_at(names(), number))
        raise BadValueError(f"the values did not settle at position {where}: {reason}") from None
    if compiled:
        game.verify(search.numbering()[0])
    report(search.found, search.found)
    return ChanceSolution(values.cells[: search.found], names(), game)


def _run(
    search: Search, values: Values, most: int, bytes_each: int, threads: int, report: Progress
) -> None:
    with in_order_behind(threads, lambda: report(search.expanded, None)) as hand_on:
        for stride in strides():
            is_done = search.advance(stride, most)
            check_count(search.found, most)
            check_fits("this game", bytes_each * search.found + search.stored_bytes)
            listing = search.take()
            hand_on(
                partial(values.add, search.found, listing),
                sum(part.nbytes for part in listing),
                max(LEAST_BACKLOG, BACKLOG_A_POSITION * search.found),
            )
            del listing  # so that it is freed once it is solved
            report(search.expanded, None)
            if is_done:
                return
