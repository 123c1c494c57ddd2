"""What a student should fix, in the order that wins back most points."""

from dataclasses import dataclass

from msgspec.structs import replace

from autograder.gradebook.sheet import OVERRIDE
from autograder.gradebook.students import Student
from autograder.grading.results import NEVER_RAN, Finding, QuestionResult, Result
from autograder.plots import Plot

MAX_PLOTS = 2


@dataclass
class Fix:
    questions: list[QuestionResult]  # several when one cause, such as a syntax error, stops them
    findings: list[Finding]
    forgiven: list[str]  # the questions that call these and were not charged for it

    @property
    def lost(self) -> float:
        return sum(question.max_score - question.score for question in self.questions)

    @property
    def ran(self) -> bool:
        return self.findings[0].kind not in NEVER_RAN


def pitfall_name(pitfall: str) -> str:
    words = pitfall.replace("-", " ")
    return words[:1].upper() + words[1:]


def handout_topic(finding: Finding) -> str:
    """The heading that a finding points to. A result holds it only as the end of the message."""
    return finding.message.removeprefix(finding.diagnosis).partition('"')[2].rpartition('"')[0]


def as_decided(result: Result, student: Student) -> Result:
    """With staff's scores for single questions. One that they gave in full has nothing to fix."""
    scores = {} if OVERRIDE in student.decision.numbers else student.question_scores
    questions = [replace(q, score=scores.get(q.id, q.score)) for q in result.questions]
    both = zip(result.questions, questions, strict=True)
    waived = {now.id for was, now in both if was.score < now.score >= now.max_score}
    return replace(
        result,
        questions=[replace(q, cases=[]) if q.id in waived else q for q in questions],
        findings=[finding for finding in result.findings if finding.question not in waived],
    )


def fixes(result: Result) -> list[Fix]:
    """Root causes by points lost, then whatever only waits for one of them."""
    by_cause: dict[str, Fix] = {}
    for question in result.questions:
        if findings := [f for f in result.findings if f.question == question.id]:
            cause = findings[0].diagnosis if findings[0].kind in NEVER_RAN else question.id
            fix = by_cause.setdefault(cause, Fix([], [], []))
            fix.questions.append(question)
            fix.findings += findings
            callers = [q.id for q in result.questions if question.id in q.follow_through]
            fix.forgiven += [caller for caller in callers if caller not in fix.forgiven]
    return sorted(
        by_cause.values(), key=lambda fix: (fix.findings[0].kind == "blocked", -round(fix.lost, 4))
    )


def chosen_plots(result: Result) -> list[Plot]:
    """The pictures that matter most. A second one of the same question counts for half."""
    worth: dict[Plot, float] = {}
    for fix in fixes(result):
        plots = dict.fromkeys(plot for finding in fix.findings for plot in finding.plots)
        for place, plot in enumerate(plots, start=1):
            worth.setdefault(plot, fix.lost / place)
    return sorted(worth, key=lambda plot: -worth[plot])[:MAX_PLOTS]
