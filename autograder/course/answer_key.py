"""An answer key: reference, known mistakes and checks, in the grader's process."""

import contextlib
import functools
import importlib
import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checking import Question, Tolerance
from autograder.checking.caller import CallRules, MarkScheme, QuestionTerms
from autograder.checking.failure import Raised, StaffError
from autograder.checking.reference import Evaluation, Mistake, Reference
from autograder.checking.trial import Answer
from autograder.checking.values import Arguments, OutsideContract, decode, encode
from autograder.course import Assignment
from autograder.course.layout import COURSE_FOLDERS
from autograder.errors import UserError
from autograder.student.reply import describe_error, raised_on_purpose
from autograder.student.sources import Signature, SubmittedCode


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
        self.signatures = {name: self._signature(name) for name in assignment.questions}
        parameters = {name: signature.names for name, signature in self.signatures.items()}
        self.reference = Reference(self._evaluate, parameters, mistakes)
        terms = {
            name: QuestionTerms(
                assignment.seconds(name), self.tolerance(name), q.may_change_arguments
            )
            for name, q in assignment.questions.items()
        }
        self.scheme = MarkScheme(self.questions, terms, self.reference)
        self._mistakes = {mistake.name for mistake in mistakes}
        self._own_files = {str(assignment.secret / name) for name in assignment.reference_sources()}

    def tolerance(self, question: str) -> Tolerance:
        setting = self.assignment.questions[question].tolerance
        setting = setting or self.assignment.settings.tolerance
        return Tolerance(setting.relative, setting.absolute)

    def code(self, sources: dict[str, bytes], origins: dict[str, str]) -> SubmittedCode:
        memory_mb = self.assignment.settings.limits.memory_mb
        return SubmittedCode(sources, self.signatures, memory_mb, origins)

    def unsound_examples(self) -> dict[str, str]:
        """For each question with an example that cannot be judged, why not."""
        faults = {}
        for name in self.assignment.questions:
            try:
                for example in self.questions[name].examples:
                    self.reference.answer(name, example.args)
            except StaffError as error:
                faults[name] = str(error)
        return faults

    def _evaluate(self, name: str, args: Arguments) -> Evaluation:
        given, overflows, is_mistake = decode(args.encoded), [], name in self._mistakes
        try:
            with np.errstate(all="ignore", over="call", call=lambda *_: overflows.append(True)):
                value = self.functions[name](*given)
        except Exception as error:
            classes = [kind.__name__ for kind in type(error).__mro__]
            meant = is_mistake or raised_on_purpose(error, self._own_files)
            return Evaluation(raised=classes, crash="" if meant else self._locate(error))
        if value is None and name in self.signatures and encode(given, opaque=True) != encode(args):
            raise StaffError(
                f"{name}: the reference changes an argument and returns None. Only what a function "
                "returns is judged, so have it return its result as well."
            )
        try:
            return Evaluation(decode(encode(value, opaque=is_mistake)), (), bool(overflows))
        except OutsideContract as error:
            raise StaffError.outside_contract(name, "the reference's result", error) from None

    def _locate(self, error: Exception) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).is_relative_to(self.assignment.secret)]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        return describe_error(error) + where

    def _signature(self, question: str) -> Signature:
        parameters = inspect.signature(self.functions[question]).parameters.values()
        required = sum(parameter.default is parameter.empty for parameter in parameters)
        in_place = self.assignment.questions[question].may_change_arguments
        return Signature([parameter.name for parameter in parameters], required, in_place)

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


class OwnFunction:
    """Answers as a submission would, with the reference or a known mistake."""

    def __init__(self, key: AnswerKey, name: str) -> None:
        self._reference, self._name = key.reference, name
        self.inputs: list[Arguments] = []

    def call(self, question: str, args: Arguments, rules: CallRules) -> Answer:
        self.inputs.append(args)
        value, raised, *_ = self._reference.evaluation(self._name, args)
        if raised:
            raise Raised(raised, raised[0], ())
        return Answer(value)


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
