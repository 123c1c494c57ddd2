"""A class's written answers, read from the notebooks in its output folder."""

from typing import NamedTuple

from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.book import Gradebook
from autograder.gradebook.scoring import ScoreStep
from autograder.gradebook.students import Student
from autograder.intake.written_answers import WrittenAnswer, read_answers
from autograder.release.lab_notebook import answer_id
from autograder.text import squash

NO_NOTEBOOK = "no notebook"


class MarkedAnswer(NamedTuple):
    step: ScoreStep
    prompt: str  # empty for a column of the staff sheet that is not the lab's
    answer: WrittenAnswer | None  # None without a notebook


def answers_of(book: Gradebook, student: Student) -> dict[str, WrittenAnswer]:
    """By question. Empty if they handed in no notebook."""
    if not (notebooks := AttemptArchive(book.out, student.work).notebooks()):
        return {}
    answers = read_answers(book.texts.cells, notebooks)
    return {question.id: answers[answer_id(question.id)] for question in book.texts.written}


def marked_answers(book: Gradebook, student: Student) -> list[MarkedAnswer]:
    steps = [step for step in student.steps if step.kind == "written"]
    answers = answers_of(book, student) if steps else {}
    asked = {squash(q.id): (q.prompt, answers.get(q.id)) for q in book.texts.written}
    return [MarkedAnswer(step, *asked.get(squash(step.label), ("", None))) for step in steps]


def likeness(student: Student, answer: WrittenAnswer | None) -> str:
    """Equal only where one reading can stand for several students."""
    unsure = student.entry and (student.entry.warnings or student.entry.refusal)
    if (answer is not None and not answer.whole) or (unsure and not answer):
        return f"only {student.work}"  # there may be more in their download
    return NO_NOTEBOOK if answer is None else answer.digest
