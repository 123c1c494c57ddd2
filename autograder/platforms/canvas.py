"""Canvas: its download, grade file and feedback zip.

Work is named `<name>[_LATE]_<user id>_<attachment id>_<file>`. A group's work has the group's name,
and the id of one member.
"""

import contextlib
import difflib
import json
import re
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from autograder.files import zipped
from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.book import Gradebook
from autograder.gradebook.students import Student
from autograder.gradebook.tables import Row, Table
from autograder.intake.handin import Handin, Person
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, slug
from autograder.platforms.grade_file import GradeColumn, GradeFormat, headed_columns
from autograder.platforms.handback import Handback, handback_for, plain_name
from autograder.release.lab_notebook import new_cell, notebook
from autograder.reports.summary import letter
from autograder.text import inert, squash

_REST = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = re.compile(rf"(?:LATE_)?anon_(?P<user>[A-Za-z0-9]+){_REST}")
_IDS = re.compile(rf"(?=_(?P<user>\d+){_REST})")
FILE = re.compile(rf"{_ANONYMOUS.pattern}|.*?_\d+_(?:\d+_.+|(?:text|link)\.html)")
# After several clashes of one name, Canvas adds this in place of -1 or -2.
_UUID = re.compile(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)", re.IGNORECASE)


class CanvasName(NamedTuple):
    """One way to read the name of a downloaded file."""

    name: str
    user: str
    attachment: str  # empty for a text entry or a link
    file: str
    late: bool
    anonymous: bool = False


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, FILE)
    names = _likeliest([_readings(node.name) for node, _ in fitting])
    plain = Counter((name.user, _UUID.sub("", name.file)) for name in names)
    uploads: dict[str, Upload] = {}
    for (node, _), name in zip(fitting, names, strict=True):
        student = slug(name.name or "anon", name.user)
        person = Person(ids={"canvas_anonymous" if name.anonymous else "canvas": name.user})
        upload = uploads.setdefault(name.user, Upload(Handin(student, "Canvas", person)))
        if upload.handin.student != student:
            return None  # one id with two names: these numbers are something else, such as years
        upload.handin.downloaded.append(node.name)
        upload.handin.marked_late |= name.late
        upload.handin.serial = max(upload.handin.serial, int(name.attachment[:18] or 0))
        clash = plain[name.user, _UUID.sub("", name.file)] > 1
        upload.add(node, _UUID.sub(f"-{name.attachment}" if clash else "", name.file))
    has_files = any(node.kind == "file" for node, _ in fitting)
    return Download(list(uploads.values()), strays) if has_files else None


def _readings(file_name: str) -> list[CanvasName]:
    """From the left. There are several if a group's name or the student's file has numbers."""
    if found := _ANONYMOUS.fullmatch(file_name):
        late = file_name.startswith("LATE_")
        return [CanvasName("", found["user"], found["attachment"] or "", found["file"], late, True)]
    readings = []
    for found in _IDS.finditer(file_name):
        head = file_name[: found.start()]
        name = re.sub("_?LATE$", "", head)
        ids = found["user"], found["attachment"] or ""
        readings.append(CanvasName(name, *ids, found["file"], late=name != head))
    # Canvas writes names in lower case, so the first LATE is its own.
    return [reading for reading in readings if reading.late][:1] or readings


def _likeliest(choices: list[list[CanvasName]]) -> list[CanvasName]:
    """In `team_1_48213_9917345_cost.py`, the user is 48213 and not 1."""
    uses = Counter((r.user, r.attachment) for readings in choices for r in set(readings))
    sure = [readings[0] for readings in choices if len(readings) == 1 and readings[0].attachment]
    usual = {len(reading.attachment) for reading in sure}

    def rank(reading: CanvasName) -> tuple[bool, bool, bool, int]:
        user, attachment = len(reading.user), len(reading.attachment)
        long_enough = user >= 4 and (attachment >= 4 or not attachment)
        return (
            uses[reading.user, reading.attachment] == 1,  # each file has its own attachment id
            attachment in usual or (long_enough and not attachment),  # they are of about one time
            long_enough,  # groups have small numbers. Of equals, the first is taken.
            0 if long_enough else attachment,
        )

    return [max(readings, key=rank) for readings in choices]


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
FEEDBACK_TYPES = (".zip", ".py", ".ipynb", ".txt")


def feedback_zip(book: Gradebook, jobs: int, as_html: bool) -> Handback:
    handback, uploads = handback_for(book, "Canvas"), []
    handback.one_for_each_upload(book)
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
        who = "anon" if upload.anonymous else plain_name(student.name)
        content = page
        if suffix == ".zip":
            content = zipped([("feedback.html", page)])
        elif suffix == ".ipynb":
            content = _in_notebook(book, student, _UUID.sub("", upload.file))
        elif not as_html:
            content = _annotated(book, student, _UUID.sub("", upload.file)).encode()
        files.append((f"{who}_{upload.user}_{upload.attachment}_feedback{suffix}", content))
    handback.content = zipped(files)
    return handback


def _file_to_answer(student: Student, as_html: bool) -> CanvasName | None:
    assert student.handin
    readings = (reading for name in student.handin.downloaded for reading in _readings(name))
    uploads = [r for r in readings if r.attachment and r.user in student.handin.person.ids.values()]
    suited = [upload for kind in FEEDBACK_TYPES for upload in uploads if _suffix(upload) == kind]
    return next(iter(uploads if as_html else suited), None)


def _suffix(upload: CanvasName) -> str:
    return PurePosixPath(upload.file).suffix.lower()


def _annotated(book: Gradebook, student: Student, file: str) -> str:
    """Their code goes below the feedback, since they may save this over their own file."""
    result = book.result(student)
    sources = result.sources if result else {}
    closest = difflib.get_close_matches(file.lower(), sources, n=1)
    lines = inert(letter(book, student)).splitlines()
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{comments}\n{sources[closest[0]]}" if closest else comments


def _in_notebook(book: Gradebook, student: Student, file: str) -> bytes:
    """Their own notebook with the feedback on top, since they may save this over theirs."""
    text = inert(letter(book, student))
    fence = "`" * max(map(len, ["``", *re.findall("`+", text)])) + "`"  # so that it all stays text
    top = f"# Feedback\n\nCells are counted without this one.\n\n{fence}\n{text}\n{fence}"
    cell = {"id": "feedback"} | new_cell("markdown", top)
    theirs = AttemptArchive(book.out, student.work).notebooks()
    for name in difflib.get_close_matches(file, theirs, n=1, cutoff=0):
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            own = json.loads(theirs[name])
            if not any("id" in other for other in own["cells"]):  # older formats allow none
                del cell["id"]
            return json.dumps(own | {"cells": [cell, *own["cells"]]}, indent=1).encode()
    return json.dumps(notebook([cell]), indent=1).encode()
