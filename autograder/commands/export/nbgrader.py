import importlib.util
from pathlib import Path

import click

from autograder.commands import folder_argument


@click.command()
@folder_argument
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The folder that `autograder package nbgrader` wrote. Default: the current one.",
)
def nbgrader(folder: Path, course: Path) -> None:
    """Write the scores into nbgrader's gradebook. Manual scores are kept."""
    if not importlib.util.find_spec("nbgrader"):
        raise click.ClickException(
            "This needs nbgrader, on Python 3.11 or later: pip install 'nbgrader>=0.9.6'"
        )
    if not (course / "nbgrader_config.py").is_file():
        raise click.ClickException(
            f"{course.resolve()} has no nbgrader_config.py. Give the nbgrader course with --course."
        )
    from autograder.course import find_course
    from autograder.lab.answers_page import write_answers_page
    from autograder.lab.source import written_questions
    from autograder.platforms.nbgrader.gradebook import export_class
    from autograder.staff import load_class

    book = load_class(folder.resolve())
    assignment = find_course(course).assignment(book.assignment)
    exported = export_class(book, assignment, course)
    click.echo(f"Students written into the gradebook: {exported.written}")
    if exported.waiting:
        click.echo(f"Marks that wait in the formgrader: {exported.waiting}")
    if written_questions(assignment):
        click.echo(f"Written answers by question: {write_answers_page(book, assignment)}")
    for student, reason in exported.left_out.items():
        click.echo(f"NOT WRITTEN, {student}: {reason}", err=True)
    if exported.left_out:
        raise SystemExit(1)
