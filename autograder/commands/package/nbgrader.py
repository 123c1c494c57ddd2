from pathlib import Path

import click

from autograder.commands import course_option, out_option


@click.command()
@click.argument("assignment")
@out_option
@course_option
@click.option("--force", is_flag=True, help="Replace this assignment's files where they differ.")
def nbgrader(assignment: str, out: Path, course: Path | None, force: bool) -> None:
    """Write an nbgrader course, or add the assignment to the one in --out."""
    from autograder.course import find_course
    from autograder.platforms.nbgrader.course import write_course

    write_course(find_course(course).assignment(assignment), out, force)
    click.echo(f"Wrote {assignment} into {out}, which holds the solutions: keep it from students.")
    click.echo(f"Next, in that folder: nbgrader generate_assignment {assignment}")
