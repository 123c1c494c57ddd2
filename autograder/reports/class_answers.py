"""A class's written answers, read from the notebooks in its output folder."""

from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.book import Gradebook
from autograder.gradebook.students import Student
from autograder.intake.written_answers import WrittenAnswer, read_answers
from autograder.release.lab_notebook import answer_id

NO_NOTEBOOK = "no notebook"


def answers_of(book: Gradebook, student: Student) -> dict[str, WrittenAnswer]:
    """By question. Empty if they handed in no notebook."""
    if not (notebooks := AttemptArchive(book.out, student.work).notebooks()):
        return {}
    answers = read_answers(book.texts.cells, notebooks)
    return {question.id: answers[answer_id(question.id)] for question in book.texts.written}


def likeness(student: Student, answer: WrittenAnswer | None) -> str:
    """Equal only where one reading can stand for several students."""
    unsure = student.entry and (student.entry.warnings or student.entry.refusal)
    if (answer is not None and not answer.whole) or (unsure and not answer):
        return f"only {student.work}"  # there may be more in their download
    return NO_NOTEBOOK if answer is None else answer.digest
