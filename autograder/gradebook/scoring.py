"""From an autograded score to a final one, a step at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from autograder.gradebook.late import Lateness, Policy
from autograder.gradebook.register import ResultSummary
from autograder.gradebook.rulings import Reason
from autograder.gradebook.sheet import BONUS, OVERRIDE, Decision


@dataclass(frozen=True)
class ScoreStep:
    """One line of the sum that gives a final score. It is fit for its student to read."""

    kind: Literal["autograded", "override", "written", "late", "bonus"]
    label: str
    points: float  # what it adds, which may be negative
    detail: str = ""
    reasons: tuple[Reason, ...] = ()  # these two are of a written answer
    comment: str = ""

    @property
    def explanation(self) -> str:
        """The reasons and the comment, as plain text."""
        said = [
            f"{f'{r.points:+g}' if r.applied else 'Not earned'}: {r.text}" for r in self.reasons
        ]
        return "\n".join([*said, *([f"From staff: {self.comment}"] if self.comment else [])])


def total(steps: list[ScoreStep]) -> float:
    return round(sum(step.points for step in steps), 6) + 0.0


def earned_steps(
    outcome: ResultSummary | None, decision: Decision, written: Mapping[str, float]
) -> list[ScoreStep]:
    marks = decision.numbers
    steps = []
    if outcome and outcome.status == "graded":
        steps.append(ScoreStep("autograded", "Autograded", outcome.score))
        for question in outcome.questions:
            if question.id in marks and OVERRIDE not in marks:
                detail = f"{marks[question.id]:g} in place of {question.score:g}."
                change = round(marks[question.id] - question.score, 6)
                steps.append(ScoreStep("override", f"{question.id}, set by staff", change, detail))
    if OVERRIDE in marks:
        detail = f"{marks[OVERRIDE]:g} in place of the autograded score."
        change = round(marks[OVERRIDE] - total(steps), 6)
        steps.append(ScoreStep("override", "Set by staff", change, detail))
    return steps + [_written_step(decision, q, top) for q, top in written.items() if q in marks]


def _written_step(decision: Decision, name: str, out_of: float) -> ScoreStep:
    mark, agreed = decision.numbers[name], decision.standing(name)
    reasons = next((ruling.reasons for ruling in agreed if ruling.reasons), ())
    comment = "\n".join(dict.fromkeys(ruling.text for ruling in agreed if ruling.text))
    return ScoreStep("written", name, mark, f"{mark:g} out of {out_of:g}.", reasons, comment)


def late_step(
    policy: Policy, lateness: Lateness, steps: list[ScoreStep], maximum: float
) -> ScoreStep:
    points, working = policy.penalty(lateness, total(steps), maximum)
    return ScoreStep("late", "Late" if lateness.days else "On time", round(0 - points, 6), working)


def bonus_steps(decision: Decision, steps: list[ScoreStep]) -> list[ScoreStep]:
    if BONUS not in decision.numbers:
        return []
    points = max(decision.numbers[BONUS], -total(steps))  # no score is below 0
    return [ScoreStep("bonus", "Bonus" if decision.numbers[BONUS] >= 0 else "Deduction", points)]
