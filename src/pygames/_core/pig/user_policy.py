"""Wraps a user's Pig policy as the C function that src/core/pig/policy.pxd calls."""

import dis
import random
from collections.abc import Iterator
from itertools import chain, cycle, product
from types import CodeType
from typing import Any, NamedTuple, NoReturn

import numba
from numba import types

from pygames._core.common.user_code import Role, check_function, prepared, result_type
from pygames.errors import BadTypeError, BadValueError

PARAMETERS = ("rolls", "turn_total", "score", "opponent")
POLICY = Role("the policy's function", PARAMETERS, bool)
RAISED = -1
SAMPLED_TURNS, STATES_A_TURN = 200, 50


def _used_parameters(code: CodeType) -> tuple[str, ...]:
    """Which of PARAMETERS the code mentions: a turn need not be replayed for the others."""
    used = set(code.co_cellvars)
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.haslocal:
            names = instruction.argval
            used.update(names if isinstance(names, tuple) else [names])
    return tuple(
        name for name, own in zip(PARAMETERS, code.co_varnames, strict=False) if own in used
    )


class _Linked(NamedTuple):
    decide: Any  # lets the user's exception through
    callback: Any  # turns it into RAISED
    sees: tuple[str, ...]


def _link(decide: Any) -> _Linked:
    if not isinstance(result := result_type(decide), types.Boolean | types.Integer):
        raise BadTypeError(f"{POLICY.name} must return True or False on every path, not {result}")

    @numba.cfunc(types.intc(*[types.intc] * len(PARAMETERS)))
    def callback(rolls: int, turn_total: int, score: int, opponent: int) -> int:
        try:
            return 1 if decide(rolls + 0, turn_total + 0, score + 0, opponent + 0) else 0
        except Exception:
            return RAISED

    return _Linked(decide, callback, _used_parameters(decide.py_func.__code__))


class CompiledFunction:
    """`address` is good for as long as this object lives."""

    def __init__(self, function: object) -> None:
        check_function("function", function, PARAMETERS)
        self._prepared = prepared(_link, {POLICY: function})
        self._decide, callback, self.sees = self._prepared.linked
        self.address = int(callback.address or 0)

    def verify_state(self, *state: int) -> None:
        self._prepared.verify(state, lambda: [(POLICY, state)])

    def verify_game(self, target: int, points: tuple[int, ...], alone: bool) -> None:
        """Check the decisions of some turns, in a game whose rolls score `points`."""
        self._prepared.verify((target, points, alone), lambda: self._sample(target, points, alone))

    def _sample(
        self, target: int, points: tuple[int, ...], alone: bool
    ) -> Iterator[tuple[Role, tuple[int, ...]]]:
        rng = random.Random(0)

        def scores(varies: bool) -> list[int]:  # the extremes, then every score if there is room
            every = range(target if varies else 1)
            return [0, every[-1], *rng.sample(every, min(len(every), SAMPLED_TURNS))]

        own, other = scores("score" in self.sees), scores("opponent" in self.sees and not alone)
        # The least roll makes the longest turn, and the greatest the highest totals for its length.
        corners = product(own[:2], other[:2], (points[:1], points[-1:]))
        others = zip(cycle(own), cycle(other), [points] * SAMPLED_TURNS)
        seen: set[tuple[int, ...]] = set()
        for score, opponent, faces in chain(corners, others):
            turn: list[tuple[int, ...]] = []
            total = rng.choice(faces)
            while score + total < target:
                turn.append((len(turn) + 1, total, score, opponent))
                try:
                    if not self._decide(*turn[-1]):
                        break
                except Exception:  # the kernel reports it, if it comes to this state
                    break
                total += rng.choice(faces)
            for state in turn[:: len(turn) // STATES_A_TURN + 1] + turn[-1:]:
                if state not in seen:
                    seen.add(state)
                    yield POLICY, state

    def __call__(self, *state: int) -> bool:
        try:
            return bool(self._decide(*state))
        except Exception as error:
            raise BadValueError(
                f"the policy's function raised {error!r} {self._at(state)}"
            ) from error

    def report_failure(self, *state: int) -> NoReturn:
        """The C function cannot say what went wrong, so ask again."""
        self(*state)
        raise BadValueError(f"the policy's function raised an error {self._at(state)}")

    def _at(self, state: tuple[int, ...]) -> str:
        named = zip(PARAMETERS, state, strict=True)
        seen = [f"{name}={value}" for name, value in named if name in self.sees]
        return f"at {', '.join(seen)}" if seen else "at once"
