"""Compiles copies of a user's functions and helpers: bounds-checked, and with today's globals."""

import functools
import re
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import FixupArgs
from numba.extending import intrinsic, overload
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from pygames._core.common.user_sources import (
    Copier,
    Helper,
    Survey,
    closure,
    is_library,
    overloads,
    root_helper,
)
from pygames.errors import BadTypeError, BadValueError

READERS = "<readers>"  # among a copy's globals: by name, what reads each of its variables
# Every draw in compiled code starts here, whatever it was called and wherever it was made.
RANDOM_STATE = re.compile(r"numba_get_(np|py)_random_state")
GENERATOR = re.compile(r"NumPyRandom|numpy\.random|default_rng|random\.(System)?Random")


def _reader(value: Any, store: NDArray[Any]) -> Any:
    """A function for compiled code, which gives what is then in `store`, typed like `value`."""
    is_array = isinstance(value, np.ndarray)
    kind = numba.typeof(store).copy(readonly=True) if is_array else numba.typeof(value)

    def generate(context: Any, builder: Any, *_: object) -> Any:
        address = context.add_dynamic_addr(builder, store.ctypes.data, info="variable")
        if not is_array:
            return builder.load(builder.bitcast(address, context.get_value_type(kind).as_pointer()))
        array, size = context.make_array(kind)(context, builder), numba.intp
        shape, strides = (
            [context.get_constant(size, each) for each in sizes]
            for sizes in (store.shape, store.strides)
        )
        data = builder.bitcast(address, array.data.type)
        return populate_array(array, data, shape, strides, store.itemsize, None)._getvalue()

    return intrinsic(lambda context: (kind(), generate))


@register_pass(mutates_CFG=False, analysis_only=False)
class _ReadVariables(FunctionPass):
    """Turns `x = name`, which Numba would freeze, into `x = reader()`."""

    _name = "pygames_read_variables"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        readers = state.func_id.func.__globals__[READERS]
        for block in state.func_ir.blocks.values():
            for line in list(block.find_insts(ir.Assign)):
                if isinstance(line.value, ir.Global | ir.FreeVar) and line.value.name in readers:
                    reader = block.scope.redefine("$reader", line.loc)
                    found = ir.Global("reader", readers[line.value.name], line.loc)
                    block.body.insert(block.body.index(line), ir.Assign(found, reader, line.loc))
                    line.value = ir.Expr.call(reader, (), (), line.loc)
        # Later passes fold constants through this index, which still has the frozen values.
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


class _WithVariables(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_ReadVariables, FixupArgs)
        passes.finalize()
        return [passes]


def _raising_ufunc(kernel: Any, ufunc: Any) -> Any:
    """`ufunc` loses its kernel's exceptions, so call the kernel on each element first."""
    names = kernel.py_func.__code__.co_varnames[: ufunc.nin]
    arguments, items = ", ".join(names), ", ".join(f"_cell[{i}].item()" for i in range(ufunc.nin))
    return numba.njit(
        eval(  # Numba has no way to map over a tuple of any length
            f"lambda {arguments}, _out=None: ("
            f"[_kernel({items}) for _cell in _np.nditer(({arguments}, 0))], "
            f"_ufunc({arguments}) if _out is None else _ufunc({arguments}, _out))[1]",
            {"_kernel": kernel, "_ufunc": ufunc, "_np": np, "__name__": __name__},
        )
    )


class Compiler(Copier):
    """With `variable`, the survey's numbers are read from `stores` as the code runs."""

    def __init__(self, survey: Survey, variable: bool) -> None:
        super().__init__()
        self.stores = {
            key: np.array(value, order="C") for key, value in survey.numbers.items() if variable
        }
        self.by_place: dict[int, Any] = {}
        self._survey, self._in_overload = survey, False

    def compile(self, name: str, function: Any, arity: int) -> Any:
        helper = root_helper(function)
        try:
            compiled = self.function(function, helper._replace(signatures=()))
            compiled.compile((numba.int64,) * arity)
        except Exception as error:  # Numba raises many kinds for code it cannot take
            if not GENERATOR.search(str(error)):
                advice = _advice(error, helper.source)
                raise BadTypeError(f"Numba cannot compile {name}: {advice}") from None
        else:
            if not RANDOM_STATE.search(compiled.inspect_llvm(compiled.signatures[0])):
                return compiled
        raise BadValueError(
            f"{name} must not draw random numbers, even in a helper: "
            "an exact answer needs fixed rules"
        )

    def wrapped(self, original: Any, copy: FunctionType, helper: Helper) -> Any:
        place = self._survey.places[original]
        copy.__globals__[READERS] = readers = {
            name: _reader(self._survey.numbers[at, name], store)
            for (at, name), store in self.stores.items()
            if at == place
        }
        pipeline: dict[str, Any] = {"pipeline_class": _WithVariables} if readers else {}
        self.by_place[place] = numba.njit(copy, boundscheck=True, **helper.options, **pipeline)
        return self.by_place[place]

    def finished(self, original: Any, helper: Helper) -> None:
        kernel = self.copies[original]
        for signature in helper.signatures:  # which may convert the arguments
            kernel.compile(signature)
        if helper.signatures:
            kernel.disable_compile()
        if helper.elementwise:
            options = {name: on for name, on in helper.options.items() if name == "fastmath"}
            vectorize = numba.vectorize(list(helper.signatures), boundscheck=True, **options)
            self.copies[original] = _raising_ufunc(kernel, vectorize(kernel.py_func))

    def other(self, value: Any, names: tuple[str, ...]) -> Any:
        if isinstance(value, np.ndarray):
            return value.copy()
        if not isinstance(value, FunctionType) or is_library(value):
            return value
        templates = overloads(value)
        if value not in self.copies and (templates or self._in_overload):
            # Numba keeps what it compiled for an overload, so register the same ones on a copy.
            outer, self._in_overload = self._in_overload, True
            self.copies[value] = copy = self.blank(value)
            self.fill(copy, value)
            for template in templates:
                options = template._jit_options | {"boundscheck": True}
                overload(copy, options, strict=False)(self.other(template._overload_func, ()))
            self._in_overload = outer
            self.by_place[self._survey.places[value]] = callable_from_python(copy)
        return self.copies.get(value, value)


@functools.lru_cache(maxsize=64)
def callable_from_python(function: Any) -> Any:
    """For an intrinsic or an overload, which only compiled code can call."""
    return numba.njit(lambda *arguments: function(*arguments))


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
        for value in closure(function).values()
        if isinstance(value, FunctionType) and not overloads(value)
    ]
    if helpers:
        return f"its helper {helpers[0].__name__} needs @numba.njit{where}"
    lines = (line.strip() for line in text.splitlines())
    cause = next((line for line in lines if line and not line.startswith("Failed in")), repr(error))
    return f"{cause[:160]}{where}; keep to numbers, tuples, NumPy arrays and @numba.njit helpers"
