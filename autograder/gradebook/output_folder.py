"""The output folder: one run and one assignment at a time, and the tables beside the results."""

import contextlib
import errno
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.course import Assignment
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.gradebook.book import Gradebook, shared_key
from autograder.gradebook.late import BLANK_POLICY, POLICY_FILE
from autograder.gradebook.marking_log import LOG_FOLDER
from autograder.gradebook.register import REGISTER_FILE, Register, load_register
from autograder.gradebook.sheet import SHEET_FILE, blank_sheet, find_sheet
from autograder.gradebook.tables import spreadsheet
from autograder.grading.results import GRADES_FILE, NEVER_RAN

LOCK_FILE, EXPORTS = ".lock", "exports"
_NOT_FOR_EXPORTS = [SHEET_FILE, POLICY_FILE, REGISTER_FILE, GRADES_FILE]
_NOT_FOR_EXPORTS += ["staff.xlsx", "results", "staff", LOG_FOLDER]


def refuse_overlap(assignment: Assignment, source: Path, out: Path) -> None:
    for folder, what in (
        (source, "the submissions, which are never changed"),
        (assignment.public, "the assignment"),
        (assignment.secret, "the solutions"),
    ):
        if out.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"--out {out} is inside {what}. Choose a folder outside {folder}.")
    if any(source.resolve().is_relative_to(out.resolve() / own) for own in ("results", "staff")):
        raise UserError(f"{source} is where grading writes. Choose another --out.")


@contextlib.contextmanager
def lock_output(out: Path, assignment: Assignment) -> Iterator[Register | None]:
    """Hold `out` for this run, and yield what earlier runs recorded there."""
    if not (out / LOCK_FILE).exists() and not (out / REGISTER_FILE).exists():
        for name in (GRADES_FILE, "results", "staff"):
            if (out / name).exists():
                raise UserError(f"{out / name} is not from `autograder grade`. Use another --out.")
    out.mkdir(parents=True, exist_ok=True)
    with (out / LOCK_FILE).open("a") as lock:
        try:
            # Unlike flock, this is not inherited by workers, which can briefly outlive a kill.
            if sys.platform != "win32":  # where the sandbox goes on to refuse, and says why
                os.lockf(lock.fileno(), os.F_TLOCK, 0)
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EAGAIN):
                raise
            raise UserError(f"Another `autograder grade` is writing to {out}.") from error
        earlier = load_register(out) if (out / REGISTER_FILE).exists() else None
        if earlier and earlier.assignment != assignment.name:
            raise UserError(
                f"{out} holds grades for {earlier.assignment}. "
                f"Give {assignment.name} an --out of its own."
            )
        if earlier and earlier.course and assignment.is_bundled:
            raise UserError(
                f"{out} was graded with the course in {earlier.course}, and the bundled one may "
                "have other points and tests. Run this inside your course, or pass --course."
            )
        for folder in ("results", "staff"):
            for partial in (out / folder).rglob(".*.partial"):
                partial.unlink()
        try:
            yield earlier
        except OSError as error:
            raise UserError(
                f"{error}\nFinished results are saved: run it again to go on."
            ) from error


def write_grades(book: Gradebook) -> None:
    """The autograded scores. `autograder export` adds what staff decided."""
    questions = book.register.questions
    rows: list[list[str | float | None]] = [["student", "name", "status", "score", *questions]]
    for student in book.students:
        outcome = student.outcome if student.status == "graded" else None
        scores = [outcome.score, *(q.score for q in outcome.questions)] if outcome else []
        blanks = [None] * (len(questions) + 1 - len(scores))
        rows.append([student.id, student.person.name, student.status, *scores, *blanks])
    write_atomically(book.out / GRADES_FILE, spreadsheet(rows))


def offer_staff_files(book: Gradebook) -> None:
    """Start the files that staff edit. Once they exist, grading never writes to them."""
    if not (book.out / POLICY_FILE).exists():
        write_atomically(book.out / POLICY_FILE, BLANK_POLICY.encode())
    if find_sheet(book.out):
        return

    shared: Counter[str] = Counter()
    for student in book.students:
        findings = student.outcome.findings if student.outcome else []
        ran = (f for f in findings if f.kind not in NEVER_RAN)
        shared.update(sorted(set(map(shared_key, ran)) - {""}))
    # Shared work has a row of its own, for the marks that count for all its owners.
    names: dict[str, list[str]] = {}
    for student in book.students:
        for row in dict.fromkeys([student.work, student.id]):
            names.setdefault(row, []).append(student.person.name)
    rows = [(row, "; ".join(filter(None, owners))) for row, owners in names.items()]
    rows += [(key, "") for key, n in shared.most_common() if key.startswith("pitfall") or n > 1]
    written = {question.id: question.points for question in book.texts.written}
    write_atomically(book.out / SHEET_FILE, blank_sheet(rows, written))


def write_export(book: Gradebook, content: bytes, name: str, chosen: Path | None) -> Path:
    path = chosen or book.out / EXPORTS / name
    if any(path.resolve().is_relative_to(book.out.resolve() / own) for own in _NOT_FOR_EXPORTS):
        raise UserError(f"{path} belongs to grading or to staff. Choose another --out.")
    write_atomically(path, content)
    return path
