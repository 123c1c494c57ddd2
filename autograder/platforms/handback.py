"""Feedback for a whole class in one file, as an LMS takes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.gradebook.book import Gradebook, Student
from autograder.gradebook.tables import spreadsheet
from autograder.reports.summary import summary


@dataclass
class Handback:
    """A file, who is in it, and why anyone who handed in work is not."""

    students: list[Student] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    content: bytes = b""

    def leave_out(self, student: Student, reason: str) -> None:
        self.students.remove(student)
        self.left_out[student.id] = reason

    def pages(self, book: Gradebook, jobs: int) -> Iterator[bytes]:
        # Imported here, so that `grade` does not wait for Jinja2 to read a download.
        from autograder.reports.pages import feedback_pages

        return feedback_pages(book, self.students, jobs)


def comments_table(book: Gradebook) -> Handback:
    handback = handback_for(book)
    rows = [[s.id, s.name, s.final, summary(book, s)] for s in handback.students]
    handback.content = spreadsheet([["student", "name", "score", "comment"], *rows])
    return handback


def handback_for(book: Gradebook, lms: str = "") -> Handback:
    """Those with a final score. Given `lms`, only those whose work was downloaded from it."""
    wanted = (s for s in book.students if s.entry or (s.final is not None and not lms))
    handback = Handback([student for student in wanted if not student.left_out])
    layouts = {s.id: s.handin.layout for s in handback.students if s.handin}
    if lms and lms not in layouts.values():
        raise UserError(
            f"{book.out} was not graded from a {lms} download, and {lms} finds students by the "
            f"numbers in that download's file names. Grade the zip that {lms} gave you."
        )
    for student in list(handback.students):
        if student.final is None:
            handback.leave_out(student, "no final score yet; the class page says why")
        elif lms and layouts[student.id] != lms:
            handback.leave_out(student, f"their work did not come from {lms}")
    return handback


def plain_name(name: str) -> str:
    """Both LMSs ignore the name, but split it at underscores, and Canvas takes digits for ids."""
    name = "".join(filter(str.isalpha, name))[:40]
    return name if name.lower() not in ("", "anon", "late") else "student"
