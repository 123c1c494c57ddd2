"""Counts the work of a call in steps, which no load on the machine can move.

A step is one operation, or one item that an operation makes or reads in bulk. So `ys[:k].sum()` is
about k steps, whether Python or numpy adds them up. Prints and plots count for nothing.
"""

import ast
import contextlib
import copy
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from autograder.student.loader import FLAGS, Statement

COUNTER = "__work__"
# These read every item that they are given, although their result is small or None.
_READ_IN_BULK = """
    all allclose amax amin any argmax argmin array_equal average count count_nonzero dot einsum
    fmean fsum inner matmul max mean median min nanmean nanstd nansum nanvar norm prod pstdev ptp
    pvariance reduce remove reverse set sort std stdev sum sumprod unique var variance vdot
"""
_SHOWING = {"print", "pprint", "plt", "ax", "logging", "logger", "sys"}


class WorkCounter:
    def __init__(self, limit: float, stop: Callable[[], Any]) -> None:
        self._limit, self._stop = limit, stop
        self.total, self._paused = 0, False
        self._alone = self._holders([])

    def made(self, value: Any) -> Any:
        """One operation, and the items of its result if that is new and not a view."""
        if type(value) in (list, tuple, set, dict, np.ndarray):
            is_new = sys.getrefcount(value) <= self._alone and getattr(value, "base", None) is None
            self.total += _size(value) * is_new
        return self.step(value)

    def read(self, value: Any) -> Any:
        self.total += _size(value)
        return value

    def searched(self, value: Any) -> Any:
        return value if isinstance(value, set | frozenset | dict) else self.read(value)

    def step(self, value: Any = None) -> Any:
        self.total += 1
        if self.total > self._limit and not self._paused:
            self._stop()
        return value

    def pause(self) -> tuple[int, bool]:
        before, self._paused = (self.total, self._paused), True
        return before

    def resume(self, before: tuple[int, bool], value: Any) -> Any:
        self.total, self._paused = before
        return value

    def _holders(self, value: Any) -> int:
        """How many references `made` sees to a value that nothing else holds."""
        return sys.getrefcount(value)


@contextlib.contextmanager
def counting(statements: Iterable[Statement]) -> Iterator[None]:
    """Give the submission's functions code that reports to COUNTER, for a while."""
    counted: dict[tuple[Any, ...], CodeType] = {}
    for node, code in (each for each in statements if any(_nested(each.code))):
        module = ast.fix_missing_locations(ast.Module([_Counting().visit(copy.deepcopy(node))], []))
        recompiled = compile(module, code.co_filename, "exec", FLAGS, True)
        counted |= {_identity(inner): inner for inner in _nested(recompiled)}
    functions = (each for each in gc.get_objects() if type(each) is FunctionType)
    originals = {each: each.__code__ for each in functions if _identity(each.__code__) in counted}
    try:
        for function, original in originals.items():
            function.__code__ = counted[_identity(original)]
        yield
    finally:
        for function, original in originals.items():
            function.__code__ = original


class _Counting(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        root = node.func
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and root.id in _SHOWING:
            return _report("resume", _report("pause"), node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        if name in _READ_IN_BULK.split() or (name == "index" and len(node.args) == 1):
            node.args = [a if isinstance(a, ast.Starred) else _report("read", a) for a in node.args]
            if isinstance(node.func, ast.Attribute):
                node.func.value = _report("read", node.func.value)
        return _report("made", node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.MatMult):
            node.left, node.right = _report("read", node.left), _report("read", node.right)
        return _report("made", node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            node.comparators[0] = _report("searched", node.comparators[0])
        return _report("made", node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        return _report("made", node) if isinstance(node.ctx, ast.Load) else node

    def visit_For(self, node: ast.For | ast.While) -> ast.stmt:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_report("step")))
        return node

    visit_While = visit_For

    def visit_comprehension(self, node: ast.comprehension) -> ast.comprehension:
        self.generic_visit(node)
        node.ifs.insert(0, _report("step", ast.Constant(True)))
        return node

    def visit_JoinedStr(self, node: ast.AST) -> ast.AST:
        return node

    visit_MatchValue = visit_JoinedStr  # a pattern may not hold a call


def _report(method: str, *args: ast.expr) -> ast.expr:
    counter = ast.Attribute(ast.Name(COUNTER, ast.Load()), method, ast.Load())
    return ast.Call(counter, list(args), [])


def _size(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.size
    return len(value) if isinstance(value, list | tuple | set | dict) else 0


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _identity(code: CodeType) -> tuple[Any, ...]:
    """The same for a function's code with and without counting."""
    parameters = code.co_varnames[: code.co_argcount]
    return code.co_filename, code.co_firstlineno, code.co_name, parameters, code.co_freevars
