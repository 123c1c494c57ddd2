from pathlib import Path

import click

from autograder.commands import course_option, out_option

DEFAULT_CONTAINER_MB = 768
GRADER_MB = 256


@click.command()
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
    from autograder.course import find_course
    from autograder.platforms.gradescope.bundle import write_zip

    chosen = find_course(course).assignment(assignment)
    path = write_zip(chosen, out, minutes)
    points = sum(question.points for question in chosen.graded.values())
    click.echo(f"Wrote {path}. It holds the solutions: keep it from students.")
    click.echo(f"In Gradescope, set the autograder's points to {points:g} and upload it.")
    if (needed := chosen.settings.limits.memory_mb + GRADER_MB) > DEFAULT_CONTAINER_MB:
        click.echo(f"Choose a container with at least {needed} MB of memory.")
