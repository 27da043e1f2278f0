"""Wraps a user's `moves` and `outcome` as the C function that src/core/graph/search.pyx calls."""

from typing import Any, NamedTuple

import numba
from numba import types

from pygames._core.common.user_code import compile_for_ints
from pygames.errors import BadTypeError

MAX_MOVES = 1_000_000
PLAYING = 2  # as in src/core/graph/solve.pyx
RAISED, TOO_MANY_MOVES, BAD_MOVE, BAD_OUTCOME = -1, -2, -3, -4


class CompiledRules(NamedTuple):
    expand: Any  # lets the user's exception through
    callback: Any  # turns it into RAISED


def _never_over(position: int) -> None:
    return None


def _is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.IntEnumMember)


def compile_rules(user_moves: Any, user_outcome: Any) -> CompiledRules:
    moves, generator = compile_for_ints("moves", user_moves)
    outcome, verdict = compile_for_ints("outcome", user_outcome or _never_over)
    yielded = getattr(generator, "yield_type", getattr(generator, "dtype", None))
    if not _is_whole(yielded):
        raise BadTypeError(
            f"moves must yield int64 positions, but it gives {yielded or generator}; "
            "note that / makes a float, and so does mixing uint64 with an int"
        )
    if not (_is_whole(getattr(verdict, "type", verdict)) or verdict == types.none):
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

    return CompiledRules(expand, callback)
