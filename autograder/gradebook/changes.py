"""Whose score moved since the last finished run, and why."""

from pathlib import Path

from autograder.files import write_atomically
from autograder.gradebook.book import Gradebook
from autograder.gradebook.register import ResultSummary, load_outcome
from autograder.grading.results import load_result, result_path
from autograder.intake.selection import listed

CHANGES_FILE = Path("staff", "changes.txt")
EARLIER = Path("staff", "earlier")


def set_aside(out: Path, student: str) -> None:
    """Keep an outdated result until a run has finished with its successor."""
    path = result_path(out, student)
    if path.exists():
        kept = out / EARLIER / path.name
        kept.parent.mkdir(parents=True, exist_ok=True)
        if kept.exists():  # the run that wrote `path` was cut short, and told nobody of it
            path.unlink()
        else:
            path.replace(kept)


def is_set_aside(out: Path, student: str) -> bool:
    return (out / EARLIER / result_path(out, student).name).exists()


def settle(book: Gradebook) -> list[str]:
    """A line for each score that moved. They are also added to a log."""
    lines, settled = [], []
    for work, student in {student.work: student for student in book.students}.items():
        kept = book.out / EARLIER / result_path(book.out, work).name
        if not student.outcome or not kept.exists():
            continue
        before, now = load_outcome(kept), student.outcome
        if student.status == "graded":  # else the last good result is still the one to compare
            settled.append(kept)
        if before and (before.status, before.questions) != (now.status, now.questions):
            why = _why(before, now, kept, result_path(book.out, work))
            lines.append(f"{work}: {_score(before)} -> {_score(now)}. {why}")
    if lines:
        log = book.out / CHANGES_FILE
        logged = log.read_bytes() if log.exists() else b""
        write_atomically(log, logged + "\n".join([*lines, "", ""]).encode())
    for kept in settled:
        kept.unlink()
    return lines


def _score(outcome: ResultSummary) -> str:
    return f"{outcome.score:g}" if outcome.status == "graded" else "staff error"


def _why(before: ResultSummary, now: ResultSummary, before_path: Path, now_path: Path) -> str:
    causes = []
    if before.source_hash != now.source_hash:
        old, new = load_result(before_path).sources, load_result(now_path).sources
        edited = sorted(path for path in old | new if old.get(path) != new.get(path))
        causes.append(f"The submission changed ({listed(edited, 6) or 'its encoding'}).")
    if before.suite_hash != now.suite_hash:
        causes.append("The tests or the grader changed.")
    was, became = ({q.id: f"{q.score:g}" for q in o.questions} for o in (before, now))
    moved = [
        f"{question} {was.get(question, 'absent')} -> {became.get(question, 'absent')}"
        for question in became | was
        if was.get(question) != became.get(question)
    ]
    return " ".join([*causes, listed(moved, 4)]).strip()
