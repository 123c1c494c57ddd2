from pathlib import Path

import click

from autograder.commands import course_option


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@course_option
def answers(folder: Path, course: Path | None) -> None:
    """Gather the written answers in students' notebooks, by question, for TAs to read."""
    from autograder.course import find_course
    from autograder.platforms.answers_page import write_answers_page
    from autograder.staff import load_class

    book = load_class(folder)
    click.echo(write_answers_page(book, find_course(course).assignment(book.assignment)))
