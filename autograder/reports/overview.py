"""A class, summed up for the people who teach it."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.gradebook.book import Gradebook, shared_key
from autograder.gradebook.sheet import pitfall_key
from autograder.gradebook.students import Student
from autograder.grading.results import NEVER_RAN, Finding, Result

BINS = 20
NEARLY_ALL = 0.9
# Among fewer students, all of them failing a case is no surprise.
ENOUGH_STUDENTS = 5


@dataclass
class Cluster:
    """The students with one pitfall, or with the same unexplained wrong answers."""

    key: str  # in the staff sheet, for all its questions; empty if only hidden cases show it
    example: Finding
    example_from: Student
    students: dict[str, Student] = field(default_factory=dict)
    questions: Counter[str] = field(default_factory=Counter)
    messages: Counter[str] = field(default_factory=Counter)


@dataclass
class QuestionTally:
    id: str
    max_score: float
    scores: list[float] = field(default_factory=list)
    attempted: int = 0
    failed: Counter[str] = field(default_factory=Counter)  # by case
    failed_attempts: Counter[str] = field(default_factory=Counter)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores or [0])

    @property
    def full(self) -> int:
        return sum(score >= self.max_score for score in self.scores)

    def suspect_cases(self) -> list[tuple[str, int, int]]:
        """Each case that nearly everyone fails, with how many do and out of how many."""
        suspects: dict[str, tuple[str, int, int]] = {}
        # The whole class counts too: a wrong name in a stub makes every answer look missing.
        for failed, among in (
            (self.failed_attempts, self.attempted),
            (self.failed, len(self.scores)),
        ):
            for title, count in failed.items():
                if among >= ENOUGH_STUDENTS and count >= NEARLY_ALL * among:
                    suspects.setdefault(title, (title, count, among))
        return list(suspects.values())


class Overview:
    """Counts the autograded part. A result with a staff error has no score to count."""

    def __init__(self, book: Gradebook) -> None:
        self.max_score = sum(book.register.questions.values())
        self.scores: list[float] = []
        self.questions = {q: QuestionTally(q, top) for q, top in book.register.questions.items()}
        self._clusters: dict[str, Cluster] = {}
        self.mistakes: dict[str, list[str]] = defaultdict(list)  # by student
        self.lost_on: dict[str, list[str]] = defaultdict(list)  # questions, by student
        for student in book.students:
            if result := book.result(student):
                self._add_findings(student, result)
                if result.status == "graded":
                    self._add_scores(result)
                    lost = (q.id for q in result.questions if q.score < q.max_score)
                    self.lost_on[student.id] += lost
        ranked = sorted(self._clusters.values(), key=lambda cluster: -len(cluster.students))
        unexplained = [cluster for cluster in ranked if not cluster.example.pitfall]
        self.pitfalls = [cluster for cluster in ranked if cluster.example.pitfall]
        self.groups = [cluster for cluster in unexplained if len(cluster.students) > 1]
        self.loners = [cluster for cluster in unexplained if len(cluster.students) == 1]

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    def histogram(self) -> list[tuple[float, int]]:
        """The lowest score of each bin, and its count. Full marks have a bin of their own."""
        width = (self.max_score or 1) / BINS
        counts = Counter(int(round(score / width, 9)) for score in self.scores)
        return [(place * width, counts[place]) for place in range(BINS + 1)]

    def _add_scores(self, result: Result) -> None:
        self.scores.append(result.score)
        skipped = {finding.question for finding in result.findings if finding.kind in NEVER_RAN}
        for question in result.questions:
            tally = self.questions[question.id]
            failed = {c.title: 1 for c in question.cases if c.outcome in ("failed", "blemished")}
            tally.scores.append(question.score)
            tally.failed.update(failed)
            if question.id not in skipped:
                tally.attempted += 1
                tally.failed_attempts.update(failed)

    def _add_findings(self, student: Student, result: Result) -> None:
        absent = Counter(f.kind for f in result.findings if f.kind in NEVER_RAN)
        self.mistakes[student.id] += [f"{count} {kind}" for kind, count in absent.items()]
        for finding in result.findings:
            if finding.pitfall or finding.kind not in (*NEVER_RAN, "blocked"):
                key = pitfall_key(finding.pitfall) if finding.pitfall else shared_key(finding)
                cluster = self._clusters.setdefault(
                    key or f"{student.id}/{finding.question}", Cluster(key, finding, student)
                )
                cluster.students[student.id] = student
                cluster.questions[finding.question] += 1
                cluster.messages[finding.diagnosis] += 1
                how = "unexplained" if finding.kind == "wrong" else finding.kind
                name = finding.pitfall or f"{finding.question} ({how})"
                self.mistakes[student.id].append(name)
