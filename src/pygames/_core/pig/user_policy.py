"""Wraps a user's Pig policy as the C function that src/core/pig/policy.pxd calls."""

import dis
from types import CodeType
from typing import Any, NoReturn

import numba
from numba import types

from pygames._core.common.user_code import built_once, check_function, compile_for_ints
from pygames.errors import BadTypeError, BadValueError

PARAMETERS = ("rolls", "turn_total", "score", "opponent")
RAISED = -1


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


class CompiledFunction:
    def __init__(self, function: Any) -> None:
        decide, result = compile_for_ints("the policy's function", function)
        if not isinstance(result, types.Boolean | types.Integer):
            raise BadTypeError(
                f"the policy's function must return True or False on every path, not {result}"
            )

        @numba.cfunc(types.intc(*[types.intc] * len(PARAMETERS)))
        def callback(rolls: int, turn_total: int, score: int, opponent: int) -> int:
            try:
                return 1 if decide(rolls + 0, turn_total + 0, score + 0, opponent + 0) else 0
            except Exception:
                return RAISED

        self._decide, self._callback = decide, callback
        self.address = int(callback.address or 0)
        self.sees = _used_parameters(decide.py_func.__code__)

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


def compiled(function: object) -> CompiledFunction:
    check_function("function", function, PARAMETERS)
    return built_once(CompiledFunction, function)
