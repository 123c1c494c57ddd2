"""One grading run, from a download to an output folder.

`output` guards the folder, `survey` records what the download holds, `grading` grades what is out
of date, `changes` says whose score moved, and `summary` tells staff how it went.
"""

import time
from pathlib import Path

import click

from autograder.course import Assignment
from autograder.intake import Wanted, open_download
from autograder.run import changes, output, summary
from autograder.run.grading import grade_outdated
from autograder.run.survey import Survey
from autograder.staff import load_class
from autograder.staff.roster import read_roster


def grade_folder(
    assignment: Assignment,
    source: Path,
    out: Path,
    jobs: int,
    confined: bool = True,
    roster: Path | None = None,
) -> bool:
    """Return whether everyone was graded."""
    started = time.monotonic()
    people = read_roster(roster) if roster else None
    output.refuse_overlap(assignment, source, out)
    wanted = Wanted.of(assignment)
    with open_download(source, wanted) as download, output.claim(out, assignment) as earlier:
        survey = Survey(assignment, wanted, out, earlier)
        survey.record(download, people)
        click.echo(summary.opening(download, assignment))
        graded = grade_outdated(survey, jobs, confined)
        book = load_class(out)
        output.write_grades(book)
        output.offer_staff_files(book, assignment)
        moved = changes.settle(book)
    summary.close(book, graded, moved, time.monotonic() - started)
    handed_in = (student for student in book.students if student.entry and not student.left_out)
    return all(student.status == "graded" or student.steps for student in handed_in)
