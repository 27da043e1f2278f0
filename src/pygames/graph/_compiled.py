"""A user's game under Numba, as the C function that src/core/graph/rules.pyx calls."""

from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.extending import overload

from pygames._checks import shown
from pygames._compiling import MOST_KEPT, cannot_compile, compiled
from pygames._core.graph.numbering import Numbering, is_whole
from pygames._core.graph.rules import FLAGS, MAX_MOVES, MAX_POINTS, MAX_WEIGHT, PlainRules, weighted
from pygames._snapshot import is_jitted, python_of
from pygames.errors import BadTypeError
from pygames.graph._fusing import fused
from pygames.graph._game import Game
from pygames.graph._move import Move

PASSES_TURN, ENDS_ROLL = FLAGS
FAULT = -1  # for the plain rules to explain


class _Table(NamedTuple):
    """A mapping or a die, as compiled code can hold it."""

    rolls: Any  # an array; if they are tuples, one for each place
    weights: Any

    def items(self) -> Any:
        rolls = np.transpose(self.rolls).tolist()
        is_bare = isinstance(self.rolls, np.ndarray)
        return zip(rolls if is_bare else map(tuple, rolls), self.weights.tolist(), strict=True)


def _as_table(value: Any) -> Any:
    if isinstance(value, type) or (pairs := weighted(value)) is None:
        return value
    table = dict(pairs)
    if not (all(map(is_whole, table)) and len(set(map(np.shape, table))) == 1):
        raise BadTypeError(
            f"to be compiled, rolls must be ints, or tuples of one length, not {shown(list(table))}"
        )
    rolls = np.array(list(table), np.int64).T.copy()
    return _Table(rolls if rolls.ndim == 1 else tuple(rolls), np.array([*table.values()], float))


@numba.njit
def _move(position: Any, same_player: Any, points: Any = 0, label: Any = None) -> Any:
    return position, same_player, points, label


def _as_tuple(value: Any) -> Any:
    """Numba can mix plain tuples that have unlike items, such as a label and None; no others."""
    return _move if value is Move else value


def _pairs_of(rolls: Any, built: Any) -> Any:
    """What gives the (roll, weight) pairs of a result of `rolls`, by its type."""
    probe = numba.njit((types.CPointer(types.int64),))(lambda words: rolls(built(words)))
    kind: Any = probe.nopython_signatures[0].return_type
    if isinstance(kind, types.DictType):
        return lambda given: given.items()
    if getattr(kind, "instance_class", None) is not _Table:
        return lambda given: given
    if isinstance(kind[0], types.Array):
        return lambda given: zip(given[0], given[1])  # noqa: B905
    dice = "".join(f"given[0][{place}], " for place in range(len(kind[0])))
    return eval(f"lambda given: zip(zip({dice}), given[1])")


def _points(move: Any) -> Any:
    """In compiled code, the points of a move of any length."""


@overload(_points, strict=False)
def _points_by_type(move: Any) -> Any:
    return (lambda move: move[2] + 0.0) if len(move) > 2 else (lambda move: 0.0)


@numba.njit
def _is_over(payoff: Any, weights: Any) -> bool:
    if payoff is None:  # a separate function, so that Numba can drop the dead branch
        return False
    weights[0] = payoff + 0
    return True


def _packing(kind: type, width: int) -> tuple[Any, Any]:
    """From ints in memory to a position, and back. Numba has no loop that makes a tuple."""
    names = ", ".join(f"int{place}" for place in range(width))
    words = "".join(f"words[{place}], " for place in range(width))
    whole = "".join(f"int{place} + 0 | 0, " for place in range(width))  # which a float cannot pass
    built = {int: "words[0]", tuple: f"({words})"}.get(kind, f"kind({words})")
    ints = numba.njit(eval(f"lambda {names}: ({whole})"))
    spread = ints if kind is int else numba.njit(lambda position: ints(*position))
    return numba.njit(eval(f"lambda words: {built}", {"kind": kind, "__name__": __name__})), spread


