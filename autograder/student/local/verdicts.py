"""The grader's verdicts on the public examples, as the states that a student sees."""

from fractions import Fraction

from autograder.checking.blame import Attempt, Marking, Verdict
from autograder.checking.caller import CallRules
from autograder.checking.trial import Trial
from autograder.student.local.folder import StudentFolder
from autograder.student.local.recording import NotRecorded
from autograder.student.local.runner import LocalRunner

PASSED, TO_DO, TO_FIX, WAITING, UNDECIDED = "passed", "to do", "to fix", "waiting", "undecided"


class Checker(Marking):
    def __init__(self, folder: StudentFolder, echo: bool = False) -> None:
        self.folder, self.runner = folder, LocalRunner(folder, echo)
        super().__init__(folder.scheme, self.runner, follow_through=None)

    def roots(self, verdict: Verdict) -> list[Verdict]:
        """The questions to work on so that this one passes: those it waits for, or else itself."""
        helpers = map(self.verdict, self.root_causes(verdict.waits_for))
        return [helper for helper in helpers if not helper.waits_for] or [verdict]

    def _run_tests(self, question: str, rules: CallRules) -> Attempt:
        try:
            return super()._run_tests(question, rules)
        except NotRecorded:
            return Attempt(rules, Fraction(0), failed=False)


def state(verdict: Verdict) -> str:
    if not verdict.attempt.failed:
        return PASSED if verdict.attempt.share else UNDECIDED
    if verdict.waits_for:
        return WAITING
    return TO_DO if verdict.diagnoses[0].kind == "not-attempted" else TO_FIX


def failing_trial(verdict: Verdict) -> Trial | None:
    return verdict.diagnoses[0].trial if verdict.diagnoses else None
