"""Moodle: its download, grade file and feedback zip.

Work is named `<name>_<participant number>_assignsubmission_<plugin>`, as a folder or a prefix.
"""

import re

from autograder.files import zipped
from autograder.gradebook.book import Gradebook
from autograder.gradebook.matching import Directory
from autograder.gradebook.tables import Table
from autograder.intake.handin import Handin, Person
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, slug
from autograder.platforms.grade_file import GradeColumn, GradeFormat
from autograder.platforms.handback import Handback, handback_for, plain_name
from autograder.text import tidy

ENTRY = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+_?(?P<file>.*)")


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, ENTRY)
    uploads: dict[str, Upload] = {}
    for node, found in fitting:
        name, number = found["name"], found["number"]
        handin = Handin(slug(name, number), "Moodle", Person(name, {"moodle": number}))
        upload = uploads.setdefault(handin.student, Upload(handin))
        upload.handin.downloaded.append(node.name)
        upload.add(node, found["file"])
    return Download(list(uploads.values()), strays) if uploads else None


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
)


def feedback_zip(book: Gradebook, jobs: int) -> Handback:
    handback, roster = handback_for(book, "Moodle"), book.register.roster
    directory, files = Directory(roster), []
    pages = handback.pages(book, jobs)
    for student, page in zip(handback.students, pages, strict=True):
        assert student.handin
        # A group's work has the group's number, which Moodle could take for someone else's.
        members = [roster[line] for line in sorted(directory.in_group(student.handin.person.name))]
        for person in members or [student.handin.person]:
            if number := person.ids.get("moodle"):
                folder = f"{plain_name(person.name)}_{number}_assignsubmission_file"
                files.append((f"{folder}/feedback.html", page))
            else:
                handback.left_out[person.name] = "grade with Moodle's worksheet as --roster"
    handback.content = zipped(files)
    return handback
