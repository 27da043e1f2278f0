"""A user's functions, compiled by Numba and checked against plain Python.

A solver calls `prepared` with its functions and a `link` that wraps the compiled ones for its
kernel. It keeps the result while the kernel runs, and gives `verify` some states that it reaches.

Numba freezes globals, so code is reused only while all that it refers to is unchanged. Numba never
frees code either, so functions that keep coming back with other numbers get code that reads them
from memory.
"""

import inspect
import threading
import warnings
import weakref
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, Generic, NamedTuple, TypeVar

from numba.extending import is_jitted

from pygames._checks import shown
from pygames._core.common.user_compiler import Compiler
from pygames._core.common.user_plain import Interpreter, LineCounter, TooSlow, Wrapping
from pygames._core.common.user_sources import Survey, root_helper
from pygames.errors import BadTypeError, BadValueError, InputError

T = TypeVar("T")
MOST_KEPT = 32  # shapes of code
MOST_FROZEN = 4  # builds of one shape with its numbers as constants, which run a little faster
MOST_REMEMBERED = 256  # samples that one build has passed
MOST_LINES = 1_000_000  # of plain Python, for one sample


class Role(NamedTuple):
    """What a solver wants of one function. Its arguments are all ints."""

    name: str
    parameters: tuple[str, ...]
    read: Callable[[Any], object]  # the part of a result that matters, in a form that compares
    may_wrap: bool = False  # whether to rely on int64 overflow is only worth a warning


class _Raised(NamedTuple):
    error: Exception


class _Build:
    def __init__(self, link: Any, functions: dict[Role, Any], survey: Survey, variable: bool):
        compiler = Compiler(survey, variable)
        self.compiled = {
            role: compiler.compile(role.name, function, len(role.parameters))
            for role, function in functions.items()
        }
        self.linked = link(*self.compiled.values())
        self._stores, self._helpers = compiler.stores, compiler.by_place
        self.user: Callable[[], Prepared[Any] | None] = lambda: None
        self.load(functions, survey)

    def load(self, functions: dict[Role, Any], survey: Survey) -> None:
        interpreter = Interpreter(survey, self._helpers)
        self.plain = {
            role: interpreter.function(function, root_helper(function)._replace(signatures=()))
            for role, function in functions.items()
        }
        for key, store in self._stores.items():
            store[...] = survey.numbers[key]
        self.digest = survey.digest
        self.passed: dict[Hashable, str] = {}  # with the warning, if any


class Prepared(Generic[T]):
    """`linked` answers for these functions, with today's globals, while this object lives."""

    def __init__(self, build: _Build) -> None:
        self.linked: T = build.linked
        self._build = build

    def verify(
        self, key: Hashable, sample: Callable[[], Iterable[tuple[Role, tuple[int, ...]]]]
    ) -> None:
        """Refuse unless plain Python agrees on each call in the sample, which `key` names."""
        passed = self._build.passed
        warning = passed.get(key)
        if warning is None:
            counter, warning = LineCounter(), ""
            for role, state in sample():
                warning = self._compare(role, state, counter) or warning
                if counter.lines > MOST_LINES:
                    break
            if len(passed) >= MOST_REMEMBERED:
                passed.clear()
            passed[key] = warning
        if warning:
            warnings.warn(warning, RuntimeWarning, stacklevel=4)

    def _compare(self, role: Role, state: tuple[int, ...], counter: LineCounter) -> str | None:
        try:
            compiled = role.read(self._build.compiled[role](*state))
        except Exception:  # the solver reports it, if it comes to this state
            return None

        def plain(kind: type[int]) -> object:
            try:
                return counter.run(lambda: role.read(self._build.plain[role](*map(kind, state))))
            except (TooSlow, RecursionError, TypeError, AttributeError):
                return compiled  # no second opinion: some code runs only when compiled
            except Exception as error:
                return _Raised(error)

        answer = plain(int)
        if answer == compiled:
            return None
        place = ", ".join(map("{}={}".format, role.parameters, state))
        did = (
            f"raises {answer.error!r}" if isinstance(answer, _Raised) else f"gives {shown(answer)}"
        )
        difference = (
            f"at {place}, {role.name} gives {shown(compiled)} when compiled, "
            f"but {did} in plain Python"
        )
        if role.may_wrap and plain(Wrapping) == compiled:
            return (
                f"{difference}. The answer is for ints that wrap round at 64 bits; "
                "if you mean that, do the arithmetic in np.int64 or np.uint64"
            )
        raise BadValueError(
            f"{difference}. Compiled ints have 64 bits and stay ints, so that 2**64 and 2**-1 are "
            "both 0: write 2.0 where you need a float"
        )


@dataclass
class _Family:
    """The builds of one shape of code."""

    frozen: list[_Build] = field(default_factory=list)
    variable: list[_Build] = field(default_factory=list)  # as many as were ever in use at once
    can_vary: bool = True

    def build_for(self, link: Any, functions: dict[Role, Any], survey: Survey) -> _Build:
        for build in self.frozen + self.variable:
            if build.digest == survey.digest:
                return build
        for build in self.variable:
            if build.user() is None:
                build.load(functions, survey)
                return build
        if self.can_vary and len(self.frozen) >= MOST_FROZEN:
            try:
                self.variable.append(_Build(link, functions, survey, variable=True))
                return self.variable[-1]
            except InputError:  # some number must be a constant, as an index of a mixed tuple must
                self.can_vary = False
        self.frozen = [*self.frozen[-MOST_KEPT:], _Build(link, functions, survey, variable=False)]
        return self.frozen[-1]


_families: dict[Hashable, _Family] = {}
_lock = threading.RLock()


def check_function(name: str, function: Any, parameters: tuple[str, ...]) -> None:
    source = function.py_func if is_jitted(function) else function
    wanted = f"{name} must be a plain function of ({', '.join(parameters)})"
    if not isinstance(source, FunctionType):
        raise BadTypeError(f"{wanted}, not {shown(function)}")
    signature = inspect.signature(source)
    if not source.__code__.co_argcount == len(signature.parameters) == len(parameters):
        raise BadTypeError(f"{wanted}, not of {signature}")


def prepared(link: Callable[..., T], functions: dict[Role, Any]) -> Prepared[T]:
    """Compile functions that `check_function` has passed, unless that is done, and link them."""
    with _lock:
        survey = Survey(tuple(functions.values()))
        key = link, survey.shape
        family = _families[key] = _families.pop(key, _Family())
        if len(_families) > MOST_KEPT:
            del _families[next(iter(_families))]
        build = family.build_for(link, functions, survey)
        user = build.user() or Prepared(build)
        build.user = weakref.ref(user)
        return user


def result_type(compiled: Any) -> Any:
    return compiled.nopython_signatures[0].return_type
