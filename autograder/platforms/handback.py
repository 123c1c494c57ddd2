"""Feedback for a whole class in one file, as an LMS takes it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from autograder.errors import UserError
from autograder.gradebook.book import Gradebook
from autograder.gradebook.scoring import total
from autograder.gradebook.sheet import COMMENT, Decision
from autograder.gradebook.students import Student
from autograder.gradebook.tables import spreadsheet
from autograder.intake.handin import Person
from autograder.reports.summary import summary

OWN_CHANGES = "Each member's own lateness, marks and bonus are in their grade, and not shown here."


@dataclass
class Handback:
    """A file, who is in it, and why anyone who handed in work is not."""

    students: list[Student] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    content: bytes = b""
    advice: str = ""  # on uploading it

    def leave_out(self, student: Student, reason: str) -> None:
        self.students = [other for other in self.students if other is not student]
        self.left_out[student.id] = reason

    def one_for_each_upload(
        self, book: Gradebook, by_themselves: Callable[[Student], bool] = lambda student: False
    ) -> None:
        """An LMS takes one file for shared work, unless it can find each owner by themselves."""
        teams: dict[str, list[Student]] = {}
        for student in self.students:
            teams.setdefault(student.work, []).append(student)
        self.students = []
        for work, members in teams.items():
            if len(book.team(members[0])) == 1 or all(map(by_themselves, members)):
                self.students += members
                continue
            self.students.append(_as_one(work, members))
            if not members[0].in_lms_group:
                self.left_out[f"the partners in {work}"] = (
                    "unless they are a group in the LMS, it reaches only the one who uploaded. "
                    "Send the others their pages from `autograder report`"
                )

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
    students = [student for student in wanted if not student.left_out]
    layouts = {s.id: s.handin.layout for s in students if s.handin}
    if lms and lms not in layouts.values():
        raise UserError(
            f"{book.out} was not graded from a {lms} download, and {lms} finds students by the "
            f"numbers in that download's file names. Grade the zip that {lms} gave you."
        )
    handback = Handback()
    for student in students:
        if student.final is None:
            handback.left_out[student.id] = "no final score yet; the class page says why"
        elif lms and layouts[student.id] != lms:
            handback.left_out[student.id] = f"their work did not come from {lms}"
        else:
            handback.students.append(student)
    return handback


def _as_one(work: str, members: list[Student]) -> Student:
    """All of them see this page, so it holds only what they have in common."""
    first = members[0]
    steps = [step for step in first.steps if all(step in other.steps for other in members)]
    same = all(member.steps == steps for member in members)
    numbers = first.decision.numbers.items()
    shared = {c: n for c, n in numbers if all(m.decision.numbers.get(c) == n for m in members)}
    comment = "\n".join(filter(None, [first.team_comment, "" if same else OWN_CHANGES]))
    return replace(
        first,
        id=work,
        person=Person(", ".join(member.name for member in members)),
        decision=Decision(shared, {COMMENT: comment}),
        steps=steps,
        final=total(steps),
    )


def plain_name(name: str) -> str:
    """Both LMSs ignore the name, but split it at underscores, and Canvas takes digits for ids."""
    name = "".join(filter(str.isalpha, name))[:40]
    return name if name.lower() not in ("", "anon", "late") else "student"
