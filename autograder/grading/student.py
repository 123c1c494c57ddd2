"""What a hidden test sees of a submission: `student.module.function`."""

import builtins
import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

from autograder.checking import Failure, Trial
from autograder.checking.failure import Raised, Stopped, TimedOut
from autograder.checking.question import Check
from autograder.checking.trial import Answer, Candidate
from autograder.checking.values import Arguments, as_numbers, plain
from autograder.course.answer_key import AnswerKey
from autograder.sandbox.program import Terms

MAX_STOPS = 2


class Callee(Protocol):
    """A sandboxed Program or, when a course is verified, one of its own functions."""

    def call(self, question: str, args: Sequence[Any], terms: Terms) -> Answer: ...

    def cpu_seconds(self, question: str, args: Sequence[Any], terms: Terms) -> float: ...


class Step(NamedTuple):
    """One `check` that a hidden test made."""

    question: str
    args: Arguments
    checks: list[Check]


class Student:
    """A submission's functions, called on one set of terms."""

    def __init__(self, key: AnswerKey, program: Callee, terms: Terms) -> None:
        self.key, self.program, self.terms = key, program, terms
        self.blemishes: list[Failure] = []  # of the running test
        self.unchecked: list[Trial] = []  # calls whose values the running test judges itself
        self.steps: list[Step | None] = []  # of the running test; None is any call but a check
        self.last_value: Any = None
        self._candidates: dict[str, Candidate] = {}
        self._answered = False
        self._stops: list[Stopped] = []

    def candidate(self, question: str) -> Candidate:
        if question not in self._candidates:
            self._candidates[question] = Candidate(
                question,
                lambda args: self._call(question, args),
                self.key.reference,
                self.key.tolerance(question),
            )
        return self._candidates[question]

    def judge(self, step: Step) -> list[Failure]:
        return Trial(self.candidate(step.question), step.args).judge(step.checks)

    def _call(self, question: str, args: Sequence[Any]) -> Answer:
        # One wait for a function that never answers, two for one that sometimes does.
        if len(self._stops) >= (MAX_STOPS if self._answered else 1):
            raise self._stops[-1]
        try:
            answer = self.program.call(question, args, self.terms)
        except Stopped as stop:
            if stop.slow:
                self._stops.append(stop)
            raise
        self._answered, self.last_value = True, answer.value
        return answer


class Function:
    """One of the student's functions."""

    def __init__(self, student: Student, question: str) -> None:
        self._student, self._question = student, question

    def check(self, *args: Any, only: str | Sequence[str] = ()) -> None:
        """Call it and apply the question's checks, or those named in `only`."""
        checks = {c.__name__: c for c in self._student.key.questions[self._question].checks}
        names = [only] if isinstance(only, str) else only or checks
        step = Step(self._question, Arguments(plain(args)), [checks[name] for name in names])
        self._student.steps.append(step)
        for failure in self._student.judge(step):
            if not failure.credit:
                raise failure
            self._student.blemishes.append(failure)

    def __call__(self, *args: Any) -> Any:
        """Call it and return its value, with lists of numbers as arrays."""
        trial = Trial(self._student.candidate(self._question), plain(args))
        self._student.steps.append(None)
        self._student.unchecked.append(trial)
        self._student.blemishes += trial.changed_arguments()
        if isinstance(trial.outcome, Raised):
            raise _catchable(trial.outcome)
        return with_arrays(trial.actual)

    def cpu_seconds(self, *args: Any, limit: float) -> float:
        """The CPU time of one call, to about 0.01 s; infinite when it is stopped at `limit`."""
        self._student.steps.append(None)
        terms = replace(self._student.terms, seconds=limit)
        try:
            return self._student.program.cpu_seconds(self._question, args, terms)
        except TimedOut:
            return math.inf


def with_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(with_arrays, value))
    numbers = as_numbers(value) if isinstance(value, list) else None
    return value if numbers is None else numbers


def _catchable(raised: Raised) -> Raised:
    """The failure as an instance of the student's exception type too, for `pytest.raises`."""
    kind = getattr(builtins, raised.types[0])
    if issubclass(kind, Exception):
        with contextlib.suppress(TypeError):  # some built-in exceptions do not mix
            both = type("Raised", (Raised, kind), {})
            return both(raised.types, raised.text, raised.frames)
    return raised


def namespace(names: Sequence[str], make: Callable[[str], Any]) -> SimpleNamespace:
    """An object on which `.module.function` is `make("module.function")`."""
    modules = SimpleNamespace()
    for name in names:
        module, _, function = name.partition(".")
        setattr(vars(modules).setdefault(module, SimpleNamespace()), function, make(name))
    return modules
