"""Marks one submission on the hidden cases, with partial credit, under the rule of blame."""

import functools
import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.checking import Failure
from autograder.checking.blame import Attempt, FollowThrough, Marking
from autograder.checking.caller import Caller, CallRules
from autograder.checking.diagnose import Diagnosis
from autograder.checking.failure import TimedOut
from autograder.grading.effort import WrittenCode, tried_together
from autograder.grading.findings import explain_loss
from autograder.grading.fixtures import HiddenCaller
from autograder.grading.results import CaseResult, Finding
from autograder.grading.suite import Case, CaseOutcome, Suite
from autograder.plots import Plot
from autograder.sandbox.program import Program
from autograder.sandbox.warm import SandboxFault
from autograder.student.sources import SubmittedCode

# Examples are tiny, so a function that hangs in every case gets this share of its time on them.
SECOND_WAIT = 0.2


@dataclass(frozen=True)
class Baseline:
    """What running the suite on the reference showed."""

    written: WrittenCode
    calls: Mapping[str, frozenset[str]] = field(default_factory=dict)
    broken: Mapping[Case, str] = field(default_factory=dict)

    def follow_through(self, code: SubmittedCode) -> FollowThrough:
        own = WrittenCode(code.sources, code.questions)
        return FollowThrough(self.calls, functools.partial(tried_together, own, self.written))


@dataclass
class HiddenAttempt(Attempt):
    outcomes: list[CaseOutcome] = field(default_factory=list)

    def case_results(self, points: float) -> list[CaseResult]:
        results = []
        for outcome, (earned, worth) in zip(self.outcomes, _shares(self.outcomes)[1], strict=True):
            verdict: Any = "passed" if not outcome.failure else "blemished"
            if outcome.staff_error:
                verdict = "staff-error"
            elif not outcome.credit:
                verdict = "failed"
            elif worth and not earned:
                verdict = "not-counted"
            scores = round(worth * points, 6), round(earned * points, 6)
            results.append(CaseResult(outcome.case.title, *scores, verdict))
        return results


class HiddenMarking(Marking):
    """`hidden` and `shown` run the same code, apart, so that no hidden input can be echoed."""

    def __init__(self, suite: Suite, baseline: Baseline, hidden: Program, shown: Program) -> None:
        super().__init__(suite.key.scheme, shown, baseline.follow_through(hidden.code))
        self._suite, self._broken, self._hidden = suite, baseline.broken, hidden
        self._plots: dict[int, list[Plot]] = {}  # by the id of a diagnosis
        self.staff_errors: dict[str, str] = {}  # met while explaining a question

    def attempt(self, question: str) -> HiddenAttempt:
        attempt = self.verdict(question).attempt
        assert isinstance(attempt, HiddenAttempt)
        return attempt

    def findings(self, question: str) -> list[Finding]:
        diagnoses = self.verdict(question).diagnoses
        return [Finding.of(question, d, self._plots.get(id(d), [])) for d in diagnoses]

    def _run_tests(self, question: str, rules: CallRules) -> HiddenAttempt:
        caller = HiddenCaller(self.scheme, self._hidden, rules)
        outcomes = [
            CaseOutcome(case, staff_error=self._broken[case])
            if case in self._broken
            else self._suite.run(case, caller)
            for case in self._suite.cases[question]
        ]
        share = _shares(outcomes)[0]
        return HiddenAttempt(rules, share, any(o.failure for o in outcomes), outcomes=outcomes)

    def _diagnose(self, question: str, attempt: Attempt, rules: CallRules) -> list[Diagnosis]:
        assert isinstance(attempt, HiddenAttempt)
        failed = [outcome for outcome in attempt.outcomes if outcome.failure]
        if all(isinstance(outcome.failure, TimedOut) for outcome in attempt.outcomes):
            rules.patience = SECOND_WAIT
        candidate = Caller(self.scheme, self._callee, rules).candidate(question)
        try:
            found = explain_loss(self.scheme.questions[question], candidate, failed, attempt.share)
            attempt.diagnoses = found  # which keeps them alive, and so their ids distinct
            self._plots |= {id(diagnosis): self._draw(diagnosis) for diagnosis in found}
        except SandboxFault:
            raise
        except Exception:
            self.staff_errors[question] = traceback.format_exc()
            return []
        return found

    def _draw(self, diagnosis: Diagnosis) -> list[Plot]:
        pictures = self._suite.key.pictures
        if not (pictures and diagnosis.trial and diagnosis.fingerprint):
            return []
        try:
            with np.errstate(all="ignore"):
                return list(pictures(diagnosis.pitfall, diagnosis.trial))
        except Failure:  # the answer has too little form to draw
            return []


def _shares(outcomes: list[CaseOutcome]) -> tuple[Fraction, list[tuple[float, float]]]:
    """The share of the question that was earned, and what each case earned and was worth."""
    credits = tuple((outcome.case, outcome.credit) for outcome in outcomes)
    return _weigh(credits, tuple(bool(outcome.staff_error) for outcome in outcomes))


@functools.lru_cache(maxsize=1024)  # exact arithmetic is slow, and most students' outcomes agree
def _weigh(
    credits: tuple[tuple[Case, float], ...], broken: tuple[bool, ...]
) -> tuple[Fraction, list[tuple[float, float]]]:
    """A broken case's weight goes to the others."""
    cases = [
        (case, credit, 0 if bad else case.weight)
        for (case, credit), bad in zip(credits, broken, strict=True)
    ]
    total = Fraction(sum(weight for _, _, weight in cases) or 1)
    ordinary = [credit for case, credit, weight in cases if weight and not case.edge]
    # Zeros and constants pass edge cases by luck, so those count only beside real work.
    real_work = any(ordinary) or not ordinary
    shares = [(real_work * Fraction(credit) * w / total, w / total) for _, credit, w in cases]
    return sum((earned for earned, _ in shares), Fraction(0)), [
        (float(e), float(w)) for e, w in shares
    ]
