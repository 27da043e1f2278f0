"""Wraps a user's `moves` and `outcome` as the C function that src/core/graph/search.pyx calls."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
from numba import types

from pygames._arrays import Ints
from pygames._core.common.user_code import Prepared, Role, check_function, prepared, result_type
from pygames.errors import BadTypeError

MAX_MOVES = 1_000_000
PLAYING = 2  # as in src/core/graph/solve.pyx
RAISED, TOO_MANY_MOVES, BAD_MOVE, BAD_OUTCOME = -1, -2, -3, -4
SAMPLED_POSITIONS = 500

MOVES = Role("moves", ("position",), lambda moves: sorted(map(int, moves)), may_wrap=True)
OUTCOME = Role(
    "outcome", ("position",), lambda value: None if value is None else value + 0, may_wrap=True
)


class CompiledRules(NamedTuple):
    expand: Any  # lets the user's exception through
    callback: Any  # turns it into RAISED
    outcome: Any


def _never_over(position: int) -> None:
    return None


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.IntEnumMember)


def compile_rules(moves: object, outcome: object) -> Prepared[CompiledRules]:
    check_function(MOVES.name, moves, MOVES.parameters)
    if outcome is not None:
        check_function(OUTCOME.name, outcome, OUTCOME.parameters)
    return prepared(_link, {MOVES: moves, OUTCOME: outcome or _never_over})


def sampled(positions: Ints) -> list[int]:
    """Those at the ends of the search, where overflow is likeliest, and some at random."""
    every = range(len(positions))
    ends = 0, int(positions.argmax()), int(positions.argmin()), every[-1]
    drawn = random.Random(0).sample(every, min(len(every), SAMPLED_POSITIONS))
    return [int(positions[number]) for number in dict.fromkeys([*ends, *every[:16], *drawn])]


def sample(positions: Ints, outcome: Any) -> Iterator[tuple[Role, tuple[int, ...]]]:
    """Calls that the search made."""
    for position in sampled(positions):
        yield OUTCOME, (position,)
        if outcome(position) is None:
            yield MOVES, (position,)


def yielded_type(function: Any) -> Any:
    """Of the items of a generator, a list or an array; or else of the result itself."""
    result = result_type(function)
    return getattr(result, "yield_type", getattr(result, "dtype", result))


def _link(moves: Any, outcome: Any) -> CompiledRules:
    yielded, verdict = yielded_type(moves), result_type(outcome)
    if not is_whole(yielded) or is_whole(result_type(moves)):
        raise BadTypeError(
            f"moves must yield int64 positions, but it gives {yielded}; "
            "note that / makes a float, and so does mixing uint64 with an int"
        )
    if not (is_whole(getattr(verdict, "type", verdict)) or verdict == types.none):
        raise BadTypeError(f"outcome must return 1, 0, -1 or None, but it gives {verdict}")

    @numba.njit
    def store(verdict: Any, result: Any) -> bool:
        if verdict is None:  # a separate function, so that Numba can drop the dead branch
            result[0] = PLAYING
            return True
        result[0] = verdict + 0
        return bool(-1 <= verdict + 0 <= 1)

    @numba.njit
    def expand(position: int, children: Any, result: Any) -> int:
        if not store(outcome(position), result):
            return BAD_OUTCOME
        if result[0] != PLAYING:
            return 0
        count = 0
        for child in moves(position):
            if count == MAX_MOVES:
                return TOO_MANY_MOVES
            children[count] = child
            if children[count] < 0:
                children[0] = child
                return BAD_MOVE
            count += 1
        if count == 0:
            result[0] = -1
        return count

    @numba.cfunc(types.int64(types.int64, types.CPointer(types.int64), types.CPointer(types.int8)))
    def callback(position: int, children: Any, result: Any) -> int:
        try:
            return int(expand(position, children, result))
        except Exception:
            return RAISED

    return CompiledRules(expand, callback, outcome)
