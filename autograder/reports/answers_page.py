"""One page of a class's written answers, question by question, beside the marking guide."""

import re
from collections import defaultdict
from pathlib import Path

from autograder.course import Assignment
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.gradebook.book import Gradebook
from autograder.grading.results import notebook_folder
from autograder.intake.written_answers import read_answers
from autograder.release.lab_notebook import answer_id, lab_cells
from autograder.release.lab_source import written_questions
from autograder.reports.pages import render_page

GUIDE = "marking_guide.md"


def write_answers_page(book: Gradebook, assignment: Assignment) -> Path:
    questions, cells = written_questions(assignment), lab_cells(assignment)
    if not questions:
        raise UserError(f"{assignment.name} has no written questions.")
    # Students who wrote the very same words are shown together.
    writers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    without_notebook = []
    for student in filter(lambda student: student.handin, book.students):
        files = notebook_folder(book.out, student.work).rglob("*")
        notebooks = {path.name: path.read_bytes() for path in files if path.is_file()}
        if not notebooks:
            without_notebook.append(student.id)
            continue
        answers = read_answers(cells, notebooks)
        for question in questions:
            writers[question.id][answers[answer_id(question.id)]].append(student.id)
    page = render_page(
        "answers.html",
        title=book.title,
        questions=questions,
        writers=writers,
        guide=read_guide(assignment),
        without_notebook=without_notebook,
    )
    path = book.out / "staff" / "answers.html"
    write_atomically(path, page)
    return path


def read_guide(assignment: Assignment) -> dict[str, str]:
    """The guide's text under each `## id` heading, and under "" what comes before the first."""
    path = assignment.secret / GUIDE
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    before, *sections = re.split(r"(?m)^## +(.*?) *$", re.sub(r"\A# .*", "", text))
    return {"": _unwrapped(before)} | {
        heading.lower(): _unwrapped(body)
        for heading, body in zip(sections[::2], sections[1::2], strict=True)
    }


def _unwrapped(markdown: str) -> str:
    """Keep the line breaks around paragraphs and list items alone."""
    return re.sub(r"(?<=\S)\n *(?=[^-*\s])", " ", markdown.strip())
