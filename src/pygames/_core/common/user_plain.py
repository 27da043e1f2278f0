"""Runs a user's functions and helpers as plain Python, as a check on what Numba made of them.

Two things follow compiled code, as its authors expect: an integer of under 64 bits from NumPy is
widened before use, and a helper's declared types and options hold.
"""

import operator
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.extending import _Intrinsic

from pygames._core.common.user_compiler import callable_from_python
from pygames._core.common.user_sources import Copier, Helper, Survey, overloads

MOST_LINES_A_CALL = 200_000
OPERATORS = "add sub mul floordiv mod pow lshift rshift and or xor"


class Wrapping(int):
    """An int whose arithmetic wraps round, as an int64's does."""

    def __new__(cls, value: int) -> "Wrapping":
        return super().__new__(cls, (value + 2**63) % 2**64 - 2**63)

    def __neg__(self) -> "Wrapping":
        return Wrapping(-int(self))

    def __invert__(self) -> "Wrapping":
        return Wrapping(~int(self))


def _wrapping(operation: Any, order: int) -> Any:
    def method(self: int, other: Any) -> Any:
        operands = int(self), int(other) if isinstance(other, int | np.integer) else other
        result = operation(*operands[::order])
        return Wrapping(result) if type(result) is int else result

    return method


for _name in OPERATORS.split():
    setattr(Wrapping, f"__{_name}__", _wrapping(getattr(operator, f"__{_name}__"), 1))
    setattr(Wrapping, f"__r{_name}__", _wrapping(getattr(operator, f"__{_name}__"), -1))


def _widened(value: Any) -> Any:
    if type(value) is np.ndarray and value.dtype.kind in "iu" and value.itemsize < 8:
        return value.view(_NarrowArray)
    return int(value) if isinstance(value, np.integer) and value.itemsize < 8 else value


class _NarrowArray(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return _widened(super().__getitem__(index))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        return _widened(np.asarray(array)[()])


class _Cast:
    """A type of number, from NumPy or Numba: it converts as C does, and serves as a dtype."""

    def __init__(self, kind: Any) -> None:
        self.dtype = np.dtype(str(kind) if isinstance(kind, types.Type) else kind)

    def __call__(self, value: Any) -> Any:
        if isinstance(value, int) and self.dtype.kind in "iu":
            value = int(Wrapping(value))
        return _widened(np.asarray(value).astype(self.dtype)[()])


def _converted(kind: Any, value: Any) -> Any:
    if kind == types.int64:
        return Wrapping(int(value))
    return _Cast(kind)(value) if isinstance(kind, types.Number | types.Boolean) else value


class Interpreter(Copier):
    """`compiled` has the compiled helpers by their place, for what Python cannot imitate."""

    def __init__(self, survey: Survey, compiled: dict[int, Any]) -> None:
        super().__init__()
        self._places, self._compiled = survey.places, compiled

    def wrapped(self, original: Any, copy: FunctionType, helper: Helper) -> Any:
        place = self._places[original]
        if not (place in self._compiled and (helper.options or helper.signatures)):
            return copy
        compiled = self._compiled[place]

        def as_compiled(*arguments: Any, **named: Any) -> Any:
            return _widened(compiled(*map(_unwrapped, arguments), **named))

        def as_declared(*arguments: Any, **named: Any) -> Any:
            if named or len(helper.signatures) > 1 or helper.options.keys() - {"error_model"}:
                return as_compiled(*arguments, **named)
            try:
                if not helper.signatures:
                    return copy(*arguments)
                (declared,) = helper.signatures
                result = copy(*map(_converted, declared.args, arguments))
                return _unwrapped(_converted(declared.return_type, result))
            except ZeroDivisionError:  # which error_model="numpy" lets pass
                return as_compiled(*arguments)

        def on_each(*arguments: Any) -> Any:
            count = copy.__code__.co_argcount
            if not any(map(np.ndim, arguments)):
                return as_declared(*arguments)
            results = np.frompyfunc(as_declared, count, 1)(*map(np.asarray, arguments[:count]))
            for out in arguments[count:]:
                out[...] = results
            return np.array(results.tolist())

        return on_each if helper.elementwise else as_declared

    def other(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, np.ndarray):
            return _widened(value.copy())
        if isinstance(value, ModuleType):
            return self.module(value, names)
        if isinstance(value, types.Number | types.Boolean) or (
            isinstance(value, type) and issubclass(value, np.integer)
        ):
            return _Cast(value)
        if isinstance(value, _Intrinsic):
            return _from_plain(callable_from_python(value))
        if overloads(value):
            return _from_plain(self._compiled[self._places[value]])
        if isinstance(value, FunctionType | BuiltinFunctionType) and value.__module__ == "numpy":
            return lambda *arguments, **named: _widened(value(*arguments, **named))
        return _widened(value)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, _NarrowArray):
        return np.asarray(value)
    return int(value) if isinstance(value, Wrapping) else value


def _from_plain(compiled: Any) -> Any:
    return lambda *arguments: _widened(compiled(*map(_unwrapped, arguments)))


class TooSlow(BaseException):  # so that the user's `except Exception` lets it through
    """A plain call has run for too many lines."""


class LineCounter:
    """Bounds the check, by lines and not seconds so that every machine checks the same states.

    Plain Python is far slower, and a loop that ends by overflow never ends in it.
    """

    def __init__(self) -> None:
        self.lines = self._limit = 0

    def run(self, call: Callable[[], Any]) -> Any:
        self._limit, previous = self.lines + MOST_LINES_A_CALL, sys.gettrace()
        with np.errstate(all="ignore"):
            sys.settrace(self._enter)
            try:
                return call()
            finally:
                sys.settrace(previous)

    def _enter(self, frame: Any, event: str, argument: object) -> Any:
        # Only copies lack a spec. To stop any other code, such as Numba's, could corrupt it.
        return None if "__spec__" in frame.f_globals else self._count

    def _count(self, frame: Any, event: str, argument: object) -> Any:
        self.lines += 1
        if self.lines > self._limit:
            raise TooSlow
        return self._count
