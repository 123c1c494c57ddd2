"""`autograder package`: an assignment for another grader to run."""

from pathlib import Path

import click

from autograder.cli.course import judgeable
from autograder.cli.options import course_option, out_option

DEFAULT_CONTAINER_MB = 768
GRADER_MB = 256


@click.group()
def package() -> None:
    """Package an assignment for Gradescope or nbgrader."""


@package.command()
@click.argument("assignment")
@out_option
@course_option
@click.option(
    "--minutes",
    type=click.IntRange(1, 40),
    default=10,
    show_default=True,
    help="The autograder timeout that is set in Gradescope.",
)
def gradescope(assignment: str, out: Path, course: Path | None, minutes: int) -> None:
    """Write the zip to upload as a Gradescope autograder."""
    from autograder.platforms.gradescope.package import write_zip

    chosen = judgeable(assignment, course)
    path = write_zip(chosen, out, minutes)
    points = sum(question.points for question in chosen.graded.values())
    click.echo(f"Wrote {path}. It holds the solutions: keep it from students.")
    click.echo(f"In Gradescope, set the autograder's points to {points:g} and upload it.")
    if (needed := chosen.settings.limits.memory_mb + GRADER_MB) > DEFAULT_CONTAINER_MB:
        click.echo(f"Choose a container with at least {needed} MB of memory.")


@package.command()
@click.argument("assignment")
@out_option
@course_option
@click.option("--force", is_flag=True, help="Replace this assignment's files where they differ.")
def nbgrader(assignment: str, out: Path, course: Path | None, force: bool) -> None:
    """Write an nbgrader course, or add the assignment to the one in --out."""
    from autograder.platforms.nbgrader.package import write_course

    write_course(judgeable(assignment, course), out, force)
    click.echo(f"Wrote {assignment} into {out}, which holds the solutions: keep it from students.")
    click.echo(f"Next, in that folder: nbgrader generate_assignment {assignment}")
