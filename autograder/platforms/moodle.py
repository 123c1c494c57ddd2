"""Moodle: its download, grade file and feedback zip.

Work is named `<name>_<number>_assignsubmission_<plugin>`, as a folder or a prefix. The name and
the number are a participant's or a group's, and only the grading worksheet says which.
"""

import contextlib
import re
from datetime import datetime

from autograder.files import zipped
from autograder.gradebook.book import Gradebook
from autograder.gradebook.students import Student
from autograder.gradebook.tables import Row, Table
from autograder.intake.handin import Handin, Person
from autograder.intake.times import latest, parse_time
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, slug
from autograder.platforms.grade_file import GradeColumn, GradeFormat
from autograder.platforms.handback import Handback, handback_for, plain_name
from autograder.text import squash, tidy

# Those who are in no group share the default group's work, which has no number, or 0.
ENTRY = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z0-9]+_?(?P<file>.*)")
DEFAULT_GROUP = "defaultgroup"
_EXTENSION = re.compile(r"Extension granted until:? *(.*?)(?: - |$)", re.IGNORECASE)
UPLOAD_ORDER = (
    "Upload the grades before the feedback zip. After feedback files, Moodle skips the rows of an "
    "earlier worksheet, so for a regrade download the worksheet afresh."
)


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, ENTRY)
    uploads: dict[str, Upload] = {}
    for node, found in fitting:
        name, number = found["name"], found["number"] or "0"
        handin = Handin(slug(name, number), "Moodle", Person(name, {"moodle": number}))
        if number == "0" or squash(name) == DEFAULT_GROUP:
            handin.person.remarks = ["This is the work of Moodle's default group, not of a team."]
        upload = uploads.setdefault(handin.student, Upload(handin))
        upload.handin.downloaded.append(node.name)
        upload.add(node, found["file"])
    return Download(list(uploads.values()), strays) if uploads else None


def read_worksheet(table: Table, people: list[tuple[Row, Person]]) -> None:
    """Add the grading worksheet's times and deadlines, and what staff should know of a row."""
    headings = ("Last modified (submission)", "Due date", "Status", "Grade can be changed")
    columns = [table.columns(heading) for heading in headings]
    for row, person in people:
        time, due, status, open_ = (tidy(row.cells[found[0]]) if found else "" for found in columns)
        with contextlib.suppress(ValueError):  # no time is known then, and staff are told so
            person.submitted = parse_time(time)
        if "moodle" not in person.ids:
            continue
        try:
            person.due = _deadline(due, status)
        except ValueError as error:
            person.submitted = None  # or they might be charged in spite of an extension
            person.remarks.append(f"Their deadline is unclear, so their time is not used: {error}")
        if status.lower().startswith("draft"):
            person.remarks.append("Moodle says: Draft (not submitted). It is graded as it is.")
        if status.lower().startswith("reopened"):
            person.remarks.append("Moodle says: Reopened. Another attempt may follow.")
        if squash(open_) == "no":
            person.remarks.append("Their grade is locked, so Moodle will skip it. Unlock it first.")
        if squash(person.ids.get("group", "")) == DEFAULT_GROUP:
            del person.ids["group"]
            person.remarks.append(
                "They are in Moodle's default group, which earns no grade unasked."
            )


def _deadline(due: str, status: str) -> datetime | None:
    dates = [due, *_EXTENSION.findall(status)]
    return latest(parse_time(date) for date in dates if date not in ("", "-"))


def _items(table: Table) -> list[GradeColumn]:
    tops = {tidy(row.cells[c]) for row in table.rows for c in table.columns("Maximum Grade")} - {""}
    return [GradeColumn(table.column("Grade"), "Grade", tops.pop() if len(tops) == 1 else "")]


GRADES = GradeFormat(
    "Moodle",
    "offline grading worksheet",
    (("Identifier",), ("Grade",), ("Last modified (grade)",)),
    _items,
    lambda table: list(range(len(table.header))),  # it is about one assignment alone
    takes_excess=False,
    comment_column="Feedback comments",
    readers=(read_worksheet,),
    advice=UPLOAD_ORDER,
)


def feedback_zip(book: Gradebook, jobs: int) -> Handback:
    handback, folders = handback_for(book, "Moodle"), []
    handback.advice = UPLOAD_ORDER
    handback.one_for_each_upload(book, by_themselves=_is_a_participant)
    for student in list(handback.students):
        assert student.handin
        # Moodle takes the number for a group's wherever the assignment has groups.
        person = student.person if _is_a_participant(student) else student.handin.person
        if (number := person.ids["moodle"]) == "0":
            handback.leave_out(student, "Moodle has no number for the default group")
        else:
            folders.append(f"{plain_name(person.name)}_{number}_assignsubmission_file")
    pages = handback.pages(book, jobs)
    names = (f"{folder}/feedback.html" for folder in folders)
    handback.content = zipped(zip(names, pages, strict=True))
    return handback


def _is_a_participant(student: Student) -> bool:
    """Whether Moodle finds them by a number of their own, in an assignment without groups."""
    ids = student.person.ids
    return "moodle" in ids and "group" not in ids and not student.in_lms_group
