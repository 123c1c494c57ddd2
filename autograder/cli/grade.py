"""The commands that grade a class and report on it."""

from pathlib import Path

import click

from autograder.cli.options import (
    FILE,
    course_option,
    folder_argument,
    jobs_option,
    no_sandbox_option,
    out_option,
)
from autograder.course.layout import find_course


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@out_option
@click.option(
    "--roster",
    type=FILE,
    help="A list of the class, such as the LMS's gradebook export. It is remembered.",
)
@jobs_option
@course_option
@no_sandbox_option
def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    roster: Path | None,
    jobs: int,
    course: Path | None,
    no_sandbox: bool,
) -> None:
    """Grade a class, and write each student's result and grades.csv.

    SUBMISSIONS, zipped or not, is a download from Canvas, Moodle, Blackboard, Brightspace or
    Gradescope, nbgrader's submitted folder, a folder of student folders, or one submission.

    Run it again to resume, or to grade only what changed. It exits with 0 when everyone was
    graded, whatever they scored.
    """
    from autograder.cli.grading_run import grade_folder

    chosen = find_course(course).assignment(assignment)
    if not grade_folder(chosen, submissions, out, jobs, not no_sandbox, roster):
        raise SystemExit(1)


@click.command()
@folder_argument
@jobs_option
def report(folder: Path, jobs: int) -> None:
    """Write a feedback page for each student, and a class page for staff.

    FOLDER is one that `autograder grade` wrote. Nothing is graded again.
    """
    from autograder.reports.pages import write_reports

    class_page = write_reports(folder, jobs)
    click.echo(f"For students: {folder / 'feedback'}")
    click.echo(f"For staff:    {class_page}")


@click.command()
@out_option
@jobs_option
def demo(out: Path, jobs: int) -> None:
    """Grade a made-up class on each bundled assignment, and write every report."""
    from autograder.cli.demo import run_demo

    run_demo(out, jobs)
