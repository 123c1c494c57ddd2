from pathlib import Path

import click

from autograder.commands import course_option, jobs_option, no_sandbox_option, out_option


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@out_option
@click.option(
    "--roster",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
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
    from autograder.course import find_course
    from autograder.run import grade_folder

    chosen = find_course(course).assignment(assignment)
    if not grade_folder(chosen, submissions, out, jobs, not no_sandbox, roster):
        raise SystemExit(1)
