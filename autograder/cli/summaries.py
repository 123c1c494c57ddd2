"""What `grade` and the exports say in the terminal."""

import itertools
import statistics
from collections import Counter
from pathlib import Path

import click

from autograder.course import Assignment
from autograder.gradebook.attention import HEADINGS, Attention, by_urgency
from autograder.gradebook.book import Gradebook
from autograder.gradebook.changes import CHANGES_FILE
from autograder.gradebook.sheet import SHEET_FILE
from autograder.gradebook.tables import show_number
from autograder.grading.results import GRADES_FILE
from autograder.intake.upload import Download
from autograder.platforms.grade_file import GradeFile
from autograder.platforms.handback import Handback
from autograder.text import inert

MOST_SHOWN = 15
LAYOUTS = {
    "folders": "a folder for each student",
    "single": "handed in alone",
    "nbgrader": "nbgrader's submitted folder",
}


def say(text: str, err: bool = False, bold: bool = False, fg: str | None = None) -> None:
    """Print. Names and prints come from students, so the terminal must obey nothing in them."""
    click.secho(inert(text), err=err, bold=bold or None, fg=fg)


def describe_download(download: Download, assignment: Assignment) -> str:
    layouts, count = dict.fromkeys(u.handin.layout for u in download.uploads), len(download.uploads)
    what = f"{count} submission{'s' * (count != 1)}"
    course = "the bundled one" if assignment.is_bundled else assignment.root
    how = " and ".join(LAYOUTS.get(layout, f"from {layout}") for layout in layouts)
    return f"{assignment.settings.title}: {what}, {how}.\nCourse: {course}"


def tell_grading(book: Gradebook, graded: int, moved: list[str], seconds: float) -> None:
    outcomes = [s.outcome for s in book.students if s.outcome and s.status == "graded"]
    results = len({student.work for student in book.students if student.outcome})
    unchanged = f"; {results - graded} unchanged" if results > graded else ""
    say(f"Graded {graded} in {seconds:.1f} s{unchanged}.")
    if outcomes:
        scores, top = [o.score for o in outcomes], round(sum(book.register.questions.values()), 6)
        spread = (
            f"Median {statistics.median(scores):.4g} of {top:g}, from {min(scores):.4g} to "
            f"{max(scores):.4g}; {sum(score >= top for score in scores)} with full marks."
        )
        say(spread if len(scores) > 1 else f"Score: {scores[0]:g} of {top:g}.")
    named = Counter(p for o in outcomes for p in sorted({f.pitfall or "" for f in o.findings}) if p)
    if named:
        say("\nCommonest mistakes", bold=True)
        for pitfall, count in named.most_common(5):
            say(f"  {count:4}  {pitfall}")
    echo_list("Scores that moved", moved, rest=f"see {book.out / CHANGES_FILE}")
    announce(book.attention)
    say(f"\nScores:          {book.out / GRADES_FILE}")
    say(f"Staff decisions: {book.out / SHEET_FILE}")
    say(f"To mark:         autograder mark {book.out} --as NAME")
    say(f"Next:            autograder report {book.out}, then autograder export")


def tell_withheld(book: Gradebook) -> None:
    """Whose page has no final score, and why."""
    why: dict[str, str] = {}
    for item in book.attention:  # the most pressing comes first
        if item.kind in ("staff-error", "held", "pending", "disputed", "unmarked"):
            why.setdefault(item.student, item.message)
    waiting = (s for s in book.students if s.entry and s.final is None and not s.left_out)
    lines = [f"{student.id}: {why.get(student.id, student.status)}" for student in waiting]
    echo_list("Score withheld", lines, "yellow", rest="the class page lists them")
    _tell_awaited(book)


def tell_table(book: Gradebook, path: Path) -> bool:
    """Return whether everyone who handed in work has a grade in it."""
    _tell_class(book, book.attention)
    final = sum(student.final is not None for student in book.students)
    score = "a score so far" if book.awaited else "a final score"
    say(f"\n{final} of {len(book.students)} have {score}, out of {book.max_score:g}.")
    say(f"Wrote {path}")
    return _all_final(book)


def tell_upload(upload: GradeFile, path: Path, advice: str) -> bool:
    """Return whether everyone who handed in work has a grade in it."""
    book = upload.book
    attention = [item for item in book.attention if item.kind not in ("unmatched", "missing")]
    attention += [Attention("unmatched", *problem) for problem in upload.unmatched.items()]
    _tell_class(book, list(dict.fromkeys(attention + upload.attention)))
    again = "Left out: handed in again since. Grade a new download, with this file as --roster"
    echo_list(again, upload.outdated, "yellow")
    echo_list("Grades that this replaces", upload.replaced, "yellow")
    echo_list("Special cases", upload.remarks)
    echo_list("Left as they are in the LMS", upload.untouched, rest="see grades.csv")
    points, top = show_number(upload.points), show_number(book.max_score)
    scaled = f", scaled from {top}" if points != top else ""
    say(f"\n{upload.written} grades in {upload.item.title!r}, out of {points}{scaled}.")
    say(f"Upload {path}\n{advice}".strip())
    return _all_final(book) and not (upload.unmatched or upload.outdated)


def tell_handback(book: Gradebook, handback: Handback, path: Path | None) -> bool:
    """Return whether everyone who handed in work has feedback in it."""
    for student, reason in handback.left_out.items():
        say(f"LEFT OUT, {student}: {reason}", err=True)
    if not (count := len(handback.students)):
        raise click.ClickException("Nobody can be given feedback, so nothing was written.")
    _tell_awaited(book)
    who = "submission" if any(s.in_lms_group for s in handback.students) else "student"
    say(f"Wrote feedback for {count} {who}{'s' * (count != 1)}: {path}\n{handback.advice}".strip())
    return not handback.left_out


def _tell_class(book: Gradebook, attention: list[Attention]) -> None:
    steps = ((s, step) for s in book.students for step in s.steps if step.kind == "late")
    late = [f"{student.id}: {step.detail}" for student, step in steps if step.points]
    echo_list("Late penalties", late, rest="`autograder export csv` has them all")
    announce([item for item in attention if item.kind != "timeout"])
    if unmarked := ", ".join(book.sheet.unmarked):
        say(f"\nNot counted, since nobody has a mark for them: {unmarked}.")


def _tell_awaited(book: Gradebook) -> None:
    if awaited := ", ".join(book.awaited):
        say(f"All feedback says that its score is not final: nobody has a mark for {awaited}.")


def _all_final(book: Gradebook) -> bool:
    return all(s.final is not None for s in book.students if s.entry and not s.left_out)


def announce(items: list[Attention]) -> None:
    for kind, group in itertools.groupby(by_urgency(items), lambda item: item.kind):
        lines = [": ".join(filter(None, (item.student, item.message))) for item in group]
        colour = "red" if kind == "staff-error" else "yellow"
        echo_list(HEADINGS[kind], lines, colour, rest="`autograder report` lists them")


def echo_list(heading: str, lines: list[str], colour: str | None = None, rest: str = "") -> None:
    """With `rest`, which says where to see all, a long list is cut. Red goes to stderr."""
    if not lines:
        return
    shown = lines[:MOST_SHOWN] if rest else lines
    cut = [f"... and {len(lines) - len(shown)} more: {rest}."] if shown != lines else []
    say(f"\n{heading} ({len(lines)})", bold=True, fg=colour, err=colour == "red")
    say("\n".join(f"  {line}" for line in shown + cut), err=colour == "red")
