"""The result format, and the output folder that holds results."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from autograder.checking.diagnose import Diagnosis
from autograder.checking.evidence import Evidence
from autograder.errors import UserError
from autograder.files import as_json, on_disk, write_atomically
from autograder.plots import Plot

FORMAT = 1
GRADES_FILE = "grades.csv"
# Kinds of finding for which nothing ran, so that an input and its answer would say nothing.
NEVER_RAN = ("missing", "not-attempted")


class CaseResult(msgspec.Struct):
    title: str
    max_score: float
    score: float
    outcome: Literal["passed", "blemished", "failed", "not-counted", "staff-error"]


class QuestionResult(msgspec.Struct):
    id: str
    score: float
    max_score: float
    cases: list[CaseResult] = []
    follow_through: list[str] = []  # faulty questions that the reference answered in this one


class Finding(msgspec.Struct):
    pitfall: str | None
    question: str
    message: str
    kind: str = "wrong"  # or missing, not-attempted, raised, timed-out, crashed, forbidden, blocked
    evidence: Evidence = msgspec.field(default_factory=Evidence)
    fingerprint: str = ""  # equal for students whose outputs on the shown examples agree
    plots: list[Plot] = []
    diagnosis: str = ""  # the message without its pointer to the handout

    @classmethod
    def of(cls, question: str, found: Diagnosis, plots: Sequence[Plot] = ()) -> "Finding":
        shown = found.kind, found.evidence, found.fingerprint, list(plots)
        return cls(found.pitfall, question, str(found.message), *shown, found.message.diagnosis)

    def adding(self, sentence: str) -> "Finding":
        """With one more sentence at the end of its diagnosis."""
        diagnosis = f"{self.diagnosis} {sentence}".strip()
        message = self.message.replace(self.diagnosis, diagnosis, 1)
        return msgspec.structs.replace(self, message=message, diagnosis=diagnosis)

    def __post_init__(self) -> None:
        # The first release stored only the whole message.
        self.diagnosis = self.diagnosis or self.message.rpartition(' See "')[0] or self.message


class Result(msgspec.Struct, kw_only=True):
    """Safe to show to its student: it holds no hidden input, answer or test source."""

    format: int = FORMAT
    student: str
    assignment: str
    title: str
    status: Literal["graded", "staff-error"]  # after a staff error the score is not final
    score: float
    max_score: float
    questions: list[QuestionResult]
    findings: list[Finding]
    notes: list[str]
    sources: dict[str, str]
    source_hash: str
    versions: dict[str, str]
    intake_hash: str = ""  # the sources, and the notes on how they were read
    suite_hash: str = ""


def result_path(out: Path, student: str) -> Path:
    return out / "results" / on_disk(f"{student}.json")


def trace_path(out: Path, student: str) -> Path:
    """For staff alone: every failed hidden case, in full."""
    return out / "staff" / "traces" / on_disk(f"{student}.txt")


def notebook_folder(out: Path, student: str) -> Path:
    """The notebooks that a student handed in, unchanged and unchecked."""
    return out / "staff" / "notebooks" / on_disk(student)


def save_result(out: Path, result: Result, trace: str) -> None:
    write_atomically(trace_path(out, result.student), trace.encode(errors="replace"))
    write_atomically(result_path(out, result.student), as_json(result))


def load_result(path: Path) -> Result:
    try:
        result = msgspec.json.decode(path.read_bytes(), type=Result)
    except (OSError, msgspec.MsgspecError) as error:
        raise UserError(f"{path} is not a result that this version can read: {error}") from error
    if result.format != FORMAT:
        raise UserError(f"{path} has format {result.format}; this version reads format {FORMAT}.")
    return result
