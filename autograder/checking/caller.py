"""Calls a submission's questions by the assignment's settings, wherever the submission runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from .compare import Tolerance
from .failure import Stopped
from .question import Question
from .reference import Reference
from .trial import Answer, Candidate
from .values import Arguments

MAX_STOPS = 2


@dataclass(frozen=True)
class QuestionTerms:
    seconds: float
    tolerance: Tolerance
    may_change_arguments: bool = False


@dataclass(frozen=True)
class MarkScheme:
    """How each question is judged, in teaching order. The grader and a laptop each make one."""

    questions: Mapping[str, Question]
    terms: Mapping[str, QuestionTerms]
    reference: Reference


@dataclass
class CallRules:
    """How calls are to run. `entered` collects the other questions that they reach."""

    seconds: float
    stand_ins: frozenset[str] = frozenset()  # the questions that the reference is to answer
    entered: set[str] = field(default_factory=set)
    patience: float = 1  # the share of `seconds` to wait. A message states `seconds` itself.
    work_limit: float = 0  # if given, steps are counted, and the call is ended after this many


class Callee(Protocol):
    """A submission in the sandbox or on a laptop, or one of the course's own functions."""

    def call(self, question: str, args: Arguments, rules: CallRules) -> Answer:
        """Return the function's answer, or raise NoAnswer."""


class Caller:
    """A submission's functions, called under one set of rules."""

    def __init__(self, scheme: MarkScheme, callee: Callee, rules: CallRules) -> None:
        self.scheme, self.callee, self.rules = scheme, callee, rules
        self._candidates: dict[str, Candidate] = {}
        self._answered = False
        self._stops: list[Stopped] = []

    def candidate(self, question: str) -> Candidate:
        if question not in self._candidates:
            self._candidates[question] = Candidate(
                question,
                lambda args: self._call(question, args),
                self.scheme.reference,
                self.scheme.terms[question].tolerance,
            )
        return self._candidates[question]

    def _call(self, question: str, args: Arguments) -> Answer:
        # We wait once for a function that has never answered, and twice for one that has.
        if len(self._stops) >= (MAX_STOPS if self._answered else 1):
            raise self._stops[-1]
        try:
            answer = self.callee.call(question, args, self.rules)
        except Stopped as stop:
            if stop.slow:
                self._stops.append(stop)
            raise
        self._answered = True
        in_place = self.scheme.terms[question].may_change_arguments
        return answer._replace(changed=()) if in_place else answer
