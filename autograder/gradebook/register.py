"""Grading's record of a class: who handed in what, and which results are up to date."""

from datetime import datetime
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.files import as_json, write_atomically
from autograder.gradebook.attempts import handed_in
from autograder.gradebook.sheet import OVERRIDE
from autograder.grading.results import FORMAT
from autograder.intake.handin import AttemptRecord, Handin, Person
from autograder.intake.times import latest

REGISTER_FILE = "class.json"


class Entry(msgspec.Struct, omit_defaults=True):
    """One piece of work, which one student or several may own."""

    handin: Handin
    download: str  # the name of the last download that held the attempt that counts
    intake_hash: str = ""
    work_hash: str = ""
    refusal: str = ""  # why it cannot be graded as it is
    warnings: list[str] = []
    downloaded: bool = True  # False once a later download lacks it
    decided_on: dict[str, str] = {}  # for each staff decision, the work_hash that it was made on
    attempts: list[AttemptRecord] = []
    passed_over: str = ""  # the last download's name, if it held an earlier attempt
    used_files: list[str] | None = None  # the staff sheet's choice, when the work was read

    @property
    def came_after(self) -> datetime | None:
        """The time of the work before it, for work that has changed at an unknown time."""
        last = handed_in(self.attempts)
        unknown = last and last.doubt and not last.time
        return latest(attempt.time for attempt in self.attempts) if unknown else None


class Register(msgspec.Struct):
    assignment: str
    title: str
    questions: dict[str, float]  # points by question
    suite_hash: str
    entries: list[Entry]
    strays: list[str] = []  # in the download, but nobody's
    roster: list[Person] = []
    course: str = ""  # the folder of the course that graded it; empty for the bundled one
    format: int = FORMAT
    out_of: dict[str, float] = {}  # for each score that staff gave, the maximum at the time

    def maximum(self, column: str) -> float | None:
        """Of a column of the staff sheet that replaces an autograded score."""
        whole = round(sum(self.questions.values()), 6)
        return whole if column == OVERRIDE else self.questions.get(column)


class QuestionScore(msgspec.Struct, gc=False):
    id: str
    score: float


class FindingLabel(msgspec.Struct, gc=False):
    pitfall: str | None
    question: str
    kind: str
    fingerprint: str


class ResultSummary(msgspec.Struct):
    """The small part of a saved result, so that a large class fits in memory."""

    status: str
    score: float
    questions: list[QuestionScore]
    findings: list[FindingLabel]
    source_hash: str
    intake_hash: str
    suite_hash: str


def load_outcome(path: Path) -> ResultSummary | None:
    """None if the result is absent or damaged: either way, it has to be graded again."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=ResultSummary)
    except (FileNotFoundError, msgspec.MsgspecError, UnicodeError):
        return None


def is_current(outcome: ResultSummary | None, entry: Entry, register: Register) -> bool:
    wanted = (entry.intake_hash, register.suite_hash)
    return outcome is not None and (outcome.intake_hash, outcome.suite_hash) == wanted


def load_register(out: Path) -> Register:
    path = out / REGISTER_FILE
    if not path.is_file():
        raise UserError(f"{out} is not a folder that `autograder grade` wrote: no {path.name}.")
    try:
        return msgspec.json.decode(path.read_bytes(), type=Register)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise UserError(f"{path} is damaged ({error}). Delete it and grade again.") from error


def save_register(out: Path, register: Register) -> None:
    write_atomically(out / REGISTER_FILE, as_json(register))
