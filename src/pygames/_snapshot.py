"""Copies of a user's functions, which keep the globals and helpers that they have today."""

import copy
import dis
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

INSTALLED = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
_LIBRARIES = ("<frozen", "frozen", "built-in", *INSTALLED)  # how their code's origins start


def is_jitted(function: object) -> bool:
    """Without importing Numba, which takes longer than most jobs."""
    return "numba" in sys.modules and bool(sys.modules["numba.extending"].is_jitted(function))


def python_of(function: Any) -> Any:
    return function.py_func if is_jitted(function) else function


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "pygames"


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(function: FunctionType) -> list[str]:
    return [name for code in codes_in(function.__code__) for name in code.co_names]


def _same(value: Any) -> Any:
    return value


class Snapshot:
    """Each function copied goes through `wrap`, and anything else that it uses through `convert`.

    An object's attributes are not copied, nor what a list or a dict holds.
    """

    def __init__(
        self, wrap: Callable[[Any], Any] = _same, convert: Callable[[Any], Any] = _same
    ) -> None:
        self._wrap, self._convert = wrap, convert
        self._copies: dict[int, Any] = {}  # by id, so that what was shared stays shared
        self._followed: set[tuple[ModuleType, str]] = set()

    def of(self, function: Any) -> Any:
        if not isinstance(function, FunctionType):
            return function
        if id(function) in self._copies:
            return self._copies[id(function)]
        home, cells = function.__globals__, function.__closure__ or ()
        basics = {key: home[key] for key in ("__name__", "__package__") if key in home}
        namespace = self._copies.setdefault(id(home), basics)
        new_cells = tuple(self._copies.setdefault(id(cell), CellType()) for cell in cells)
        twin = FunctionType(function.__code__, namespace, function.__name__, None, new_cells)
        twin.__defaults__, twin.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        vars(twin).update(vars(function))
        self._copies[id(function)] = self._wrap(twin)
        codes, copied = codes_in(function.__code__), partial(self._value, home, names_in(function))
        for step in (step for code in codes for step in dis.get_instructions(code)):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in home:
                namespace[step.argval] = copied(home[step.argval])
        for cell, new_cell in zip(cells, new_cells, strict=True):
            if cell != CellType():  # which is empty
                new_cell.cell_contents = copied(cell.cell_contents)
        return self._copies[id(function)]

    def _value(self, home: dict[str, Any], names: list[str], value: Any) -> Any:
        if isinstance(value, FunctionType):
            file = value.__code__.co_filename
            is_library = file.startswith(_LIBRARIES) or is_ours(value.__globals__.get("__name__"))
            return value if is_library and value.__globals__ is not home else self.of(value)
        if isinstance(value, ModuleType):
            origin = getattr(value.__spec__, "origin", None) or ""
            is_library = origin.startswith(_LIBRARIES) and not is_ours(value.__name__)
            return value if is_library else self._module(value, names)
        if id(value) not in self._copies:
            is_mutable = type(value) in (list, dict, set, np.ndarray)
            self._copies[id(value)] = self._convert(copy.copy(value) if is_mutable else value)
        return self._copies[id(value)]

    def _module(self, module: ModuleType, names: list[str]) -> Any:
        twin = self._copies.setdefault(id(module), ModuleType(f"{module.__name__} as it was"))
        vars(twin)["__getattr__"] = partial(getattr, module)
        for name in names:
            if name in vars(module) and (module, name) not in self._followed:
                self._followed.add((module, name))
                setattr(twin, name, self._value(vars(module), names, vars(module)[name]))
        return twin
