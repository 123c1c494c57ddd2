"""One `grade`, from a download to an output folder, with its progress on the terminal."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

from autograder.cli import summaries
from autograder.course.layout import Assignment
from autograder.gradebook import changes, output_folder
from autograder.gradebook.book import load_gradebook
from autograder.gradebook.course_texts import keep_texts
from autograder.gradebook.identity import recogniser
from autograder.gradebook.plan import GradingPlan
from autograder.gradebook.roster import read_roster
from autograder.intake.layouts import open_download
from autograder.intake.wanted import Wanted
from autograder.platforms import DOWNLOAD_READERS, ROSTER_READERS


def grade_folder(
    assignment: Assignment,
    source: Path,
    out: Path,
    jobs: int,
    confined: bool = True,
    roster: Path | None = None,
    roll_back: Sequence[str] = (),
) -> bool:
    """Return whether everyone was graded."""
    started = time.monotonic()
    people = read_roster(roster, ROSTER_READERS) if roster else None
    output_folder.refuse_overlap(assignment, source, out)
    wanted = Wanted.of(assignment)
    with (
        open_download(source, wanted, DOWNLOAD_READERS, recogniser(out, people)) as download,
        output_folder.lock_output(out, assignment) as earlier,
    ):
        plan = GradingPlan(assignment, wanted, out, earlier)
        plan.record(download, source, people, roll_back)
        keep_texts(out, assignment)
        summaries.say(summaries.describe_download(download, assignment))
        graded = _grade_outdated(plan, jobs, confined)
        book = load_gradebook(out)
        output_folder.write_grades(book)
        output_folder.offer_staff_files(book)
        moved = changes.settle(book)
    summaries.tell_grading(book, graded, moved, time.monotonic() - started)
    handed_in = (student for student in book.students if student.entry and not student.left_out)
    return all(student.status == "graded" or student.steps for student in handed_in)


def _grade_outdated(plan: GradingPlan, jobs: int, confined: bool) -> int:
    """Return how many were graded. With none to grade, pytest and the sandbox never start."""
    if not plan.outdated:
        plan.commit()
        return 0
    from autograder.sandbox.warm import open_sandbox

    count, done = len(plan.outdated), 0
    try:
        with open_sandbox(confined) as sandbox:
            # Imported only now, so that the sandbox warms up meanwhile.
            from autograder.grading.classroom import grade_class
            from autograder.grading.grader import grader_in

            with grader_in(sandbox, plan.assignment) as grader:
                plan.commit()  # only now, so that a suite that does not load disturbs nothing
                for case, error in grader.baseline.broken.items():
                    summaries.say(f"STAFF ERROR in {case.item.nodeid}\n{error}", err=True)
                graded = grade_class(grader, plan.submissions(), min(jobs, count))
                bar = click.progressbar(graded, count, "Grading", show_pos=True, file=sys.stderr)
                with bar:
                    for result, trace in bar:
                        plan.save(result, trace)
                        done += 1
                        if not sys.stderr.isatty() and count >= 100 and done % (count // 10) == 0:
                            click.echo(f"{done} of {count}", err=True)
    except KeyboardInterrupt:
        click.echo(f"\nStopped with {done} of {count} saved. The same command goes on.", err=True)
        raise SystemExit(130) from None
    return done
