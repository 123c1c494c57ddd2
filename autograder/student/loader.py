"""Imports a submission from memory, one top-level statement at a time.

Leftover script code that fails therefore costs none of the functions around it.
"""

import __future__

import ast
import copy
import functools
import importlib.abc
import importlib.machinery
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol

MAX_PROBLEMS = 20
MAX_TEXT = 1000


@dataclass
class Problem:
    """A top-level statement failed, or with `fatal` a whole file."""

    path: str
    line: int
    text: str
    fatal: bool = False


class Watcher(Protocol):
    def starting(self, module: ModuleType) -> None:
        """A module is about to run."""

    def running(self, path: str, line: int) -> None:
        """A statement that could take long is about to run."""

    def ran(self, module: ModuleType) -> None:
        """A statement has run, and may have defined a question."""


def describe(error: BaseException) -> str:
    try:
        text = str(error)[: MAX_TEXT + 1]
    except BaseException:
        text = ""
    text = text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + " ... (cut)"
    return f"{type(error).__name__}: {text}".removesuffix(": ").encode(errors="replace").decode()


class SubmissionLoader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(
        self,
        sources: Mapping[str, bytes],
        questions: Collection[str],
        skipped: Collection[tuple[str, int]],
        watcher: Watcher,
        folder: str = "",  # where a debugger can find the files
    ) -> None:
        self._sources, self._skipped, self._watcher = sources, skipped, watcher
        self._folder = Path(folder)
        self.paths_by_filename = {str(self._folder / path): path for path in sources}
        self.problems: list[Problem] = []
        # An answer module always imports, so that its callers can still be graded.
        self._paths = {
            module: f"{module}.py" for module in (q.partition(".")[0] for q in questions)
        }
        self._packages = set()
        for path in sources:
            parts = path.removesuffix(".py").split("/")
            self._packages |= {".".join(parts[:end]) for end in range(1, len(parts))}
            self._paths.setdefault(".".join(parts).removesuffix(".__init__"), path)

    def find_spec(
        self, name: str, path: Any = None, target: Any = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name not in self._paths and name not in self._packages:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=name in self._packages)

    def exec_module(self, module: ModuleType) -> None:
        self._watcher.starting(module)
        path = self._paths.get(module.__name__, "")
        module.__file__ = str(self._folder / path)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                steps = list(self._compile(path))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None) or 1
            self.problems.append(Problem(path, line, describe(error), fatal=True))
            return
        for statement, run in steps:
            if (path, statement.lineno) in self._skipped:
                continue
            if _may_take_long(statement):
                self._watcher.running(path, statement.lineno)
            try:
                run(vars(module))
            except BaseException as error:
                if len(self.problems) < MAX_PROBLEMS:
                    self.problems.append(Problem(path, statement.lineno, describe(error)))
            self._watcher.ran(module)

    def _compile(self, path: str) -> Iterator[tuple[ast.stmt, Callable[[dict[str, Any]], None]]]:
        filename = str(self._folder / path)
        for statement in ast.parse(self._sources.get(path, b""), path).body:
            for piece in _one_name_each(statement):
                tree = ast.Module([piece], [])
                # Annotations are never evaluated, so one that names an absent library is free.
                code = compile(tree, filename, "exec", __future__.annotations.compiler_flag, True)
                yield piece, functools.partial(exec, code)


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    """Split `import pandas, numpy`, so that one absent name does not take the others with it."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    pieces: list[ast.stmt] = []
    for name in statement.names:
        piece = copy.copy(statement)
        piece.names = [name]
        pieces.append(piece)
    return pieces


def _may_take_long(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.FunctionDef):
        defaults = [*statement.args.defaults, *statement.args.kw_defaults]
        computed = any(not isinstance(default, ast.Constant | None) for default in defaults)
        return computed or bool(statement.decorator_list)
    if isinstance(statement, ast.Assign | ast.Expr):
        return not isinstance(statement.value, ast.Constant)
    return not isinstance(statement, ast.Import | ast.ImportFrom)
