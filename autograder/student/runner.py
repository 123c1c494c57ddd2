"""The one runner: loads a submission, calls its questions, and sees every call between them."""

import abc
import builtins
import contextlib
import functools
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from autograder.checking.evidence import notebook_of
from autograder.checking.failure import Frame
from autograder.checking.values import OutsideContract, TooLarge, decode, encode
from autograder.student.importer import Importer
from autograder.student.loader import Statement, statements
from autograder.student.output import CappedOutput
from autograder.student.placeholders import placeholder, zip_with_placeholders
from autograder.student.reply import MAX_FRAMES, Reply, describe_error, raised_on_purpose
from autograder.student.rewriting import FOR_PRINTING, TOLERATE_IMPORT, names_bound
from autograder.student.sources import Problem, SubmittedCode, source_text
from autograder.student.syntax import Unreadable

Function = Callable[..., Any]
MAX_PROBLEMS = 20
RECURSION_LIMIT = 2000  # a wrapper doubles the frames of a recursive answer


class CallEnded(BaseException):
    """Ends a call. It is no Exception, so that the student's handlers let it through."""


def no_keyboard(*args: Any, **keywords: Any) -> NoReturn:
    raise EOFError("there is no keyboard to read from")


class Runner(abc.ABC):
    """`folder` is where a debugger can find the files."""

    def __init__(self, code: SubmittedCode, folder: str = "") -> None:
        self.code, self._folder = code, Path(folder)
        self._paths = {str(self._folder / path): path for path in code.sources}  # by file name
        self._importer = Importer(code, self._run_module, self._placeholder)
        self._output = CappedOutput()
        self._functions: dict[str, Function] = {}  # the student's own, by question
        self._statements: list[Statement] = []  # all that have run
        self._wrappers: dict[str, Function] = {}
        self._unwatched: set[str] = set()  # their calls skip `_entering`, as hot loops need
        self._failed_imports: dict[str, ImportError] = {}  # by the name that each left unset
        self._question: str | None = None  # None while loading
        self._displaced: dict[str, ModuleType | None] = {}  # from sys.modules, by the student's
        self._ending: Reply | None = None
        self._recursion_limit = RECURSION_LIMIT  # the student's code may raise it
        self._builtins: dict[str, Any] = vars(builtins) | {
            "__import__": self._importer,
            TOLERATE_IMPORT: self._tolerate_import,
            FOR_PRINTING: self._output.for_printing,
            "breakpoint": no_keyboard,
            "input": no_keyboard,
            "print": self._output.print,
        }

    @abc.abstractmethod
    def _timed(self, path: str, line: int) -> contextlib.AbstractContextManager[Any]:
        """Surrounds a top-level statement that could take long."""

    @abc.abstractmethod
    def _entering(self, question: str) -> Function | None:
        """A question is being called. Return what is to answer in its place, if anything."""

    def load(self) -> None:
        with self._conditions():
            for question in self.code.questions:
                self._importer.own(question.partition(".")[0])

    def answer(self, question: str, arguments: bytes, keywords: bytes = b"") -> Reply:
        """Call a question. The arguments are encoded, and so is the value in the reply.

        Only a call to a stand-in has `keywords`. Nobody is charged if that changes an argument.
        """
        self._question, self._ending = question, None
        self._unwatched.clear()
        self._output.take()
        args, named = decode(arguments), decode(keywords) if keywords else {}
        try:
            with self._conditions():
                reply = Reply(encode(self._wrappers[question](*args, **named), opaque=True))
                if not keywords and not _unchanged(args, arguments):
                    before = [encode(argument, exact=True) for argument in decode(arguments)]
                    reply.changed = [n for n, b in enumerate(before) if not _unchanged(args[n], b)]
                if keywords and self.code.questions[question].in_place:
                    reply.arguments = encode([*args, *named.values()], opaque=True)
        except BaseException as error:
            reply = self._reply_to(error)
        reply = self._ending or reply
        reply.printed = self._output.take()
        return reply

    def _reply_to(self, error: BaseException) -> Reply:
        if isinstance(error, TooLarge):
            return Reply(reason="too-large")
        frames = self._own_frames(traceback.walk_tb(error.__traceback__))
        cause = self._cause(error)
        classes = [kind.__name__ for kind in type(cause).__mro__]
        reply = Reply(reason="raised", text=describe_error(cause), classes=classes, frames=frames)
        reply.on_purpose = raised_on_purpose(error, self._paths)
        return reply

    def _cause(self, error: BaseException) -> BaseException:
        """For a name that is unset because an import failed, that failure."""
        name = (
            re.search(r"'(\w+)'", describe_error(error)) if isinstance(error, NameError) else None
        )
        if name and name[1] not in self._failed_imports and "*" in self._failed_imports:
            return NameError(f"{error} (an import failed: {self._failed_imports['*']})")
        return self._failed_imports.get(name[1], error) if name else error

    @contextlib.contextmanager
    def _conditions(self) -> Iterator[None]:
        """What student code runs under. Settings that it changes are put back afterwards."""
        streams, depth = (sys.stdout, sys.stderr), sys.getrecursionlimit()
        own = {module.__name__: module for module in self._importer.modules.values()}
        self._displaced = {name: sys.modules.get(name) for name in own}
        sys.modules.update(own)
        sys.stdout = sys.stderr = self._output
        sys.setrecursionlimit(self._recursion_limit)
        try:
            with np.errstate(all="warn", under="ignore"), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        finally:
            sys.stdout, sys.stderr = streams
            self._recursion_limit = max(self._recursion_limit, sys.getrecursionlimit())
            sys.setrecursionlimit(depth)
            for name, module in self._displaced.items():
                sys.modules.pop(name, None)
                sys.modules.update({name: module} if module else {})

    def _run_module(self, module: ModuleType, path: str) -> None:
        self._displaced.setdefault(module.__name__, sys.modules.get(module.__name__))
        sys.modules[module.__name__] = module  # dataclasses and pickle look for it there
        filename, names = str(self._folder / path), vars(module)
        names.update(__file__=filename, __builtins__=self._builtins)
        prefix = path.removesuffix("py")
        questions = {q: q.removeprefix(prefix) for q in self.code.questions if q.startswith(prefix)}
        for question, name in questions.items():
            self._wrappers[question] = names[name] = self._wrap(question, None)
        for statement in statements(source_text(self.code.sources.get(path, b"")), filename):
            if isinstance(statement, Unreadable):
                self._skip_unreadable(statement, path, names)
            elif (path, statement.node.lineno) not in self.code.skipped:
                self._run_statement(statement, path, names)
            # Wrapping at once means that `from cost import gradient` gets the wrapper too.
            for question, name in questions.items():
                if (
                    callable(function := names.get(name))
                    and function is not self._wrappers[question]
                ):
                    self._functions[question] = function
                    self._wrappers[question] = names[name] = self._wrap(question, function)

    def _run_statement(self, statement: Statement, path: str, names: dict[str, Any]) -> None:
        line, timed = statement.node.lineno, statement.may_take_long and self._question is None
        self._statements.append(statement)
        try:
            with self._timed(path, line) if timed else contextlib.nullcontext():
                exec(statement.code, names)
        except BaseException as error:
            cause = self._cause(error)
            self._note(Problem(path, line, describe_error(cause)))
            for name in names_bound(statement.node) if isinstance(cause, ImportError) else ():
                self._note_import(name, path, line, cause)

    def _skip_unreadable(self, broken: Unreadable, path: str, names: dict[str, Any]) -> None:
        """In place of a function, define one that says what is wrong with it."""
        question = path.removesuffix("py") + broken.function
        awaited = question in self.code.questions and question not in self._functions
        if not (broken.function and (broken.certain or awaited)):
            self._note(Problem(path, broken.line, "Python cannot read it"))
            return
        self._note(problem := Problem(path, broken.line, broken.text, broken.function))

        def cannot_run(*args: Any, **keywords: Any) -> NoReturn:
            frames = [*self._stack(), Frame(path, broken.line, "")]
            self._ending = self._ending or Reply(
                reason="unreadable", text=problem.note, frames=frames
            )
            raise CallEnded(f"{broken.function} cannot be read")

        names[broken.function] = cannot_run

    def _note(self, problem: Problem) -> None:
        if len(self.code.problems) < MAX_PROBLEMS:
            self.code.problems.append(problem)

    @contextlib.contextmanager
    def _tolerate_import(self, name: str, line: int) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            self._note_import(name, self._stack()[-1].file, line, error)

    def _note_import(self, name: str, path: str, line: int, error: BaseException) -> None:
        source = source_text(self.code.sources.get(path, b""))
        place = self.code.place(path, line) if notebook_of(source) else f"line {line}"
        unset = "its names" if name == "*" else name
        text = f"{describe_error(error).partition(': ')[2]}, so {place} did not set {unset}"
        self._failed_imports.setdefault(name, ImportError(text))

    def _wrap(self, question: str, function: Function | None) -> Function:
        unwatched = self._unwatched

        def wrapper(*args: Any, **keywords: Any) -> Any:
            if question in unwatched and function and not keywords:
                return function(*args)
            answer = self._entering(question) or function or self._functions.get(question)
            if not answer and (cause := self._failed_imports.get(question.partition(".")[2])):
                raise cause
            return (answer or self._end_call("missing", question))(*args, **keywords)

        return functools.wraps(function)(wrapper) if function else wrapper

    def _placeholder(self, library: str) -> ModuleType:
        def on_forbidden_call() -> None:
            if self._question is not None:  # at the top level it is a student checking their work
                self._end_call("forbidden", library)

        self._builtins["zip"] = zip_with_placeholders
        return placeholder(library, on_forbidden_call)

    def _end_call(self, reason: str, subject: str = "") -> NoReturn:
        """End the running call, whatever the student's code catches."""
        self._ending = self._ending or Reply(reason=reason, subject=subject, frames=self._stack())
        raise CallEnded(f"{subject} is {reason}")

    def _stack(self) -> list[Frame]:
        return self._own_frames(reversed(list(traceback.walk_stack(sys._getframe()))))

    def _own_frames(self, stack: Iterable[tuple[FrameType, int]]) -> list[Frame]:
        distinct = dict.fromkeys(
            Frame(self._paths[frame.f_code.co_filename], line or 1, frame.f_code.co_name)
            for frame, line in stack
            if frame.f_code.co_filename in self._paths
        )
        return list(distinct)[-MAX_FRAMES:]


def _unchanged(value: Any, encoded: bytes) -> bool:
    try:
        return encode(value, exact=True) == encoded
    except OutsideContract:
        return False
