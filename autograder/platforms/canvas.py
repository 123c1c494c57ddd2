"""Canvas: its download, grade file and feedback zip.

Work is named `<name>[_LATE]_<user id>_<attachment id>_<file>`.
"""

import difflib
import re
from pathlib import PurePosixPath

from autograder.files import zipped
from autograder.gradebook.book import Gradebook, Student
from autograder.gradebook.tables import Row, Table
from autograder.intake.handin import Handin, Person
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, slug
from autograder.platforms.grade_file import GradeColumn, GradeFormat, headed_columns
from autograder.platforms.handback import Handback, handback_for, plain_name
from autograder.reports.summary import letter
from autograder.text import squash

# Read from the left, since a student's own file name may hold digits and underscores.
FILE = re.compile(
    r"(?P<prefix>(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?:_?LATE)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))(?P<file>.+)"
)


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, FILE)
    uploads: dict[str, Upload] = {}
    for node, found in fitting:
        number = found["user"] or found["anonymous"]
        student = slug(found["name"] or "anon", number)
        ids = {"canvas" if found["user"] else "canvas_anonymous": number}
        upload = uploads.setdefault(number, Upload(Handin(student, "Canvas", Person(ids=ids))))
        if upload.handin.student != student:
            return None  # one id with two names: these numbers are something else, such as years
        upload.handin.downloaded.append(node.name)
        upload.handin.marked_late |= "LATE_" in found["prefix"]
        upload.add(node, found["file"])
    has_files = any(node.kind == "file" for node, _ in fitting)
    return Download(list(uploads.values()), strays) if has_files else None


def _points(table: Table) -> list[Row]:
    return [row for row in table.rows[:5] if "pointspossible" in map(squash, row.cells)][:1]


def _items(table: Table) -> list[GradeColumn]:
    points = next((row.cells for row in _points(table)), [""] * len(table.header))
    return [
        GradeColumn(c, found[1], points[c]) for c, found in headed_columns(table, r"(.+?) ?\(\d+\)")
    ]


_IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")


GRADES = GradeFormat(
    "Canvas",
    "gradebook export",
    (("Student", "LastName"), ("ID",), ("Section",)),
    _items,
    lambda table: table.columns(*_IDENTITY, "Integration ID", "Root Account", "Section"),
    preamble=_points,
)

# Canvas may hand a file back under the name of the upload that it answers, so feedback takes
# that upload's type. The richest comes first.
FEEDBACK_TYPES = (".zip", ".py", ".txt")


def feedback_zip(book: Gradebook, jobs: int, as_html: bool) -> Handback:
    handback, uploads = handback_for(book, "Canvas"), []
    for student in list(handback.students):
        if upload := _file_to_answer(student, as_html):
            uploads.append(upload)
        elif _file_to_answer(student, as_html=True):
            handback.leave_out(student, f"no upload is a {', '.join(FEEDBACK_TYPES)}; try --html")
        else:
            handback.leave_out(student, "they uploaded no file, which Canvas needs to find them")
    files = []
    pages = handback.pages(book, jobs)
    for student, upload, page in zip(handback.students, uploads, pages, strict=True):
        suffix = ".html" if as_html else _suffix(upload)
        who = f"{plain_name(student.name)}_{upload['user']}"
        who = f"anon_{upload['anonymous']}" if upload["anonymous"] else who
        content = page
        if suffix == ".zip":
            content = zipped([("feedback.html", page)])
        elif not as_html:
            content = _annotated(book, student, upload["file"]).encode()
        files.append((f"{who}_{upload['attachment']}_feedback{suffix}", content))
    handback.content = zipped(files)
    return handback


def _file_to_answer(student: Student, as_html: bool) -> re.Match[str] | None:
    names = student.handin.downloaded if student.handin else []
    uploads = [u for u in map(FILE.fullmatch, names) if u and u["attachment"]]
    suited = [upload for kind in FEEDBACK_TYPES for upload in uploads if _suffix(upload) == kind]
    return next(iter(uploads if as_html else suited), None)


def _suffix(upload: re.Match[str]) -> str:
    return PurePosixPath(upload["file"]).suffix.lower()


def _annotated(book: Gradebook, student: Student, file: str) -> str:
    """Their code goes below the feedback, since they may save this over their own file."""
    result = book.result(student)
    sources = result.sources if result else {}
    closest = difflib.get_close_matches(file.lower(), sources, n=1)
    lines = letter(book, student).replace("\0", "").splitlines()
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{comments}\n{sources[closest[0]]}" if closest else comments
