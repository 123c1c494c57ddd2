from pathlib import Path

import click

from autograder.commands import course_option


@click.command()
@course_option
def stubs(course: Path | None) -> None:
    """Make the students' modules again from the reference."""
    from autograder.course import find_course
    from autograder.stubs import stale_stubs, write_stubs

    found = find_course(course)
    for assignment in map(found.assignment, found.names):
        if stale := stale_stubs(assignment):
            write_stubs(assignment)
        click.echo(f"{assignment.name}: {'wrote ' + ', '.join(stale) if stale else 'up to date'}")