def _listing(moves: Any, has_rolls: bool, is_ours: bool) -> Any:
    """`moves`, with the three more arguments of _fusing.py."""
    if is_ours and (function := fused(moves.py_func)):
        return numba.njit(function, boundscheck=True)

    def of_position(position: Any, put: Any, out: Any, count: int) -> int:
        for move in moves(position):
            count = put(move, out, count)
        return count

    def of_roll(position: Any, roll: Any, put: Any, out: Any, count: int) -> int:
        for move in moves(position, roll):
            count = put(move, out, count)
        return count

    return numba.njit(of_roll if has_rolls else of_position)


@lru_cache(MOST_KEPT)
def _linked(rolls: Any, moves: Any, outcome: Any, is_ours: bool, kind: type, width: int) -> Any:
    built, spread = _packing(kind, width)
    pairs = rolls and numba.njit(inline="always")(_pairs_of(rolls, built))
    listed = _listing(moves, bool(rolls), is_ours)

    @numba.njit
    def put_position(child: Any, out: Any, count: int) -> int:
        if count == MAX_MOVES:
            raise ValueError
        for place, word in enumerate(spread(child)):
            out[0][count * width + place] = word
        out[1][count], out[2][count] = PASSES_TURN, 0
        return count + 1

    @numba.njit
    def put_move(move: Any, out: Any, count: int) -> int:
        if move[1] >> 1 or not abs(_points(move)) <= MAX_POINTS:
            raise ValueError
        put_position(move[0], out, count)
        out[1][count], out[2][count] = 0 if move[1] else PASSES_TURN, _points(move)
        return count + 1

    def alternate(words: Any, out: Any, weights: Any) -> int:
        position = built(words)
        if _is_over(outcome(position), weights):
            return 0 if weights[0] in (1, 0, -1) else FAULT
        count: int = listed(position, put_position, out, 0)
        weights[0] = 1 if count else -1
        if count:
            out[1][count - 1] |= ENDS_ROLL
        return count

    def with_rolls(words: Any, out: Any, weights: Any) -> int:
        position, count, kept, tried = built(words), 0, 0, 0
        if _is_over(outcome(position), weights):
            return 0 if abs(weights[0]) <= MAX_POINTS else FAULT
        for roll, weight in pairs(rolls(position)):
            weights[kept], before, tried = weight + 0, count, tried + 1
            if not 0 <= weights[kept] <= MAX_WEIGHT or tried > MAX_MOVES:
                return FAULT
            if weights[kept]:
                count = listed(position, roll, put_move, out, count)
                if count == before:
                    return FAULT
                out[1][count - 1] |= ENDS_ROLL
                kept += 1
        return count if count else FAULT

    expand = numba.njit(with_rolls if rolls else alternate)
    arrays = types.int64, types.int64, types.uint8, types.float64, types.float64

    @numba.cfunc(types.int64(*map(types.CPointer, arrays)))
    def guarded(words: Any, children: Any, flags: Any, points: Any, weights: Any) -> int:
        try:
            return int(expand(words, (children, flags, points), weights))
        except Exception:
            return FAULT

    return guarded


def callback(game: Game, like: Any) -> Any:
    shape = (type(like), len(like)) if isinstance(like, tuple) else (int, 1)
    return _linked(game.rolls, game.moves, game.outcome, game.is_ours, *shape)


def compiled_game(game: Game, numbering: Numbering, is_asked: bool) -> Game:
    """Unless it `is_asked` for, the user has compiled the functions, and only ours remain."""
    written = Game(python_of(game.rolls), python_of(game.moves), python_of(game.outcome))
    game = Game(
        game.rolls and compiled("rolls", game.rolls, _as_table),
        compiled("moves", game.moves, _as_tuple),
        compiled("outcome", game.outcome),
        True,
        written if is_asked else None,
        not is_jitted(game.moves),
    )
    try:
        callback(game, numbering[0])
    except Exception as error:  # Numba raises many kinds
        PlainRules(written, numbering, True).turn(0)  # which may say it better
        advice = "with positions all like the start, and moves all of one length or all Move"
        raise cannot_compile("the rules", error, advice) from None
    PlainRules(game, numbering, True).turn(0)
    return game
