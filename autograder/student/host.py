"""Puts a wrapper around each question as it is defined, so that every call to one is seen."""

import abc
import functools
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping
from types import FrameType, ModuleType
from typing import Any, NoReturn

from autograder.checking.failure import Frame
from autograder.student.loader import SubmissionLoader
from autograder.student.output import CappedOutput

Function = Callable[..., Any]
MAX_FRAMES = 6
RECURSION_LIMIT = 2000  # a wrapper doubles the frames of a recursive answer


class Refusal(BaseException):
    """Ends a call. It is no Exception, so that the student's handlers let it through."""


def no_keyboard(*args: Any, **keywords: Any) -> NoReturn:
    raise EOFError("there is no keyboard to read from")


class Host(abc.ABC):
    def __init__(
        self,
        sources: Mapping[str, bytes],
        questions: Collection[str],
        skipped: Collection[tuple[str, int]] = (),
        folder: str = "",
    ) -> None:
        self.loader = SubmissionLoader(sources, questions, skipped, self, folder)
        self._questions = questions
        self._output = CappedOutput()
        self._functions: dict[str, Function] = {}  # the student's own, by question
        self._wrappers: dict[str, Function] = {}
        self._unwatched: set[str] = set()  # their calls skip `_entering`, as hot loops need

    @abc.abstractmethod
    def running(self, path: str, line: int) -> None:
        """A top-level statement that could take long is about to run."""

    @abc.abstractmethod
    def _entering(self, question: str) -> Function | None:
        """A question is being called. Return what is to answer in its place, if anything."""

    @abc.abstractmethod
    def _refuse(self, why: str, subject: str) -> NoReturn:
        """End the running call, whatever the student's code catches."""

    def starting(self, module: ModuleType) -> None:
        for question, name in self._questions_in(module):
            self._wrappers[question] = vars(module)[name] = self._wrap(question, None)

    def ran(self, module: ModuleType) -> None:
        # Wrapping at once means that `from cost import gradient` gets the wrapper too.
        for question, name in self._questions_in(module):
            function = vars(module).get(name)
            if callable(function) and function is not self._wrappers[question]:
                self._functions[question] = function
                self._wrappers[question] = vars(module)[name] = self._wrap(question, function)

    def _questions_in(self, module: ModuleType) -> list[tuple[str, str]]:
        prefix = f"{module.__name__}."
        return [(q, q.removeprefix(prefix)) for q in self._questions if q.startswith(prefix)]

    def _wrap(self, question: str, function: Function | None) -> Function:
        unwatched = self._unwatched

        def wrapper(*args: Any, **keywords: Any) -> Any:
            if question in unwatched and function and not keywords:
                return function(*args)
            answer = self._entering(question) or function or self._functions.get(question)
            return (answer or self._refuse("missing", question))(*args, **keywords)

        return functools.wraps(function)(wrapper) if function else wrapper

    def _frames_here(self) -> list[Frame]:
        return self._own(reversed(list(traceback.walk_stack(sys._getframe()))))

    def _frames_of(self, error: BaseException) -> list[Frame]:
        return self._own(traceback.walk_tb(error.__traceback__))

    def _own(self, stack: Iterable[tuple[FrameType, int]]) -> list[Frame]:
        paths = self.loader.paths_by_filename
        distinct = dict.fromkeys(
            Frame(paths[frame.f_code.co_filename], line or 1, frame.f_code.co_name)
            for frame, line in stack
            if frame.f_code.co_filename in paths
        )
        return list(distinct)[-MAX_FRAMES:]
