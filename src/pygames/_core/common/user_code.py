"""Compiles a user's functions with Numba: bounds-checked, and with today's globals.

Numba freezes globals when it compiles. So what it built is reused only while everything that the
function refers to is unchanged, and `@njit` helpers are compiled afresh along with it.
"""

import hashlib
import inspect
import re
import threading
from collections.abc import Callable, Hashable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import is_jitted

from pygames._checks import shown
from pygames.errors import BadTypeError, BadValueError

T = TypeVar("T")
MOST_KEPT = 32
LIBRARIES = ("numpy", "numba", "math")

_built: dict[object, Any] = {}
_lock = threading.RLock()


def _source(value: Any) -> Any:
    return value.py_func if is_jitted(value) else value


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _globals(function: FunctionType) -> dict[str, Any]:
    return {
        name: function.__globals__[name]
        for name in _names(function.__code__)
        if name in function.__globals__
    }


def _referred_to(function: FunctionType) -> tuple[Any, ...]:
    return *_globals(function).values(), *map(_contents, function.__closure__ or ())


def _is_library(value: FunctionType | ModuleType) -> bool:
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    return home.partition(".")[0] in LIBRARIES


def _fingerprint(value: Any, names: tuple[str, ...], seen: set[int]) -> object:
    value = _source(value)
    if isinstance(value, FunctionType | ModuleType):
        if id(value) in seen or _is_library(value):
            return value
        seen = seen | {id(value)}
    if isinstance(value, FunctionType):
        used = *_referred_to(value), value.__defaults__
        return value.__code__, _fingerprint(used, tuple(_names(value.__code__)), seen)
    if isinstance(value, ModuleType):
        return _fingerprint(tuple(vars(value).get(name) for name in names), names, seen)
    if isinstance(value, tuple):
        return type(value), *(_fingerprint(entry, names, seen) for entry in value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, int | float | complex | str | np.generic):
        return type(value), repr(value)
    return value if isinstance(value, Hashable) else type(value)


def built_once(build: Callable[..., T], *functions: object) -> T:
    """`build(*functions)`, or its earlier result if nothing has changed."""
    key = build, _fingerprint(functions, (), set())
    with _lock:
        result: T = _built.pop(key) if key in _built else build(*functions)
        _built[key] = result
        if len(_built) > MOST_KEPT:
            del _built[next(iter(_built))]
        return result


def _refreshed(value: Any, names: tuple[str, ...], copies: dict[Any, Any]) -> Any:
    """What a function that mentions `names` should see in place of one of its globals."""
    if is_jitted(value):
        return _fresh(value, copies)
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, tuple):
        entries = [_refreshed(entry, names, copies) for entry in value]
        return getattr(value, "_make", tuple)(entries)
    if isinstance(value, ModuleType) and not _is_library(value):
        return _refreshed_module(value, names, copies)
    return value


def _refreshed_module(module: ModuleType, names: tuple[str, ...], copies: dict[Any, Any]) -> Any:
    key, contents = (module, names), vars(module)
    if key not in copies:
        copies[key] = module  # which it stays, if the function uses nothing that needs a copy
        used = {
            name: _refreshed(contents[name], names, copies) for name in names if name in contents
        }
        if any(value is not contents[name] for name, value in used.items()):
            copies[key] = ModuleType(module.__name__)
            vars(copies[key]).update(contents | used)
    return copies[key]


def _fresh(function: Any, copies: dict[Any, Any]) -> Any:
    is_helper = bool(copies)
    if function not in copies:
        source, names = _source(function), tuple(_names(_source(function).__code__))
        cells = tuple(CellType() for _ in source.__closure__ or ())
        namespace = {"__name__": source.__module__, "__builtins__": source.__builtins__}
        copy = FunctionType(source.__code__, namespace, source.__name__, source.__defaults__, cells)
        copies[function] = numba.njit(
            copy, boundscheck=True, locals=getattr(function, "locals", {})
        )
        for name, value in _globals(source).items():
            namespace[name] = _refreshed(value, names, copies)
        for cell, original in zip(cells, source.__closure__ or (), strict=True):
            cell.cell_contents = _refreshed(_contents(original), names, copies)
        if is_helper and not getattr(function, "_can_compile", True):
            # A helper keeps a declared signature, since that may convert its arguments.
            for signature in function.nopython_signatures:
                copies[function].compile(signature)
            copies[function].disable_compile()
    return copies[function]


def _draws_at_random(function: FunctionType) -> bool:
    modules = {value.__name__ for value in _referred_to(function) if isinstance(value, ModuleType)}
    return bool(modules & {"random", "numpy", "numpy.random"})


def check_function(name: str, function: object, parameters: tuple[str, ...]) -> None:
    source = _source(function)
    wanted = f"{name} must be a plain function of ({', '.join(parameters)})"
    if not isinstance(source, FunctionType):
        raise BadTypeError(f"{wanted}, not {shown(function)}")
    if source.__code__.co_argcount != len(parameters) or len(
        inspect.signature(source).parameters
    ) != len(parameters):
        raise BadTypeError(f"{wanted}, not of {inspect.signature(source)}")
    if "random" in source.__code__.co_names and _draws_at_random(source):
        raise BadValueError(
            f"{name} must not draw random numbers: an exact answer needs fixed rules"
        )


def _advice(error: Exception, function: Any) -> str:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    place = re.findall(r'File "[^"]*", line (\d+)', text)
    where = f" (line {place[0]})" if place else ""
    if unknown := re.search(r"Untyped global name '(\w+)'.*?<class '([\w.]+)'>", text):
        name, kind = unknown.groups()
        if kind == "function":
            return f"its helper {name} needs @numba.njit{where}"
        return f"{name} is a {kind}; use a number, a tuple or a NumPy array{where}"
    if "reflected list" in text:
        return f"a list from outside the function must be a tuple or a NumPy array{where}"
    helpers = [
        value
        for value in map(_contents, function.__closure__ or ())
        if isinstance(value, FunctionType)
    ]
    if helpers:
        return f"its helper {helpers[0].__name__} needs @numba.njit{where}"
    lines = (line.strip() for line in text.splitlines())
    cause = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
    return f"{cause[:160]}{where}; keep to numbers, tuples, NumPy arrays and @numba.njit helpers"


def compile_for_ints(name: str, function: Any) -> tuple[Any, Any]:
    """The compiled function, and the Numba type of its result."""
    try:
        compiled = _fresh(function, {})
        compiled.compile((numba.int64,) * compiled.py_func.__code__.co_argcount)
    except Exception as error:  # Numba raises many kinds for code it cannot take
        raise BadTypeError(
            f"Numba cannot compile {name}: {_advice(error, _source(function))}"
        ) from None
    return compiled, compiled.nopython_signatures[0].return_type
