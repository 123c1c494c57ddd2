from pathlib import Path

import click

from autograder.commands import course_option, jobs_option, no_sandbox_option, out_option


@click.command()
@click.argument("assignment")
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@out_option
@jobs_option
@course_option
@no_sandbox_option
def grade(
    assignment: str, submissions: Path, out: Path, jobs: int, course: Path | None, no_sandbox: bool
) -> None:
    """Grade a class, and write each student's result and grades.csv."""
    from autograder.course import find_course
    from autograder.run import grade_folder

    chosen = find_course(course).assignment(assignment)
    if not grade_folder(chosen, submissions, out, jobs, confined=not no_sandbox):
        raise SystemExit(1)
