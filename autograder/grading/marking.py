"""Marks one submission's questions, and charges each bug once.

A question that calls a faulty one is run with the reference answering that call, and as written
if that is not already perfect. The better run counts.
"""

import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.checking.failure import TimedOut
from autograder.grading.attempt import Attempt
from autograder.grading.findings import explain_loss
from autograder.grading.results import Finding
from autograder.grading.stand_in import StandIn
from autograder.grading.student import Student
from autograder.grading.suite import Case, Outcome, Suite
from autograder.sandbox.program import Program, Terms
from autograder.sandbox.warm import SandboxFault

# Examples are tiny, so a function that has hung once gets this share of its time to show where.
SECOND_WAIT = 0.2


@dataclass(frozen=True)
class Baseline:
    """What running the suite on the reference showed."""

    calls: Mapping[str, frozenset[str]] = field(default_factory=dict)
    broken: Mapping[Case, str] = field(default_factory=dict)


@dataclass
class Mark:
    attempt: Attempt
    faulty_helpers: frozenset[str]
    findings: list[Finding] = field(default_factory=list)
    reproduced: bool = False
    staff_error: str = ""

    @property
    def sound(self) -> bool:
        """Whether the function and all that it calls work as handed in."""
        return not self.attempt.failed and not self.faulty_helpers

    @property
    def real_attempt(self) -> bool:
        return self.attempt.share > 0 or self.reproduced


class Marking:
    """`hidden` and `shown` run the same code, apart, so that no hidden input can be echoed."""

    def __init__(
        self, suite: Suite, baseline: Baseline, hidden: Program, shown: Program, reference: Program
    ) -> None:
        self._suite, self._baseline = suite, baseline
        self._hidden, self._shown = hidden, shown
        self._own_values: dict[str, Any] = {}
        self._stand_in = StandIn(reference, self._own_values)
        self._calls: dict[str, set[str]] = {}
        self.marks: dict[str, Mark] = {}

    def mark(self, question: str) -> None:
        if question in self._calls:
            return
        self._calls[question] = set()
        attempt = self._best_attempt(question)
        self._own_values[question] = attempt.last_value
        mark = Mark(attempt, frozenset(h for h in attempt.entered if self._is_faulty(h)))
        if attempt.failed:
            try:
                mark.findings, mark.reproduced = self._explain(question, attempt)
            except SandboxFault:
                raise
            except Exception:
                mark.staff_error = traceback.format_exc()
        self.marks[question] = mark

    def root_causes(self, helpers: Iterable[str]) -> list[str]:
        """The questions to fix, so that these helpers work."""
        faulty = _reachable(helpers, lambda helper: self.marks[helper].faulty_helpers)
        return [
            name for name in self._suite.cases if name in faulty and self.marks[name].attempt.failed
        ]

    def _best_attempt(self, question: str) -> Attempt:
        attempts: list[Attempt] = []
        allowed = self._allowed_stand_ins(question)
        # A stand-in can lead the code on to another faulty helper, so go on until none is new.
        while not attempts or attempts[-1].stood_in < allowed & attempts[-1].entered:
            attempts.append(self._attempt(question, allowed))
            allowed = self._allowed_stand_ins(question)
            if not attempts[-1].failed:
                break
        attempts = [attempt for attempt in attempts if attempt.stood_in <= allowed]
        # Two bugs can cancel, and then the code is better off as written.
        if all(attempt.failed and attempt.stood_in for attempt in attempts):
            attempts.append(self._attempt(question, frozenset()))
        return max(attempts, key=lambda a: (a.share, not a.failed, len(a.stood_in)))

    def _attempt(self, question: str, stand_ins: frozenset[str]) -> Attempt:
        terms = Terms(self._suite.key.assignment.seconds(question), stand_ins, self._stand_in)
        student = Student(self._suite.key, self._hidden, terms)
        broken = self._baseline.broken
        outcomes = [
            Outcome(case, staff_error=broken[case])
            if case in broken
            else self._suite.run(case, student)
            for case in self._suite.cases[question]
        ]
        entered = frozenset(terms.entered - {question})
        self._calls[question] |= entered
        for helper in sorted(entered):
            self.mark(helper)
        return Attempt(outcomes, entered, entered & stand_ins, student.last_value)

    def _allowed_stand_ins(self, question: str) -> frozenset[str]:
        if self._in_cycle(question):
            return frozenset()
        # Otherwise a wrapper around an empty function would earn that function's points.
        expected = self._baseline.calls.get(question, frozenset())
        expected |= set(self._suite.key.assignment.questions[question].may_call)
        return frozenset(
            helper
            for helper, mark in self.marks.items()
            if not mark.sound and (helper in expected or mark.real_attempt)
        )

    def _in_cycle(self, question: str) -> bool:
        return question in _reachable(self._calls[question], lambda q: self._calls.get(q, ()))

    def _explain(self, question: str, attempt: Attempt) -> tuple[list[Finding], bool]:
        """Diagnose with every faulty helper replaced, so that only its own faults are named."""
        key = self._suite.key
        allowed = self._allowed_stand_ins(question)
        being_marked = set(self._calls) - set(self.marks) - {question}
        faulty = being_marked | set(filter(self._is_faulty, self.marks))
        blockers = (faulty - allowed) & attempt.entered
        as_written = not attempt.stood_in and allowed & attempt.entered
        seconds = key.assignment.seconds(question)
        if any(isinstance(outcome.failure, TimedOut) for outcome in attempt.failed):
            seconds *= SECOND_WAIT
        terms = Terms(seconds, frozenset(blockers if as_written else faulty), self._stand_in)
        candidate = Student(key, self._shown, terms).candidate(question)
        findings, reproduced = explain_loss(key, candidate, attempt)
        if blockers and not any(finding.evidence.inputs for finding in findings):
            return [self._blocked(question, sorted(blockers))], False
        return findings, reproduced

    def _is_faulty(self, question: str) -> bool:
        return question in self.marks and not self.marks[question].sound

    def _blocked(self, question: str, blockers: list[str]) -> Finding:
        names = " and ".join(blockers)
        message = (
            f"This function and {names} call each other in a circle, so neither does the work. "
            "Write one of them out."
            if self._in_cycle(question)
            else f"This function leaves its work to {names}, which does not work yet. "
            "Fix that first."
        )
        return Finding(None, question, message, "blocked")


def _reachable(starts: Iterable[str], callees: Callable[[str], Iterable[str]]) -> set[str]:
    reached: set[str] = set()
    waiting = list(starts)
    while waiting:
        if (question := waiting.pop()) not in reached:
            reached.add(question)
            waiting += callees(question)
    return reached
