"""The traits of code: the form of each statement, and what each operation is applied to.

A variable stands for the value that it was last given. So the traits do not depend on names,
layout, comments, the order of functions, or lines that feed nothing.
"""

import ast
import builtins
import contextlib
import functools
from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.reports.similarity.passages import Passage, code_of, new_passage

# Four hashes of an expression. The first is of its form as written, with every variable alike.
# The others are of its operation with none, one and two levels of the operations that feed it.
Value = tuple[int, ...]

_code = functools.lru_cache(maxsize=4096)(code_of)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LIBRARY_ATTRIBUTES = {
    name for kind in (np.ndarray, np.random.Generator, list, dict, set, str) for name in dir(kind)
}
_OWN = "own name"  # the label of whatever the student was free to name
_BUILTINS = set(dir(builtins))
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_UNORDERED = {"Add", "Mult", "BitAnd", "BitOr", "And", "Or", "Eq", "NotEq"}


def _leaf(label: str) -> Value:
    return (_code(label),) * 4


def _constant(constant: Any) -> Value:
    """Messages are easy to reword, so only a string that looks like a key is told apart."""
    if isinstance(constant, str):
        return _leaf(f"'{constant}" if constant.isidentifier() else "'")
    if isinstance(constant, int | float) and not isinstance(constant, bool):
        return (hash((constant,)),) * 4
    return _leaf(repr(constant))


def code_passages(
    file: str, statements: list[ast.stmt], fixed_names: Collection[str], modules: Collection[str]
) -> Iterator[Passage]:
    """One passage for each top-level definition, and one for all that stands between them.

    `fixed_names` are the functions that the assignment names, and `modules` the student's own.
    """
    reader = _TraitReader(fixed_names, modules)
    loose = [statement for statement in statements if not isinstance(statement, _DEFINITIONS)]
    reader.block(loose)
    if reader.traits:
        lines = sorted({line for statement in loose for line in _lines(statement)})
        yield new_passage("code", f"{file}, outside functions", reader.traits, file, lines)
    for statement in statements:
        if isinstance(statement, _DEFINITIONS):
            lines = sorted(_lines(statement))
            yield new_passage("code", statement.name, reader.definition(statement), file, lines)


def _lines(node: ast.stmt) -> set[int]:
    """Without its docstring, which is mostly the stub's."""
    match node:
        case ast.Expr(ast.Constant()):
            return set()
        case ast.FunctionDef(body=[ast.Expr(ast.Constant()) as text, following, *_]):
            return _span(node) - (_span(text) - {node.lineno, following.lineno})
    return _span(node)


def _span(node: ast.stmt) -> set[int]:
    return set(range(node.lineno, (node.end_lineno or node.lineno) + 1))


