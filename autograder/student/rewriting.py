"""Two changes to a student's code that make unused imports and long prints free."""

import ast
import copy
import functools
import itertools
from collections.abc import Iterator

# The names under which the runner offers its side of each change.
TOLERATE_IMPORT, FOR_PRINTING = "__tolerate_import__", "__for_printing__"
Import = ast.Import | ast.ImportFrom


def names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, Import):
        return [(alias.asname or alias.name).partition(".")[0] for alias in node.names]
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split `import pandas, numpy`, so that one absent name does not take the others with it."""
    if not isinstance(node, Import):
        return [node]
    pieces = [copy.copy(node) for _ in node.names]
    for piece, name in zip(pieces, node.names, strict=True):
        piece.names = [name]
    return list(pieces)


def tolerate_imports(node: ast.AST, scope: ast.AST, in_try: bool = False) -> None:
    """Rewrite each import inside `node`, so that a failed one only leaves its name unset."""
    if isinstance(node, ast.FunctionDef):
        scope, in_try = node, False
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        if not (block := getattr(node, field, None)):
            continue
        guarded = in_try or (field == "body" and bool(getattr(node, "handlers", None)))
        rewritten: list[ast.AST] = []
        for imports, run in itertools.groupby(block, lambda part: isinstance(part, Import)):
            pieces = [piece for part in run for piece in one_name_each(part)]
            if not imports:
                for piece in pieces:
                    tolerate_imports(piece, scope, guarded)
            rewritten += map(_tolerated, pieces) if imports else pieces
            # Code that has a fallback for a library that it uses must still see the error.
            if imports and guarded:
                rewritten += [each for each in pieces if _library(each) in _libraries_used(scope)]
        setattr(node, field, rewritten)


def _tolerated(node: ast.stmt) -> ast.stmt:
    arguments: list[ast.expr] = [ast.Constant(names_bound(node)[0]), ast.Constant(node.lineno)]
    call = ast.Call(ast.Name(TOLERATE_IMPORT, ast.Load()), arguments, [])
    return ast.fix_missing_locations(
        ast.copy_location(ast.With([ast.withitem(call)], [node]), node)
    )


@functools.lru_cache(maxsize=8)
def _libraries_used(scope: ast.AST) -> set[str]:
    """Those from which `scope` imports something that it also mentions."""
    parts = list(ast.walk(scope))
    mentioned = {"*", *(part.id for part in parts if isinstance(part, ast.Name))}
    imports = (each for part in parts if isinstance(part, Import) for each in one_name_each(part))
    return {_library(each) for each in imports if mentioned.intersection(names_bound(each))}


def _library(node: ast.stmt) -> str:
    assert isinstance(node, Import)
    return (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


def spare_formatting(node: ast.AST) -> None:
    """Pass what a print formats through the runner, which drops it once nobody will read it."""
    calls = (part for part in ast.walk(node) if isinstance(part, ast.Call))
    for call in [call for call in calls if getattr(call.func, "id", None) == "print"]:
        for part in [] if any(k.arg == "file" for k in call.keywords) else _formatting(call):
            if isinstance(part, ast.FormattedValue) and not part.format_spec:
                part.value = _for_printing(part.value)
            elif isinstance(part, ast.Call):
                part.args = [
                    a if isinstance(a, ast.Starred) else _for_printing(a) for a in part.args
                ]


def _formatting(call: ast.Call) -> Iterator[ast.expr]:
    """The fields of f-strings, and the calls to str, whose text goes straight to the print."""
    waiting = list(call.args)
    for part in waiting:  # grows as it goes
        if isinstance(part, ast.JoinedStr):
            yield from part.values
        elif isinstance(part, ast.BinOp) and isinstance(part.op, ast.Add):
            waiting += [part.left, part.right]
        elif isinstance(part, ast.Call) and getattr(part.func, "id", None) in ("str", "repr"):
            yield part


def _for_printing(value: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(FOR_PRINTING, ast.Load()), [value], [])
    return ast.fix_missing_locations(ast.copy_location(call, value))
