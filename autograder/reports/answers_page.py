"""One page of a class's written answers, question by question, beside the marking guide."""

import base64
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.course import Assignment
from autograder.errors import UserError
from autograder.files import content_hash, write_atomically
from autograder.gradebook.book import Gradebook
from autograder.gradebook.course_texts import keep_texts
from autograder.intake.written_answers import WrittenAnswer
from autograder.reports.class_answers import answers_of, likeness
from autograder.reports.pages import render_page

PLOTS_FOLDER = "plots"


def write_answers_page(book: Gradebook, assignment: Assignment) -> Path:
    book.texts, path = keep_texts(book.out, assignment), book.out / "staff" / "answers.html"
    if not book.texts.written:
        raise UserError(f"{assignment.name} has no written questions.")
    alike: dict[str, dict[str, tuple[WrittenAnswer, list[str], list[str]]]] = defaultdict(dict)
    blank, without_notebook = defaultdict(list), []
    for student in filter(lambda student: student.handin, book.students):
        answers = answers_of(book, student)
        without_notebook += [] if answers else [student.id]
        for question, answer in answers.items():
            if not answer:
                blank[question].append(student.id)
                continue
            plots = [_save_plot(path.parent, plot.content) for plot in answer.plots]
            first = replace(answer, experiments=[]), list(filter(None, plots)), list[str]()
            alike[question].setdefault(likeness(student, answer), first)[2].append(student.id)
    values = {"alike": alike, "blank": blank, "without_notebook": without_notebook}
    write_atomically(path, render_page("answers.html", book=book, **values))
    return path


def _save_plot(folder: Path, address: str) -> str:
    """Beside the page, since a whole class's plots are too large for one file."""
    kind, _, encoded = address.removeprefix("data:image/").partition(";base64,")
    if kind == "svg+xml":  # opened as a file of its own, it could run a script
        return address
    name = f"{PLOTS_FOLDER}/{content_hash(encoded)[:24]}.{kind}"
    try:
        if not (folder / name).exists():
            write_atomically(folder / name, base64.b64decode(encoded))
    except ValueError:  # it is damaged, and no browser could show it
        return ""
    return name
