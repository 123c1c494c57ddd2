"""Grades submissions one at a time, in this process."""

import contextlib
import platform
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.errors import UserError
from autograder.grading.effort import WrittenCode
from autograder.grading.marking import Baseline, HiddenMarking
from autograder.grading.results import NEVER_RAN, QuestionResult, Result
from autograder.grading.suite import Suite, open_suite
from autograder.intake.submission import Submission
from autograder.sandbox.process import CloseCall
from autograder.sandbox.program import Program
from autograder.sandbox.stand_in import StandIn
from autograder.sandbox.warm import Sandbox, SandboxFault, open_sandbox
from autograder.student.sources import SubmittedCode

TRIES = 3


class Graded(NamedTuple):
    result: Result
    trace: str  # for staff alone


class Grader:
    def __init__(self, suite: Suite, sandbox: Sandbox) -> None:
        self.suite, self.key, self.assignment = suite, suite.key, suite.key.assignment
        self._use(sandbox)
        self.unsound_examples = self.key.unsound_examples()
        written = WrittenCode(self._reference.code.sources, self.assignment.questions)
        faults = self.unsound_examples.items()
        self.baseline = Baseline(
            written, {}, {case: why for q, why in faults for case in suite.cases[q]}
        )
        try:
            self.baseline = self._run_reference()
        except SandboxFault as fault:
            raise UserError(f"Nothing was graded, because {fault}.") from fault

    def grade(self, submission: Submission) -> Graded:
        """Raises CloseCall, but only in a worker that shares the machine with others."""
        for _ in range(TRIES):
            try:
                with self.programs(submission) as (hidden, shown):
                    marking = HiddenMarking(self.suite, self.baseline, hidden, shown)
                    return self._report(submission, hidden.code, marking)
            except CloseCall:
                raise
            except SandboxFault as fault:  # a process was killed, say, or the disk is full
                why = f"STAFF ERROR: the sandbox failed, because {fault}."
                crowded = self.sandbox.crowded
                self.close()
                self._use(Sandbox(self.sandbox.home, self.sandbox.confined))
                self.sandbox.crowded = crowded
        # No case can be trusted, so none is run.
        cases = (case for cases in self.suite.cases.values() for case in cases)
        void = Baseline(self.baseline.written, {}, dict.fromkeys(cases, why))
        with self.programs(submission) as (hidden, shown):
            marking = HiddenMarking(self.suite, void, hidden, shown)
            return Graded(self._report(submission, hidden.code, marking).result, why)

    @contextlib.contextmanager
    def programs(self, submission: Submission) -> Iterator[tuple[Program, Program]]:
        """Two programs of the same code. Each starts its process when it is first called."""
        code = self.key.code(submission.sources, submission.origins)
        stand_in = StandIn(self._reference, self.key.questions)
        with (
            contextlib.closing(Program(self.sandbox, code, stand_in)) as first,
            contextlib.closing(Program(self.sandbox, code, stand_in)) as second,
        ):
            yield first, second

    def after_fork(self) -> None:
        """Leave the parent's processes to the parent."""
        self.sandbox.branch()
        self.sandbox.crowded = True
        self._use(self.sandbox)

    def close(self) -> None:
        with contextlib.suppress(SandboxFault):
            self._reference.close()
        self.sandbox.close()

    def _use(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._reference = Program(sandbox, self.key.code(self.assignment.reference_sources(), {}))

    def _run_reference(self) -> Baseline:
        """A case that the reference fails is broken, and is held against no student."""
        with self.programs(Submission("reference", self._reference.code.sources)) as programs:
            marking = HiddenMarking(self.suite, self.baseline, *programs)
            for question in self.assignment.graded:
                marking.verdict(question)
        attempts = {question: marking.attempt(question) for question in marking.verdicts}
        broken = {
            outcome.case: outcome.staff_error or f"The reference fails it. {outcome.trace()}"
            for attempt in attempts.values()
            for outcome in attempt.outcomes
            if outcome.credit < 1
        }
        calls = {
            name: frozenset(q.may_call).union(
                attempts[name].rules.entered if name in attempts else ()
            )
            for name, q in self.assignment.questions.items()
        }
        return Baseline(self.baseline.written, calls, {**self.baseline.broken, **broken})

    def _report(
        self, submission: Submission, code: SubmittedCode, marking: HiddenMarking
    ) -> Graded:
        questions, findings, trace = [], [], []
        score = maximum = Fraction(0)
        for name, settings in self.assignment.graded.items():
            attempt, points = marking.attempt(name), Fraction(str(settings.points))
            score += attempt.share * points
            maximum += points
            earned, cases = _rounded(attempt.share * points), attempt.case_results(settings.points)
            roots = marking.root_causes(attempt.stood_in)
            questions.append(QuestionResult(name, earned, settings.points, cases, roots))
            findings += [
                f if f.kind in NEVER_RAN else f.adding(code.cell_to_open(name, f.evidence.frames))
                for f in marking.findings(name)
            ]
            trace += [outcome.trace() for outcome in attempt.outcomes if outcome.credit < 1]
        # A helper that is switched off counts too, since its callers' marks depend on its verdict.
        outcomes = (o for name in marking.verdicts for o in marking.attempt(name).outcomes)
        errors = [outcome.trace() for outcome in outcomes if outcome.staff_error]
        errors += [f"{name}: STAFF ERROR\n{text}" for name, text in marking.staff_errors.items()]
        result = Result(
            student=submission.student,
            assignment=self.assignment.name,
            title=self.assignment.settings.title,
            status="staff-error" if errors else "graded",
            score=_rounded(score),
            max_score=_rounded(maximum),
            questions=questions,
            findings=findings,
            notes=[*submission.notes, *code.notes()],
            sources=code.texts(),
            source_hash=submission.source_hash,
            versions={"python": platform.python_version(), "numpy": np.__version__},
        )
        return Graded(result, "".join(f"{entry}\n\n" for entry in dict.fromkeys(trace + errors)))


@contextlib.contextmanager
def open_grader(assignment: Assignment, confined: bool = True) -> Iterator[Grader]:
    with open_sandbox(confined) as sandbox, grader_in(sandbox, assignment) as grader:
        yield grader


@contextlib.contextmanager
def grader_in(sandbox: Sandbox, assignment: Assignment) -> Iterator[Grader]:
    with open_suite(AnswerKey(assignment)) as suite:
        assert sandbox.method
        with contextlib.closing(Grader(suite, sandbox)) as grader:
            yield grader


def _rounded(exact: Fraction) -> float:
    return float(round(exact, 6))
