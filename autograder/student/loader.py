"""Compiles a module one top-level statement at a time.

Leftover script code that fails therefore costs none of the functions around it.
"""

import __future__

import ast
import re
from types import CodeType
from typing import NamedTuple

from autograder.student.rewriting import Import, one_name_each, spare_formatting, tolerate_imports
from autograder.student.syntax import UNREADABLE, Unreadable, top_level, unreadable

# Annotations are never evaluated, so one that names an absent library is free.
FLAGS = __future__.annotations.compiler_flag
_RETURN = re.compile(r"\s*return\b")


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


def statements(text: str, filename: str) -> list[Statement | Unreadable]:
    lines, pieces = text.split("\n"), list(top_level(text))
    module = ast.Module([piece for piece in pieces if isinstance(piece, ast.stmt)], [])
    compiled: list[Statement | Unreadable] = []
    for top in pieces:
        if isinstance(top, Unreadable):
            compiled.append(top)
            continue
        # Looking at the text first is quicker than walking every function.
        source = "\n".join(lines[top.lineno - 1 : top.end_lineno])
        try:
            if "import" in source and not isinstance(top, Import):
                tolerate_imports(top, module)
            if "print" in source:
                spare_formatting(top)
            compiled += [Statement(node, _compile(node, filename)) for node in one_name_each(top)]
        except UNREADABLE as error:  # such as a `return` outside any function
            compiled.append(unreadable(error, lines, top.lineno, top.end_lineno or top.lineno))
    return _with_cut_functions(compiled, lines)


def _compile(node: ast.stmt, filename: str) -> CodeType:
    return compile(ast.Module([node], []), filename, "exec", FLAGS, dont_inherit=True)


def _with_cut_functions(
    pieces: list[Statement | Unreadable], lines: list[str]
) -> list[Statement | Unreadable]:
    """A line at the margin ends a function early. A stranded `return` is that function's fault."""
    unfinished = None  # the last function, if it ends without returning
    for place, piece in enumerate(pieces):
        if isinstance(piece, Statement):
            if isinstance(node := piece.node, ast.FunctionDef):
                unfinished = None if _always_returns(node.body) else node
        elif piece.function and piece.certain:
            unfinished = None
        elif unfinished and any(map(_RETURN.match, lines[piece.first_line - 1 : piece.last_line])):
            below = range(unfinished.end_lineno or 0, piece.last_line)
            line = next(n for n in below if lines[n].strip()[:1] not in ("", "#")) + 1
            text = (
                f"It is not indented, so {unfinished.name} ends above it. Indent it or remove it."
            )
            pieces[place], unfinished = Unreadable(line, line, line, text, unfinished.name), None
    return pieces


def _always_returns(block: list[ast.stmt]) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _always_returns(last.body) and _always_returns(last.orelse)
    endless = isinstance(last, ast.While) and isinstance(last.test, ast.Constant)
    return endless or isinstance(last, ast.Return | ast.Raise | ast.Try | ast.With | ast.Match)
