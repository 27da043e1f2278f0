"""Wraps a user's `rolls`, `moves` and `outcome` as the C function of chance_rules.pyx."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numba
from numba import types

from pygames._arrays import Ints
from pygames._checks import shown
from pygames._core.common.user_code import Role, check_function, prepared, result_type
from pygames._core.graph import chance_rules
from pygames._core.graph.user_rules import MAX_MOVES, is_whole, sampled, yielded_type
from pygames.errors import BadTypeError, BadValueError

PASSES_TURN, ENDS_ROLL = 1, 2  # as in chance_rules.pxd
LARGEST, HEAVIEST = 1e30, 1e300
FAULT = -1


class _Near(float):
    """Compiled code may round a power or a logarithm otherwise than Python does."""

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, float) and math.isclose(self, other, rel_tol=1e-13)


def _read_moves(moves: Any) -> object:
    return sorted((int(child), bool(same), *map(_Near, points)) for child, same, *points in moves)


ROLLS = Role("rolls", ("position",), lambda all: sorted((int(r), _Near(w)) for r, w in all), True)
MOVES = Role("moves", ("position", "roll"), _read_moves, may_wrap=True)
OUTCOME = Role("outcome", ("position",), lambda end: None if end is None else _Near(end), True)


class _Linked(NamedTuple):
    callback: Any
    has_points: bool
    rolls: Any
    moves: Any
    outcome: Any


class CompiledGame:
    """Its `rolls`, `moves` and `outcome` keep the globals that the functions had."""

    def __init__(self, rolls: object, moves: object, outcome: object) -> None:
        self._given = {ROLLS: rolls, MOVES: moves, OUTCOME: outcome}
        for role, function in self._given.items():
            check_function(role.name, function, role.parameters)
        self._prepared = prepared(_link, self._given)
        *_, self.rolls, self.moves, self.outcome = self._prepared.linked

    def __reduce__(self) -> tuple[Any, ...]:
        return CompiledGame, tuple(self._given.values())

    def for_kernel(self) -> chance_rules.Rules:
        linked = self._prepared.linked
        return chance_rules.CompiledRules(linked.callback.address, linked.has_points, self._explain)

    def _explain(self, position: int) -> None:
        """Expand the position again, this time from Python, to learn what went wrong."""
        plain = chance_rules.PlainRules(position, self.rolls, self.moves, self.outcome)
        plain.list_moves(position)
        for child in plain.positions:
            if child not in range(2**63):
                raise BadValueError(
                    f"a move from {position} leads to {shown(child)}; "
                    "compiled, positions must be from 0 to 2**63 - 1"
                )

    def verify(self, positions: Ints) -> None:
        def calls() -> Iterator[tuple[Role, tuple[int, ...]]]:
            for position in sampled(positions):
                yield OUTCOME, (position,)
                if self.outcome(position) is None:
                    yield ROLLS, (position,)
                    rolls = [roll for roll, weight in self.rolls(position) if weight]
                    yield from ((MOVES, (position, roll)) for roll in rolls[:: 1 + len(rolls) // 8])

        self._prepared.verify((int(positions[0]), len(positions)), calls)


def _is_real(kind: Any) -> bool:
    return is_whole(kind) or isinstance(kind, types.Float)


def _parts(function: Any) -> list[Any]:
    kind = yielded_type(function)
    return list(getattr(kind, "types", ())) if isinstance(kind, types.BaseTuple) else []


def _check_types(rolls: Any, moves: Any, outcome: Any) -> None:
    roll, move, payoff = _parts(rolls), _parts(moves), result_type(outcome)
    if not (len(roll) == 2 and is_whole(roll[0]) and _is_real(roll[1])):
        raise BadTypeError(f"rolls must yield (int, weight), but it gives {yielded_type(rolls)}")
    if not (
        len(move) in (2, 3)
        and is_whole(move[0])
        and isinstance(move[1], types.Boolean | types.Integer)
        and all(map(_is_real, move[2:]))
    ):
        raise BadTypeError(
            "moves must yield (int position, same_player) or (int position, same_player, points), "
            f"but it gives {yielded_type(moves)}"
        )
    if not (_is_real(getattr(payoff, "type", payoff)) or payoff == types.none):
        raise BadTypeError(f"outcome must return a number or None, but it gives {payoff}")


def _link(rolls: Any, moves: Any, outcome: Any) -> _Linked:
    _check_types(rolls, moves, outcome)
    has_points = len(_parts(moves)) == 3

    @numba.njit
    def is_over(payoff: Any, weights: Any) -> bool:
        if payoff is None:  # a separate function, so that Numba can drop the dead branch
            return False
        weights[0] = payoff + 0
        return True

    @numba.njit
    def expand(position: int, children: Any, flags: Any, points: Any, weights: Any) -> int:
        if is_over(outcome(position), weights):
            return 0 if abs(weights[0]) <= LARGEST else FAULT
        count = listed = tried = 0
        for roll, weight in rolls(position):
            weights[listed], before, tried = weight + 0, count, tried + 1
            if not 0 <= weights[listed] <= HEAVIEST or tried > MAX_MOVES:
                return FAULT
            if weights[listed] == 0:
                continue
            for move in moves(position, numba.int64(roll + 0)):
                if count == MAX_MOVES or not 0 <= move[1] <= 1:
                    return FAULT
                children[count], flags[count] = move[0], 0 if move[1] else PASSES_TURN
                if has_points:
                    points[count] = move[-1] + 0
                if children[count] < 0 or (has_points and not abs(points[count]) <= LARGEST):
                    return FAULT
                count += 1
            if count == before:
                return FAULT
            flags[count - 1] |= ENDS_ROLL
            listed += 1
        return count if count else FAULT

    arrays = map(types.CPointer, (types.int64, types.uint8, types.float64, types.float64))

    @numba.cfunc(types.int64(types.int64, *arrays))
    def callback(position: int, children: Any, flags: Any, points: Any, weights: Any) -> int:
        try:
            return int(expand(position, children, flags, points, weights))
        except Exception:
            return FAULT

    return _Linked(callback, has_points, rolls, moves, outcome)
