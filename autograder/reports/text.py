"""A result as plain text. It imports nothing heavy, so any platform can use it."""

import textwrap
from typing import Literal

from autograder.grading.results import Finding, QuestionResult, Result

Standing = Literal["right", "partly", "wrong", "unsettled"]
MARKS: dict[Standing, str] = {"right": "✓", "partly": "✗", "wrong": "✗", "unsettled": "?"}
NOT_FINAL = (
    "A fault in the grader, not in your code, kept part of this work from being marked. "
    "There is no final score until the course staff have looked at it."
)


def points(value: float) -> str:
    """At most two decimals, as gradebooks show them."""
    return f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".")


def out_of(score: float, maximum: float) -> str:
    return f"{points(score)} / {points(maximum)}"


def not_final(awaited: dict[str, float]) -> str:
    """`awaited` holds the points of each written question that is still to be marked."""
    worth = points(sum(awaited.values()))
    return f"This is not your final score: written answers worth {worth} more are not marked yet."


def verdict(question: QuestionResult) -> Standing:
    outcomes = {case.outcome for case in question.cases}
    if question.score < question.max_score or outcomes & {"failed", "blemished"}:
        return "partly" if question.score else "wrong"
    return "unsettled" if "staff-error" in outcomes else "right"


def follow_through(question: QuestionResult) -> str:
    """Says that the question was not charged for a fault in one that it calls."""
    if not (helpers := question.follow_through):
        return ""
    if verdict(question) == "right":
        return right_once_fixed(helpers)
    return f"marked as if {' and '.join(helpers)} {'were' if helpers[1:] else 'was'} fixed"


def right_once_fixed(helpers: list[str]) -> str:
    return f"right once {' and '.join(helpers)} {'are' if helpers[1:] else 'is'} fixed"


def finding_text(sources: dict[str, str], finding: Finding) -> str:
    """The evidence first, then the diagnosis."""
    return "\n".join([*finding.evidence.lines(sources), finding.message])


def findings_text(result: Result, question: str) -> str:
    """What is wrong with one question, without a heading. Empty when nothing is."""
    findings = [finding for finding in result.findings if finding.question == question]
    return "\n\n".join(finding_text(result.sources, finding) for finding in findings)


def question_text(result: Result, question: QuestionResult) -> str:
    """A question's heading, with its findings below."""
    parts = question.id, out_of(question.score, question.max_score), follow_through(question)
    heading = f"{MARKS[verdict(question)]} {'   '.join(filter(None, parts))}"
    return f"{heading}\n{textwrap.indent(findings_text(result, question.id), '  ')}".rstrip()
