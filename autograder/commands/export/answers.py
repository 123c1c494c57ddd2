from pathlib import Path

import click

from autograder.commands import course_option, folder_argument


@click.command()
@folder_argument
@course_option
def answers(folder: Path, course: Path | None) -> None:
    """Gather the written answers in students' notebooks, by question, for TAs to read."""
    from autograder.course import find_course
    from autograder.lab.answers_page import write_answers_page
    from autograder.staff import SHEET_FILE, load_class

    book = load_class(folder)
    page = write_answers_page(book, find_course(course).assignment(book.assignment))
    click.echo(f"Read the answers in {page}, and type the marks into {folder / SHEET_FILE}.")
