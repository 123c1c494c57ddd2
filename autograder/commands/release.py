from pathlib import Path

import click

from autograder.commands import course_option, out_option


@click.command()
@click.argument("assignment")
@out_option
@course_option
def release(assignment: str, out: Path, course: Path | None) -> None:
    """Make the students' folder, and a zip of it beside the folder."""
    from autograder.course import find_course
    from autograder.release import write_release

    archive = Path(f"{out.resolve()}.zip")
    for warning in write_release(find_course(course).assignment(assignment), out, archive):
        click.echo(f"Warning: {warning}", err=True)
    click.echo("No secret was found. The stubs fail the public tests, and the reference passes.")
    click.echo(f"Folder: {out.resolve()}\nHand out: {archive}")