class _TraitReader:
    """Reads statements in the order in which they are written. It follows no branch or loop."""

    def __init__(self, fixed_names: Collection[str], modules: Collection[str]) -> None:
        self.fixed_names, self.modules = fixed_names, modules
        self.scope: ChainMap[str, Value] = ChainMap()
        self.imported: dict[str, str] = {}  # the label of each name
        self.libraries: set[str] = set()  # the imported names that are not the student's
        self.traits: list[tuple[int, int]] = []
        self.read: set[str] = set()
        self.assigned: list[tuple[str, range]] = []  # each variable, with the traits that set it

    def definition(self, node: ast.stmt) -> list[tuple[int, int]]:
        """Its traits, less those of variables that nothing reads."""
        self.traits, self.read, self.assigned = [], set(), []
        self.block([node])
        dead = {at for name, span in self.assigned if name not in self.read for at in span}
        return [trait for at, trait in enumerate(self.traits) if at not in dead]

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            start = len(self.traits)
            with contextlib.suppress(RecursionError):  # only this statement is lost
                if value := self.statement(statement):
                    self.traits.append((value[0], statement.lineno))
            match statement:
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                    self.assigned.append((name, range(start, len(self.traits))))

    def statement(self, node: ast.stmt) -> Value | None:
        match node:
            case ast.Assign():
                return self.assignment(node.targets, self.value(node.value))
            case ast.AugAssign():
                operands = [self.value(node.target), self.value(node.value)]
                value = self.operation(type(node.op).__name__, operands, node)
                return self.assignment([node.target], value)
            case ast.AnnAssign(target, _, ast.expr() as assigned):
                return self.assignment([target], self.value(assigned))
            case ast.Pass() | ast.AnnAssign():
                pass
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
                pass
            case ast.If(ast.Compare(ast.Name("__name__"))):
                pass  # trials of the code, which often come from the handout
            case ast.If(ast.Constant(truth)) | ast.While(ast.Constant(truth)) if not truth:
                self.block(node.orelse)
            case ast.If() | ast.While():
                header = self.operation(type(node).__name__, [self.value(node.test)], node)
                self.block(node.body + node.orelse)
                return header
            case ast.For():
                header = self.loop(node.target, node.iter)
                self.block(node.body + node.orelse)
                return header
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                with self.inner_scope(node.args):
                    self.block(node.body)
            case ast.ClassDef():
                with self.inner_scope():
                    self.block(node.body)
            case ast.Import() | ast.ImportFrom():
                self.note_imports(node)
            case _:
                return self.operation(type(node).__name__, self.children(node), node)
        return None

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name):
                self.read.add(name)
                if known := self.scope.get(name):
                    return (_code(_OWN), *known[1:])
                return _leaf(self.label(name))
            case ast.Constant(constant):
                return _constant(constant)
            case ast.Call():
                return self.call(node)
            case ast.BinOp():
                label = "dot" if isinstance(node.op, ast.MatMult) else type(node.op).__name__
                return self.operation(label, [self.value(node.left), self.value(node.right)], node)
            case ast.Attribute():
                label, operands = self.attribute(node)
                return self.operation(label, operands, node) if operands else _leaf(label)
            case ast.Compare():
                label = " ".join(type(op).__name__ for op in node.ops)
                operands = self.children(node)[:: -1 if label in _MIRRORED else 1]
                return self.operation(_MIRRORED.get(label, label), operands, node)
            case ast.BoolOp() | ast.UnaryOp():
                return self.operation(type(node.op).__name__, self.children(node), node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                with self.inner_scope():
                    loops = [self.loop(loop.target, loop.iter) for loop in node.generators]
                    tests = [self.value(test) for loop in node.generators for test in loop.ifs]
                    return self.operation("each", [*loops, *tests, *self.children(node)], node)
            case ast.Lambda():
                with self.inner_scope(node.args):
                    return self.operation("lambda", [self.value(node.body)], node)
            case ast.JoinedStr():
                return _constant("any text")
        return self.operation(type(node).__name__, self.children(node), node)

    def operation(self, label: str, operands: Sequence[Value], node: ast.stmt | ast.expr) -> Value:
        if not operands:
            return _leaf(label)
        code, levels = _code(label), zip(*operands, strict=True)
        written, one, two, three = (
            [hash((code, *sorted(level))) for level in levels]
            if label in _UNORDERED
            else [hash((code, *level)) for level in levels]
        )
        self.traits += (two, node.lineno), (three, node.lineno)
        return written, code, one, two

    def children(self, node: ast.AST) -> list[Value]:
        values = []
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                values.append(self.value(child))
            elif isinstance(child, ast.stmt):
                self.block([child])
            elif child._fields and not isinstance(child, ast.comprehension):
                values += self.children(child)
        return values

    def call(self, node: ast.Call) -> Value:
        """`np.sum(x)`, `sum(x)` and `x.sum()` are one operation."""
        if isinstance(node.func, ast.Attribute):
            label, operands = self.attribute(node.func)
        elif isinstance(node.func, ast.Name) and node.func.id not in self.scope:
            label, operands = self.label(node.func.id), []
        else:
            label, operands = "call", [self.value(node.func)]
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        return self.operation(label, [*operands, *map(self.value, arguments)], node)

    def attribute(self, node: ast.Attribute) -> tuple[str, list[Value]]:
        """Its label, and the object that has it unless that is a module."""
        root = node.value
        while isinstance(root, ast.Attribute):
            root = root.value
        if isinstance(root, ast.Name) and root.id in self.imported and root.id not in self.scope:
            return node.attr if root.id in self.libraries else self.label(node.attr), []
        return node.attr if node.attr in _LIBRARY_ATTRIBUTES else _OWN, [self.value(node.value)]

    def label(self, name: str) -> str:
        fixed = name in self.fixed_names or name in _BUILTINS
        return self.imported.get(name, name if fixed else _OWN)

    def note_imports(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            module = node.module or "" if isinstance(node, ast.ImportFrom) else alias.name
            name = alias.asname or alias.name.partition(".")[0]
            if module.partition(".")[0] in self.modules:
                self.imported[name] = self.label(alias.name)
            else:
                self.imported[name] = alias.name
                self.libraries.add(name)

    def assignment(self, targets: list[ast.expr], value: Value) -> Value:
        for target in targets:
            self.bind(target, value)
        return (hash((_code("="), value[0])), *value[1:])

    def loop(self, target: ast.expr, over: ast.expr) -> Value:
        item = self.operation("for", [self.value(over)], over)
        self.bind(target, item)
        return item

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.scope[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for position, part in enumerate(target.elts):
                self.bind(part, tuple(hash((position, level)) for level in value))
        else:
            self.operation("store", [self.value(target), value], target)

    @contextlib.contextmanager
    def inner_scope(self, parameters: ast.arguments | None = None) -> Iterator[None]:
        outer, self.scope = self.scope, self.scope.new_child()
        if parameters:
            named = parameters.posonlyargs + parameters.args + parameters.kwonlyargs
            self.scope.update({p.arg: _leaf(f"parameter {at}") for at, p in enumerate(named)})
        try:
            yield
        finally:
            self.scope = outer
