"""Turns a generator of moves into a function that hands each move on as it goes.

Numba saves and restores all of a generator's variables at each `yield`, which costs more than most
games' rules do.
"""

import ast
import inspect
import linecache
from types import CodeType, FunctionType

from pygames._snapshot import codes_in

EXTRA = "_put", "_out", "_count"


class _Fuser(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        if not (isinstance(node.value, ast.Yield) and node.value.value):
            return [node]
        move = ast.unparse(node.value.value)
        return self._at(node, f"_next = ({move}); _count = _put(_next, _out, _count)")

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return self._at(node, "return _count")

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node  # an inner one is left as it is

    def _at(self, node: ast.stmt, text: str) -> list[ast.stmt]:
        return ast.increment_lineno(ast.parse(text), node.lineno - 1).body


def fused(function: FunctionType) -> FunctionType | None:
    """With three more arguments, so that `yield move` is `count = put(move, out, count)`.

    It returns the count. None unless the very source that it was made from is at hand.
    """
    code = function.__code__

    def made_from(tree: ast.Module) -> list[CodeType]:
        codes = codes_in(compile(tree, code.co_filename, "exec", dont_inherit=True))
        place = code.co_name, code.co_firstlineno
        return [each for each in codes if (each.co_name, each.co_firstlineno) == place]

    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        names = {*code.co_varnames, *code.co_names, *code.co_freevars, *code.co_cellvars}
        if made_from(tree) != [code] or function.__defaults__ or names & {*EXTRA, "_next"}:
            return None
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
            node.args.args += map(ast.arg, EXTRA)
            node.body.append(ast.copy_location(ast.Return(), node))
            _Fuser().generic_visit(node)
    (new,) = made_from(ast.fix_missing_locations(tree))
    if not code.co_flags & ~new.co_flags & inspect.CO_GENERATOR:  # it was none, or still is one
        return None
    return FunctionType(new, function.__globals__, code.co_name, None, function.__closure__)
