"""Reads and copies a user's functions, with the helpers and globals that they refer to."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from numba.core.ccallback import CFunc
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target
from numba.np.ufunc.dufunc import DUFunc

LIBRARIES = ("numpy", "numba", "math")
# Numba's other options only tune speed, and `parallel` would lose an IndexError.
ARITHMETIC_OPTIONS = ("fastmath", "error_model", "locals")


class Helper(NamedTuple):
    """A function for Numba to compile, and what its author declared about it."""

    source: Any
    options: Mapping[str, Any] = {}
    signatures: tuple[Any, ...] = ()
    elementwise: bool = False


def is_library(value: FunctionType | ModuleType) -> bool:
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return home.partition(".")[0] in LIBRARIES


def overloads(value: object) -> list[Any]:
    """What `overload` or `register_jitable` has registered for a user's function."""
    if not isinstance(value, FunctionType) or is_library(value):
        return []
    context: Any = cpu_target.typing_context
    context.refresh()
    templates = getattr(context._lookup_global(value), "templates", ())
    return [template for template in templates if hasattr(template, "_overload_func")]


def _arithmetic(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ARITHMETIC_OPTIONS if options.get(name)}


def as_helper(value: Any) -> Helper | None:
    kind = type(value)
    if issubclass(kind, Dispatcher):
        options = _arithmetic(value.targetoptions | {"locals": value.locals})
        declared = () if value._can_compile else value.nopython_signatures
        return Helper(value.py_func, options, tuple(declared))
    if issubclass(kind, DUFunc):
        kernel = value._dispatcher
        options = _arithmetic(kernel.targetoptions | {"locals": kernel.locals})
        declared = [loop.signature for loop in kernel.overloads.values() if value._frozen]
        return Helper(kernel.py_func, options | {"error_model": "numpy"}, tuple(declared), True)
    if issubclass(kind, CFunc):
        return Helper(value._pyfunc, _arithmetic(value._compiler.targetoptions), (value._sig,))
    for template in overloads(value):
        if template._overload_func.__qualname__.startswith("register_jitable."):
            return Helper(value, _arithmetic(template._jit_options))
    return None


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in _inner(code):
        yield from _names(inner)


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _globals(function: FunctionType, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def closure(function: FunctionType) -> dict[str, Any]:
    cells = map(_contents, function.__closure__ or ())
    return dict(zip(function.__code__.co_freevars, cells, strict=True))


def _is_number(value: object) -> bool:
    if type(value) is int:
        return -(2**63) <= value < 2**63
    return type(value) is float or isinstance(value, np.number)


def _layout(value: Any) -> object:
    """The type and size of a number, or of a tuple or array of like numbers; else None."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return value.dtype, value.shape
    if type(value) is tuple and len(set(map(type, value))) == 1 and all(map(_is_number, value)):
        return type(value[0]), len(value)
    return type(value) if _is_number(value) else None


class Survey:
    """All that compiled code depends on: its `shape`, and the `numbers` that could vary in it.

    A number is known by the place of its function in `places`, and by its name there.
    """

    def __init__(self, functions: tuple[Any, ...]) -> None:
        self.places: dict[object, int] = {}
        self.numbers: dict[tuple[int, str], Any] = {}
        self._modules: set[object] = set()
        self.shape = tuple(self._function(root, root_helper(root)) for root in functions)
        self.digest = tuple(_digest(np.asarray(value)) for value in self.numbers.values())

    def _function(self, function: Any, helper: Helper | None) -> object:
        if function in self.places:
            return self.places[function]
        place = self.places[function] = len(self.places)
        source = helper.source if helper else function
        code, names = source.__code__, tuple(_names(source.__code__))
        # Numba reads inner functions and object-mode blocks by itself, so their numbers are fixed.
        fixed = {name for inner in _inner(code) for name in (*_names(inner), *inner.co_freevars)}
        fixed.update(set(names) & set(code.co_freevars))
        may_vary = helper and not helper.elementwise and "objmode" not in names
        used: list[object] = [self._value(source.__defaults__, names)]
        for name, value in (*_globals(source, names).items(), *closure(source).items()):
            if may_vary and name not in fixed and (layout := _layout(value)):
                self.numbers[place, name] = value
                used.append((name, layout))
            else:
                used.append((name, self._value(value, names)))
        if helper:
            return code, repr(helper.options), *helper[2:], *used
        return code, *used, *(self._value(each._overload_func, ()) for each in overloads(source))

    def _value(self, value: Any, names: tuple[str, ...]) -> object:
        if isinstance(value, int | float | complex | str | np.generic):
            return type(value), repr(value)
        if isinstance(value, tuple):
            return type(value), *(self._value(entry, names) for entry in value)
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape, _digest(value)
        if isinstance(value, FunctionType | ModuleType) and is_library(value):
            return value
        if isinstance(value, ModuleType) and (value, names) not in self._modules:
            self._modules.add((value, names))
            return self._value(tuple(vars(value).get(name) for name in names), names)
        if (helper := as_helper(value)) or isinstance(value, FunctionType):
            return self._function(value, helper)
        return value if isinstance(value, Hashable) else type(value)


def _digest(array: Any) -> bytes:
    return hashlib.sha256(array.tobytes()).digest()


def root_helper(function: Any) -> Helper:
    """The function that was passed to us, which needs no decorator."""
    return Helper(function) if isinstance(function, FunctionType) else as_helper(function)  # type: ignore[return-value]


class Copier:
    """Copies functions so that they see copies of today's globals. Subclasses say what kind."""

    def __init__(self) -> None:
        self.copies: dict[Any, Any] = {}

    def wrapped(self, original: Any, copy: FunctionType, helper: Helper) -> Any:
        """What stands for a helper. The globals of `copy` are filled in later."""
        raise NotImplementedError

    def other(self, value: Any, names: tuple[str, ...]) -> Any:
        """What stands for anything but a helper, a tuple or a user's module."""
        raise NotImplementedError

    def finished(self, original: Any, helper: Helper) -> None:
        """Called once the copy has its globals."""

    def function(self, original: Any, helper: Helper) -> Any:
        if original not in self.copies:
            copy = self.blank(helper.source)
            self.copies[original] = self.wrapped(original, copy, helper)
            self.fill(copy, helper.source)
            self.finished(original, helper)
        return self.copies[original]

    def blank(self, source: Any) -> FunctionType:
        cells = tuple(CellType() for _ in source.__closure__ or ())
        namespace = {"__name__": source.__module__, "__builtins__": source.__builtins__}
        return FunctionType(source.__code__, namespace, source.__name__, source.__defaults__, cells)

    def fill(self, copy: FunctionType, source: FunctionType) -> None:
        names = tuple(_names(source.__code__))
        for name, value in _globals(source, names).items():
            copy.__globals__[name] = self._value(value, names)
        for cell, value in zip(copy.__closure__ or (), closure(source).values(), strict=True):
            cell.cell_contents = self._value(value, names)

    def _value(self, value: Any, names: tuple[str, ...]) -> Any:
        if helper := as_helper(value):
            return self.function(value, helper)
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)([self._value(entry, names) for entry in value])
        if isinstance(value, ModuleType) and not is_library(value):
            return self.module(value, names)
        return self.other(value, names)

    def module(self, module: ModuleType, names: tuple[str, ...]) -> Any:
        key, contents = (module, names), vars(module)
        if key not in self.copies:
            self.copies[key] = module  # which it stays, if nothing used in it needs a copy
            used = {name: self._value(contents[name], names) for name in names if name in contents}
            if any(value is not contents[name] for name, value in used.items()):
                self.copies[key] = ModuleType(module.__name__)
                vars(self.copies[key]).update(contents | used)
        return self.copies[key]
