"""`autograder export`: grades and feedback, as another system takes them."""

import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.options import (
    FILE,
    FOLDER,
    course_option,
    file_option,
    folder_argument,
    jobs_option,
)
from autograder.course.layout import find_course
from autograder.errors import UserError

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook
    from autograder.platforms.handback import Handback


@click.group()
def export() -> None:
    """Write grades and feedback as an LMS or nbgrader takes them."""


def _add_grade_file_command(system: str, file: str, *extra: click.Option) -> None:
    @export.command(system, help=f"Fill in the grades in {file}.", params=list(extra))
    @folder_argument
    @click.argument("gradebook", type=FILE)
    @click.option("--column", help="The assignment's name in the gradebook, if it has several.")
    @click.option(
        "--points",
        type=click.FloatRange(0, 1e6, min_open=True),
        help="What the assignment is out of in the LMS. Default: what the gradebook says.",
    )
    @file_option
    def command(
        folder: Path,
        gradebook: Path,
        column: str | None,
        points: float | None,
        out: Path | None,
        comments: bool = False,
    ) -> None:
        from autograder import platforms
        from autograder.cli.summaries import tell_upload
        from autograder.gradebook.output_folder import EXPORTS, write_export
        from autograder.platforms.grade_file import fill_grade_file

        book, form = _load(folder), getattr(platforms, system).GRADES
        filled = fill_grade_file(book, form, gradebook, column, points, comments)
        name = f"{system}{filled.suffix}"
        if (out or folder / EXPORTS / name).resolve() == gradebook.resolve():
            raise UserError(f"That would replace {gradebook} itself. Choose another --out.")
        path = write_export(book, filled.content, name, out)
        sys.exit(not tell_upload(filled, path, form.advice))


_add_grade_file_command("canvas", "Canvas's gradebook export")
_add_grade_file_command("blackboard", "Blackboard's Grade Center download")
_add_grade_file_command("brightspace", "Brightspace's grades export")
_add_grade_file_command(
    "moodle",
    "Moodle's offline grading worksheet",
    click.Option(["--comments"], is_flag=True, help="Also put short feedback in its comments."),
)


@export.command()
@folder_argument
@file_option
def csv(folder: Path, out: Path | None) -> None:
    """Write final scores as a table, by question, with late penalties and staff's marks."""
    from autograder.cli.summaries import tell_table
    from autograder.gradebook.final_grades import grade_table
    from autograder.gradebook.output_folder import write_export

    book = _load(folder)
    sys.exit(not tell_table(book, write_export(book, grade_table(book), "final-grades.csv", out)))


@export.command()
@folder_argument
@file_option
def comments(folder: Path, out: Path | None) -> None:
    """Write a CSV with a few lines of plain feedback for each student."""
    from autograder.platforms.handback import comments_table

    book = _load(folder)
    _hand_back(book, comments_table(book), "comments.csv", out)


@export.command()
@folder_argument
@file_option
@click.option("--html", is_flag=True, help="Send the bare page, whatever a student uploaded.")
@jobs_option
def canvas_feedback(folder: Path, out: Path | None, html: bool, jobs: int) -> None:
    """Write the zip of feedback that Canvas takes as a re-upload.

    Canvas may give feedback the name of the student's own upload. So a student who uploaded a zip
    gets a zip that holds their page, and one who uploaded .py files gets one of them back with
    the feedback as comments.
    """
    from autograder.platforms.canvas import feedback_zip

    book = _load(folder)
    _hand_back(book, feedback_zip(book, jobs, html), "canvas-feedback.zip", out)


@export.command()
@folder_argument
@file_option
@jobs_option
def moodle_feedback(folder: Path, out: Path | None, jobs: int) -> None:
    """Write the zip of feedback pages that Moodle takes in bulk."""
    from autograder.platforms.moodle import feedback_zip

    book = _load(folder)
    _hand_back(book, feedback_zip(book, jobs), "moodle-feedback.zip", out)


@export.command()
@folder_argument
@course_option
def answers(folder: Path, course: Path | None) -> None:
    """Gather the written answers in students' notebooks, by question, for TAs to read."""
    from autograder.reports.answers_page import write_answers_page

    book = _load(folder)
    page = write_answers_page(book, find_course(course).assignment(book.assignment))
    click.echo(f"Read the answers in {page}. To mark them: autograder mark {folder} --as NAME")


@export.command()
@folder_argument
@click.option(
    "--course",
    type=FOLDER,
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
    from autograder.cli.summaries import say
    from autograder.platforms.nbgrader.gradebook import export_class
    from autograder.release.lab_source import written_questions
    from autograder.reports.answers_page import write_answers_page

    book = _load(folder.resolve())
    assignment = find_course(course).assignment(book.assignment)
    exported = export_class(book, assignment, course)
    click.echo(f"Students written into the gradebook: {exported.written}")
    if exported.waiting:
        click.echo(f"Marks that wait in the formgrader: {exported.waiting}")
    if written_questions(assignment):
        click.echo(f"Written answers by question: {write_answers_page(book, assignment)}")
    for student, reason in exported.left_out.items():
        say(f"NOT WRITTEN, {student}: {reason}", err=True)
    if exported.left_out:
        raise SystemExit(1)


def _load(folder: Path) -> "Gradebook":
    from autograder.gradebook.book import load_gradebook

    return load_gradebook(folder)


def _hand_back(book: "Gradebook", handback: "Handback", name: str, out: Path | None) -> None:
    from autograder.cli.summaries import tell_handback
    from autograder.gradebook.output_folder import write_export

    path = write_export(book, handback.content, name, out) if handback.students else None
    sys.exit(not tell_handback(book, handback, path))
