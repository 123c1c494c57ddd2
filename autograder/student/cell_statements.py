"""Each top-level statement of a cell, with the names that it sets and needs. None is run."""

import ast
import dis
import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

from autograder.student.loader import Statement, statements
from autograder.student.rewriting import Import
from autograder.student.syntax import Unreadable

Defining = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Soundness(enum.IntEnum):
    """Of several definitions of a name, the last of the soundest counts."""

    UNFINISHED = enum.auto()  # it still raises NotImplementedError, as its stub did
    HAS_SYNTAX_ERROR = enum.auto()
    BESIDE_SYNTAX_ERROR = enum.auto()  # so a kernel would run none of its cell
    SOUND = enum.auto()


@dataclass(eq=False)
class CellStatement:
    cell: int
    lines: range  # counted from 0
    node: ast.stmt | None  # None if Python cannot read it
    soundness: Soundness
    defines: set[str] = field(default_factory=set)  # by def, class, import or lambda
    assigns: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)  # as in `name[0] = 1` or `name.append(1)`
    needs: set[str] = field(default_factory=set)
    needs_at_once: set[str] = field(default_factory=set)  # and not only when it is called

    @property
    def position(self) -> tuple[int, int]:
        return self.cell, self.lines.start


def cell_statements(cell: int, text: str) -> list[CellStatement]:
    pieces, lines = statements(text, "cell"), text.split("\n")
    broken = any(isinstance(piece, Unreadable) for piece in pieces)
    soundness = Soundness.BESIDE_SYNTAX_ERROR if broken else Soundness.SOUND
    found: list[CellStatement] = []
    end = 0
    for piece in pieces:
        if isinstance(piece, Statement):
            found.append(_readable(cell, piece, soundness))
            end = max(end, found[-1].lines.stop)
            continue
        span = range(end, max(end, piece.last_line))
        if piece.function and piece.line <= end + 1 and (cut := _last_def(found, piece.function)):
            # A line at the margin has cut this function short, and the rest of it follows.
            below = (n for n in range(end + 1, len(lines)) if lines[n][:1].strip("# \t"))
            span = range(cut.lines.start, next(below, len(lines)))
            found.remove(cut)
        if piece.function:
            words = set(re.findall(r"\w+", "\n".join(lines[span.start : span.stop])))
            unsound = Soundness.HAS_SYNTAX_ERROR
            found.append(CellStatement(cell, span, None, unsound, {piece.function}, needs=words))
        end = max(end, piece.last_line)
    return found


def _last_def(found: list[CellStatement], name: str) -> CellStatement | None:
    last = next((s for s in reversed(found) if isinstance(s.node, ast.FunctionDef)), None)
    return last if last and name in last.defines else None


def _readable(cell: int, statement: Statement, soundness: Soundness) -> CellStatement:
    node = statement.node
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    found = CellStatement(cell, range(first - 1, node.end_lineno or first), node, soundness)
    if isinstance(node, ast.FunctionDef) and _is_unfinished(node):
        found.soundness = Soundness.UNFINISHED
    for operation, name in _global_names(statement.code):
        (found.assigns if operation == "STORE" else found.needs).add(name)
    is_def = isinstance(node, ast.FunctionDef)  # then only decorators and defaults are evaluated
    found.needs_at_once = found.needs & set(statement.code.co_names) if is_def else found.needs
    for part in _outside_functions(node):
        if isinstance(part, Defining):
            found.defines.add(part.name)
        elif isinstance(part, Import):
            found.defines |= {(a.asname or a.name).partition(".")[0] for a in part.names}
        elif isinstance(part, ast.Assign | ast.AnnAssign) and isinstance(part.value, ast.Lambda):
            found.defines |= found.assigns if part is node else set()
        elif isinstance(part, ast.Expr) and isinstance(part.value, ast.Call):
            found.changes |= _owner(part.value.func)
        elif isinstance(getattr(part, "ctx", None), ast.Store):
            found.changes |= _owner(part)
    found.assigns -= found.defines
    return found


def _is_unfinished(function: ast.FunctionDef) -> bool:
    """A stub's last line does no harm below a `return`."""
    for node in function.body:
        if _is_stub_line(node):
            return True
        if any(isinstance(part, ast.Return) for part in _outside_functions(node)):
            break
    return False


def _is_stub_line(node: ast.stmt) -> bool:
    raised = node.exc if isinstance(node, ast.Raise) else None
    return getattr(getattr(raised, "func", raised), "id", "") == "NotImplementedError"


def _global_names(code: CodeType) -> Iterator[tuple[str, str]]:
    """The compiler has already told global names from local ones."""
    codes = [code]
    for each in codes:  # grows as it goes
        codes += [constant for constant in each.co_consts if isinstance(constant, CodeType)]
        for instruction in dis.get_instructions(each):
            operation, _, scope = instruction.opname.partition("_")
            if scope in ("NAME", "GLOBAL") and (
                operation == "LOAD" or (operation == "STORE" and each is code)
            ):
                yield operation, instruction.argval


def _outside_functions(node: ast.AST) -> list[ast.AST]:
    parts = [node]
    for part in parts:  # grows as it goes
        parts += [] if isinstance(part, Defining | ast.Lambda) else ast.iter_child_nodes(part)
    return parts


def _owner(node: ast.AST) -> set[str]:
    """The `a` of `a.b[0]`, and nothing for a bare name."""
    inner = node
    while isinstance(inner, ast.Attribute | ast.Subscript):
        inner = inner.value
    return {inner.id} if isinstance(inner, ast.Name) and inner is not node else set()
