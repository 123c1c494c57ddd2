"""The student's modules, run in this process under the grader's rules."""

import bdb
import builtins
import contextlib
import copy
import importlib
import io
import os
import pdb
import sys
import warnings
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from autograder.checking.failure import Hint, NoAnswer, Stopped
from autograder.checking.trial import Answer
from autograder.checking.values import TooLarge, digest, plain
from autograder.student import no_answer
from autograder.student.host import RECURSION_LIMIT, Function, Host, Refusal, no_keyboard
from autograder.student.loader import describe
from autograder.student.local.folder import StudentFolder, is_provided
from autograder.student.local.watchdog import OutOfTime, Watchdog, debugger_attached
from autograder.student.placeholders import PlaceholderFinder

SPARE_SECONDS = 1.0  # a laptop may be slower than the grader's machine
LOAD_SECONDS = 1.0 + SPARE_SECONDS
LEFT_BREAKPOINT = Hint(None, "The grader has no keyboard, so remove it before you hand in.")


class Work(Host):
    """With `echo`, prints go to the screen. Else they are kept, and shown beside a failure."""

    def __init__(self, folder: StudentFolder, echo: bool = False) -> None:
        self.sources = folder.sources()
        super().__init__(self.sources, folder.tasks, folder=str(folder.path))
        self.entered: set[str] = set()  # the questions that calls have reached
        self.stuck: dict[str, Stopped] = {}  # questions that are not worth a second wait
        self._folder, self._echo = folder, echo
        self._modules: dict[str, ModuleType] = {}
        paths = (path.split("/")[0].removesuffix(".py") for path in self.sources)
        self._names = {*folder.modules, *(name for name in paths if not is_provided(name))}
        self._question: str | None = None
        self._statement = ""
        self._refusal: NoAnswer | None = None
        self._watchdog = Watchdog(self._last_words)
        self._placeholders = PlaceholderFinder(self._forbidden_call)
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "breakpoint": self._breakpoint,
            "input": no_keyboard,
            "print": self._output.print,
        }
        with self._as_in_the_grader(echo=False):
            for module in folder.modules:
                importlib.import_module(module)

    def call(self, question: str, args: Sequence[Any], seconds: float | None = None) -> Answer:
        """Return the function's answer, or raise NoAnswer."""
        seconds = seconds or self._folder.tasks[question].seconds + SPARE_SECONDS
        self._question, self._refusal = question, None
        self._output.take()
        given = copy.deepcopy(args)
        try:
            with self._as_in_the_grader(self._echo):
                self._watchdog.start(seconds)
                try:
                    value = plain(self._wrappers[question](*given))
                finally:
                    self._watchdog.stop()
            changed = [i for i, old in enumerate(args) if digest(plain(given[i])) != digest(old)]
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            failure = self._refusal or self._no_answer(error, seconds)
            failure.__cause__ = error
        else:
            if self._refusal is None:
                return Answer(value, changed, self._output.take())
            failure = self._refusal
        if isinstance(failure, Stopped):
            self.stuck[question] = failure
        raise failure

    def step_through(self, question: str, args: Sequence[Any]) -> Any:
        """Call it under pdb, from the first line of the student's function."""
        self._question = question
        self.stuck.clear()
        with self._as_in_the_grader(echo=True):
            function = self._functions.get(question) or self._wrappers[question]
            return self._debugger().runcall(function, *copy.deepcopy(args))

    def line_of(self, question: str) -> int | None:
        code = getattr(self._functions.get(question), "__code__", None)
        return code.co_firstlineno if code else None

    def starting(self, module: ModuleType) -> None:
        self._modules[module.__name__] = module
        vars(module)["__builtins__"] = self._builtins
        super().starting(module)

    def running(self, path: str, line: int) -> None:
        if self._question is None:
            self._statement = f"{path}, line {line}"
            self._watchdog.start(LOAD_SECONDS)

    def ran(self, module: ModuleType) -> None:
        if self._question is None:
            self._watchdog.stop()
        super().ran(module)

    def _entering(self, question: str) -> Function | None:
        if self._question is not None:
            self.entered.add(question)
            if question in self.stuck:
                self._end_call(self.stuck[question])
        return None

    def _refuse(self, why: str, subject: str) -> NoReturn:
        if why == "missing":
            self._end_call(no_answer.missing(subject, self.sources, self.loader.problems))
        self._end_call(no_answer.forbidden(subject, tuple(self._frames_here())))

    def _forbidden_call(self, library: str) -> None:
        if self._question is not None:
            self._refuse("forbidden", library)

    def _end_call(self, failure: NoAnswer) -> NoReturn:
        self._refusal = self._refusal or failure
        raise Refusal(failure.seen)

    def _no_answer(self, error: BaseException, seconds: float) -> NoAnswer:
        frames = tuple(self._frames_of(error))
        if isinstance(error, OutOfTime):
            return no_answer.timed_out(seconds, frames)
        if isinstance(error, TooLarge):
            return no_answer.too_large()
        if isinstance(error, bdb.BdbQuit):
            return Stopped("You left the debugger before the function returned.")
        types = [kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"]
        return no_answer.raised(types, describe(error), frames, self._output.take())

    def _last_words(self) -> str:
        return (
            f"{self._question or self._statement} does not finish, so the check ends here. "
            "Is there a sleep, or an endless loop with a bare `except:` in it?"
        )

    def _import(self, name: str, *rest: Any, **keywords: Any) -> ModuleType:
        """Offer what the grader offers, whatever else is installed here."""
        library = name.partition(".")[0]
        if not is_provided(library) and not self.loader.find_spec(library):
            if self._placeholders.find_spec(library):
                self._placeholders.exec_module(placeholder := ModuleType(library))
                return placeholder
            if not (rest[3] if len(rest) > 3 else keywords.get("level")):  # unless relative
                raise ModuleNotFoundError(f"No module named {library!r}")
        return __import__(name, *rest, **keywords)

    def _breakpoint(self, *args: Any, **keywords: Any) -> None:
        attended = debugger_attached() or (sys.__stdin__ and sys.__stdin__.isatty())
        if self._question is None or not attended:
            no_keyboard()
        frames = tuple(self._frames_here())
        seen = "There is a breakpoint in your code."
        self._refusal = self._refusal or Stopped(seen, LEFT_BREAKPOINT, frames)
        if not debugger_attached():
            self._debugger().set_trace(sys._getframe(1))

    def _debugger(self) -> pdb.Pdb:
        self._watchdog.stop()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        return pdb.Pdb(skip=["autograder.*", "numpy*"])

    @contextlib.contextmanager
    def _as_in_the_grader(self, echo: bool) -> Iterator[None]:
        """Everything is put back afterwards, since pytest and matplotlib share this process."""
        saved = sys.stdin, sys.stdout, sys.stderr, os._exit, pdb.set_trace
        depth, tracer = sys.getrecursionlimit(), sys.gettrace()
        others = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self.loader)
        sys.setrecursionlimit(RECURSION_LIMIT)
        vars(os)["_exit"], vars(pdb)["set_trace"] = sys.exit, self._breakpoint
        sys.stdin = io.StringIO()
        if not echo:
            sys.stdout = sys.stderr = self._output
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                yield
        finally:
            if tracer is None and sys.gettrace():  # a breakpoint's debugger ends with the call
                sys.settrace(None)
            self._watchdog.stop()
            sys.stdin, sys.stdout, sys.stderr, vars(os)["_exit"], vars(pdb)["set_trace"] = saved
            sys.setrecursionlimit(depth)
            sys.meta_path.remove(self.loader)
            for name in self._modules:
                sys.modules.pop(name, None)
            sys.modules.update(others)
