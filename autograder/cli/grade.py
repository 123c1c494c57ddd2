"""The commands that grade a class and report on it."""

from pathlib import Path

import click
from click.core import ParameterSource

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
@click.option(
    "--roll-back",
    multiple=True,
    metavar="STUDENT",
    help="Count this student's work in SUBMISSIONS, although later work has been graded.",
)
@jobs_option
@course_option
@click.option(
    "--container",
    is_flag=True,
    help="Grade in a Linux container, with Docker or Podman. This is the way on macOS and Windows.",
)
@no_sandbox_option
def grade(
    assignment: str,
    submissions: Path,
    out: Path,
    roster: Path | None,
    roll_back: tuple[str, ...],
    jobs: int,
    course: Path | None,
    container: bool,
    no_sandbox: bool,
) -> None:
    """Grade a class, and write each student's result and grades.csv.

    SUBMISSIONS, zipped or not, is a download from Canvas, Moodle, Blackboard, Brightspace or
    Gradescope, nbgrader's submitted folder, a folder of student folders, a folder of such
    downloads, or one submission.

    Run it again to resume, or to grade only what changed. It exits with 0 when everyone was
    graded, whatever they scored.
    """
    from autograder.cli.grading_run import grade_folder

    chosen = find_course(course).assignment(assignment)
    if container:
        from autograder.cli.container import grade_in_container

        options = [f"--roll-back={student}" for student in roll_back] + [
            "--no-sandbox"
        ] * no_sandbox
        # By default it takes the container's cores, which may be fewer than this machine's.
        if click.get_current_context().get_parameter_source("jobs") != ParameterSource.DEFAULT:
            options.append(f"--jobs={jobs}")
        raise SystemExit(grade_in_container(chosen, submissions, out, roster, options))
    if not grade_folder(chosen, submissions, out, jobs, not no_sandbox, roster, roll_back):
        raise SystemExit(1)


@click.command()
@folder_argument
@jobs_option
def report(folder: Path, jobs: int) -> None:
    """Write a feedback page for each student, and a class page for staff.

    FOLDER is one that `autograder grade` wrote. Nothing is graded again.
    """
    from autograder.cli.summaries import tell_withheld
    from autograder.gradebook.book import load_gradebook
    from autograder.reports.pages import write_pages

    book = load_gradebook(folder)
    class_page = write_pages(book, jobs)
    tell_withheld(book)
    click.echo(f"For students: {folder / 'feedback'}")
    click.echo(f"For staff:    {class_page}")


@click.command()
@out_option
@jobs_option
def demo(out: Path, jobs: int) -> None:
    """Grade a made-up class on each bundled assignment, and write every report."""
    from autograder.cli.demo import run_demo

    run_demo(out, jobs)
