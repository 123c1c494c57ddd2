"""What `grade` says in the terminal."""

import statistics
from collections import Counter

import click

from autograder.course import Assignment
from autograder.intake.parcel import Download
from autograder.results import GRADES_FILE
from autograder.run.changes import CHANGES_FILE
from autograder.staff import SHEET_FILE, ClassBook
from autograder.staff.attention import announce, echo_list

LAYOUTS = {
    "folders": "a folder for each student",
    "single": "handed in alone",
    "nbgrader": "nbgrader's submitted folder",
}


def opening(download: Download, assignment: Assignment) -> str:
    layout, count = download.parcels[0].handin.layout, len(download.parcels)
    what = f"{count} submission{'s' * (count != 1)}"
    course = "the bundled one" if assignment.is_bundled else assignment.root
    found = f"{assignment.settings.title}: {what}, {LAYOUTS.get(layout, f'from {layout}')}."
    return f"{found}\nCourse: {course}"


def close(book: ClassBook, graded: int, moved: list[str], seconds: float) -> None:
    outcomes = [s.outcome for s in book.students if s.outcome and s.status == "graded"]
    results = sum(student.outcome is not None for student in book.students)
    unchanged = f"; {results - graded} unchanged" if results > graded else ""
    click.echo(f"Graded {graded} in {seconds:.1f} s{unchanged}.")
    if outcomes:
        scores, top = [o.score for o in outcomes], round(sum(book.register.questions.values()), 6)
        spread = (
            f"Median {statistics.median(scores):.4g} of {top:g}, from {min(scores):.4g} to "
            f"{max(scores):.4g}; {sum(score >= top for score in scores)} with full marks."
        )
        click.echo(spread if len(scores) > 1 else f"Score: {scores[0]:g} of {top:g}.")
    named = Counter(p for o in outcomes for p in sorted({f.pitfall or "" for f in o.findings}) if p)
    if named:
        click.secho("\nCommonest mistakes", bold=True)
        for pitfall, count in named.most_common(5):
            click.echo(f"  {count:4}  {pitfall}")
    echo_list("Scores that moved", moved, rest=f"see {book.out / CHANGES_FILE}")
    announce(book.attention)
    click.echo(f"\nScores:          {book.out / GRADES_FILE}")
    click.echo(f"Staff decisions: {book.out / SHEET_FILE}")
    click.echo(f"Next:            autograder report {book.out}, then autograder export")
