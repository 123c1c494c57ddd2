"""Compiles a module one top-level statement at a time.

Leftover script code that fails therefore costs none of the functions around it.
"""

import __future__

import ast
import copy
import functools
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

# The name of the runner's context manager that lets one import fail.
TOLERATE_IMPORT = "__tolerate_import__"
Import = ast.Import | ast.ImportFrom


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType

    @property
    def may_take_long(self) -> bool:
        node = self.node
        if isinstance(node, ast.FunctionDef):
            defaults = [*node.args.defaults, *node.args.kw_defaults]
            computed = any(not isinstance(default, ast.Constant | None) for default in defaults)
            return computed or bool(node.decorator_list)
        if isinstance(node, ast.Assign | ast.Expr):
            return not isinstance(node.value, ast.Constant)
        return not isinstance(node, Import)


def statements(text: str, filename: str) -> Iterator[Statement]:
    module = ast.parse(text, filename)
    for top in module.body:
        if not isinstance(top, Import) and _may_import(top, text):
            _tolerate_imports(top, module)
        for node in _one_name_each(top):
            # Annotations are never evaluated, so one that names an absent library is free.
            flags = __future__.annotations.compiler_flag
            yield Statement(node, compile(ast.Module([node], []), filename, "exec", flags, True))


def names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, Import):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _may_import(node: ast.stmt, text: str) -> bool:
    """A quick look, since walking every function would take longer than compiling it."""
    return any("import" in line for line in _lines(text)[node.lineno - 1 : node.end_lineno])


@functools.lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split `import pandas, numpy`, so that one absent name does not take the others with it."""
    if not isinstance(node, Import):
        return [node]
    pieces = [copy.copy(node) for _ in node.names]
    for piece, name in zip(pieces, node.names, strict=True):
        piece.names = [name]
    return list(pieces)


def _tolerate_imports(node: ast.AST, scope: ast.AST, in_try: bool = False) -> None:
    """Rewrite each import inside `node`, so that a failed one only leaves its name unset."""
    if isinstance(node, ast.FunctionDef):
        scope, in_try = node, False
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        if not (block := getattr(node, field, None)):
            continue
        guarded = in_try or (field == "body" and bool(getattr(node, "handlers", None)))
        rewritten: list[ast.AST] = []
        for imports, run in itertools.groupby(block, lambda part: isinstance(part, Import)):
            pieces = [piece for part in run for piece in _one_name_each(part)]
            if not imports:
                for piece in pieces:
                    _tolerate_imports(piece, scope, guarded)
            rewritten += map(_tolerated, pieces) if imports else pieces
            # Code that has a fallback for a library that it uses must still see the error.
            rewritten += [piece for piece in pieces if imports and guarded and _used(piece, scope)]
        setattr(node, field, rewritten)


def _tolerated(node: ast.stmt) -> ast.stmt:
    arguments: list[ast.expr] = [ast.Constant(names_bound(node)[0]), ast.Constant(node.lineno)]
    call = ast.Call(ast.Name(TOLERATE_IMPORT, ast.Load()), arguments, [])
    return ast.fix_missing_locations(
        ast.copy_location(ast.With([ast.withitem(call)], [node]), node)
    )


def _used(node: ast.stmt, scope: ast.AST) -> bool:
    """Whether `scope` mentions anything that it imports from the same library."""
    parts = list(ast.walk(scope))
    mentioned = {"*", *(part.id for part in parts if isinstance(part, ast.Name))}
    imports = [each for part in parts if isinstance(part, Import) for each in _one_name_each(part)]
    alike = (each for each in imports if _library(each) == _library(node))
    return any(mentioned.intersection(names_bound(each)) for each in alike)


def _library(node: ast.stmt) -> str:
    assert isinstance(node, Import)
    return (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
