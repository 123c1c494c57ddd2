"""Feedback for a whole class in one file, as an LMS takes it."""

import difflib
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.errors import UserError
from autograder.files import zipped
from autograder.intake import canvas
from autograder.reports.pages import feedback_pages
from autograder.reports.summary import letter, summary
from autograder.staff import ClassBook, Student
from autograder.staff.matching import Directory
from autograder.tables import spreadsheet

# Canvas may hand a file back under the name of the upload that it answers, so feedback takes
# that upload's type. The richest comes first.
CANVAS_TYPES = (".zip", ".py", ".txt")


@dataclass
class Handback:
    """A file, who is in it, and why anyone who handed in work is not."""

    students: list[Student] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    content: bytes = b""

    def leave_out(self, student: Student, reason: str) -> None:
        self.students.remove(student)
        self.left_out[student.id] = reason


def comments_table(book: ClassBook) -> Handback:
    handback = _finished(book)
    rows = [[s.id, s.name, s.final, summary(book, s)] for s in handback.students]
    handback.content = spreadsheet([["student", "name", "score", "comment"], *rows])
    return handback


def moodle_zip(book: ClassBook, jobs: int) -> Handback:
    handback, roster = _finished(book, "Moodle"), book.register.roster
    directory, files = Directory(roster), []
    pages = feedback_pages(book, handback.students, jobs)
    for student, page in zip(handback.students, pages, strict=True):
        assert student.handin
        # A group's work has the group's number, which Moodle could take for someone else's.
        members = [roster[line] for line in sorted(directory.in_group(student.handin.person.name))]
        for person in members or [student.handin.person]:
            if number := person.ids.get("moodle"):
                folder = f"{_plain_name(person.name)}_{number}_assignsubmission_file"
                files.append((f"{folder}/feedback.html", page))
            else:
                handback.left_out[person.name] = "grade with Moodle's worksheet as --roster"
    handback.content = zipped(files)
    return handback


def canvas_zip(book: ClassBook, jobs: int, as_html: bool) -> Handback:
    handback, uploads = _finished(book, "Canvas"), []
    for student in list(handback.students):
        if upload := _canvas_upload(student, as_html):
            uploads.append(upload)
        elif _canvas_upload(student, as_html=True):
            handback.leave_out(student, f"no upload is a {', '.join(CANVAS_TYPES)}; try --html")
        else:
            handback.leave_out(student, "they uploaded no file, which Canvas needs to find them")
    files = []
    pages = feedback_pages(book, handback.students, jobs)
    for student, upload, page in zip(handback.students, uploads, pages, strict=True):
        suffix = ".html" if as_html else _suffix(upload)
        who = f"{_plain_name(student.name)}_{upload['user']}"
        who = f"anon_{upload['anonymous']}" if upload["anonymous"] else who
        content = page
        if suffix == ".zip":
            content = zipped([("feedback.html", page)])
        elif not as_html:
            content = _annotated(book, student, upload["file"]).encode()
        files.append((f"{who}_{upload['attachment']}_feedback{suffix}", content))
    handback.content = zipped(files)
    return handback


def _finished(book: ClassBook, lms: str = "") -> Handback:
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


def _canvas_upload(student: Student, as_html: bool) -> re.Match[str] | None:
    names = student.handin.downloaded if student.handin else []
    uploads = [u for u in map(canvas.FILE.fullmatch, names) if u and u["attachment"]]
    suited = [upload for kind in CANVAS_TYPES for upload in uploads if _suffix(upload) == kind]
    return next(iter(uploads if as_html else suited), None)


def _suffix(upload: re.Match[str]) -> str:
    return PurePosixPath(upload["file"]).suffix.lower()


def _annotated(book: ClassBook, student: Student, file: str) -> str:
    """Their code goes below the feedback, since they may save this over their own file."""
    result = book.result(student)
    sources = result.sources if result else {}
    closest = difflib.get_close_matches(file.lower(), sources, n=1)
    lines = letter(book, student).replace("\0", "").splitlines()
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{comments}\n{sources[closest[0]]}" if closest else comments


def _plain_name(name: str) -> str:
    """Both LMSs ignore the name, but split it at underscores, and Canvas takes digits for ids."""
    name = "".join(filter(str.isalpha, name))[:40]
    return name if name.lower() not in ("", "anon", "late") else "student"
