"""Grades submissions one at a time, in this process."""

import contextlib
import io
import platform
import tokenize
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.grading.attempt import as_score
from autograder.grading.marking import Baseline, Marking
from autograder.grading.results import QuestionResult, Result
from autograder.grading.suite import Suite, open_suite
from autograder.intake.submission import Submission
from autograder.sandbox.program import Code, Program
from autograder.sandbox.warm import Sandbox, SandboxFault, open_sandbox

TRIES = 3


class Graded(NamedTuple):
    result: Result
    trace: str  # for staff alone


class Grader:
    def __init__(self, suite: Suite, sandbox: Sandbox) -> None:
        self.suite, self.key, self.assignment = suite, suite.key, suite.key.assignment
        self._reference_code = self.key.code(self.assignment.reference_sources())
        self._use(sandbox)
        self.baseline = Baseline()
        self.baseline = self._run_reference()

    def grade(self, submission: Submission) -> Graded:
        for tries_left in reversed(range(TRIES)):
            code = self.key.code(submission.sources)
            try:
                return self._report(submission, code, self._mark(code))
            except SandboxFault:  # something outside killed one of our processes
                if not tries_left:
                    raise
                self.close()
                self._use(Sandbox(self.sandbox.home, self.sandbox.confined))
        raise AssertionError

    def after_fork(self) -> None:
        """Leave the parent's processes to the parent."""
        self.sandbox.branch()
        self._use(self.sandbox)

    def close(self) -> None:
        with contextlib.suppress(SandboxFault):
            self._reference.close()
        self.sandbox.close()

    def _use(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._reference = Program(sandbox, self._reference_code)

    def _mark(self, code: Code) -> Marking:
        with (
            contextlib.closing(Program(self.sandbox, code)) as hidden,
            contextlib.closing(Program(self.sandbox, code)) as shown,
        ):
            marking = Marking(self.suite, self.baseline, hidden, shown, self._reference)
            for question in self.assignment.graded:
                marking.mark(question)
        return marking

    def _run_reference(self) -> Baseline:
        """A case that the reference fails is broken, and is held against no student."""
        marks = self._mark(self._reference_code).marks
        broken = {
            outcome.case: outcome.staff_error or f"The reference fails it. {outcome.trace()}"
            for mark in marks.values()
            for outcome in mark.attempt.outcomes
            if outcome.credit < 1
        }
        return Baseline({name: mark.attempt.entered for name, mark in marks.items()}, broken)

    def _report(self, submission: Submission, code: Code, marking: Marking) -> Graded:
        questions, findings, trace = [], [], []
        score = maximum = Fraction(0)
        staff_error = False
        for name, settings in self.assignment.graded.items():
            mark, points = marking.marks[name], Fraction(str(settings.points))
            attempt = mark.attempt
            score += attempt.share * points
            maximum += points
            earned, cases = as_score(attempt.share * points), attempt.case_results(settings.points)
            roots = marking.root_causes(attempt.stood_in)
            questions.append(QuestionResult(name, earned, settings.points, cases, roots))
            findings += mark.findings
            trace += [outcome.trace() for outcome in attempt.outcomes if outcome.credit < 1]
            trace += [f"{name}: STAFF ERROR\n{mark.staff_error}"] if mark.staff_error else []
            staff_error |= any(o.staff_error for o in attempt.outcomes) or bool(mark.staff_error)
        result = Result(
            student=submission.student,
            assignment=self.assignment.name,
            title=self.assignment.settings.title,
            status="staff-error" if staff_error else "graded",
            score=as_score(score),
            max_score=as_score(maximum),
            questions=questions,
            findings=findings,
            notes=[*submission.notes, *_loading_notes(code)],
            sources={path: _text(source) for path, source in submission.sources.items()},
            source_hash=submission.source_hash,
            versions={"python": platform.python_version(), "numpy": np.__version__},
        )
        return Graded(result, "".join(f"{entry}\n\n" for entry in trace))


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


def _loading_notes(code: Code) -> list[str]:
    reasons = [(path, line, "it hangs or ends the program") for path, line in code.skipped]
    reasons += [(p.path, p.line, p.text) for p in code.problems if not p.fatal]
    notes = [
        f"{path}, line {line} is outside any function and was skipped ({reason})."
        for path, line, reason in reasons
    ]
    return notes + [f"{p.path} does not import ({p.text})." for p in code.problems if p.fatal]


def _text(source: bytes) -> str:
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(source).readline)[0]
        return io.TextIOWrapper(io.BytesIO(source), encoding, errors="replace").read()
    except (SyntaxError, LookupError):
        return source.decode(errors="replace")
