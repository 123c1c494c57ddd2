"""An answer key: reference, known mistakes and checks, in the grader's process."""

import contextlib
import copy
import functools
import importlib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checking import Question, Tolerance
from autograder.checking.reference import Mistake, Reference
from autograder.checking.values import Raises, plain
from autograder.course import Assignment
from autograder.course.layout import COURSE_FOLDERS
from autograder.errors import UserError
from autograder.sandbox.program import Code
from autograder.sandbox.wire import Signature


def import_folders(assignment: Assignment) -> list[Path]:
    """The reference comes before the stubs, which have the same names."""
    return [assignment.secret, assignment.hidden, assignment.public, assignment.root]


@contextlib.contextmanager
def course_imports(assignment: Assignment) -> Iterator[None]:
    """Import from a course and forget it again, since assignments share module names."""
    path, known = sys.path[:], set(sys.modules)
    sys.path[:0] = map(str, import_folders(assignment))
    importlib.invalidate_caches()
    # Bytecode would be a second copy of the solutions, and can outlive a quick edit.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, writes_bytecode
        folders = tuple(str(assignment.root / folder) for folder in COURSE_FOLDERS)
        for name in set(sys.modules) - known:
            if str(vars(sys.modules[name]).get("__file__")).startswith(folders):
                del sys.modules[name]


class AnswerKey:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.functions: dict[str, Callable[..., Any]] = {}
        with course_imports(assignment):
            for name in [*assignment.modules, *_present(assignment.hidden, "oracle")]:
                for function_name, function in _functions(_import(name, assignment)):
                    self.functions[f"{name}.{function_name}"] = function
            questions = getattr(_import("checks", assignment), "QUESTIONS", [])
            mistakes = self._load_mistakes()
            self.pictures = None
            for name in _present(assignment.hidden, "pictures"):
                self.pictures = _import(name, assignment).pictures
        self.questions: dict[str, Question] = {question.id: question for question in questions}
        self._refuse_gaps(mistakes)
        self.signatures = {name: _signature(self.functions[name]) for name in assignment.questions}
        parameters = {name: signature.names for name, signature in self.signatures.items()}
        self.reference = Reference(self._evaluate, parameters, mistakes)

    def tolerance(self, question: str) -> Tolerance:
        setting = self.assignment.questions[question].tolerance
        setting = setting or self.assignment.settings.tolerance
        return Tolerance(setting.relative, setting.absolute)

    def code(self, sources: dict[str, bytes]) -> Code:
        return Code(sources, self.signatures, self.assignment.settings.limits.memory_mb)

    def _evaluate(self, name: str, args: Sequence[Any]) -> Any:
        try:
            with np.errstate(all="ignore"):
                return plain(self.functions[name](*copy.deepcopy(tuple(args))))
        except Exception as error:
            if name.startswith("oracle."):
                raise
            builtin = (kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            return Raises(next(builtin).__name__)

    def _load_mistakes(self) -> list[Mistake]:
        modules = [
            _import(n, self.assignment) for n in _present(self.assignment.secret, "mistakes")
        ]
        for found in pkgutil.iter_modules([str(self.assignment.secret / "mistakes")], "mistakes."):
            modules.append(_import(found.name, self.assignment))
        mistakes = []
        for module in modules:
            for name, function in _functions(module):
                for number, (question, hint, form) in enumerate(getattr(function, "mistakes", [])):
                    mistakes.append(Mistake(f"{module.__name__}.{name}[{number}]", question, hint))
                    self.functions[mistakes[-1].name] = functools.partial(function, **form)
        return mistakes

    def _refuse_gaps(self, mistakes: list[Mistake]) -> None:
        assignment = self.assignment
        for name in assignment.questions:
            where = f"{assignment.secret / 'assignment.toml'}, question {name}"
            if name not in self.functions:
                raise UserError(f"{where}: the reference has no such function.")
            if name not in self.questions or not self.questions[name].examples:
                raise UserError(f"{where}: QUESTIONS in checks gives no example for it.")
        for mistake in mistakes:
            if mistake.question not in assignment.questions:
                raise UserError(
                    f"{mistake.name} is for {mistake.question}, which assignment.toml does not "
                    "list. To drop a question, give it `enabled = false`."
                )


def _present(folder: Path, name: str) -> list[str]:
    return [name] if (folder / f"{name}.py").is_file() or (folder / name).is_dir() else []


def _import(name: str, assignment: Assignment) -> ModuleType:
    try:
        return importlib.import_module(name)
    except Exception as error:
        detail = "".join(traceback.format_exception(error, limit=-1)).strip()
        raise UserError(f"Module {name} of {assignment.name} does not import.\n{detail}") from error


def _functions(module: ModuleType) -> Iterator[tuple[str, Callable[..., Any]]]:
    for name, value in vars(module).items():
        if callable(value) and getattr(value, "__module__", None) == module.__name__:
            yield name, value


def _signature(function: Callable[..., Any]) -> Signature:
    parameters = inspect.signature(function).parameters.values()
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    return Signature([parameter.name for parameter in parameters], required)
