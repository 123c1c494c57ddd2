"""Checks one question at a time, with the grader's own diagnosis."""

from dataclasses import dataclass, field

from autograder.checking.diagnose import Diagnosis, diagnose
from autograder.checking.trial import Candidate
from autograder.student.local.folder import StudentFolder
from autograder.student.local.recording import NotRecorded
from autograder.student.local.work import Work

PASSED, TO_DO, TO_FIX, WAITING, UNDECIDED = "passed", "to do", "to fix", "waiting", "undecided"


@dataclass
class Verdict:
    question: str
    state: str
    diagnoses: list[Diagnosis] = field(default_factory=list)
    waits_for: list["Verdict"] = field(default_factory=list)  # the root causes


class Checker:
    def __init__(self, folder: StudentFolder, echo: bool = False) -> None:
        self.folder, self.work = folder, Work(folder, echo)
        self._reference = folder.recording.reference()
        self._verdicts: dict[str, Verdict] = {}
        self._open: set[str] = set()  # being checked; questions can call each other in a circle

    def verdict(self, question: str) -> Verdict:
        if question not in self._verdicts:
            self._open.add(question)
            self._verdicts[question] = self._judge(question)
            self._open.remove(question)
        return self._verdicts[question]

    def _judge(self, question: str) -> Verdict:
        candidate = Candidate(
            question,
            lambda args: self.work.call(question, args),
            self._reference,
            self.folder.recording.tolerance(question),
        )
        entered: set[str] = set()
        self.work.entered = entered
        try:
            diagnoses = diagnose(self.folder.questions[question], candidate)
        except NotRecorded:
            return Verdict(question, UNDECIDED)
        if not diagnoses:
            return Verdict(question, PASSED)
        # There is no reference here to stand in for a helper, so any fault may be the helper's.
        helpers = [self.verdict(name) for name in self.folder.tasks if name in entered - self._open]
        roots = {
            root.question: root
            for helper in helpers
            for root in helper.waits_for or [helper]
            if root.state in (TO_DO, TO_FIX)
        }
        if roots:
            return Verdict(question, WAITING, waits_for=list(roots.values()))
        return Verdict(
            question, TO_DO if diagnoses[0].kind == "not-attempted" else TO_FIX, diagnoses
        )
