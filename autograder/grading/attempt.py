"""One run of a question's hidden cases, and the rule for partial credit."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from autograder.grading.results import CaseResult
from autograder.grading.suite import Outcome


@dataclass(frozen=True)
class Attempt:
    outcomes: list[Outcome]
    entered: frozenset[str]  # the other questions that it called
    stood_in: frozenset[str]  # those among them that the reference answered
    last_value: Any

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.failure]

    @cached_property
    def share(self) -> Fraction:
        return sum((earned for earned, _ in self._shares), Fraction(0))

    def case_results(self, points: float) -> list[CaseResult]:
        results = []
        for outcome, (earned, worth) in zip(self.outcomes, self._shares, strict=True):
            verdict: Any = "passed" if not outcome.failure else "blemished"
            if outcome.staff_error:
                verdict = "staff-error"
            elif not outcome.credit:
                verdict = "failed"
            elif worth and not earned:
                verdict = "not-counted"
            scores = round(float(worth) * points, 6), round(float(earned) * points, 6)
            results.append(CaseResult(outcome.case.title, *scores, verdict))
        return results

    @cached_property
    def _shares(self) -> list[tuple[Fraction, Fraction]]:
        """What each case earned and was worth. A broken case's weight goes to the others."""
        weights = [0 if outcome.staff_error else outcome.case.weight for outcome in self.outcomes]
        total = Fraction(sum(weights) or 1)
        ordinary = [
            outcome.credit
            for outcome, weight in zip(self.outcomes, weights, strict=True)
            if weight and not outcome.case.edge
        ]
        # Zeros and constants pass edge cases by luck, so those count only beside real work.
        real_work = any(ordinary) or not ordinary
        return [
            (real_work * outcome.credit * weight / total, weight / total)
            for outcome, weight in zip(self.outcomes, weights, strict=True)
        ]


def as_score(exact: Fraction) -> float:
    return float(round(exact, 6))
